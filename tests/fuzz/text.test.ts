// What people paste or store.
import { expect, test, vi } from 'vitest';
import { decodeText } from '../../src/base/bytes.js';
import { createInvite, importIdentity, parseInvite } from '../../src/index.js';
import { decodeBase32, encodeBase32 } from '../../src/identity/base32.js';
import { appendChecksum, CHECKSUM_BYTES } from '../../src/identity/checksum.js';
import { formatFingerprint, parseFingerprint } from '../../src/identity/fingerprint.js';
import { readRulesText, rulesText } from '../../src/messaging/rules-text.js';
import { fromStoredForm, toStoredForm } from '../../src/storage/stored-form.js';
import { sample } from '../storage/samples.js';
import { failure } from '../support/failure.js';
import { fuzz } from './mutator.js';

const words = [' ', '\r\n', '\n> ', '>', '%', '%2D', '%20', '-', '\u2013', '\u200b', 'İ', '#', '9'];
words.push(
  'conclave-invite-1-',
  'conclave-invite-2-',
  'conclave-rules-1-',
  'conclave-identity-1-',
  'conclave-locked-1-',
);

const identity = await importIdentity(sample.plain);
const invites = await Promise.all(
  [{}, { host: identity }, { contributory: true }, { host: identity, admission: 'host' }].map(
    (options) => createInvite(options),
  ),
);

// PBKDF2 would take all of the time. This keeps what goes into it, and drops the iterations.
const { subtle } = crypto;
const deriveBits = subtle.deriveBits.bind(subtle);
let mostIterations = 0;
vi.spyOn(subtle, 'deriveBits').mockImplementation((algorithm, ...rest) => {
  mostIterations = Math.max(mostIterations, algorithm.iterations);
  return deriveBits({ ...algorithm, iterations: 1 }, ...rest);
});
const locked = await toStoredForm(identity.export(), sample.passphrase);

const payloadOf = (text) => decodeBase32(text.split('-').at(-1)).slice(0, -CHECKSUM_BYTES);
const mended = (kind, payload, version = 1) =>
  `conclave-${kind}-${version}-${encodeBase32(appendChecksum(payload))}`;
const textErrors = ['version-mismatch', 'invalid-argument'];

test('an invite that is altered is the same invite, or none', async () => {
  await fuzz({
    samples: invites.flatMap((invite) => [invite, `Join https://example.org/#${invite} now`]),
    words,
    count: 500,
    errors: ['invalid-invite', ...textErrors],
    read: (input) => expect(invites).toContain(parseInvite(decodeText(input)).invite) ?? true,
  });
});

test('an invite with a mended checksum has one form', async () => {
  await fuzz({
    samples: invites.map(payloadOf),
    count: 500,
    errors: ['invalid-invite', ...textErrors],
    read(payload) {
      const text = mended('invite', payload, payload[0] > 1 ? 2 : 1);
      const { invite, host } = parseInvite(text);
      expect([invite, payload[0] & 1]).toEqual([text, host === undefined ? 0 : 1]);
      return invite;
    },
  });
});

test('a fingerprint that is altered is the same fingerprint, or none', async () => {
  const { fingerprint } = identity;
  await fuzz({
    samples: [fingerprint, fingerprint.toUpperCase().replace(/..\B/g, '$&:')],
    words,
    count: 500,
    errors: ['invalid-fingerprint', 'invalid-argument'],
    read: (input) =>
      expect(formatFingerprint(parseFingerprint(decodeText(input)))).toBe(fingerprint) ?? true,
  });
});

test('an identity with a mended checksum has one form', async () => {
  await fuzz({
    samples: [payloadOf(identity.export())],
    count: 100,
    errors: ['invalid-identity', 'suite-mismatch', ...textErrors],
    async read(payload) {
      const text = mended('identity', payload);
      expect((await importIdentity(text)).export()).toBe(text);
      return text;
    },
  });
});

async function expectOurs(stored, passphrase) {
  const { fingerprint } = await importIdentity(await fromStoredForm(stored, passphrase));
  expect(fingerprint).toBe(sample.fingerprint);
  return fingerprint;
}

const storedErrors = ['invalid-identity', 'wrong-passphrase', ...textErrors];

test.each([
  ['plain', sample.plain, undefined],
  ['locked', locked, sample.passphrase],
])('a %s identity that is altered is the same identity, or none', async (_, stored, passphrase) => {
  const read = (input) => expectOurs(decodeText(input), passphrase);
  await fuzz({ samples: [stored], words, count: 150, errors: storedErrors, read });
});

test('a locked identity with a mended checksum is the same, or none, at a bounded cost', async () => {
  const read = (record) => expectOurs(mended('locked', record), sample.passphrase);
  await fuzz({ samples: [payloadOf(locked)], count: 200, errors: storedErrors, read });
  expect(mostIterations).toBeLessThanOrEqual(10_000_000);
});

test("an invite's flags are those of its version", () => {
  const known = [];
  for (const version of [1, 2]) {
    for (let flags = 0; flags < 256; flags++) {
      const text = mended('invite', payloadOf(invites[flags & 1]).with(0, flags), version);
      try {
        parseInvite(text);
        known.push(`${version}: ${flags}`);
      } catch (error) {
        expect(error).toEqual(failure('invalid-invite', 'flags are unknown'));
      }
    }
  }
  expect(known).toEqual(['1: 0', '1: 1', '2: 3', '2: 4', '2: 5', '2: 7']);
});

const rules = rulesText([new Uint8Array(40).fill(2), Uint8Array.of(1, 2, 3)]);

test('a text of rules that is altered is the same rules, or none', async () => {
  await fuzz({
    samples: [rules, `{ "rules": "${rules}" }\r\n`],
    words,
    count: 500,
    errors: textErrors,
    read: (input) => expect(rulesText(readRulesText(decodeText(input)))).toBe(rules) ?? true,
  });
});

test('a text of rules with a mended checksum has one form', async () => {
  await fuzz({
    samples: [payloadOf(rules)],
    count: 500,
    errors: textErrors,
    read(payload) {
      const text = mended('rules', payload);
      return expect(rulesText(readRulesText(text))).toBe(text) ?? true;
    },
  });
});
