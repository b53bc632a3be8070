// Samples of each version of each text format. They must open in every later release: never edit them.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { resolveSuite } from '../../src/group/suite.js';
import { importIdentity } from '../../src/index.js';
import { openInvite } from '../../src/identity/invite.js';
import { join, startRelay } from '../relay/support/members.js';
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

const WAITING_ROOM =
  'conclave-invite-2-apkhn474oqyzv6prtjt6knsbsaf7owatnl32xxcsvejbyhx5rimhxnigmt2tgvb5s5horwourcbkcdmvejoqvyl2xsqxh33un74gncsdeuz7wtedh5hu4rtbfs7q';

test.each([
  [
    WAITING_ROOM,
    'bdb03d10c9dba35bb95601979bd9cd7a86c23e7f399bcc2e19f0d2cbc90065e7',
    { host: FINGERPRINT, hostAdmits: true, isContributory: false },
  ],
  [
    'conclave-invite-2-atkhn474oqyzv6pnprisjnh7tgd4creivpa5jza6j6topgnsghvllw3tf3nem2ciokskscoh',
    'b248f2a2975c2a5d9da1d4ce0ce9131f94e8f59b5e2d575a072883954e01a4a5',
    { host: undefined, hostAdmits: false, isContributory: true },
  ],
])('version 2 invite %# keeps its room, host and flags', async (invite, roomId, meaning) => {
  const opened = openInvite(invite, await resolveSuite(undefined));
  expect({ ...opened, roomId: toHex(opened.roomId) }).toMatchObject({ roomId, ...meaning });
});

const BANNED =
  'conclave-identity-1-iixetmkhyyjyfshpujfxq2ko2ao2bwl5fo6sk7vxiq3owa2pdkbex6ws52olvwhnl4vkmcq';

test('a version 1 text of rules keeps its lock and its ban', async () => {
  const rules = readFileSync(new URL('samples/rules-1.txt', import.meta.url), 'utf8');
  const { url } = await startRelay();
  const invite = WAITING_ROOM;
  const { room } = await join(url, { invite, rules, identity: await importIdentity(IDENTITY) });
  expect(room.locked).toBe(true);
  await expect(join(url, { invite })).rejects.toMatchObject({ reason: 'locked' });
  const banned = join(url, { invite, identity: await importIdentity(BANNED) });
  await expect(banned).rejects.toMatchObject({ reason: 'banned' });
});
