import { expect, test } from 'vitest';
import { fit } from '../../web/call/fit.js';

const wide = (count: number) => Array(count).fill(2);

test.each([
  ['one picture fills the width', wide(1), 400, 900, { width: 400, height: 200 }],
  ['or the height', [0.5], 400, 300, { width: 150, height: 300 }],
  ['four go two and two, though three fit a row', wide(4), 700, 208, { width: 408, height: 100 }],
  ['an upright picture shares a row', [2, 0.5], 508, 300, { width: 508, height: 200 }],
  ['fifty on a phone scroll, and stay faces', wide(50), 300, 500, { width: 232, height: 56 }],
  ['an empty list is no error', [], 300, 500, { width: 300, height: 500 }],
])('%s', (_, shapes, width, height, expected) => {
  expect(fit(shapes, { width, height })).toEqual(expected);
});
