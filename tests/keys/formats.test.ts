import { ml_kem768 } from '@noble/post-quantum/ml-kem.js';
import { describe, expect, test } from 'vitest';
import { encodeDer } from '../../src/keys/der.js';
import {
  exportPublicKey,
  exportSecretKey,
  importPublicKey,
  importSecretKey,
} from '../../src/keys/index.js';
import { failure } from '../support/failure.js';
import { flipped } from '../support/hooks.js';
import { seeded } from '../support/seeded.js';
import { hex } from '../support/vectors.js';
import { hybrid, kems, schemes } from './schemes.js';

const kem = kems[1];
const seed = seeded('formats').bytes(64);
const keys = { ...kem.keygen(seed), seed };
const pem = exportSecretKey(kem, keys, 'pem');
const publicPem = exportPublicKey(kem, keys.publicKey, 'pem');
const jwk = exportSecretKey(kem, keys, 'jwk');
const publicJwk = exportPublicKey(kem, keys.publicKey, 'jwk');
const pretty = (value) => JSON.stringify(value, null, 2);

describe.each([...schemes, hybrid])('$name', (scheme) => {
  test('keygen returns the seed that it draws, and no copy of one that it is given', () => {
    const { seed: drawn, ...pair } = scheme.keygen();
    expect(scheme.keygen(drawn)).toStrictEqual(pair);
    expect(scheme.keygen().seed).not.toEqual(drawn);
  });

  test('getPublicKey gives the public key of a sound secret key', () => {
    const { publicKey, secretKey } = scheme.keygen();
    const before = secretKey.slice();
    expect(scheme.getPublicKey(Buffer.from(secretKey))).toStrictEqual(publicKey);
    scheme.getPublicKey(secretKey).fill(0);
    expect(secretKey).toEqual(before);
    for (const wrong of [undefined, secretKey.subarray(1)]) {
      expect(() => scheme.getPublicKey(wrong)).toThrow(failure('invalid-argument', 'secretKey'));
    }
    if (scheme === hybrid) return;
    expect(() => scheme.getPublicKey(flipped(secretKey, secretKey.length - 100))).toThrow(
      failure('invalid-secret-key'),
    );
  });

  test('every format brings the keys back', () => {
    const made = scheme.keygen();
    const formats =
      scheme === hybrid
        ? [['jwk', 'jwk']]
        : [
            ['spki', 'pkcs8'],
            ['pem', 'pem'],
            ['jwk', 'jwk'],
          ];
    for (const [forPublic, forSecret] of formats) {
      const sent = exportPublicKey(scheme, made.publicKey, forPublic);
      expect(importPublicKey(scheme, sent)).toEqual(made.publicKey);
      for (const secrets of [made, { seed: made.seed }]) {
        expect(importSecretKey(scheme, exportSecretKey(scheme, secrets, forSecret))).toEqual(made);
      }
    }
  });
});

test('a seed and getPublicKey mean what they do in noble', () => {
  expect(ml_kem768.keygen(seed).secretKey).toEqual(keys.secretKey);
  expect(ml_kem768.getPublicKey(keys.secretKey)).toEqual(kem.getPublicKey(keys.secretKey));
});

describe('text as people keep it', () => {
  const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
  const everyText = {
    'with CRLF and a byte order mark': (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`,
    'with old line ends': (text) => text.replaceAll('\n', '\r'),
    'on one line': (text) => text.replaceAll('\n', ' '),
    indented: (text) => text.replace(/^/gm, '\t\u00a0 '),
    'wrapped again': (text) => text.replace(/.{37}/g, '$&\n'),
    'quoted in mail': (text) => `Ada wrote:\n${text.replace(/^/gm, '> > ')}\n-- \nBob`,
    'in a code fence': (text) => `0. The key:\n\`\`\`\n${text}\n\`\`\``,
    'in an environment file': (text) => `KEY=${JSON.stringify(text)}`,
    'with escaped slashes': (text) => JSON.stringify(text).replaceAll('/', '\\/'),
    'with curly quotes and dashes': (text) =>
      text.replaceAll('-----', '\u2014\u2013').replace(/"(.*?)"/g, '“$1”'),
    'with single quotes': (text) => text.replaceAll('"', "'"),
    'with invisible marks': (text) => text.replace(/.{50}/g, '$&\u200b'),
    'as a file': (text) => Buffer.from(text),
    'as an ArrayBuffer': (text) => new TextEncoder().encode(text).buffer,
    'as UTF-16LE': utf16,
    'as UTF-16BE': (text) => utf16(text).swap16(),
  };

  test.each(Object.entries(everyText))('reads the same %s', (_, change) => {
    for (const text of [pem, pretty(jwk)]) expect(importSecretKey(kem, change(text))).toEqual(keys);
    for (const text of [publicPem, pretty(publicJwk)]) {
      expect(importPublicKey(kem, change(text))).toEqual(keys.publicKey);
    }
  });

  test('reads bare base 64, one block among others, and one key of a set', () => {
    const bare = pem.replace(/-----.*/g, '');
    const certificate = '-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n';
    const set = { keys: [{ kty: 'EC' }, null, { ...jwk, kid: 'Ada’s “key” -BEGIN', key_ops: [] }] };
    for (const data of [
      bare,
      `"${bare.replaceAll('=', '')}"`,
      certificate + publicPem + pem,
      pem + pem,
      set,
      pretty(set),
    ]) {
      expect(importSecretKey(kem, data)).toEqual(keys);
    }
    expect(importPublicKey(kem, pem + publicPem)).toEqual(keys.publicKey);
  });
});

describe('PKCS#8', () => {
  const id = [0x30, [0x06, hex('608648016503040402')]];
  const pkcs8 = (version, key, ...rest) =>
    encodeDer([0x30, [0x02, Uint8Array.of(version)], id, [0x04, key], ...rest]);
  const withPublicKey = (publicKey) =>
    pkcs8(1, [0x80, seed], [0xa0], [0x81, Uint8Array.of(0), publicKey]);

  test('may carry attributes and the public key, and is left as it was', () => {
    const der = withPublicKey(keys.publicKey);
    const read = importSecretKey(kem, der);
    expect(read).toEqual(keys);
    for (const part of Object.values(read)) part.fill(0);
    expect(der).toEqual(withPublicKey(keys.publicKey));
  });

  test.each([
    ['another public key', withPublicKey(kem.keygen().publicKey), 'not of one key'],
    [
      'a seed of another key',
      pkcs8(0, [0x30, [0x04, flipped(seed)], [0x04, keys.secretKey]]),
      'not of one key',
    ],
    ['a damaged expanded key', pkcs8(0, [0x04, flipped(keys.secretKey, 2000)]), 'malformed'],
    [
      'a damaged secret part',
      pkcs8(0, [0x04, keys.secretKey.with(9, 0).with(10, 0)]),
      'not of one key',
    ],
    ['a short seed', pkcs8(0, [0x80, seed.subarray(32)]), 'seed has 32 bytes, not 64'],
    ['a bare seed', pkcs8(0, seed), 'before the standard'],
    ['an unknown version', pkcs8(2, [0x80, seed]), 'damaged'],
    ['an unknown field', pkcs8(0, [0x80, seed], [0x05]), 'damaged'],
    ['bytes after its end', Uint8Array.of(...pkcs8(0, [0x80, seed]), 5, 0), 'damaged'],
  ])('is refused with %s', (_, der, problem) => {
    expect(() => importSecretKey(kem, der)).toThrow(failure('invalid-secret-key', problem));
  });

  test('is refused when cut anywhere, even to the length of a seed', () => {
    const der = exportSecretKey(kem, keys, 'pkcs8');
    for (let length = 0; length < der.length; length++) {
      expect(() => importSecretKey(kem, der.subarray(0, length))).toThrow(
        failure('invalid-secret-key'),
      );
    }
  });
});

describe('an error names the cause, and holds nothing of the key', () => {
  const other = exportSecretKey(kem, kem.keygen(), 'pem');
  const otherSet = kems[2].keygen();
  test.each([
    [' \n', 'is empty'],
    [publicPem, 'this is a public key'],
    [publicJwk, 'this is a public key'],
    [exportPublicKey(kem, keys.publicKey, 'spki'), 'this is a public key'],
    [exportSecretKey(kems[2], otherSet, 'pem'), 'is for ML-KEM-1024, and not for ML-KEM-768'],
    [exportSecretKey(kems[2], otherSet, 'jwk'), 'alg "ML-KEM-768", but has "ML-KEM-1024"'],
    [pem + other, 'more than one'],
    [{ keys: [jwk, jwk] }, 'which has 2'],
    [pem.slice(0, 100), 'is cut short'],
    [pem.replace(/\n.{4}(.*\n-----END)/, '\n$1'), 'is cut short'],
    [pem.replace('\n', '\n!'), 'mistyped'],
    [pretty(jwk).slice(0, -10), 'is cut short'],
    [pretty(jwk).replace('"priv"', 'priv'), 'valid JSON'],
    [{ ...jwk, kty: 'OKP' }, 'kty "AKP"'],
    [{ ...jwk, alg: jwk.priv }, 'alg "ML-KEM-768"'],
    [{ ...jwk, priv: 5 }, 'base 64 in its "priv"'],
    [{ ...jwk, priv: `B${jwk.priv.slice(0, -1)}` }, 'not of one key'],
    [seed, 'keygen takes a seed'],
    ['A'.repeat(300_000), 'is over 262144'],
  ])('case %#', (data, problem) => {
    expect(() => importSecretKey(kem, data)).toThrow(failure('invalid-secret-key', problem));
    expect(() => importSecretKey(kem, data)).not.toThrow(jwk.priv.slice(0, 8));
  });

  test('a public key is never taken from a secret one, nor unchecked', () => {
    for (const data of [pem, jwk, exportSecretKey(kem, keys, 'pkcs8')]) {
      expect(() => importPublicKey(kem, data)).toThrow(
        failure('invalid-public-key', 'a secret key'),
      );
    }
    const outOfRange = exportPublicKey(kem, keys.publicKey, 'spki').fill(0xff, 100, 110);
    expect(() => importPublicKey(kem, outOfRange)).toThrow(
      failure('invalid-public-key', 'malformed'),
    );
  });

  test('export refuses what it cannot write faithfully', () => {
    const { secretKey } = keys;
    const wiped = { secretKey, seed: new Uint8Array(64) };
    expect(() => exportSecretKey(kem, wiped, 'pem')).toThrow(failure('invalid-secret-key', 'seed'));
    for (const [attempt, problem] of [
      [() => exportSecretKey(kem, { secretKey }, 'jwk'), 'needs the seed'],
      [() => exportSecretKey(kem, secretKey, 'pem'), 'an object with a seed'],
      [() => exportSecretKey(kem, keys, 'spki'), 'pkcs8, pem, jwk'],
      [() => exportPublicKey(kem, secretKey, 'pem'), '1184 bytes'],
      [() => exportPublicKey(hybrid, hybrid.keygen().publicKey, 'spki'), 'only as JWK'],
      [() => exportPublicKey(Promise.resolve(kem), keys.publicKey, 'pem'), 'await mlKem768()'],
      [() => importPublicKey(kem, undefined), 'text, bytes or a JWK'],
    ]) {
      expect(attempt).toThrow(failure('invalid-argument', problem));
    }
  });
});
