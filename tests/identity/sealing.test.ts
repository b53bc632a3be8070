import { expect, test } from 'vitest';
import { ringSuite } from '../../src/group/index.js';
import {
  exportPublicIdentity,
  importPublicIdentity,
  openSealed,
  sealTo,
} from '../../src/identity/index.js';
import { signStatement } from '../../src/identity/statement.js';
import { toTextForm } from '../../src/identity/text-form.js';
import { createIdentity, importIdentity } from '../../src/index.js';
import { mlKem512 } from '../../src/kem/index.js';
import { readText } from '../interop/credentials.js';
import { failure } from '../support/failure.js';
import { flipped } from '../support/hooks.js';
import { seeded } from '../support/seeded.js';
import { samples } from './samples.js';

const { bytes } = seeded('sealing');
const [ada, eve] = [await createIdentity(), await createIdentity()];
const adasText = await exportPublicIdentity(ada);
const adasPayload = readText('conclave-public-1-', adasText);
const toAda = await importPublicIdentity(adasText);
const SEALING_KEY = [1992, 1992 + 1216];

test('version 1 samples still serve', async () => {
  const { fingerprint, context, data } = samples;
  const identity = await importIdentity(samples.identity);
  expect(await openSealed(identity, samples.sealed, { context })).toEqual(data);
  const recipient = await importPublicIdentity(samples.publicIdentity, { fingerprint });
  expect(await openSealed(identity, await sealTo(recipient, data))).toEqual(data);
});

test.each([0, 32, 100_000])(
  '%i bytes open with the identity alone, again and again',
  async (length) => {
    const data = bytes(length);
    const sealed = await sealTo(toAda, data, { context: 'notes' });
    expect(sealed).toHaveLength(length + 1141);
    const tomorrow = await importIdentity(ada.export());
    for (const identity of [ada, tomorrow, tomorrow]) {
      expect(Buffer.compare(await openSealed(identity, sealed, { context: 'notes' }), data)).toBe(
        0,
      );
    }
  },
);

test('an identity of another suite receives too', async () => {
  const identity = await createIdentity({
    suite: await ringSuite({ staticKem: await mlKem512() }),
  });
  const { fingerprint } = identity;
  const recipient = await importPublicIdentity(await exportPublicIdentity(identity), {
    fingerprint,
  });
  expect(await openSealed(identity, await sealTo(recipient, samples.data))).toEqual(samples.data);
});

test('the caller may reuse its bytes before the promise settles', async () => {
  const data = bytes(32);
  const original = data.slice();
  const sealing = sealTo(toAda, data);
  data.fill(0);
  const sealed = await sealing;
  const opening = openSealed(ada, sealed);
  sealed.fill(0);
  expect(await opening).toEqual(original);
});

test('nothing opens for another identity or context, or once it is altered', async () => {
  const options = { context: 'notes' };
  const sealed = await sealTo(toAda, bytes(32), options);
  for (const [problem, ...inputs] of [
    ['another identity', eve, sealed, options],
    ['or context', ada, sealed, { context: 'Notes' }],
    ['or context', ada, sealed],
    ...[5, 1124, 1125, sealed.length - 1].map((at) => [
      'altered',
      ada,
      flipped(sealed, at),
      options,
    ]),
    ['is cut', ada, sealed.subarray(0, -1), options],
    ['is cut short', ada, sealed.subarray(0, 1000), options],
    ['do not come from sealTo', ada, flipped(sealed, 0), options],
    ['do not come from sealTo', ada, new Uint8Array(), options],
  ]) {
    await expect(openSealed(...inputs)).rejects.toEqual(failure('bad-message', problem));
  }
  await expect(openSealed(ada, sealed.with(4, 2), options)).rejects.toEqual(
    failure('version-mismatch', 'version 2'),
  );
});

test("nobody can put another sealing key under a fingerprint, or pass on another's as their own", async () => {
  const evesPayload = readText('conclave-public-1-', await exportPublicIdentity(eve));
  const swapped = adasPayload.slice();
  swapped.set(evesPayload.subarray(...SEALING_KEY), SEALING_KEY[0]);
  for (const payload of [swapped, ...[0, 8, 40, 6000].map((at) => flipped(adasPayload, at))]) {
    await expect(importPublicIdentity(toTextForm('public', payload))).rejects.toEqual(
      failure('invalid-identity', 'forged'),
    );
  }

  const borrowed = await signStatement('public', eve, adasPayload.subarray(...SEALING_KEY));
  await expect(importPublicIdentity(borrowed, { fingerprint: ada.fingerprint })).rejects.toEqual(
    failure('invalid-identity', eve.fingerprint),
  );
  const meantForEve = await sealTo(await importPublicIdentity(borrowed), bytes(32));
  await expect(openSealed(ada, meantForEve)).rejects.toEqual(failure('bad-message'));
});

test('a public identity may be pasted untidily, and a mistake is named', async () => {
  const pasted = `Mine:\r\n${adasText.toUpperCase().replace(/.{1,70}/g, '> $&\r\n')}\r\nAda`;
  expect(await importPublicIdentity(pasted)).toEqual({ fingerprint: ada.fingerprint });
  for (const [attempt, code, problem] of [
    [() => importPublicIdentity(ada.export()), 'invalid-identity', 'this text is an identity'],
    [() => importIdentity(adasText), 'invalid-identity', 'this text is a public identity'],
    [
      () => importPublicIdentity(adasText.slice(0, -9)),
      'invalid-identity',
      '9 characters are missing',
    ],
    [() => importPublicIdentity(adasText.replace('-1-', '-2-')), 'version-mismatch', 'version 2'],
    [
      () => importPublicIdentity(adasText, { fingerprint: undefined }),
      'invalid-argument',
      'fingerprint',
    ],
    [() => sealTo(ada, bytes(1)), 'invalid-argument', 'importPublicIdentity'],
    [() => sealTo(toAda, 'text'), 'invalid-argument', 'Uint8Array'],
    [() => sealTo(toAda, bytes(1), { contxt: 'a' }), 'invalid-argument', 'contxt'],
    [() => sealTo(toAda, bytes(1), { context: '\ud800' }), 'invalid-argument', 'surrogate'],
    [() => openSealed(toAda, samples.sealed), 'invalid-argument', 'createIdentity'],
  ]) {
    await expect(attempt()).rejects.toEqual(failure(code, problem));
  }
});
