import { expect, test } from 'vitest';
import { Hub } from '../../server/hub/hub.js';
import { DEFAULT_HUB_LIMITS } from '../../server/hub/types.js';
import { RoomImage } from '../../server/journal/image.js';
import { restoreRoom } from '../../server/journal/restore.js';
import { decode } from '../../src/base/codec.js';
import { CLOSE } from '../../src/wire/close-codes.js';
import { relayFrames } from '../../src/wire/frames.js';
import { VirtualClock } from '../support/virtual-clock.js';
import { seatJoin } from './support/raw-seat.js';

/** Two entries with a record of every type. Relays are upgraded one by one, so these must stay readable. */
const VERSION_1 = [
  'zJOT6QAAAAcBBwgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgID6sAAAAEZ29uZQECAAAAAQAAAIoAAgEG' +
    'BgYGBgYGBgYGBgYGBgYGBgYGBgYGBgYGBgYGBgYGBgAAAAAFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUF' +
    'BQcHBwcHBwcHAAAAAAAAAAAAZAA27oAAAAAAAAEBAQEBAQEBAQEBAQEBAQEAAAAAAAICAgAAAAAAAAACAwMAAAAC' +
    'BAQBAwAAAAEJCQkJCQkJCQkJCQkJCQkJAAIBoxhcUAACCgoAAAACCwsBBgAAAAAPqwEIDAwMDAwMDAwMDAwMDAwM' +
    'DAAAAAMAAgAAAAAAAAABAAEAAAABAAEBAAAAAg0NAQkAAAACAAAAAwAAAAEAAAADAAEAAQAAAAEAAQAAAAAA',
  'V0IMTAAAAAMBBAAAAAEAAAAEAAAAAwAAAAMAAAAAAAAAAQEAAAEAAAAABAABAQAAABEChgAAAAMAAAAAAgAAAAJo' +
    'aQEFAAAAAQAAAAUAAAAGAAAAAQEAAAABEA4ODg4ODg4ODg4ODg4ODg4=',
].map((text) => Buffer.from(text, 'base64'));

test('a journal of version 1 gives its seat back, and keeps an ended one shut', () => {
  const roomId = '06'.repeat(32);
  const randomBytes = (length) => new Uint8Array(length);
  const clock = new VirtualClock();
  const hub = new Hub({ clock, limits: DEFAULT_HUB_LIMITS, observer: {}, randomBytes });
  restoreRoom(hub.openRoom(roomId), new RoomImage(roomId, VERSION_1), 1.8e12);

  const frames = [];
  const link = { send: (bytes) => frames.push(decode(relayFrames, bytes)), close() {} };
  const stay = new Uint8Array(8).fill(7);
  const resume = (hashByte: string) => {
    const join = seatJoin({ stay, read: { control: 5, data: 6 }, seatHash: hashByte.repeat(32) });
    return hub.join({ roomId, join }, link);
  };
  resume('05');
  expect(frames).toMatchObject([
    { type: 'welcome', seat: 1, stay, accepted: 4 },
    {
      type: 'deliver',
      serial: 3,
      message: Uint8Array.of(104, 105),
      tag: new Uint8Array(16).fill(14),
    },
    { type: 'acknowledge', accepted: 4 },
  ]);
  expect(() => resume('08')).toThrow(expect.objectContaining({ code: CLOSE.removed }));
  expect(frames.at(-1)).toEqual({ type: 'board', notices: [Uint8Array.of(13, 13)] });
});
