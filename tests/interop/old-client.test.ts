import { type ConclaveError, createIdentity, createInvite, joinRoom } from 'pq-conclave';
import { ringSuite } from 'pq-conclave/group';
import { createRelay } from 'pq-conclave/relay';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import type { Commitment } from './credentials.js';
import { hex } from './notation.js';
import { OldClient } from './old-client.js';

const until = (assertion: () => void) => vi.waitFor(assertion, { timeout: 30_000, interval: 10 });

/** A room of `size` whose second seat is the second client's, so it both joins and sees joins. */
async function meet(size: number, commitment: Commitment, host?: 'library' | 'second client') {
  const relay = await createRelay({ port: 0 });
  onTestFinished(() => relay.close());
  const suite = await ringSuite({ commitment });
  const firstIdentity = await createIdentity({ suite });
  const clientIdentity = await createIdentity({ suite });
  const hostIdentity = host === 'library' ? firstIdentity : clientIdentity;
  const invite = await createInvite(host ? { suite, host: hostIdentity } : { suite });

  const warnings: ConclaveError[] = [];
  async function joinWithLibrary(name: string, identity: typeof firstIdentity) {
    const room = await joinRoom({ relay: relay.url, invite, identity, name, suite });
    onTestFinished(() => room.leave());
    const heard: unknown[] = [];
    room.on('message', ({ from, data }) => heard.push({ from: from.id, data }));
    room.on('gap', (gap) => heard.push({ gap }));
    room.on('warning', (warning) => warnings.push(warning));
    return { room, heard };
  }

  const members = [await joinWithLibrary('Member 0', firstIdentity)];
  const identity = clientIdentity.export();
  const client = new OldClient({ relay: relay.url, invite, identity, name: 'Zoë' });
  onTestFinished(() => client.leave());

  const agree = (count: number, among = members) =>
    until(() => {
      expect(client.failure).toBeUndefined();
      expect(client.epoch?.members).toHaveLength(count);
      for (const { room } of among) expect(room.epoch.id).toBe(hex(client.epoch!.id));
    });
  await agree(2);
  for (let i = 2; i < size; i++) {
    members.push(await joinWithLibrary(`Member ${i}`, await createIdentity({ suite })));
  }
  await agree(size);
  return { relay: relay.url, invite, client, clientIdentity, members, warnings, agree };
}

describe.each([
  { size: 2, commitment: 'hash' },
  { size: 2, commitment: 'kem' },
  { size: 4, commitment: 'hash' },
  { size: 4, commitment: 'kem' },
] as const)(
  'a second client of wire version 1 in a room of $size, $commitment commitment',
  ({ size, commitment }) => {
    it('derives what the library derives', async () => {
      const { client, clientIdentity, members, warnings } = await meet(size, commitment);
      const epoch = client.epoch!;
      expect(client.fingerprint).toBe(clientIdentity.fingerprint);
      for (const { room } of members) {
        expect(room.epoch.members).toEqual(epoch.members);
        expect(room.epoch.safetyCode).toBe(epoch.safetyCode.join(''));
        expect(hex(room.epoch.exportKey('clé', 200))).toBe(hex(epoch.exportKey('clé', 200)));
      }
      expect(warnings).toEqual([]);
    });

    it('exchanges text and bytes both ways, across a refresh', async () => {
      const { client, members, warnings, agree } = await meet(size, commitment);
      const toLibrary: unknown[] = [];
      const toClient: unknown[] = [];
      const speaker = members.at(-1)!.room;
      async function exchange(data: string | Uint8Array) {
        client.send(data);
        toLibrary.push({ from: client.id, data });
        await until(() => expect(members.at(-1)!.heard).toEqual(toLibrary));
        await speaker.send(data);
        toClient.push({ from: speaker.self.id, data });
        await until(() => expect(client.failure ?? client.messages).toEqual(toClient));
      }

      await exchange('grüß dich');
      const before = client.epoch;
      client.rekey();
      await until(() => expect(client.epoch).not.toBe(before));
      await agree(size);
      await exchange(Uint8Array.of(0, 1, 255));
      expect(warnings).toEqual([]);
    });

    it("verifies the host's lock", async () => {
      const { client, members } = await meet(size, commitment, 'library');
      const host = members[0]!.room;
      await host.lock();
      await until(() => expect(client.failure ?? client.notices).toHaveLength(1));
      const { allowed, ...notice } = client.notices[0]!;
      expect(notice).toEqual({ issuer: host.self.fingerprint, removed: [], locked: true });
      expect(allowed.sort()).toEqual(host.epoch.members.map((m) => m.fingerprint).sort());
    });

    it('issues a removal that its target obeys', async () => {
      const { client, members, agree } = await meet(size, commitment, 'second client');
      const target = members.at(-1)!.room;
      const closed = new Promise((resolve) => target.on('close', resolve));
      client.remove(target.self.id);
      expect(await closed).toMatchObject({ code: 'removed' });
      await agree(size - 1, members.slice(0, -1));
    });
  },
);

it('issues a removal that the library enforces on a seat that ignores it', async () => {
  const { relay, invite, client, agree } = await meet(4, 'hash', 'second client');
  const identity = (await createIdentity()).export();
  const target = new OldClient({ relay, invite, identity, name: 'Stays put' });
  onTestFinished(() => target.leave());
  await agree(5);
  client.remove(target.id);
  await until(() => expect(target.closeCode).toBe(4011));
  await agree(4);
});
