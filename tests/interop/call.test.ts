// Opus frames between the second client and the library's worker, as the room's keys change.
import { describe, expect, it } from 'vitest';
import { systemClock } from '../../src/base/clock.js';
import { Caller, PAYLOAD } from '../media/caller.js';
import { eventually } from '../relay/support/members.js';
import { epochTagOf } from './media.js';
import { agree, hears, letIn, meet } from './meeting.js';
import { hex } from './notation.js';

const OPUS = { mimeType: 'audio/opus' };
const tagOf = (epochId: string) => epochId.slice(0, 6);

/** The library and the client in a call, and a third member who has no media. */
async function meetInCall(kinds: string) {
  const meeting = await meet(`${kinds} library`, { isTapped: true });
  const [first, second] = meeting.members;
  const [library, client] = first.room ? [first, second] : [second, first];
  const call = client.joinCall();
  const caller = new Caller({ clock: systemClock }, library);
  const [out, track] = [caller.track('send', OPUS), caller.track('receive', OPUS)];

  /** Gives the tag of the epoch under which the client has just played the library. */
  async function toClient() {
    const { bytes } = await out.pass();
    const { from, frame } = call.open(bytes);
    expect([hex(from), hex(frame)]).toEqual([library.id, hex(PAYLOAD)]);
    return hex(epochTagOf(bytes));
  }
  async function toLibrary() {
    const bytes = Uint8Array.from(call.seal(PAYLOAD));
    expect((await track.pass({ bytes }))?.bytes).toEqual(PAYLOAD);
    return hex(epochTagOf(bytes));
  }

  /** Once each has heard the other, it has read all that the relay said to their earlier frames. */
  async function exchangeMessages() {
    for (const [from, to] of [
      [library, client],
      [client, library],
    ]) {
      const heard = to.messages.map(({ data }) => data);
      await from.send('there?');
      await hears(to, [...heard, 'there?']);
    }
  }

  async function expectBothUnder(epochId: string) {
    await exchangeMessages();
    expect([await toClient(), await toLibrary()]).toEqual([tagOf(epochId), tagOf(epochId)]);
  }

  await expectBothUnder(await agree(meeting.members));
  return { ...meeting, library, client, toClient, expectBothUnder };
}

it('a ring of everyone gives the client a key before the library sends under it', async () => {
  const { members, library, client, toClient, expectBothUnder } =
    await meetInCall('library client');
  const bundles = client.link.saw('bundle').length;
  client.link.hold((frame) => frame === client.link.saw('bundle')[bundles + 4]);
  const { id } = await library.room.rekey();
  expect(hex(client.epoch.keys.id)).not.toBe(id);
  expect(await toClient()).toBe(tagOf(id));
  client.link.release();
  await expectBothUnder(await agree(members));
});

describe.each(['library client', 'client library'])('in a handed epoch among %s', (kinds) => {
  /** The third member leaves, and one caller's `ready` does not reach the relay. */
  async function handOverWithout(slow: 'library' | 'client', call) {
    const { members, expectBothUnder } = call;
    const epochId = await agree(members);
    call[slow].link.hold('ready');
    await members.pop().room.leave();
    const handedId = await agree(members);
    const { serial } = call.client.epoch;
    const named = (type: string) =>
      members.map(({ link }) => link.saw(type).some((it) => it.serial === serial));
    await eventually(() => expect(named('ready')).toEqual([true, true]));
    await expectBothUnder(epochId);
    expect(named('switch')).toEqual([false, false]);
    return { ...call, handedId, named };
  }

  it.each(['library', 'client'] as const)('both switch once the %s is ready', async (slow) => {
    const call = await handOverWithout(slow, await meetInCall(kinds));
    call[slow].link.release();
    await eventually(() => expect(call.named('switch')).toEqual([true, true]));
    await call.expectBothUnder(call.handedId);
  });

  it('both switch when the relay has waited long enough', async () => {
    const call = await meetInCall(kinds);
    const { clock, named, expectBothUnder, handedId } = await handOverWithout('client', call);
    await clock.runUntil(() => expect(named('switch')).toEqual([true, true]));
    await expectBothUnder(handedId);
  });

  it('a restarted relay waits for the client too', async () => {
    const call = await meetInCall(kinds);
    const before = await agree(call.members);
    await call.restart();
    for (const member of call.members) await letIn(member);
    await call.expectBothUnder(await agree(call.members, before));
    await handOverWithout('client', call);
  });
});
