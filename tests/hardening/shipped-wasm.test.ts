// Holds every shipped module to two rules, by running each scheme with one secret after another: no
// division gets different operands, and no byte of memory, stack included, is left different.
import binaryen from 'binaryen';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { families } from '../../scripts/build/wasm-families.js';
import { watchDivisions } from './divisions.js';
import { everyScheme, type Exercise } from './every-scheme.js';

const LIMIT_MS = 900_000;
const { instantiate } = WebAssembly;

class Watcher {
  memories: Buffer[] = [];
  #divisions = new Set<string>();

  instantiate = async (original: Uint8Array) => {
    const module = this.memories.length;
    const { bytes, imports } = watchDivisions(original, (...values) =>
      this.#divisions.add(`module ${module}: ${values.join(' ')}`),
    );
    const loaded = await instantiate(bytes, imports);
    this.memories.push(Buffer.from(loaded.instance.exports.memory.buffer));
    return loaded;
  };

  /** What differs between runs. The first run builds public tables, and is not judged. */
  async findLeaks(exercise: Exercise): Promise<string[]> {
    await exercise(() => {});
    const clean = this.memories.map((memory) => Buffer.from(memory));
    const leaks = new Set<string>();
    const runs = [];
    for (let run = 0; run < 2; run++) {
      runs.push((this.#divisions = new Set()));
      await exercise((operation, ...secrets) => {
        if (this.memories.some((memory, i) => !memory.equals(clean[i]))) {
          leaks.add(`${operation} changes memory`);
        }
        if (secrets.some((it) => it && this.memories.some((memory) => memory.includes(it)))) {
          leaks.add(`${operation} leaves a secret`);
        }
      });
    }
    const varying = [...runs[0]].find((division) => !runs[1].has(division));
    return [...leaks, ...(varying ? [`a division varies, in ${varying}`] : [])];
  }
}

describe.each(['simd', 'portable'])('the %s modules', { timeout: LIMIT_MS }, (backend) => {
  const watcher = new Watcher();
  let exercises: Map<string, Exercise>;
  beforeAll(async () => {
    exercises = await everyScheme(backend, watcher.instantiate);
  }, LIMIT_MS);
  afterAll(() => void vi.restoreAllMocks());

  test('neither divide a secret nor keep one', async () => {
    for (const [name, exercise] of exercises) {
      expect.soft(await watcher.findLeaks(exercise), name).toEqual([]);
    }
    expect(watcher.memories).toHaveLength(families.length);
  });
});

test('a planted division and a planted copy are both found', async () => {
  const planted = binaryen.parseText(`(module
    (memory (export "memory") 1)
    (func (export "leak") (param i64) (result i64)
      (i64.store (i32.const 64) (local.get 0))
      (i64.div_u (local.get 0) (i64.const 3329))))`);
  const watcher = new Watcher();
  const { instance } = await watcher.instantiate(planted.emitBinary());
  const leaks = await watcher.findLeaks(async (observe) => {
    const secret = crypto.getRandomValues(new BigUint64Array(1));
    instance.exports.leak(secret[0]);
    observe('leak', new Uint8Array(secret.buffer));
  });
  expect(leaks).toEqual([
    'leak changes memory',
    'leak leaves a secret',
    expect.stringMatching(/^a division varies, in module 0: 0 -?\d+ 3329$/),
  ]);
});
