import { createDecipheriv, pbkdf2Sync } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { createIdentity, createInvite } from '../../src/index.js';
import { decodeBase32, encodeBase32 } from '../../src/identity/base32.js';
import { appendChecksum } from '../../src/identity/checksum.js';
import { loadOrCreateIdentity } from '../../src/storage/node/index.js';
import { fromStoredForm, toStoredForm } from '../../src/storage/stored-form.js';
import { failure } from '../support/failure.js';
import { scratchFile } from './folder.js';
import { sample } from './samples.js';

const PREFIX = 'conclave-locked-1-';
const { plain, locked, passphrase } = sample;

/** Also checks that the file is left as it was, whatever the result. */
async function open(contents: string | Buffer, passphrase?: string): Promise<string> {
  const file = scratchFile();
  writeFileSync(file, contents);
  try {
    return (await loadOrCreateIdentity(file, { passphrase })).fingerprint;
  } finally {
    expect(readFileSync(file)).toEqual(Buffer.from(contents));
  }
}

const recordOf = (text: string) =>
  Buffer.from(decodeBase32(text.trim().slice(PREFIX.length))).subarray(0, -4);

function altered(change: (record: Buffer) => void): string {
  const record = recordOf(locked);
  change(record);
  return PREFIX + encodeBase32(appendChecksum(record));
}

const utf16 = (text: string) => Buffer.from(text, 'utf16le');
const resavings: Record<string, (text: string) => string | Buffer> = {
  'as written': (text) => text,
  'with CRLF and a byte order mark': (text) => `\ufeff${text.trim()}\r\n`,
  'wrapped and indented': (text) => text.replace(/.{40}/g, '$&\r\n  '),
  'between comments': (text) => `# my laptop\n${text}keep this safe\n`,
  'as UTF-16LE': (text) => utf16(`\ufeff${text}`),
  'as UTF-16BE': (text) => utf16(`\ufeff${text}`).swap16(),
  'as UTF-16 without a mark': utf16,
};

describe('the frozen samples', () => {
  it.each(Object.entries(resavings))('open %s', async (_, resave) => {
    expect(await open(resave(plain))).toBe(sample.fingerprint);
    expect(await open(resave(locked), passphrase)).toBe(sample.fingerprint);
  });

  it('open however the passphrase is composed', async () => {
    expect(await open(locked, 'cafe\u0301\u00a0au lait')).toBe(sample.fingerprint);
  });
});

describe('the locked form', () => {
  it('is PBKDF2 and ChaCha20-Poly1305 as OpenSSL has them, under a fresh salt', async () => {
    const exported = (await createIdentity()).export();
    const stored = await toStoredForm(exported, 'p');
    expect(await toStoredForm(exported, 'p')).not.toBe(stored);
    const record = recordOf(stored);
    expect([record.readUint16BE(0), record.readUint32BE(2)]).toEqual([record.length - 22, 600_000]);
    const key = pbkdf2Sync('p', record.subarray(0, 22), 600_000, 32, 'sha256');
    const cipher = createDecipheriv('chacha20-poly1305', key, Buffer.alloc(12), {
      authTagLength: 16,
    });
    cipher.setAuthTag(record.subarray(-16));
    const opened = Buffer.concat([cipher.update(record.subarray(22, -16)), cipher.final()]);
    expect(opened.toString()).toBe(exported);
  });

  it('calls any one wrong character damage, and not a wrong passphrase', async () => {
    for (let i = PREFIX.length; i < locked.trim().length; i++) {
      const text = locked.slice(0, i) + (locked[i] === 'a' ? 'b' : 'a') + locked.slice(i + 1);
      await expect(fromStoredForm(text, passphrase)).rejects.toEqual(failure('invalid-identity'));
    }
  });
});

describe('a file that does not open is kept, and the error says why', () => {
  const iterations = (count: number) => altered((record) => record.writeUint32BE(count, 2));
  it.each([
    ['a wrong passphrase', locked, 'Café au lait', 'wrong-passphrase', 'is wrong'],
    ['no passphrase', locked, undefined, 'wrong-passphrase', 'needs its passphrase'],
    ['a needless passphrase', plain, passphrase, 'wrong-passphrase', 'has no passphrase'],
    [
      'a forged ciphertext',
      altered((it) => it.fill(0, 30, 40)),
      passphrase,
      'wrong-passphrase',
      '',
    ],
    ['an empty file', '', undefined, 'invalid-identity', 'is empty'],
    ['other text', 'a list', undefined, 'invalid-identity', 'something else'],
    ['a cut plain file', plain.slice(0, 60), undefined, 'invalid-identity', 'cut short'],
    ['a cut locked file', locked.slice(0, 60), passphrase, 'invalid-identity', 'cut short'],
    ['two identities', plain + locked, passphrase, 'invalid-identity', 'more than one'],
    ['too few iterations', iterations(1), passphrase, 'invalid-identity', 'iterations'],
    ['endless iterations', iterations(2 ** 32 - 1), passphrase, 'invalid-identity', 'iterations'],
    ['a later locked form', locked.replace('-1-', '-2-'), passphrase, 'version-mismatch', '2'],
    ['a later plain form', plain.replace('-1-', '-2-'), undefined, 'version-mismatch', '2'],
  ])('%s', async (_, contents, passphrase, code, text) => {
    await expect(open(contents, passphrase)).rejects.toEqual(failure(code, text));
  });

  it('an invite', async () => {
    await expect(open(await createInvite())).rejects.toEqual(failure('invalid-identity', 'invite'));
  });
});
