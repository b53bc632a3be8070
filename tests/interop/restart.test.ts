// The library and the second client find each other again at a relay that has forgotten them.
import { expect, it } from 'vitest';
import { eventually } from '../relay/support/members.js';
import { agree, hears, letIn, meet } from './meeting.js';

const inEitherOrder = it.each(['library client', 'client library']);

inEitherOrder('%s keep their ids and their sequences', async (kinds) => {
  const meeting = await meet(kinds, { isTapped: true });
  const { members, enter } = meeting;
  const before = await agree(members);
  const say = async (text: string) => {
    for (const [i, member] of members.entries()) {
      await member.send(text);
      await member.send(`${text}, in private`, { to: members[1 - i].id });
    }
  };
  await say('before');
  for (const member of members) await hears(member, ['before', 'before, in private']);

  await meeting.restart();
  for (const member of members) await letIn(member);
  await agree(members, before);
  const [library, client] = members[0].room ? members : members.toReversed();
  for (const roster of [library.room.epoch.members, client.members])
    expect(roster.map(({ id }) => id).sort()).toEqual([library.id, client.id].sort());

  const newcomers = [await enter('library')];
  await agree([...members, ...newcomers]);
  newcomers.push(await enter('client'));
  await agree([...members, ...newcomers]);
  await say('after');
  for (const member of members) {
    await hears(member, ['before', 'before, in private', 'after', 'after, in private']);
    expect(member.gaps).toEqual([undefined]);
  }
  for (const newcomer of newcomers) {
    await hears(newcomer, ['after', 'after']);
    expect(newcomer.gaps).toEqual([]);
  }
});

inEitherOrder('among %s, what the first left unconfirmed arrives once', async (kinds) => {
  const meeting = await meet(kinds, { isTapped: true });
  const [sender, reader] = meeting.members;
  sender.link.hold(({ type, number }) => type === 'acknowledge' || number === 2);
  const sending = [sender.send('delivered')];
  await hears(reader, ['delivered']);
  sending.push(sender.send('lost'));
  await eventually(() => expect(sender.link.saw('send')).toHaveLength(2));

  await meeting.restart();
  await letIn(reader);
  await letIn(sender);
  await Promise.all(sending);
  await hears(reader, ['delivered', 'lost']);
  expect(reader.gaps).toEqual([undefined]);
});

it('their company brings them together, past a larger table that refuses one', async () => {
  const meeting = await meet('library client', { isTapped: true });
  const { members, enter } = meeting;
  const [library, client] = members;
  const before = await agree(members);
  await meeting.restart();
  const admit = ({ id }) => id !== client.id;
  const strangers = [await enter('library', { admit }), await enter('library', { admit })];
  await agree(strangers);

  // Without company the client would be closed, and with the wrong one left alone.
  await letIn(client);
  await agree([client]);
  await letIn(library);
  await agree(members, before);
  await agree(strangers);
});
