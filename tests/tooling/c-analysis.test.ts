import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { variants } from '../../scripts/build/wasm-families.js';
import { analyseFiles } from '../../scripts/lint/c-analysis.js';
import { ensureEmscripten } from '../../scripts/setup/emscripten.js';
import { thisHost } from '../../scripts/setup/host.js';

const emscripten = await ensureEmscripten(thisHost);
const folder = mkdtempSync(path.join(tmpdir(), 'pq-conclave-test-'));
afterAll(() => rmSync(folder, { recursive: true }));

function analyse(body: string, flags: string[]) {
  const file = path.join(folder, 'sample.c');
  writeFileSync(file, `int sample(int n) { ${body} }\n`);
  return analyseFiles(emscripten, [file], ['-std=c11', ...flags]);
}

test.each(variants)(
  'the C linter passes sound code and reports planted faults: $name',
  async ({ flags }) => {
    await analyse('return n;', flags);
    await expect(analyse('int a[n]; a[0] = 1; return a[0];', flags)).rejects.toThrow('-Wvla');
    await expect(analyse('int *p = 0; return n ? *p : 0;', flags)).rejects.toThrow(
      'NullDereference',
    );
  },
);
