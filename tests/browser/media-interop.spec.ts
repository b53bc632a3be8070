import { expect, test } from '@playwright/test';
import { obstacleTo, runIsolated } from './media/isolated/namespace.js';

function run(peer, script) {
  const obstacle = obstacleTo(peer);
  test.skip(obstacle !== undefined, obstacle);
  test.slow();
  return runIsolated(script, test.info().timeout);
}

test('a call passes through Janus, in each codec and with simulcast', async () => {
  const { calls, simulcast } = await run('janus', 'through-janus.ts');

  const clean = (name) => ({ codec: `video/${name}`, drops: {} });
  expect(calls).toEqual(['VP8', 'VP9', 'H264', 'AV1'].map(clean));
  expect(simulcast).toMatchObject(['VP8', 'H264'].map(clean));
  for (const { drops, widths } of simulcast) {
    const [low, high, lowAgain] = widths;
    expect(high).toBeGreaterThan(Math.max(low, lowAgain));
    expect(drops).toEqual({});
  }
});

test('Chromium and Firefox talk to each other', async () => {
  const { calls, withOutsider, inGroup } = await run('firefox', 'with-firefox.ts');

  const clean = (name) => ({ codecs: [`video/${name}`, `video/${name}`], drops: {} });
  expect(calls).toEqual(['VP8', 'VP9', 'AV1'].map(clean));
  expect(withOutsider).toMatchObject({ decodedByOutsider: 0, decodedByFirefox: 0 });
  expect(withOutsider.encrypted).toBeGreaterThan(0);
  expect(inGroup).toEqual(Array(2).fill({ warnings: [], connections: ['connected'] }));
});
