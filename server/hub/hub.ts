// The relay's state machine. It reaches the outside only through links, a clock and a source of
// randomness, so a simulation can run it as it is.
import { createHash } from 'node:crypto';
import { decode, MalformedError } from '../../src/base/codec.js';
import { CLOSE, type CloseCode } from '../../src/wire/close-codes.js';
import {
  type FrameOf,
  type MemberFrame,
  memberFrames,
  WireVersionError,
} from '../../src/wire/frames.js';
import { ROOM_ID_LABEL } from '../../src/wire/limits.js';
import { RelayRoom } from './relay-room.js';
import { type HubEnvironment, type Link, type Inlet, Violation } from './types.js';

export interface JoinRequest {
  /** In hexadecimal. */
  readonly roomId: string;
  readonly frame: FrameOf<'join'>;
}

function readFrame(bytes: Uint8Array): MemberFrame {
  try {
    return decode(memberFrames, bytes);
  } catch (error) {
    if (!(error instanceof MalformedError)) throw error;
    const code = error instanceof WireVersionError ? CLOSE.versionMismatch : CLOSE.malformed;
    throw new Violation(code, `an unreadable frame: ${error.message}`);
  }
}

/** Reads a connection's first frame, or throws a Violation. */
export function readJoin(bytes: Uint8Array): JoinRequest {
  const frame = readFrame(bytes);
  if (frame.type !== 'join') throw new Violation(CLOSE.malformed, 'the first frame must be a join');
  const roomId = createHash('sha256').update(ROOM_ID_LABEL).update(frame.accessProof).digest('hex');
  return { roomId, frame };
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

  hasRoom(roomId: string): boolean {
    return this.#rooms.has(roomId);
  }

  /** Seats a member, or throws a Violation and leaves the link for the caller to close. */
  join({ roomId, frame }: JoinRequest, link: Link): Inlet {
    const { maxKeyBytes } = this.#environment.limits;
    if (frame.kemKey.length + frame.signingKey.length > maxKeyBytes) {
      throw new Violation(CLOSE.frameTooLarge, `public keys may take ${maxKeyBytes} bytes`);
    }
    const room = this.#rooms.get(roomId) ?? this.#openRoom(roomId);
    const occupant = room.add(link, frame);
    return {
      receive(bytes: Uint8Array): void {
        if (!occupant.isPresent) return;
        try {
          room.receive(occupant, readFrame(bytes));
        } catch (error) {
          if (!(error instanceof Violation)) throw error;
          room.dismiss(occupant, error.code, error.message);
        }
      },
      end(): void {
        if (occupant.isPresent) room.leave(occupant);
      },
    };
  }

  closeRoom(roomId: string, code: CloseCode, reason: string): void {
    this.#rooms.get(roomId)?.close(code, reason);
  }

  closeAll(code: CloseCode, reason: string): void {
    for (const room of this.#rooms.values()) room.close(code, reason);
  }

  #openRoom(roomId: string): RelayRoom {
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
