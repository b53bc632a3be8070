/* eslint-disable @typescript-eslint/no-require-imports -- That is what is tested. */
const library = require('pq-conclave');
const { createRelay } = require('pq-conclave/relay');
const { keepsKeyFile, triesResearch } = require('../src/extras.js');
const { meet } = require('../src/meet.js');

test('a room, on a relay of its own', async () => {
  const relay = await createRelay({ port: 0 });
  const outcome = await meet(library, relay.url).finally(() => relay.close());
  expect(outcome).toEqual(JSON.parse(process.env.MET));
});

test('what needs a dependency that is only an ES module', async () => {
  expect(await keepsKeyFile()).toBe(true);
  expect(await triesResearch()).toEqual([true, true, true]);
});

test('entry points share one error class', async () => {
  const kem = await require('pq-conclave/kem').mlKem768();
  expect(() => kem.keygen('seed')).toThrow(library.ConclaveError);
});
