import { readFileSync } from 'node:fs';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { fromRoot } from '../../scripts/support/paths.js';

const fileOf = (name: string) => readFileSync(fromRoot('build/wasm', `${name}.wasm`));
let provideWasm, loadCore, Family;

beforeEach(async () => {
  vi.resetModules();
  ({ provideWasm } = await import('../../src/core/provide.js'));
  ({ loadCore } = await import('../../src/core/load.js'));
  ({ Family } = await import('../../src/core/family.js'));
});
afterEach(() => void vi.restoreAllMocks());

test('the provided build is the one that runs, though the engine has SIMD', async () => {
  const module = new WebAssembly.Module(fileOf('core-portable'));
  const instantiate = vi.spyOn(WebAssembly, 'instantiate');
  provideWasm(module);
  expect((await loadCore()).backend).toBe('portable');
  expect(instantiate.mock.calls.map(([source]) => source === module)).toEqual([true]);
});

test('without one, the embedded bytes are those of the file', async () => {
  const instantiate = vi.spyOn(WebAssembly, 'instantiate');
  await loadCore();
  expect(fileOf('core-simd').equals(instantiate.mock.calls[0][0])).toBe(true);
});

test("another version's module is refused, and the right one can follow", async () => {
  const stale = fileOf('core-simd');
  stale.write('0'.repeat(16), stale.length - 16);
  provideWasm(new WebAssembly.Module(stale));
  await expect(loadCore()).rejects.toMatchObject({
    code: 'version-mismatch',
    message: expect.stringContaining('core-simd.wasm'),
  });
  provideWasm(new WebAssembly.Module(fileOf('core-simd')));
  expect((await loadCore()).backend).toBe('simd');
});

test.each(['core', 'mlkem'])('ML-KEM needs no other module than a provided %s', async (name) => {
  const module = new WebAssembly.Module(fileOf(`${name}-simd`));
  const instantiate = vi.spyOn(WebAssembly, 'instantiate');
  provideWasm(module);
  const { mlKem768 } = await import('../../src/kem/index.js');
  expect((await mlKem768()).keygen().publicKey).toHaveLength(1184);
  expect(instantiate.mock.calls.map(([source]) => source === module)).toEqual([true]);
});

test('ML-KEM loads its own small module, unless the core is on its way', async () => {
  const instantiate = vi.spyOn(WebAssembly, 'instantiate');
  const loadedFiles = () =>
    instantiate.mock.calls.map(([bytes]) =>
      ['core-simd', 'mlkem-simd'].find((name) => fileOf(name).equals(bytes)),
    );
  await (await import('../../src/kem/index.js')).mlKem768();
  expect(loadedFiles()).toEqual(['mlkem-simd']);
  vi.resetModules();
  const { mlKem768, xWing } = await import('../../src/kem/index.js');
  await Promise.all([xWing(), mlKem768()]);
  expect(loadedFiles()).toEqual(['mlkem-simd', 'core-simd']);
});

test.each([
  ['nothing', () => undefined, 'WebAssembly.Module'],
  ['bytes', () => fileOf('core-simd'), 'WebAssembly.Module'],
  ['a promise', () => Promise.resolve(), 'WebAssembly.Module'],
  ['a foreign module', () => new WebAssembly.Module(Buffer.from('\0asm\x01\0\0\0')), 'wasm/'],
])('%s is refused at once', (_, make, hint) => {
  expect(() => provideWasm(make())).toThrow(
    expect.objectContaining({ code: 'invalid-argument', message: expect.stringContaining(hint) }),
  );
});

test('a script that fails to download is not blamed on a policy, and is asked for again', async () => {
  const download = vi
    .fn(() => import('../../src/core/generated/core-simd.js'))
    .mockRejectedValueOnce(new TypeError('offline'));
  const build = { digest: '', load: download };
  const family = new Family({ family: 'core', simd: build, portable: build });
  await expect(family.load()).rejects.toMatchObject({
    code: 'connection-failed',
    message: expect.stringContaining('Check the network'),
  });
  expect((await family.load()).backend).toBe('simd');
});
