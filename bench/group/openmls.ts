import { concat } from '../../src/base/bytes.js';
import { requireSameBytes } from '../harness/agreement.js';
import type { Lap } from '../harness/laps.js';
import type { Run } from '../harness/run.js';

/** openmls/src/lib.rs. */
interface Member {
  found(): void;
  keyPackage(): Uint8Array;
  add(keyPackages: Uint8Array): Uint8Array;
  welcome(): Uint8Array;
  join(welcome: Uint8Array): void;
  remove(leaf: number): Uint8Array;
  update(): Uint8Array;
  receive(commit: Uint8Array): void;
  authenticator(): Uint8Array;
  free(): void;
}

interface Glue {
  readonly Member: new () => Member;
  default(options: { module_or_path: Uint8Array }): Promise<unknown>;
}

function timed<Result>(work: () => Result): [milliseconds: number, Result] {
  const start = performance.now();
  const result = work();
  return [performance.now() - start, result];
}

/**
 * Gives a function that removes the committer's neighbour, and then adds someone in its place.
 *
 * A commit encrypts to each subtree beside the committer's path, once if a member in that subtree
 * has committed, and otherwise to every leaf. `isBestCase` has one member in each do so first.
 */
export async function openMlsGroup(
  run: Run,
  size: number,
  isBestCase: boolean,
): Promise<() => Lap> {
  const address = `data:text/javascript;base64,${run.plan.modules['openmls.js'] ?? ''}`;
  const glue = (await import(address)) as Glue;
  await glue.default({ module_or_path: run.module('openmls.wasm') });

  const committer = new glue.Member();
  const others = Array.from({ length: size - 1 }, () => new glue.Member());
  committer.found();
  committer.add(concat(...others.map((member) => member.keyPackage())));
  // Those at leaves 2, 4, 8 and so on. The last is the measured member.
  const beside = others.filter((_, index) => index > 0 && Number.isInteger(Math.log2(index + 1)));
  const joined = isBestCase ? beside : beside.slice(-1);
  const [member = committer] = joined.slice(-1);
  for (const each of joined) each.join(committer.welcome());
  for (const [index, each] of isBestCase ? joined.entries() : []) {
    const commit = each.update();
    for (const reader of [committer, ...joined.slice(index + 1)]) reader.receive(commit);
  }
  for (const each of others) if (each !== member) each.free();

  return () => {
    const [committing, commit] = timed(() => committer.remove(1));
    const [receiving] = timed(() => member.receive(commit));
    requireSameBytes(
      'the epochs of OpenMLS members',
      committer.authenticator(),
      member.authenticator(),
    );

    const newcomer = new glue.Member();
    const keyPackage = newcomer.keyPackage();
    member.receive(committer.add(keyPackage));
    const welcome = committer.welcome();
    const [joining] = isBestCase ? timed(() => newcomer.join(welcome)) : [];
    newcomer.free();
    return {
      'a removal: each member': { milliseconds: receiving, sent: 0, received: commit.length },
      'a removal: the keeper or committer': {
        milliseconds: committing,
        sent: commit.length,
        received: 0,
      },
      ...(joining && {
        'a join: the newcomer': {
          milliseconds: joining,
          sent: keyPackage.length,
          received: welcome.length,
        },
      }),
    };
  };
}
