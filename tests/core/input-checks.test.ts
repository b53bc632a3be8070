import { expect, test } from 'vitest';
import { parseInvite } from '../../src/identity/invite.js';
import { toTextForm } from '../../src/identity/text-form.js';
import { loadSignature } from '../../src/sign/schemes.js';
import { failure } from '../support/failure.js';

test('a signature scheme refuses text, which it would read as zeros', async () => {
  const scheme = await loadSignature('ML-DSA-65');
  const { publicKey, secretKey } = scheme.keygen(new Uint8Array(32));
  const zeros = new Uint8Array(5);
  const signature = scheme.sign(zeros, zeros, secretKey);
  const notBytes = (name: string) => failure('invalid-argument', `${name} must be a Uint8Array`);
  expect(() => scheme.sign('hello', zeros, secretKey)).toThrow(notBytes('message'));
  expect(() => scheme.sign(zeros, 'hello', secretKey)).toThrow(notBytes('context'));
  expect(() => scheme.verify(signature, 'hello', zeros, publicKey)).toThrow(notBytes('message'));
  expect(() => scheme.verify(signature, zeros, 'hello', publicKey)).toThrow(notBytes('context'));
});

test("a version 1 invite's flag is 0 or 1", () => {
  const withFlag = (flag: number) => toTextForm('invite', new Uint8Array(73).fill(flag, 0, 1));
  expect(parseInvite(withFlag(1)).host).toBeDefined();
  expect(() => parseInvite(withFlag(2))).toThrow(failure('invalid-invite', 'flags are unknown'));
});
