import { createIdentity, createInvite, type Identity } from 'pq-conclave';
import { describe, expect, test } from 'vitest';
import { checkIdentity } from '../../src/identity/identity.js';
import { oldRelayFrames } from '../../src/wire/old-frames.js';
import {
  eventually,
  expectAllHear,
  gather,
  idsOf,
  join,
  metric,
  oneKey,
  recordingLogger,
  startRelay,
} from './support/members.js';
import { bundledProgram, freePort } from './support/processes.js';
import { recordingProxy, tcpProxy } from './support/proxy.js';
import { connect } from './support/raw-client.js';

/** Both ends of each public key, and the fingerprint's bytes. */
function publicParts(identity: Identity) {
  const { kem, signing } = checkIdentity(identity);
  const ends = [kem.publicKey, signing.publicKey].flatMap((key) => [
    key.slice(0, 16),
    key.slice(-16),
  ]);
  return [
    ...ends.map((end) => Buffer.from(end)),
    Buffer.from(identity.fingerprint.slice(0, 32), 'hex'),
  ];
}

const shortLife = bundledProgram('tests/relay/support/short-life.ts');

describe('real members over real sockets', () => {
  test.each([1, 2, 12])('a room of %i shares one key and talks', async (size) => {
    const relay = await startRelay();
    const members = await gather(Array(size).fill(relay.url));
    await expectAllHear(members, 'hello');
    expect(await metric(relay, 'members')).toBe(size);

    await Promise.all(members.map(({ room }) => room.leave()));
    await eventually(async () => expect(await metric(relay, 'connections')).toBe(0));
    expect(await metric(relay, 'rooms')).toBe(0);
  });

  test('a burst of messages arrives whole and in order', async () => {
    const relay = await startRelay();
    const [sender, receiver] = await gather([relay.url, relay.url]);
    const texts = Array.from({ length: 100 }, (_, i) => `${i} `.repeat(1 + 100 * (i % 20)));
    await Promise.all(texts.map((text) => sender.room.send(text)));
    await eventually(() => expect(receiver.heard).toHaveLength(texts.length));
    expect(receiver.heard).toEqual(texts);
  });

  test('frames at each boundary of the WebSocket length field arrive whole', async () => {
    const relay = await startRelay();
    const accessProof = new Uint8Array(32);
    const sender = await (await connect(relay.url)).join({ accessProof });
    const reader = await (await connect(relay.url)).join({ accessProof });
    await eventually(async () =>
      expect(await metric(relay, 'attempts_total{outcome="epoch"}')).toBe(2),
    );
    const deliver = async (length: number) => {
      const before = reader.count('deliver');
      const message = Buffer.alloc(length, length);
      sender.send({ type: 'send', message });
      await eventually(() => expect(reader.count('deliver')).toBe(before + 1));
      const frame = reader.frames.findLast((it) => it.type === 'deliver')!;
      expect(message.equals(frame.message)).toBe(true);
      return oldRelayFrames.size(frame);
    };
    const overhead = await deliver(0);
    for (const length of [125, 126, 65_535, 65_536, 131_073])
      expect(await deliver(length - overhead)).toBe(length);
  });

  test('a dropped socket is resumed, and loses nothing', async () => {
    const relay = await startRelay();
    const proxy = await tcpProxy(relay.url);
    const members = await gather([proxy.url, relay.url, relay.url]);
    const ids = idsOf(members);
    proxy.cut();
    await expectAllHear(members.toReversed(), 'meanwhile');
    await expectAllHear(members, 'back again');
    expect([idsOf(members), await metric(relay, 'resumes_total')]).toEqual([ids, 1]);
  });

  test('a relay restart ends in one new key', async () => {
    const port = await freePort();
    const relay = await startRelay({ port });
    const members = await gather([relay.url, relay.url, relay.url]);
    const before = await oneKey(members);
    const ids = idsOf(members);
    await relay.close();
    await startRelay({ port });
    await oneKey(members, before);
    expect(idsOf(members)).toEqual(ids);
    for (const { warnings } of members) expect(warnings[0]).toContain('1012');
    await expectAllHear(members, 'back again');
  });

  test('the relay sees no name, message, fingerprint or long-term public key', async () => {
    const logger = recordingLogger();
    const relay = await startRelay({ logger });
    const proxy = await recordingProxy(relay.url);
    const invite = await createInvite();
    const names = ['Ada Lovelace', 'Grace Hopper', 'Emmy Noether'];
    const identities = await Promise.all(names.map(() => createIdentity()));
    const members = await Promise.all(
      names.map((name, i) => join(proxy.url, { invite, name, identity: identities[i] })),
    );
    await oneKey(members);
    const texts = names.map((_, i) => `a private message, number ${i}`);
    for (const [i, text] of texts.entries()) {
      await expectAllHear([members[i], ...members.filter((it) => it !== members[i])], text);
    }

    const secrets = [
      ...[...names, ...texts, invite, ...identities.map((it) => it.fingerprint)].map((text) =>
        Buffer.from(text),
      ),
      ...identities.flatMap(publicParts),
      Buffer.from(members[0].room.epoch.exportKey('test', 32)),
    ];
    const exposed = () => {
      const seen = Buffer.concat([proxy.recording(), Buffer.from(JSON.stringify(logger.lines))]);
      return secrets.filter((secret) => seen.includes(secret));
    };
    expect(exposed()).toEqual([]);

    // The control: the same search finds each of them once a client does send it in the clear.
    const careless = await connect(proxy.url);
    await careless.join({ kemKey: Buffer.concat(secrets) });
    expect(exposed()).toEqual(secrets);
  });

  test('a process exits by itself after leave and close, having logged nothing', async () => {
    const child = shortLife.run();
    expect(await child.exited).toBe(0);
    expect(child.output()).toBe('0 timers\n');
  });
});
