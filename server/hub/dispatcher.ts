import { CLOSE } from '../../src/wire/close-codes.js';
import type { FromMember, MemberFrame } from '../../src/wire/frames.js';
import type { Occupant } from './occupant.js';
import type { PermitDesk } from './permit-desk.js';
import type { Posting } from './posting.js';
import type { TableParts } from './table.js';
import { Violation } from './types.js';
import type { Vetting } from './vetting.js';

interface DispatcherParts extends Pick<TableParts, 'keys' | 'post' | 'evict' | 'wake'> {
  readonly occupants: ReadonlyMap<number, Occupant>;
  readonly vetting: Vetting;
  readonly posting: Posting;
  readonly permits: PermitDesk;
  wakeSoon(): void;
}

/** Hands each frame of a seated member to the part of the room that it is for. */
export class Dispatcher {
  readonly #parts: DispatcherParts;

  constructor(parts: DispatcherParts) {
    this.#parts = parts;
  }

  /** Throws a Violation if the frame breaks a rule. */
  dispatch(occupant: Occupant, frame: MemberFrame): void {
    switch (frame.type) {
      case 'join':
        throw new Violation(CLOSE.malformed, 'a second join frame');
      case 'send':
        this.#parts.post.forward(occupant, frame, this.#parts.occupants.get(frame.to));
        return;
      case 'object':
        this.#noteVerdicts(occupant, frame.verdicts);
        if (occupant.table?.record(occupant, frame)) this.#parts.wake();
        return;
      case 'submit':
      case 'done':
      case 'complain':
      case 'hand':
        if (!occupant.table) occupant.flow.countRequest();
        else if (occupant.table.record(occupant, frame)) this.#parts.wake();
        return;
      case 'leave':
        this.#parts.evict(occupant, CLOSE.normal, 'the member has left');
        return;
      default:
        occupant.flow.countRequest();
        this.#serve(occupant, frame);
    }
  }

  #serve(
    occupant: Occupant,
    frame: Exclude<MemberFrame, { round: number } | { type: 'join' | 'send' | 'leave' }>,
  ): void {
    const { table } = occupant;
    switch (frame.type) {
      case 'ping':
        occupant.send({ type: 'pong' });
        return;
      case 'pong':
      case 'received':
        this.#noteRead(occupant, frame);
        return;
      case 'media':
        occupant.hasMedia = frame.isOn;
        return;
      case 'ready':
        this.#parts.post.noteReady(occupant, frame.serial);
        return;
      case 'fetch':
        for (const seat of frame.seats) {
          const owner = this.#parts.occupants.get(seat);
          if (!owner || !occupant.known?.holds(owner)) continue;
          occupant.flow.countBytes(owner.seatKey?.record.length ?? 0);
          this.#parts.keys.show(occupant, owner, 'messages');
        }
        return;
      case 'open': {
        const owner = this.#parts.occupants.get(frame.seat);
        if (owner) this.#parts.keys.open(occupant, owner, frame.opening);
        table?.officers.offerTo(occupant);
        return;
      }
      case 'post':
        this.#parts.posting.take(occupant, frame.notice);
        return;
      case 'verdict':
        this.#noteVerdicts(occupant, frame.verdicts);
        return;
      case 'permit':
        this.#parts.permits.ask(occupant);
        break;
      case 'rekey':
        table?.rekey(occupant, frame.serial);
        break;
      case 'publish':
        if (!this.#parts.keys.publish(occupant, frame)) return;
        if (occupant.join.claimsHost) this.#parts.vetting.claimants.add(occupant);
        table?.noteSeatKey(occupant);
    }
    this.#parts.wakeSoon();
  }

  #noteRead(occupant: Occupant, frame: FromMember<'pong' | 'received'>): void {
    const roundTripMs = frame.type === 'pong' ? occupant.pulse.notePong() : undefined;
    if (roundTripMs !== undefined) occupant.noteRoundTrip(roundTripMs);
    occupant.mailbox.confirm(frame.read);
    this.#parts.post.releaseSenders();
  }

  #noteVerdicts(judge: Occupant, verdicts: FromMember<'verdict'>['verdicts']): void {
    for (const { seat, verdict } of verdicts) {
      const other = this.#parts.occupants.get(seat);
      const isKnown = other && (judge.views.has(other) || judge.known?.holds(other));
      if (isKnown && verdict !== 'unproven') judge.judge(other, verdict);
    }
    this.#parts.wakeSoon();
  }
}
