import { expect, test } from 'vitest';
import { checkCLayout, layoutFaults } from '../../scripts/lint/c-layout.js';

const include = (file: string) => `#include "${file}"\n`;
const sound = {
  'vector/avx2.h': '#include <immintrin.h>\n__m256i a;',
  'keccak/keccak.h': `${include('vector/avx2.h')}// Unlike _mm256_add_epi16`,
  'keccak/queue.h': include('keccak/keccak.h'),
  'research/ring/ring.h': include('keccak/queue.h'),
  'research/bliss/bliss.h': include('research/ring/ring.h'),
};

test("wasm/ keeps to its folders' rules", () => {
  expect(checkCLayout).not.toThrow();
  expect(layoutFaults(new Map(Object.entries(sound)))).toEqual([]);
});

test.each([
  ['keccak/lanes.c', 'a = wasm_i32x4_add(a, b);', 'names wasm_i32x4_add'],
  ['research/ring/ntt.c', 'a = _mm256_add_epi32(a, b);', 'names _mm256_add_epi32'],
  ['keccak/lanes.c', include('../research/ring/ring.h'), 'by its path'],
  ['mlkem/ntt.c', include('research/ring/ring.h'), 'not under research/'],
  ['keccak/keccak.h', include('keccak/queue.h'), 'keccak.h -> keccak/queue.h -> keccak/keccak.h'],
  [
    'research/ring/ntt.c',
    include('research/bliss/bliss.h'),
    'ring -> research/bliss -> research/ring',
  ],
])('a planted fault in %s is found: %s', (file, text, words) => {
  const faults = layoutFaults(new Map(Object.entries({ ...sound, [file]: text })));
  expect(faults).toEqual([expect.stringContaining(words)]);
});
