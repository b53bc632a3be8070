// Each implementation seals a message again when the relay sends it back, and the other reads it.
import { describe, expect, it } from 'vitest';
import { eventually } from '../relay/support/members.js';
import { agree, hears, meet } from './meeting.js';

const counterOf = ({ message }) => message.readUInt32BE();
const troubleOf = (members) => members.flatMap(({ gaps, warnings = [] }) => [...gaps, ...warnings]);

describe.each([
  ['client', 'library'],
  ['library', 'client'],
])('the %s sends to the %s again', (kind, other) => {
  it.each([[[]], [['taken']]])('after its epoch has closed, having sent %j', async (earlier) => {
    const { members, enter, clock } = await meet(`${other} ${kind}`, { isTapped: true });
    const [reader, sender] = members;
    for (const text of earlier) await sender.send(text);
    sender.link.hold('send');
    const sending = [sender.send('one'), sender.send('two')];
    const { serial } = await eventually(() => {
      expect(sender.link.saw('send').length).toBeGreaterThan(earlier.length);
      return sender.link.saw('send').at(-1);
    });
    const newcomer = await enter(other);
    await agree([...members, newcomer]);
    await clock.runUntil(() =>
      expect(sender.link.saw('passed').at(-1).serial).toBeGreaterThanOrEqual(serial),
    );
    sender.link.release();
    await Promise.all(sending);

    expect(sender.link.saw('again')).toMatchObject([
      { accepted: earlier.length, closedSerial: serial },
    ]);
    await hears(reader, [...earlier, 'one', 'two']);
    await hears(newcomer, ['one', 'two']);
    expect(troubleOf([...members, newcomer])).toEqual([]);
    const counters = sender.link.saw('send').map(counterOf);
    expect(counters).toEqual([...new Set(counters)]);
  });

  it('after the seat key that it opened has been replaced', async () => {
    const { members, clock } = await meet(`${other} ${kind}`, { isTapped: true });
    const [reader, sender] = members;
    const openings = () => sender.link.saw('send').filter(({ form }) => form === 'opening');
    sender.link.hold('send');
    const sending = sender.send('psst', { to: reader.id });
    await eventually(() => expect(openings()).toHaveLength(1));
    await clock.runUntil(() => expect(reader.link.saw('publish')).toHaveLength(2), 1000);
    // Once the relay has confirmed this, it has read the new key.
    await reader.send('after');
    sender.link.release();
    await sending;

    expect(sender.link.saw('again')).toMatchObject([{ accepted: 0, closedSerial: 0 }]);
    expect(openings().map(({ message }) => message.readUInt16BE())).toEqual([0, 1]);
    await hears(reader, ['psst']);
    expect(troubleOf(members)).toEqual([]);
  });
});

it('the client resumes with a message that the relay has, and one that it lacks', async () => {
  const { members } = await meet('library client', { isTapped: true });
  const [library, client] = members;
  client.link.hold(({ type, number }) => type === 'acknowledge' || number === 2);
  const sending = [client.send('taken'), client.send('lost')];
  await hears(library, ['taken']);
  client.seat.cut();
  await eventually(() => expect(client.seat.closeCode).toBeDefined());
  client.link.hold(() => false);
  client.seat.connect();
  await Promise.all(sending);

  expect(client.link.saw('send').map(({ number }) => number)).toEqual([1, 2, 2]);
  await hears(library, ['taken', 'lost']);
  expect(troubleOf(members)).toEqual([]);
});
