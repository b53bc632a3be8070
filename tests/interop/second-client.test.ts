import { createIdentity } from 'pq-conclave';
import { describe, expect, it } from 'vitest';
import { eventually } from '../relay/support/members.js';
import { failure } from '../support/failure.js';
import { seeded } from '../support/seeded.js';
import { fingerprintText } from './credentials.js';
import { agree, meet } from './meeting.js';
import { hex } from './notation.js';
import { readNewNotice, readRulesText } from './notices.js';
import { partsOf } from './streams.js';

const { bytes } = seeded('second client');
const idsOf = (members) => members.map(({ id }) => (typeof id === 'string' ? id : hex(id)));
const fromHex = (text: string) => Buffer.from(text, 'hex').subarray(0, 32);
const said = ({ id }, data, more = {}) => ({
  from: id,
  data,
  topic: '',
  isPrivate: false,
  ...more,
});

function expectSameEpoch({ room }, client, ring) {
  const { keys } = client.epoch;
  expect(room.epoch.members).toEqual(client.members);
  expect([idsOf(room.epoch.ring), idsOf(client.epoch.ring)]).toEqual([idsOf(ring), idsOf(ring)]);
  expect(room.epoch.safetyCode).toBe(keys.safetyCode.join(''));
  expect(room.epoch.longSafetyCode).toBe(keys.longSafetyCode.join(''));
  expect(hex(room.epoch.exportKey('clé', 200))).toBe(hex(keys.exportKey('clé', 200)));
}

describe('epochs', () => {
  it.each([{ commitment: 'hash' }, { commitment: 'kem' }, { contributory: true }])(
    'come from a ring of everyone, with %o',
    async (options) => {
      const { members } = await meet('library client library', options);
      expectSameEpoch(members[0], members[1], members);
      expect(members[1].members.map(({ metadata }) => metadata)).toContain("the library's claim");
    },
  );

  it.each(['library client', 'client library'])(
    'are handed by a lone keeper, among %s',
    async (kinds) => {
      const { members } = await meet(`${kinds} library`);
      await members.pop().room.leave();
      await agree(members);
      const [library, client] = members[0].room ? members : members.toReversed();
      expectSameEpoch(library, client, [members[0]]);
    },
  );

  it.each(['library client', 'client library'])(
    'are handed by a ring of %s to a seat that resumes, and misses nothing',
    async (kinds) => {
      const { members } = await meet(`${kinds} client`);
      const [keeper, other, away] = members;
      const [library, client] = keeper.room ? [keeper, other] : [other, keeper];
      away.seat.cut();
      await eventually(() => expect(away.seat.closeCode).toBeDefined());
      await library.send('before');
      const before = library.room.epoch.id;
      await library.room.rekey();
      await library.send('after');
      away.seat.connect();
      await agree(members, before);
      expectSameEpoch(library, client, [keeper, other]);
      expectSameEpoch(library, away, [keeper, other]);
      await eventually(() =>
        expect(away.messages).toEqual([said(library, 'before'), said(library, 'after')]),
      );
    },
  );
});

describe('messages', () => {
  it('go to the library signed, tagged and in private, across a rekey', async () => {
    const { members } = await meet('library client library');
    const [ada, client, bob] = members;
    await client.send('grüß dich');
    await client.send(Uint8Array.of(0, 255), { form: 'tagged', topic: 'cursor' });
    client.seat.write('rekey', { serial: client.epoch.serial });
    await agree(members, ada.room.epoch.id);
    await client.send('psst', { to: bob.id });
    await client.send('tagged again', { form: 'tagged' });

    const toAll = [
      said(client, 'grüß dich'),
      said(client, Uint8Array.of(0, 255), { topic: 'cursor' }),
      said(client, 'tagged again'),
    ];
    await eventually(() => {
      expect(ada.messages).toEqual(toAll);
      expect(bob.messages).toEqual(
        toAll.toSpliced(2, 0, said(client, 'psst', { isPrivate: true })),
      );
    });
    expect([ada, bob].flatMap(({ gaps, warnings }) => [...gaps, ...warnings])).toEqual([]);
  });

  it.each([
    ['library client library', 'tagged'],
    ['library client', 'private'],
  ])('come from a steady sender among %s signed, and then %s', async (kinds, form) => {
    const [library, client] = (await meet(kinds)).members;
    const [forms, expected] = [[], []];
    client.tamper = (frame) => [(forms.push(frame.form), frame)];
    async function send(data, options = {}) {
      expected.push(
        said(library, data, { topic: options.topic ?? '', isPrivate: 'to' in options }),
      );
      await library.send(data, options);
    }
    await eventually(async () => {
      await send(`message ${expected.length}`);
      expect([forms[0], forms.at(-1)]).toEqual(['signed', form]);
    });
    await Promise.all([
      send('one'),
      send(bytes(3), { topic: 'cursor' }),
      send('in pieces '.repeat(9000)),
    ]);
    await send('psst', { to: client.id });
    await eventually(() => expect(client.seat.failure ?? client.messages).toEqual(expected));
    expect(client.gaps).toEqual([]);
  });
});

it('sends and receives a stream', async () => {
  const [library, client] = (await meet('library client')).members;
  const small = bytes(100_000);
  await client.sendParts(partsOf(7, small, { metadata: 'up.bin' }), { form: 'private' });
  await eventually(() =>
    expect(client.receipts).toMatchObject([{ from: library.id, part: 'received', id: 7 }]),
  );
  expect(library.streams).toMatchObject([
    { metadata: 'up.bin', size: small.length, isPrivate: false },
  ]);
  expect(await library.streams[0].outcome).toBe(hex(small));

  // More than the window, so it needs the client's receipts.
  const large = bytes(600_000);
  await library.room.sendStream(large, { to: client.id, metadata: 'down.bin' });
  const [download] = client.downloads.values();
  expect([download.metadata, hex(download.data) === hex(large)]).toEqual(['down.bin', true]);
});

describe('rules', () => {
  it("are read from the library's board and from its text", async () => {
    const { members } = await meet('library client library', { isHosted: true });
    const [host, client, target] = members;
    await host.room.lock();
    await host.room.remove(target.id, { ban: true });
    await eventually(() => expect(client.notices).toHaveLength(2));
    const { removed, banned, locks } = client.notices[1];
    expect(removed.map(hex)).toEqual([target.id]);
    expect(banned.map(fingerprintText)).toEqual([target.room.self.fingerprint]);
    expect(locks[0].allowed.map(fingerprintText)).toEqual(
      host.room.epoch.members.map((it) => it.fingerprint),
    );

    await host.room.unlock();
    const stored = readRulesText(host.room.rules).map((it) =>
      readNewNotice(client.seat.invite, it),
    );
    expect(stored).toMatchObject([{ locks: [], lifted: expect.arrayContaining([locks[0].id]) }]);
  });

  it("are obeyed when the client's host issues them", async () => {
    const { members, enter } = await meet('client library library', { isHosted: true });
    const [host, stayer, target] = members;
    const lock = {
      id: bytes(16),
      allowed: host.epoch.roster.map(({ fingerprint }) => fingerprint),
    };
    const closed = new Promise((resolve) => target.room.on('close', resolve));
    host.post({ removed: [fromHex(target.id)], locks: [lock] });
    expect(await closed).toEqual(failure('removed'));
    await agree([host, stayer]);
    await expect(enter('library')).rejects.toMatchObject({ code: 'refused', reason: 'locked' });

    const identity = await createIdentity();
    host.post({ lifted: [lock.id], banned: [fromHex(identity.fingerprint)] });
    await eventually(() => expect(stayer.room.locked).toBe(false));
    await expect(enter('library', { identity })).rejects.toMatchObject({ reason: 'banned' });
    await agree([host, stayer, await enter('library')]);
  });

  it("let the client through a waiting room by the host's approval", async () => {
    const [host, guest] = (await meet('library client', { isHosted: true, admission: 'host' }))
      .members;
    expect(guest.notices.at(-1).approved.map(hex)).toContain(guest.id);
    await guest.send('thank you');
    await eventually(() => expect(host.messages).toEqual([said(guest, 'thank you')]));
  });
});
