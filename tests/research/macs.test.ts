import { describe, expect, test } from 'vitest';
import { ETM_STACK_BYTES, etmFamily } from '../../src/research/etm-family.js';
import { chooseMac } from '../../src/research/macs.js';
import { seeded } from '../support/seeded.js';
import { hex, testVectors, toHex } from '../support/vectors.js';
import { referenceMacs } from './etm-reference.js';
import { backends, macNames } from './kem-behaviour.js';

describe.each(backends)('%s MACs', async (backend) => {
  const module = await etmFamily.instantiate(backend);
  const { exports } = module;
  const at = (bytes) => module.place(bytes);

  function tagOf(length: number, compute: (tag: number) => void): string {
    const tag = module.reserve(64);
    compute(tag);
    const bytes = module.take(tag, length);
    module.release(ETM_STACK_BYTES);
    return toHex(bytes);
  }

  function mac(name, key, message, length?) {
    const { kind } = chooseMac({ mac: name });
    return tagOf(length ?? exports.transform_tag_length(kind), (tag) =>
      exports.mac_with_kind(kind, tag, at(key), at(message), message.length),
    );
  }

  for (const [file, name] of [
    ['poly1305', 'poly1305'],
    ['aes256-cmac', 'cmac'],
    ['aes256-cmac-acvp', 'cmac'],
  ]) {
    testVectors(file, ({ key, msg, tag }) => {
      expect(mac(name, hex(key), hex(msg), tag.length / 2)).toBe(tag);
    });
  }

  testVectors('aes256-gmac', ({ key, iv, aad, tag }) => {
    const compute = (out) =>
      exports.mac_gmac(out, at(hex(key)), at(hex(iv)), at(hex(aad)), aad.length / 2);
    expect(tagOf(16, compute)).toBe(tag);
  });

  testVectors('kmac256', ({ key, msg, custom, tag }) => {
    const strings = [msg, custom].flatMap((text) => [at(hex(text)), text.length / 2]);
    expect(tagOf(64, (out) => exports.mac_kmac256(out, 64, at(hex(key)), ...strings))).toBe(tag);
  });

  test.each(macNames)('%s agrees with another implementation at every length', (name) => {
    const { bytes } = seeded(name);
    for (const length of [...Array(300).keys(), 768, 1088, 1568]) {
      const [key, message] = [bytes(32), bytes(length)];
      expect(mac(name, key, message)).toBe(toHex(referenceMacs[name](key, message)));
    }
  });

  test.each(macNames)('%s is right where every carry is at its largest', (name) => {
    const key = new Uint8Array(32).fill(0xff);
    for (const length of [15, 16, 32, 1568]) {
      const message = new Uint8Array(length).fill(0xff);
      expect(mac(name, key, message)).toBe(toHex(referenceMacs[name](key, message)));
    }
  });

  test('Poly1305 is right where the fourth power of r has extreme digits', () => {
    // Long messages are multiplied by r^4, in signed digits of 13 bits.
    const { bytes } = seeded('extreme digits');
    const weightOf = (key) => {
      const r = BigInt(`0x${toHex(key.toReversed())}`) & 0x0ffffffc0ffffffc0ffffffc0fffffffn;
      const power = r ** 4n % (2n ** 130n - 5n);
      const digit = (i) => Number(BigInt.asIntN(13, power >> BigInt(13 * i)));
      return [1, 2, 3, 4, 5, 6, 7, 8, 9].reduce((total, i) => total + digit(i), 0);
    };
    const keys = Array.from({ length: 3000 }, () => bytes(32))
      .map((key) => ({ key, weight: weightOf(key) }))
      .sort((a, b) => a.weight - b.weight);
    for (const { key } of [...keys.slice(0, 5), ...keys.slice(-5)]) {
      for (const message of [new Uint8Array(512).fill(0xff), bytes(8192)]) {
        expect(mac('poly1305', key, message)).toBe(toHex(referenceMacs.poly1305(key, message)));
      }
    }
  });

  test('Poly1305 reduces sums on either side of its modulus', () => {
    // With r = 1, two blocks of ones, less a little, sum to just under 2^130.
    const key = Uint8Array.from({ length: 32 }, (_, i) => Number(i === 0));
    for (let less = 0; less < 8; less++) {
      const message = new Uint8Array(32).fill(0xff).fill(0xff - less, 0, 1);
      expect(mac('poly1305', key, message)).toBe(toHex(referenceMacs.poly1305(key, message)));
    }
  });
});
