// The real ring over a KEM and a signature that are only hashes. They keep no secret, and they fail on
// altered input as the real ones do, so a schedule runs the same code many times faster.
import { equalBytes } from '../../src/base/bytes.js';
import { hash } from '../../src/core/hash.js';
import { defineSuite, resolveSuite, ringSuite } from '../../src/group/suite.js';
import { asPreparing } from '../../src/sign/plain-keys.js';

const keygen = (seed) => ({ publicKey: seed.slice(), secretKey: seed.slice() });

const kem = {
  name: 'stand-in',
  lengths: { publicKey: 16, secretKey: 16, cipherText: 16, sharedSecret: 32, seed: 16, coins: 16 },
  keygen,
  encapsulate: (key, coins) => ({
    cipherText: coins.slice(),
    sharedSecret: hash('stand-in', [key, coins]),
  }),
  decapsulate: (cipherText, key) => hash('stand-in', [key, cipherText]),
};

const sign = (message, context, key) => hash('stand-in', [key, context, message]);

const signature = asPreparing({
  name: 'stand-in',
  lengths: { publicKey: 16, secretKey: 16, signature: 32, seed: 16 },
  keygen,
  sign,
  verify: (claimed, ...inputs) => equalBytes(claimed, sign(...inputs)),
});

const ring = await resolveSuite(await ringSuite({ staticKem: kem, ephemeralKem: kem }));

export const standInSuite = defineSuite({ ...ring, name: 'ring/stand-in', signature }, {});
