// All that goes into the machine, and all that comes out.
import type { Bytes } from '../../base/bytes.js';
import type { ConclaveError, Member } from '../../base/errors.js';
import type { RandomBytes } from '../../base/random.js';
import type { Card } from '../../identity/cards.js';
import type { Epoch, Gap, RoomEvents } from '../types.js';
import type { Loss } from './close-reasons.js';
import type { Credentials } from './credentials.js';

/** Stands for one call of the app's, until a `settle` effect answers it. */
export type Ticket = object;

export interface Outgoing {
  readonly kind: number;
  /** Empty for none. */
  readonly topic: Uint8Array;
  /** A member id. */
  readonly to: string | undefined;
  /** The machine owns it, and wipes it. */
  readonly data: Uint8Array;
  /** Other messages overtake it while it waits. */
  readonly isBulk?: boolean;
}

export interface Incoming {
  readonly from: Member;
  readonly kind: number;
  readonly topic: string;
  readonly data: Uint8Array;
  readonly isPrivate: boolean;
  readonly epoch: Epoch;
}

export type Call =
  | { readonly type: 'join' | 'rekey' | 'lock' | 'unlock' | 'leave' }
  | { readonly type: 'send'; readonly message: Outgoing }
  | { readonly type: 'remove'; readonly memberId: string; readonly ban: boolean };

export type Outcome = { readonly value: unknown } | { readonly error: unknown };

export type Input =
  | { readonly type: 'call'; readonly call: Call; readonly ticket: Ticket }
  /** Time has passed, or the messages of one turn of the event loop have all been given. */
  | { readonly type: 'tick' }
  | { readonly type: 'token'; readonly token: Uint8Array }
  | { readonly type: 'opened' }
  /** These two must wait while the machine is busy. */
  | { readonly type: 'frame'; readonly bytes: Uint8Array }
  | { readonly type: 'lost'; readonly loss: Loss }
  /** The answer to the effect that the machine is busy with. */
  | { readonly type: 'result'; readonly outcome: Outcome }
  | { readonly type: 'decision'; readonly card: Card; readonly outcome: Outcome }
  | { readonly type: 'media'; readonly isOn: boolean }
  | { readonly type: 'permit' }
  | { readonly type: 'installed'; readonly serial: number }
  /** The page is being left, or it or the network is back. */
  | { readonly type: 'hide' | 'wake' }
  | { readonly type: 'abort'; readonly error: ConclaveError };

export type EpochKeys = Pick<Epoch, 'id' | 'members' | 'exportKey'>;

/** Effects that the machine is busy with until their `result`. */
export type Work =
  /** `discard` wipes a result that is no longer wanted. */
  | { readonly type: 'compute'; run(): unknown; discard?(value: never): void }
  | { readonly type: 'prepare'; readonly candidate: EpochKeys };

/** What media must do with its keys. src/room/key-followers.ts explains each. */
export type KeyEvent =
  | { readonly type: 'install'; readonly epoch: Epoch; readonly serial: number }
  | { readonly type: 'begin'; readonly epoch: Epoch }
  | { readonly type: 'sendUnder'; readonly epoch: Epoch; readonly expiresAt: number }
  | { readonly type: 'allow'; readonly epoch: Epoch | undefined; readonly expiresAt: number }
  | { readonly type: 'lose'; readonly memberId: string; readonly isRemoval: boolean }
  | { readonly type: 'lease'; readonly until: number }
  | { readonly type: 'abandon' | 'pause' };

type AppEvent = {
  [Name in Exclude<keyof RoomEvents, 'message' | 'gap' | 'stream' | 'epoch'>]: {
    readonly type: 'event';
    readonly name: Name;
    readonly event: RoomEvents[Name];
  };
}[Exclude<keyof RoomEvents, 'message' | 'gap' | 'stream' | 'epoch'>];

export type Effect =
  | Work
  | AppEvent
  | { readonly type: 'fetchToken' | 'connect' | 'disconnect' | 'waiting' }
  | { readonly type: 'transmit'; readonly bytes: Bytes }
  /** Ask the app's policy about a card, or tell it that the answer no longer matters. */
  | { readonly type: 'admit' | 'withdraw'; readonly card: Card }
  | { readonly type: 'epoch'; readonly epoch: Epoch; readonly self: Member }
  | { readonly type: 'message'; readonly message: Incoming }
  | { readonly type: 'gap'; readonly gap: Gap }
  | { readonly type: 'permit'; readonly json: Uint8Array }
  | { readonly type: 'keys'; readonly event: KeyEvent }
  | { readonly type: 'settle'; readonly ticket: Ticket; readonly outcome: Outcome };

/** The handling of one frame, which can pause for work that only the driver may do. */
export type Task<Result = void> = Generator<Work, Result, unknown>;

export function* compute<T>(run: () => T | Promise<T>, discard?: (value: T) => void): Task<T> {
  return (yield { type: 'compute', run, discard }) as T;
}

/** What every part of the machine shares during a transition. */
export class Context {
  readonly credentials: Credentials;
  readonly random: RandomBytes;
  now = 0;
  /** Counts transitions, to order things that happen at one time. */
  step = 0;
  deadline = Infinity;
  effects: Effect[] = [];

  constructor(credentials: Credentials, random: RandomBytes) {
    this.credentials = credentials;
    this.random = random;
  }

  emit(effect: Effect): void {
    this.effects.push(effect);
  }

  warn(event: ConclaveError): void {
    this.emit({ type: 'event', name: 'warning', event });
  }

  /** Returns whether `time` has come. If it has not, the machine is woken then. */
  isDue(time: number): boolean {
    if (time <= this.now) return true;
    this.deadline = Math.min(this.deadline, time);
    return false;
  }
}
