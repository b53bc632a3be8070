import { expect, test } from 'vitest';
import { groupBenchmarkName } from '../../../bench/group/operations.js';
import { conclave } from '../../../bench/harness/contenders.js';
import { selects } from '../../../bench/harness/plan.js';
import { kemSchemes } from '../../../bench/kem/types.js';
import { casesOf } from '../../../bench/lattice/exchanges/steps.js';
import { latticeNames } from '../../../bench/lattice/names.js';
import { memoryBenchmarkName } from '../../../bench/memory/names.js';
import { peikert } from '../../../src/exchange/peikert.js';
import { edgeExchangeOf } from '../../../src/exchange/two-party.js';

test('a plain `npm run bench` runs no lattice benchmark', () => {
  const filters = [...kemSchemes, groupBenchmarkName, memoryBenchmarkName];
  expect(latticeNames.filter((name) => selects({ filters }, name))).toEqual([]);
});

test("an exchange's total counts the initiator's bytes", async () => {
  const cases = await casesOf(conclave, edgeExchangeOf(await peikert()));
  expect(cases.filter((it) => it.traffic).map((it) => [it.operation, it.traffic()])).toEqual([
    ['total', { sent: 1248 + 3341, received: 4461 }],
  ]);
});
