// Runs a test's hooks on one member's frames, of either wire version.
import { decode, encode } from '../../src/base/codec.js';
import { laneOf, memberFrames, relayFrames } from '../../src/wire/frames.js';
import { oldMemberFrames, oldRelayFrames } from '../../src/wire/old-frames.js';

const LAYOUTS = {
  1: { up: oldMemberFrames, down: oldRelayFrames },
  2: { up: memberFrames, down: relayFrames },
};

/** A hook returns the frames (or raw bytes) to send instead, or nothing to let the frame pass. */
function through(hook, layout, bytes) {
  if (!hook) return [bytes];
  const instead = hook(decode(layout, bytes.slice()));
  if (instead === undefined) return [bytes];
  return [instead].flat().map((item) => (item instanceof Uint8Array ? item : encode(layout, item)));
}

/** The lane of each type byte. */
const lanes = new Map();

function laneOfBytes(bytes) {
  if (bytes[0] !== 2) return undefined;
  try {
    if (!lanes.has(bytes[1])) lanes.set(bytes[1], laneOf(decode(relayFrames, bytes)));
  } catch {
    return undefined;
  }
  return lanes.get(bytes[1]);
}

/**
 * A dishonest relay keeps its own books. So when a hook drops or adds frames, this translates the
 * member's counts of what it has read into the hub's.
 */
export class Meddler {
  leaveFrame = encode(memberFrames, { type: 'leave' });
  #client;
  #stay = '';
  /** For each of the member's counts, the hub's. */
  #books = { control: [0], data: [0] };
  #sent = { control: 0, data: 0 };
  #isSkewed = false;

  constructor(client) {
    this.#client = client;
  }

  down(bytes) {
    if (bytes[0] === 2 && bytes[1] === 0x81)
      this.#noteStay(String(decode(relayFrames, bytes).stay));
    const lane = laneOfBytes(bytes);
    if (lane) this.#sent[lane]++;
    const frames = through(this.#client.down, LAYOUTS[bytes[0]].down, bytes);
    this.#isSkewed ||= frames.length !== 1;
    for (const frame of frames) this.#book(frame);
    return frames;
  }

  forge(frame, version) {
    const bytes = encode(LAYOUTS[version].down, frame);
    this.#isSkewed = true;
    this.#book(bytes);
    return bytes;
  }

  up(bytes) {
    const isJoin = bytes[1] === 1;
    const mayCount = bytes[0] === 2 && (this.#isSkewed || isJoin);
    const frame = mayCount ? decode(memberFrames, bytes) : undefined;
    const translated = frame?.read
      ? encode(memberFrames, { ...frame, read: this.#translate(frame, isJoin) })
      : bytes;
    return through(this.#client.up, LAYOUTS[bytes[0]].up, translated);
  }

  #translate({ read, stay }, isJoin) {
    const isKnown = !isJoin || String(stay) === this.#stay;
    const counts = { control: 0, data: 0 };
    for (const [lane, book] of Object.entries(this.#books)) {
      const count = isKnown ? read[lane] : 0;
      counts[lane] = book[count];
      if (!isJoin) continue;
      book.length = count + 1;
      this.#sent[lane] = counts[lane];
    }
    return counts;
  }

  #noteStay(stay) {
    if (stay === this.#stay) return;
    this.#stay = stay;
    this.#books = { control: [0], data: [0] };
    this.#sent = { control: 0, data: 0 };
  }

  #book(bytes) {
    const lane = laneOfBytes(bytes);
    if (lane) this.#books[lane].push(this.#sent[lane]);
  }
}
