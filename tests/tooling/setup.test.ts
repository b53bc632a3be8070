import { describe, expect, test } from 'vitest';
import { ensureChromium } from '../../scripts/setup/chromium.js';
import { ensureEmscripten } from '../../scripts/setup/emscripten.js';
import { ensureRedis } from '../../scripts/setup/redis.js';
import { cacheFolder } from '../../scripts/support/paths.js';
import { fails, FakeHost } from './fake-host.js';
import { installTestPrograms } from '../../scripts/setup/test-programs.js';
import { ensureLiveKit } from '../../scripts/setup/livekit.js';
import { ensureVerifpal } from '../../scripts/setup/verifpal.js';

const condaEmcc = '/cache/emscripten-4.0.9/bin/emcc';
const emsdkEmcc = '/cache/emsdk-4.0.9/upstream/emscripten/emcc';
const installsEmcc = (host: FakeHost) => void host.withEmcc(condaEmcc, '4.0.9');

describe('choosing Emscripten', () => {
  test('a suitable emcc on PATH wins over the cache, and nothing is installed', async () => {
    const host = new FakeHost().withEmcc('/bin/emcc', '3.1.74').withEmcc(condaEmcc, '4.0.9');
    host.withProgram('/bin/micromamba');
    expect(await ensureEmscripten(host)).toMatchObject({ emcc: '/bin/emcc', version: '3.1.74' });
    expect(host.commands).toEqual([]);
  });

  test('an old emcc on PATH is passed over, with the reason', async () => {
    const host = new FakeHost().withEmcc('/bin/emcc', '3.1.6').withEmcc(condaEmcc, '4.0.9');
    expect((await ensureEmscripten(host)).emcc).toBe(condaEmcc);
    expect(host.messages.join()).toContain('3.1.6');
  });

  test('a broken emcc on PATH is passed over', async () => {
    const host = new FakeHost().withProgram('/bin/emcc', fails).withEmcc(condaEmcc, '4.0.9');
    expect((await ensureEmscripten(host)).emcc).toBe(condaEmcc);
  });

  test.each(['micromamba', 'conda'])('%s installs the pinned version, once', async (client) => {
    const host = new FakeHost().withProgram(`/bin/${client}`, installsEmcc);
    expect((await ensureEmscripten(host)).emcc).toBe(condaEmcc);
    await ensureEmscripten(host);
    expect(host.commands).toEqual([
      `${client} create --yes --prefix /cache/emscripten-4.0.9 --override-channels ` +
        '--channel conda-forge emscripten=4.0.9',
    ]);
  });

  test('an interrupted install is never used, and is redone from scratch', async () => {
    const host = new FakeHost().withProgram('/bin/micromamba', (self) => {
      installsEmcc(self);
      self.touch('/cache/emscripten-4.0.9/leftover');
      fails();
    });
    await expect(ensureEmscripten(host)).rejects.toThrow('Emscripten');

    host.withProgram('/bin/micromamba', installsEmcc);
    expect((await ensureEmscripten(host)).emcc).toBe(condaEmcc);
    expect(host.commands).toHaveLength(2);
    expect(host.exists('/cache/emscripten-4.0.9/leftover')).toBe(false);
  });

  test('without conda, the official emsdk is installed into the cache, once', async () => {
    const host = new FakeHost().withProgram('/bin/git', (self) => {
      self.withProgram('/cache/emsdk-4.0.9/emsdk', () => void self.withEmcc(emsdkEmcc, '4.0.9'));
      return '';
    });
    expect((await ensureEmscripten(host)).emcc).toBe(emsdkEmcc);
    await ensureEmscripten(host);
    expect(host.commands.slice(1)).toEqual(['emsdk install 4.0.9', 'emsdk activate 4.0.9']);
  });

  test("when downloads fail, the system's package manager is tried", async () => {
    const host = new FakeHost().withProgram('/bin/conda', fails).withProgram('/bin/git', fails);
    host.withProgram('/bin/brew', (self) => void self.withEmcc('/bin/emcc', '4.0.15'));
    expect((await ensureEmscripten(host)).emcc).toBe('/bin/emcc');
    expect(host.commands.at(-1)).toBe('brew install emscripten');
  });

  test('a package manager that needs root is not run; the user gets its command', async () => {
    const host = new FakeHost().withProgram('/bin/pacman');
    await expect(ensureEmscripten(host)).rejects.toThrow(/sudo pacman -S .*emscripten$/);
    expect(host.commands).toEqual([]);
  });

  test('with nothing at all, the user gets the emsdk command', async () => {
    await expect(ensureEmscripten(new FakeHost())).rejects.toThrow('emsdk install 4.0.9');
  });
});

describe('choosing Chromium', () => {
  const own = '/playwright/chrome';

  test("Playwright's own comes first, then one on PATH, with no download", async () => {
    const host = new FakeHost().withProgram('/bin/google-chrome');
    expect(await ensureChromium(host, own)).toBe('/bin/google-chrome');
    expect(await ensureChromium(host.withProgram(own), own)).toBe(own);
    expect(host.commands).toEqual([]);
  });

  test('with neither, Playwright downloads its own', async () => {
    const host = new FakeHost().withProgram(process.execPath, (self) => void self.touch(own));
    expect(await ensureChromium(host, own)).toBe(own);
  });

  test('if that fails, root installs the system package and others get the command', async () => {
    const host = new FakeHost().withProgram('/bin/apt-get', (self, args) => {
      if (args.includes('chromium')) self.touch('/bin/chromium');
      return '';
    });
    await expect(ensureChromium(host, own)).rejects.toThrow('sudo apt-get install -y chromium');
    host.isRoot = true;
    expect(await ensureChromium(host, own)).toBe('/bin/chromium');
  });
});

describe('choosing Redis', () => {
  test("PATH comes first, then conda-forge, before the system's package manager", async () => {
    const cached = '/cache/redis-server-7.2.11/bin/redis-server';
    const host = new FakeHost().withProgram('/bin/brew');
    host.withProgram('/bin/micromamba', (self) => void self.touch(cached));
    expect(await ensureRedis(host)).toBe(cached);
    expect(await ensureRedis(host.withProgram('/bin/redis-server'))).toBe('/bin/redis-server');
    expect(host.commands).toHaveLength(1);
  });
});

test("root installs a test's missing program, and others are told of it", async () => {
  const host = new FakeHost().withProgram('/bin/cc').withProgram('/bin/apt-get', (self, args) => {
    if (args.includes('valgrind')) self.touch('/bin/valgrind');
  });
  await installTestPrograms(host, ['cc', 'valgrind']);
  expect([host.commands, host.messages]).toEqual([[], ['Some tests lack valgrind']]);
  host.isRoot = true;
  await installTestPrograms(host, ['cc', 'valgrind']);
  expect(host.commands.at(-1)).toMatch(/^apt-get install .* valgrind$/);
  expect(host.exists('/bin/valgrind')).toBe(true);
});

test("Verifpal is compiled once, with conda-forge's Rust if the PATH has none", async () => {
  const verifpal = '/cache/verifpal-1.6.7/bin/verifpal';
  const host = new FakeHost().withProgram('/bin/verifpal');
  await expect(ensureVerifpal(host)).rejects.toThrow('Verifpal');
  host.withProgram('/bin/conda', (self) => {
    self.withProgram('/cache/rust-1.96.0/bin/cargo', () => void self.touch(verifpal));
  });
  expect([await ensureVerifpal(host), await ensureVerifpal(host)]).toEqual([verifpal, verifpal]);
  expect(host.commands.map((line) => line.split(' ', 2).join(' '))).toEqual([
    'conda create',
    'cargo install',
  ]);
});

test.each([
  { has: 'no Go', tried: [] },
  { has: 'a Go that is too old', tried: ['go install'] },
])("LiveKit is compiled once, with conda-forge's Go if the PATH has $has", async ({ tried }) => {
  const server = '/cache/livekit-server-1.13.5/bin/server';
  const host = new FakeHost().withProgram('/bin/conda', (self) => {
    self.withProgram('/cache/go-nocgo-1.26/bin/go', () => void self.touch(server));
  });
  if (tried.length > 0) host.withProgram('/bin/go', fails);
  expect([await ensureLiveKit(host), await ensureLiveKit(host)]).toEqual([server, server]);
  expect(host.commands.map((line) => line.split(' ', 2).join(' '))).toEqual([
    ...tried,
    'conda create',
    'go install',
  ]);
});

test.each([
  ['linux', {}, '/home/a', '/home/a/.cache/pq-conclave'],
  ['linux', { XDG_CACHE_HOME: '/var/c' }, '/home/a', '/var/c/pq-conclave'],
  ['linux', { XDG_CACHE_HOME: 'relative' }, '/home/a', '/home/a/.cache/pq-conclave'],
  ['darwin', {}, '/Users/a', '/Users/a/Library/Caches/pq-conclave'],
  ['win32', { LOCALAPPDATA: 'D:\\Local' }, 'C:\\Users\\a', 'D:\\Local\\pq-conclave'],
] as const)('the cache folder on %s with %j', (platform, env, home, expected) => {
  expect(cacheFolder(platform, env, home)).toBe(expected);
});
