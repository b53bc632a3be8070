// What the app reads of a call, and the events that tell it of each change.
import type { ConclaveError } from '../../base/errors.js';
import { CallEmitter } from '../call-events.js';
import { Callers, type Emit } from './callers.js';
import type { Entry } from './roll.js';
import type { GroupCallEvents, GroupCallState, Publications } from './types.js';

const EVENTS: readonly (keyof GroupCallEvents)[] = [
  'join',
  'leave',
  'track',
  'trackEnded',
  'mute',
  'speaking',
  'connection',
  'state',
  'change',
  'warning',
  'close',
];

/** The call as it is now, which the app may not have been shown yet. */
export interface Viewed {
  others(): readonly Entry[];
  isReachable(entry: Entry): boolean;
  published(): Publications;
  state(): GroupCallState;
  closeReason(): ConclaveError | undefined;
}

export class View {
  readonly events = new CallEmitter<GroupCallEvents>(EVENTS);
  readonly callers = new Callers();
  state: GroupCallState = 'connecting';
  readonly #call: Viewed;
  /** Events wait here until what they tell of can be read from the call. */
  readonly #untold: (() => void)[] = [];
  #shown: readonly unknown[] = [];
  #isOpen = false;
  #isDue = false;

  constructor(call: Viewed) {
    this.#call = call;
  }

  /** Shows the call now. Nothing is told before this, so that the app has a turn to listen. */
  open(): void {
    this.#isOpen = true;
    this.#show();
  }

  warn(warning: ConclaveError): void {
    this.#emit('warning', warning);
    this.showSoon();
  }

  /** Changes that are made together are shown together, and never in the middle of one. */
  showSoon(): void {
    if (this.#isDue) return;
    this.#isDue = true;
    queueMicrotask(() => {
      this.#isDue = false;
      this.#show();
    });
  }

  readonly #emit: Emit = (name, event) => {
    this.#untold.push(() => this.events.emit(name, event));
  };

  #show(): void {
    if (!this.#isOpen || this.state === 'closed') return;
    const call = this.#call;
    this.callers.update(call.others(), (entry) => call.isReachable(entry), this.#emit);
    const state = call.state();
    if (state !== this.state) this.#emit('state', (this.state = state));
    const shown = [this.callers.list, call.published(), state];
    if (shown.some((value, i) => value !== this.#shown[i])) this.#emit('change', undefined);
    this.#shown = shown;
    if (state === 'closed') this.#emit('close', call.closeReason());
    // A listener that hangs up adds to these, and the order is kept.
    for (let tell = this.#untold.shift(); tell; tell = this.#untold.shift()) tell();
  }
}
