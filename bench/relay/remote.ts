// Calls the functions of another process over its IPC channel.
import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';

type Api = Record<string, (...args: never[]) => unknown>;

interface Call {
  readonly id: number;
  readonly name: string;
  readonly args: never[];
}

interface Answer {
  readonly id: number;
  readonly result?: unknown;
  readonly failure?: string;
}

/** Milliseconds on a clock that all processes share. */
export function sharedNow(): number {
  return Number(process.hrtime.bigint()) / 1e6;
}

export function serve(api: Api): void {
  process.on('disconnect', () => process.exit());
  process.on('message', ({ id, name, args }: Call) => {
    new Promise((resolve) => resolve(api[name]?.(...args))).then(
      (result) => process.send?.({ id, result }),
      (error: unknown) => process.send?.({ id, failure: String(error) }),
    );
  });
}

export class Remote<Functions extends Api> {
  readonly #child: ChildProcess;
  readonly #exited: Promise<unknown>;
  readonly #waiting = new Map<number, (answer: Answer) => void>();
  #nextId = 0;

  constructor(script: string) {
    this.#child = fork(script);
    this.#child.on('message', (answer: Answer) => this.#waiting.get(answer.id)?.(answer));
    this.#exited = once(this.#child, 'exit').then(() => {
      for (const [id, answer] of this.#waiting) answer({ id, failure: 'its process ended' });
    });
  }

  async call<Name extends keyof Functions & string>(
    name: Name,
    ...args: Parameters<Functions[Name]>
  ): Promise<Awaited<ReturnType<Functions[Name]>>> {
    const id = this.#nextId++;
    const { result, failure } = await new Promise<Answer>((resolve) => {
      this.#waiting.set(id, resolve);
      this.#child.send({ id, name, args }, (error) => {
        if (error) resolve({ id, failure: error.message });
      });
    });
    this.#waiting.delete(id);
    if (failure !== undefined) throw new Error(`${name} failed: ${failure}`);
    return result as Awaited<ReturnType<Functions[Name]>>;
  }

  async stop(): Promise<void> {
    // A profile is written only by a process that exits of its own accord.
    const isProfiled = process.execArgv.includes('--cpu-prof') && this.#child.connected;
    if (isProfiled) this.#child.disconnect();
    else this.#child.kill('SIGKILL');
    await this.#exited;
  }
}
