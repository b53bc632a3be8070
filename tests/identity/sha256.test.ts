import { createHash, randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import { toHex } from '../../src/base/bytes.js';
import { sha256 } from '../../src/identity/sha256.js';

test("SHA-256 agrees with Node's at every length up to five blocks", () => {
  for (let length = 0; length <= 320; length++) {
    const message = randomBytes(length);
    expect(toHex(sha256(message))).toBe(createHash('sha256').update(message).digest('hex'));
  }
});
