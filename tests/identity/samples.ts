// Version 1 of each format, all of one identity. They must open in every later release: never edit them.
import { readFileSync } from 'node:fs';

const read = (name) => readFileSync(new URL(`samples/${name}.txt`, import.meta.url), 'utf8');

export const samples = {
  identity:
    'conclave-identity-1-iixetmkhyyjyfekd67xpr5o7gfboywgbba7pqxv3a5sr4b33khham5ukrhehi772oiakkei',
  fingerprint: '4ee8d9d48882a10d95225d0ae17abca173ef746ff8668a432533fb4c833f4f4e4c734f9b',
  publicIdentity: read('public-1'),
  sealed: Buffer.from(read('sealed-1'), 'base64'),
  context: 'document 7',
  data: new TextEncoder().encode('still here tomorrow'),
  proof: read('login-1'),
  challenge: { challenge: '0123456789abcdef', audience: 'https://example.org' },
};
