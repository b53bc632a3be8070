import { expect, test } from 'vitest';
import { conclave } from '../../../bench/harness/contenders.js';
import { casesOf } from '../../../bench/lattice/exchange-steps.js';
import { peikert } from '../../../src/exchange/peikert.js';
import { edgeExchangeOf } from '../../../src/exchange/two-party.js';

test("an exchange's total counts the initiator's bytes", async () => {
  const cases = await casesOf(conclave, edgeExchangeOf(await peikert()));
  expect(cases.filter((it) => it.traffic).map((it) => [it.operation, it.traffic()])).toEqual([
    ['total', { sent: 1248 + 3341, received: 4461 }],
  ]);
});
