// When the roll speaks again, in case it last spoke under an epoch that the others never had.
import { EventEmitter } from 'node:events';
import { expect, test } from 'vitest';
import { Roll } from '../../src/media/group-call/roll.js';
import { OBSERVE } from '../../src/room/events.js';
import { VirtualClock } from '../support/virtual-clock.js';

const epochOf = (ids) => ({ members: [...ids].map((id) => ({ id })) });

test.each([
  ['A', 'BA', 1],
  ['AB', 'BA', 1],
  ['AB', 'BCA', 1],
  ['BAC', 'BCA', 1],
  ['BA', 'BAC', 0],
  ['BCA', 'CA', 0],
  ['BA', 'BA', 0],
])('when the roster goes from %s to %s, A asks %i times', (before, after, times) => {
  const [events, sent] = [new EventEmitter(), []];
  const on = (name, listener) => events.on(name, listener);
  const send = async (data) => sent.push(JSON.parse(data));
  const room = {
    self: { id: 'A' },
    epoch: epochOf(before),
    on,
    subscribe: on,
    [OBSERVE]: on,
    send,
  };
  new Roll(room, new VirtualClock());
  sent.length = 0;
  events.emit('epoch', (room.epoch = epochOf(after)));
  expect(sent).toEqual(Array(times).fill({ type: 'presence', asks: true }));
});
