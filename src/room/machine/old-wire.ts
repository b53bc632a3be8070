// A relay that speaks only wire version 1. The machine thinks in version 2, and this translates.
import { type Bytes, equalBytes, NO_BYTES } from '../../base/bytes.js';
import { decode, encode } from '../../base/codec.js';
import { CLOSE } from '../../wire/close-codes.js';
import type { MemberFrame, RelayFrame } from '../../wire/frames.js';
import { oldMemberFrames, type OldMemberFrame, oldRelayFrames } from '../../wire/old-frames.js';

const ATTEMPTS_KEPT = 1024;

/** The translation for one connection. */
export class OldWire {
  /** The seats of the latest attempt, in order. */
  readonly #seats: () => readonly number[];
  /** The ids of the latest attempts. */
  readonly #attempts: { readonly id: Uint8Array; readonly serial: number }[] = [];
  /** The seats that this member has shared an epoch with. */
  #shared = new Set<number>();
  #serial = 0;
  #accepted = 0;
  #owesDecision = false;

  constructor(seats: () => readonly number[]) {
    this.#seats = seats;
  }

  /** Version 1 has no serials, so its attempts are counted as they come. */
  get serial(): number {
    return this.#serial;
  }

  read(bytes: Uint8Array): RelayFrame {
    const frame = decode(oldRelayFrames, bytes);
    switch (frame.type) {
      case 'welcome':
        return { ...frame, awayMs: 0, seat: 0, stay: NO_BYTES, accepted: 0, controlEnd: 0 };
      case 'attempt': {
        this.#attempts.push({ id: frame.attemptId, serial: ++this.#serial });
        if (this.#attempts.length > ATTEMPTS_KEPT) this.#attempts.shift();
        // The code 0 is for one who left, and also for a newcomer that is set aside and may return.
        const removed = frame.removed.map(({ seat, closeCode }) => ({
          seat,
          closeCode: closeCode || (this.#shared.has(seat) ? CLOSE.normal : 0),
        }));
        const added = frame.added.map((card) => ({ ...card, details: NO_BYTES }));
        return { ...frame, removed, added, ring: [], handOver: NO_BYTES };
      }
      case 'departed':
        return { ...frame, closeCode: CLOSE.normal };
      case 'signingKey':
        return { ...frame, type: 'introduce', card: NO_BYTES, details: NO_BYTES };
      case 'deliver': {
        const serial =
          this.#attempts.findLast(({ id }) => equalBytes(id, frame.attemptId))?.serial ?? 0;
        return { ...frame, serial, form: 'old', tag: NO_BYTES };
      }
      case 'acknowledge':
        return { type: 'acknowledge', accepted: (this.#accepted += frame.count) };
      default:
        return frame;
    }
  }

  /** Gives nothing for a frame that version 1 has no use for. */
  write(frame: MemberFrame): Bytes | undefined {
    const old = this.#translate(frame);
    return old && encode(oldMemberFrames, old);
  }

  #translate(frame: MemberFrame): OldMemberFrame | undefined {
    switch (frame.type) {
      case 'done':
        this.#shared = new Set(this.#seats());
        return frame;
      case 'join':
      case 'submit':
      case 'complain':
      case 'send':
      case 'ping':
        return frame;
      case 'object': {
        const positions = (isUndecided: boolean): number[] =>
          frame.verdicts.flatMap(({ seat, verdict }) =>
            (verdict === 'undecided') === isUndecided ? this.#seats().indexOf(seat) : [],
          );
        const undecided = positions(true);
        // A newcomer that the relay has set aside is owed a decision though it is in no ring.
        this.#owesDecision ||= undecided.length > 0;
        return { type: 'object', refused: positions(false), undecided };
      }
      case 'verdict':
        if (!this.#owesDecision || frame.verdicts.length > 0) return undefined;
        this.#owesDecision = false;
        return { type: 'decided' };
      case 'rekey': {
        const last = this.#attempts.at(-1);
        return last && { type: 'rekey', lastAttemptId: last.id };
      }
      default:
        return undefined;
    }
  }
}
