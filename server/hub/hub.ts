// The relay's state machine. It reaches the outside only through links, a clock and a source of
// randomness, so a simulation can run it as it is.
import { createHash } from 'node:crypto';
import { decode, type Layout, MalformedError } from '../../src/base/codec.js';
import { CLOSE, type CloseCode } from '../../src/wire/close-codes.js';
import { WireVersionError } from '../../src/wire/frame-layout.js';
import { memberFrames } from '../../src/wire/frames.js';
import { ROOM_ID_LABEL } from '../../src/wire/limits.js';
import { oldMemberFrames } from '../../src/wire/old-frames.js';
import type { Join } from './occupant.js';
import { fromOldFrame, fromOldJoin } from './old-members.js';
import { RelayRoom } from './relay-room.js';
import { type HubEnvironment, type Inlet, type Link, Violation } from './types.js';

export interface JoinRequest {
  /** In hexadecimal. */
  readonly roomId: string;
  readonly join: Join;
}

function readFrame<Frame>(layout: Layout<Frame>, bytes: Uint8Array): Frame {
  try {
    return decode(layout, bytes);
  } catch (error) {
    if (!(error instanceof MalformedError)) throw error;
    const code = error instanceof WireVersionError ? CLOSE.versionMismatch : CLOSE.malformed;
    throw new Violation(code, `an unreadable frame: ${error.message}`);
  }
}

/** Reads a connection's first frame, or throws a Violation. */
export function readJoin(bytes: Uint8Array): JoinRequest {
  const sha256 = (label: string, value: Uint8Array): string =>
    createHash('sha256').update(label).update(value).digest('hex');
  if (bytes[0] === 1) {
    const frame = readFrame(oldMemberFrames, bytes);
    if (frame.type === 'join')
      return { roomId: sha256(ROOM_ID_LABEL, frame.accessProof), join: fromOldJoin(frame) };
  } else {
    const frame = readFrame(memberFrames, bytes);
    if (frame.type === 'join') {
      return {
        roomId: sha256(ROOM_ID_LABEL, frame.accessProof),
        join: { ...frame, seatHash: sha256('', frame.resumeSecret) },
      };
    }
  }
  throw new Violation(CLOSE.malformed, 'the first frame must be a join');
}

export class Hub {
  readonly #environment: HubEnvironment;
  readonly #rooms = new Map<string, RelayRoom>();

  constructor(environment: HubEnvironment) {
    this.#environment = environment;
  }

  get roomCount(): number {
    return this.#rooms.size;
  }

  get memberCount(): number {
    return [...this.#rooms.values()].reduce((total, room) => total + room.size, 0);
  }

  get awayCount(): number {
    return [...this.#rooms.values()].reduce((total, room) => total + room.awayCount, 0);
  }

  hasRoom(roomId: string): boolean {
    return this.#rooms.has(roomId);
  }

  roomOf(roomId: string): RelayRoom | undefined {
    return this.#rooms.get(roomId);
  }

  /** Seats a member, or throws a Violation and leaves the link for the caller to close. */
  join({ roomId, join }: JoinRequest, link: Link): Inlet {
    const { maxKeyBytes, minWireVersion } = this.#environment.limits;
    if (join.seatHash === undefined && minWireVersion > 1) {
      throw new Violation(CLOSE.versionMismatch, 'this relay needs wire version 2');
    }
    if (join.kemKey.length + join.signingKey.length > maxKeyBytes) {
      throw new Violation(CLOSE.frameTooLarge, `public keys may take ${maxKeyBytes} bytes`);
    }
    const room = this.#rooms.get(roomId) ?? this.openRoom(roomId);
    const occupant = room.connect(link, join);
    return {
      receive(bytes: Uint8Array): void {
        if (occupant.link !== link) return;
        try {
          const frame = occupant.isOld
            ? fromOldFrame(readFrame(oldMemberFrames, bytes), occupant, room.post)
            : readFrame(memberFrames, bytes);
          room.receive(occupant, frame);
        } catch (error) {
          if (!(error instanceof Violation)) throw error;
          room.evict(occupant, error.code, error.message);
        }
      },
      end(code?: number): void {
        if (occupant.link === link) room.disconnect(occupant, code);
      },
    };
  }

  closeRoom(roomId: string, code: CloseCode, reason: string): void {
    this.#rooms.get(roomId)?.close(code, reason);
  }

  closeAll(code: CloseCode, reason: string): void {
    for (const room of this.#rooms.values()) room.close(code, reason);
  }

  /** Makes an empty room, or throws a Violation. */
  openRoom(roomId: string): RelayRoom {
    const { limits, observer } = this.#environment;
    if (this.#rooms.size >= limits.maxRooms) {
      throw new Violation(CLOSE.relayFull, `this relay holds at most ${limits.maxRooms} rooms`);
    }
    const room = new RelayRoom(roomId, this.#environment, () => {
      this.#rooms.delete(roomId);
      observer.roomClosed?.(roomId);
    });
    this.#rooms.set(roomId, room);
    return room;
  }
}
