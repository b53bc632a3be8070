/** @jest-environment jsdom */
import { createInvite } from 'pq-conclave';

test.each(JSON.parse(process.env.SPECIFIERS))('%s loads', async (specifier) => {
  expect(Object.keys(await import(specifier))).not.toEqual([]);
});

test('a call names the global that is missing', async () => {
  await expect(createInvite()).rejects.toMatchObject({
    code: 'unsupported-platform',
    message: expect.stringMatching(/lacks the global (DecompressionStream|TextEncoder)/),
  });
});
