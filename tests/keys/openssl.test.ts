// Key files go both ways between us and OpenSSL, and the keys in them then work together.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { thisHost } from '../../scripts/setup/host.js';
import { ensureOpenSsl } from '../../scripts/setup/openssl.js';
import {
  exportPublicKey,
  exportSecretKey,
  importPublicKey,
  importSecretKey,
} from '../../src/keys/index.js';
import { temporaryFolder } from '../relay/support/processes.js';
import { failure } from '../support/failure.js';
import { kems, schemes, signers } from './schemes.js';

const program = await ensureOpenSsl(thisHost);

/** Runs a command in a folder of its own that holds `files`. */
function openssl(command: string, files = {}) {
  const cwd = temporaryFolder();
  for (const [name, data] of Object.entries(files)) writeFileSync(path.join(cwd, name), data);
  const output = execFileSync(program, command.split(' '), { cwd, stdio: 'pipe' });
  const read = (name) => new Uint8Array(readFileSync(path.join(cwd, name)));
  return { bytes: new Uint8Array(output), text: String(output), read };
}

describe.each(schemes)('$name', (scheme) => {
  const inForm = (form) =>
    `-provparam ${scheme.name.slice(0, 6).toLowerCase()}.output_formats=${form}`;

  test('OpenSSL writes our keys again byte for byte', () => {
    const keys = scheme.keygen();
    const key = exportSecretKey(scheme, keys, 'pem');
    const pub = exportPublicKey(scheme, keys.publicKey, 'spki');
    expect(openssl(`pkey -in key ${inForm('seed-only')}`, { key }).text).toBe(key);
    expect(openssl(`pkey -in key -outform DER ${inForm('seed-only')}`, { key }).bytes).toEqual(
      exportSecretKey(scheme, keys, 'pkcs8'),
    );
    expect(openssl('pkey -in key -pubout -outform DER', { key }).bytes).toEqual(pub);
    expect(openssl('pkey -pubin -in pub', { pub }).text).toBe(
      exportPublicKey(scheme, keys.publicKey, 'pem'),
    );
    const expanded = exportSecretKey(scheme, { secretKey: keys.secretKey }, 'pem');
    expect(openssl(`pkey -in key ${inForm('priv-only')}`, { key }).text).toBe(expanded);
    expect(openssl('pkey -in expanded -pubout -outform DER', { expanded }).bytes).toEqual(pub);
  });

  test("we read OpenSSL's keys in each of their forms", () => {
    const key = openssl(`genpkey -algorithm ${scheme.name}`).text;
    const keys = importSecretKey(scheme, key);
    const { seed, ...withoutSeed } = keys;
    expect(scheme.keygen(seed)).toEqual(withoutSeed);
    for (const form of ['seed-priv', 'seed-only', 'priv-only']) {
      const file = openssl(`pkey -in key -outform DER ${inForm(form)}`, { key }).bytes;
      expect(importSecretKey(scheme, file)).toEqual(form === 'priv-only' ? withoutSeed : keys);
    }
    expect(importSecretKey(scheme, openssl('pkey -in key -text', { key }).bytes)).toEqual(keys);
    for (const options of ['-outform DER', '-text_pub']) {
      const file = openssl(`pkey -in key -pubout ${options}`, { key }).bytes;
      expect(importPublicKey(scheme, file)).toEqual(keys.publicKey);
    }
  });
});

test.each(kems)('each side decapsulates what the other sends in $name', (kem) => {
  const ours = kem.keygen();
  const pub = exportPublicKey(kem, ours.publicKey, 'pem');
  const { read } = openssl('pkeyutl -encap -pubin -inkey pub -out sent -secret secret', { pub });
  expect(kem.decapsulate(read('sent'), ours.secretKey)).toEqual(read('secret'));

  const key = openssl(`genpkey -algorithm ${kem.name}`).text;
  const theirs = importPublicKey(kem, openssl('pkey -in key -pubout', { key }).text);
  const { cipherText: sent, sharedSecret } = kem.encapsulate(theirs);
  const received = openssl('pkeyutl -decap -inkey key -in sent -secret secret', { key, sent });
  expect(received.read('secret')).toEqual(sharedSecret);
});

test.each(signers)('each side verifies what the other signs in $name', (scheme) => {
  const message = Uint8Array.of(1, 2, 3);
  const ours = scheme.keygen();
  const key = exportSecretKey(scheme, ours, 'pem');
  const theirs = openssl('pkeyutl -sign -inkey key -in message', { key, message }).bytes;
  expect(scheme.verify(theirs, message, ours.publicKey)).toBe(true);

  const made = openssl(`genpkey -algorithm ${scheme.name}`).text;
  const signature = scheme.sign(message, importSecretKey(scheme, made).secretKey);
  const command = 'pkeyutl -verify -inkey made -in message -sigfile signature';
  expect(openssl(command, { made, message, signature }).text).toContain('Verified Successfully');
});

test("OpenSSL's other files are refused by name", () => {
  const [kem] = kems;
  const key = openssl(`genpkey -algorithm ${kem.name}`).text;
  const signer = openssl('genpkey -algorithm ED25519').text;
  for (const form of ['PEM', 'DER']) {
    const file = (command) => openssl(`${command} -outform ${form}`, { key, signer }).bytes;
    expect(() => importSecretKey(kem, file('pkcs8 -topk8 -in key -passout pass:word'))).toThrow(
      failure('invalid-secret-key', 'is encrypted'),
    );
    expect(() => importSecretKey(kem, file('pkey -in signer'))).toThrow(
      failure('invalid-secret-key', 'another algorithm'),
    );
    expect(() => importPublicKey(kem, file('pkey -in signer -pubout'))).toThrow(
      failure('invalid-public-key', 'another algorithm'),
    );
    expect(() => importPublicKey(kem, file('x509 -new -key signer -subj /CN=a'))).toThrow(
      failure('invalid-public-key', 'a certificate'),
    );
  }
});
