import { inspect } from 'node:util';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { ringSuite } from '../../src/group/index.js';
import {
  allowList,
  createIdentity,
  createInvite,
  importIdentity,
  inspectInvite,
  parseInvite,
} from '../../src/index.js';
import { mlKem512 } from '../../src/kem/index.js';
import { decodeBase32, encodeBase32 } from '../../src/identity/base32.js';
import { appendChecksum } from '../../src/identity/checksum.js';
import { failure } from '../support/failure.js';
import { seeded } from '../support/seeded.js';

const identity = await createIdentity();
const { fingerprint } = identity;
const wrap = (text, width, separator) =>
  text.match(new RegExp(`.{1,${width}}`, 'g')).join(separator);

const PASTES = [
  (text) => text,
  (text) => `\ufeff  ${text}\r\n`,
  (text) => wrap(text, 13, '\r\n'),
  (text) => wrap(text, 4, ' '),
  (text) => wrap(text, 9, '\u00a0\u200b\u00ad'),
  (text) => `> ${wrap(text, 30, '\n> ')}`,
  (text) => `> ${wrap(text, 30, ' > ')}`,
  (text) => `>> ${wrap(text, 30, '>> ')}`,
  (text) => wrap(text, 30, '\n&gt; '),
  (text) => wrap(text, 30, '%20%3E%20'),
  (text) => text.toUpperCase(),
  (text) => `“${text}”`,
  (text) => `https://chat.example/room?lang=en#${text}`,
];

const PASTES_WITH_WORDS = [
  (text) => `Join us: <https://chat.example/#invite=${text}&name=x>, see you there`,
  (text) => `${text} thanks`,
  (text) => `https://mail.example/?url=${encodeURIComponent(`https://chat.example/#${text}\n`)}`,
  (text) => text.replaceAll('-', '\u2011'),
];

describe.each([
  ['invite', await createInvite(), (text) => parseInvite(text).invite],
  ['invite', await createInvite({ host: identity }), (text) => parseInvite(text).invite],
  ['identity', identity.export(), async (text) => (await importIdentity(text)).export()],
])('an %s', (kind, text, parse) => {
  const read = async (pasted) => parse(pasted);
  const bodyStart = text.lastIndexOf('-') + 1;

  test('opens as people paste it', async () => {
    for (const paste of [...PASTES, ...PASTES_WITH_WORDS]) {
      expect(await read(paste(text)), String(paste)).toBe(text);
    }
  });

  test('is called cut, wherever it is cut', async () => {
    for (let length = 0; length < text.length; length++) {
      await expect(read(text.slice(0, length))).rejects.toEqual(failure(`invalid-${kind}`, 'cut'));
    }
  });

  test('is called mistyped whichever character is wrong, and is never quoted', async () => {
    for (let at = bodyStart; at < text.length; at++) {
      for (const typo of ['a', 'q', '7', '0', '1', '9'].filter((it) => it !== text[at])) {
        const error = await read(text.slice(0, at) + typo + text.slice(at + 1)).catch((it) => it);
        expect(error).toEqual(failure(`invalid-${kind}`, 'mistyped'));
        expect(error.stack).not.toContain(text.slice(-20, -10));
      }
    }
  });

  test('from a later version says so', async () => {
    await expect(read(text.replace('-1-', '-3-'))).rejects.toEqual(
      failure('version-mismatch', '3'),
    );
  });

  test('must be a string of a sane length', async () => {
    await expect(read(undefined)).rejects.toEqual(failure('invalid-argument', kind));
    await expect(read(' '.repeat(70_000))).rejects.toEqual(failure('invalid-argument', 'long'));
  });
});

test('an identity pasted as an invite is recognised', () => {
  expect(() => parseInvite(identity.export())).toThrow(failure('invalid-invite', 'an identity'));
});

describe('a fingerprint', () => {
  test('works in either case and with separators', async () => {
    const separated = [':', '-'].map((separator) => (text) => wrap(text, 2, separator));
    for (const paste of [...PASTES, ...separated]) {
      expect(allowList([paste(fingerprint)])({ fingerprint }), String(paste)).toBe(true);
      expect(parseInvite(await createInvite({ host: paste(fingerprint) })).host).toBe(fingerprint);
    }
    expect(allowList([fingerprint])(await createIdentity())).toBe(false);
  });

  test('that is cut or mistyped says so', () => {
    const other = fingerprint[5] === '0' ? '1' : '0';
    for (const [pasted, problem] of [
      [fingerprint.slice(0, 64), 'cut short'],
      [`${fingerprint}00`, 'too long'],
      [fingerprint.slice(0, 5) + other + fingerprint.slice(6), 'mistyped'],
      [`o${fingerprint.slice(1)}`, 'mistyped'],
    ]) {
      expect(() => allowList([fingerprint, pasted])).toThrow(
        failure('invalid-fingerprint', `index 1 is ${problem}`),
      );
    }
    expect(() => allowList(fingerprint)).toThrow(failure('invalid-argument', 'a list'));
  });

  test('depends on the key type and not on the rest of the suite', async () => {
    const kem = await mlKem512();
    const sameKeys = await ringSuite({ ephemeralKem: kem, commitment: 'kem' });
    const otherKeys = await ringSuite({ staticKem: kem });
    const text = identity.export();
    expect((await importIdentity(text, { suite: sameKeys })).fingerprint).toBe(fingerprint);
    await expect(importIdentity(text, { suite: otherKeys })).rejects.toEqual(
      failure('suite-mismatch'),
    );
    const other = await createIdentity({ suite: otherKeys });
    expect((await importIdentity(other.export())).fingerprint).toBe(other.fingerprint);
  });
});

test('logging an identity shows its fingerprint and nothing more', () => {
  expect(JSON.parse(JSON.stringify(identity))).toEqual({ fingerprint });
  expect(inspect(identity, { showHidden: true, depth: 9 })).not.toMatch(/Uint8Array|conclave-/);
});

test('base 32 matches RFC 4648, and the checksum matches zlib', () => {
  expect(encodeBase32(Buffer.from('foobar'))).toBe('mzxw6ytboi');
  const random = seeded('base32');
  for (let length = 0; length < 100; length++) {
    const bytes = random.bytes(length);
    expect(decodeBase32(encodeBase32(bytes))).toEqual(bytes);
    expect([...appendChecksum(bytes).slice(-4)]).toEqual([...gzipSync(bytes).subarray(-8, -4)]);
  }
});

test('inspectInvite tells how a room was set up, and whether it runs a suite', async () => {
  const suite = await ringSuite({ ephemeralKem: await mlKem512() });
  const plain = await createInvite();
  const guarded = await createInvite({ suite, host: identity, admission: 'host' });
  const shared = await createInvite({ contributory: true });
  const open = { admission: 'open', contributory: false, fitsSuite: true };
  expect(await inspectInvite(`https://chat.example/#${plain}`)).toEqual(open);
  expect(await inspectInvite(plain, { suite })).toEqual({ ...open, fitsSuite: false });
  expect(await inspectInvite(guarded, { suite })).toEqual({ ...open, admission: 'host' });
  expect(await inspectInvite(shared)).toEqual({ ...open, contributory: true });
  await expect(inspectInvite(plain.slice(0, -1))).rejects.toEqual(failure('invalid-invite', 'cut'));
});
