// Samples of version 1 of each text format. They must open in every later release: never edit them.
import { expect, test } from 'vitest';
import { resolveSuite } from '../../src/group/suite.js';
import { importIdentity } from '../../src/index.js';
import { openInvite } from '../../src/identity/invite.js';
import { toHex } from '../support/vectors.js';

const IDENTITY =
  'conclave-identity-1-iixetmkhyyjyfekd67xpr5o7gfboywgbba7pqxv3a5sr4b33khham5ukrhehi772oiakkei';
const FINGERPRINT = '4ee8d9d48882a10d95225d0ae17abca173ef746ff8668a432533fb4c833f4f4e4c734f9b';

test('a version 1 identity keeps its fingerprint', async () => {
  expect((await importIdentity(IDENTITY)).fingerprint).toBe(FINGERPRINT);
});

test.each([
  [
    'conclave-invite-1-adkhn474oqyzv6n3otdh7b6mkewyfeclgol2jormmqu7chdndzgiwzjk5a5dct4wouhrxzmr',
    '587786d03fa65a0ebfdd935badfd36db9687ae9dac66e6e03c19fa2849a4fe77',
    undefined,
  ],
  [
    'conclave-invite-1-ahkhn474oqyzv6ozkiqk4mogd2jn7ty5q46dyecinasfgv2vtecir625mi4uimj6nfhorwourcbkcdmvejoqvyl2xsqxh33un74gncsdeuz7wtedh5hu45qksfha',
    'db834506bf80ff5f8aa447ebc4024e2087b01ede33a8163b025e628cd8e08812',
    FINGERPRINT,
  ],
])('version 1 invite %# keeps its room and host', async (invite, roomId, host) => {
  const opened = openInvite(invite, await resolveSuite(undefined));
  expect([toHex(opened.roomId), opened.host]).toEqual([roomId, host]);
});
