// Rooms over real sockets, where one member's link is slow or breaks. Order is checked, and not time.
import { createInvite } from 'pq-conclave';
import { expect, onTestFinished, test } from 'vitest';
import { eventually, gather, join, oneKey, startRelay } from '../relay/support/members.js';
import { slowLink } from '../support/slow-link.js';

const MIB = 1 << 20;

/** Bo is the one behind the link. `upsets` collects every gap and departure. */
async function setUp() {
  const relay = await startRelay();
  const link = await slowLink(relay.url);
  onTestFinished(link.close);
  const invite = await createInvite();
  const [ada, bo] = await gather([relay.url, link.url], { invite });
  const upsets = [];
  for (const { room } of [ada, bo]) {
    room.on('gap', (gap) => upsets.push(gap));
    room.on('leave', ({ member }) => upsets.push(member.name));
  }
  return { link, ada, bo, upsets, joinCy: () => join(relay.url, { invite, name: 'Cy' }) };
}

const summaryOf = (data) => (typeof data === 'string' ? data : [data[0], data.length]);

test('a cut with messages in flight both ways loses and repeats none', async () => {
  const { link, ada, bo, upsets } = await setUp();
  const { epoch, self } = bo.room;
  const sendBoth = (text) => Promise.all([ada.room.send(text), bo.room.send(text)]);
  await sendBoth('1');
  await eventually(() => expect(bo.heard).toEqual(['1']));

  // First only the acknowledgement of Bo's message is held, and then a message itself.
  link.down = 0;
  const sends = [sendBoth('2')];
  await eventually(() => expect(ada.heard).toEqual(['1', '2']));
  link.up = 0;
  sends.push(sendBoth('3'));
  await eventually(() => expect(Math.min(link.held.up, link.held.down)).toBeGreaterThan(0));
  link.cut();
  link.up = link.down = Infinity;
  await Promise.all([...sends, sendBoth('4')]);

  for (const { heard } of [ada, bo])
    await eventually(() => expect(heard).toEqual(['1', '2', '3', '4']));
  expect([bo.room.epoch.id, bo.room.self.id, upsets]).toEqual([epoch.id, self.id, []]);
});

test('the others join, rekey, send and leave past a stalled member, who then catches up', async () => {
  const { link, ada, bo, upsets, joinCy } = await setUp();
  link.up = link.down = 0;
  const cy = await joinCy();
  await cy.room.send('joined');
  await ada.room.rekey();
  await cy.room.leave();
  await eventually(() => expect(ada.room.epoch.members).toHaveLength(2));
  await ada.room.send('left');
  expect(bo.heard).toEqual([]);

  link.up = link.down = Infinity;
  await eventually(() => expect(bo.heard).toEqual(['joined', 'left']));
  await oneKey([ada, bo]);
  expect(upsets).toEqual(['Cy', 'Cy']);
});

test('a slow reader gets every large message, on its first connection', async () => {
  const { link, ada, bo, upsets } = await setUp();
  const marks = [1, 2, 3, 4, 5, 6];
  link.down = 4 * MIB;
  await Promise.all(marks.map((mark) => ada.room.send(new Uint8Array(MIB).fill(mark))));
  await eventually(() => expect(bo.heard.length).toBe(marks.length));
  expect(bo.heard.map(summaryOf)).toEqual(marks.map((mark) => [mark, MIB]));
  expect([upsets, bo.warnings]).toEqual([[], []]);
});

test('a join does not wait for a slow upload, which still arrives', async () => {
  const { link, ada, bo, upsets, joinCy } = await setUp();
  // The message would take a minute.
  link.up = MIB / 60;
  const upload = bo.room.send(new Uint8Array(MIB).fill(7));
  await eventually(() => expect(link.held.up).toBeGreaterThan(0));
  const cy = await joinCy();
  await cy.room.send('here');
  await eventually(() => expect(ada.heard).toEqual(['here']));

  link.up = Infinity;
  await upload;
  await eventually(() => expect(ada.heard.map(summaryOf)).toEqual(['here', [7, MIB]]));
  await oneKey([ada, bo, cy]);
  expect([upsets, bo.warnings]).toEqual([[], []]);
});
