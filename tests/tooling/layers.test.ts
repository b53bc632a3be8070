import { Linter } from 'eslint';
import { expect, test } from 'vitest';
import { layerRules } from '../../scripts/lint/layers.js';

const complaints = (file: string, code: string) =>
  new Linter().verify(code, [{ files: ['**/*.ts'] }, ...layerRules], file).length;

test.each([
  ['src/group/ring.ts', '../kem/index.js', true],
  ['src/kem/standard.ts', '../group/index.js', false],
  ['src/kem/deep/file.ts', '../../room/index.js', false],
  ['src/kem/standard.ts', '../index.js', false],
  ['src/pair/setup.ts', '../identity/identity.js', true],
  ['src/pair/setup.ts', '../room/room.js', false],
  ['src/exchange/fsxy.ts', '../pair/index.js', false],
  ['src/exchange/fsxy.ts', '../identity/identity.js', false],
  ['src/group/suite.ts', '../exchange/fsxy.js', true],
  ['src/identity/identity.ts', '../messaging/messages.js', false],
  ['src/wire/frames.ts', '../core/hash.js', false],
  ['src/room/join.ts', 'node:crypto', false],
  ['src/room/join.ts', '../../server/index.js', false],
  ['server/hub.ts', '../src/wire/frames.js', true],
  ['server/hub.ts', '../src/identity/invite.js', false],
  ['server/hub.ts', '../cli/main.js', false],
  ['cli/main.ts', '../src/index.js', true],
  ['web/main.ts', 'pq-conclave/kem', true],
  ['web/main.ts', '../src/kem/index.js', false],
])('%s importing %s: allowed is %s', (file, target, allowed) => {
  expect(complaints(file, `import '${target}';`)).toBe(allowed ? 0 : 1);
  expect(complaints(file, `await import('${target}');`)).toBe(allowed ? 0 : 1);
});
