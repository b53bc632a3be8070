/** Runs tasks one at a time, in order. A task that has none ahead of it starts at once. */
export function createTurns(): <Result>(task: () => Result | Promise<Result>) => Promise<Result> {
  let last: Promise<unknown> | undefined;
  return <Result>(task: () => Result | Promise<Result>): Promise<Result> => {
    const run = async (): Promise<Result> => task();
    const result = last ? last.then(run) : run();
    const finish = (): void => {
      if (last === turn) last = undefined;
    };
    const turn = (last = result.then(finish, finish));
    // A promise of its own, so that a rejection which the caller ignores is still reported.
    return result.then((value) => value);
  };
}
