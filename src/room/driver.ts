// Feeds the machine, and runs its effects after each transition. The app's code runs only from here.
import { Alarm, type Clock } from '../base/clock.js';
import { type Member, throwUncaught } from '../base/errors.js';
import type { Card } from '../identity/cards.js';
import { KIND } from '../messaging/kinds.js';
import { Events } from './events.js';
import { type KeyFollower, KeyFollowers } from './key-followers.js';
import { hasLeft } from './machine/close-reasons.js';
import type { Call, Effect, Input, Outcome, Work } from './machine/effects.js';
import type { Machine } from './machine/machine.js';
import { RelaySocket } from './relay-socket.js';
import { Streams } from './streams/streams.js';
import type { Epoch, JoinOptions, Transport } from './types.js';

export interface Surroundings extends Pick<JoinOptions, 'admit' | 'onWaiting'> {
  readonly transport: Transport;
  readonly clock: Clock;
  readonly fetchToken: () => Promise<Uint8Array>;
}

interface Promised {
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

/** Calls `done` at once unless `run` gives a promise. */
function attempt(run: () => unknown, done: (outcome: Outcome) => void): void {
  let outcome: Outcome;
  try {
    outcome = { value: run() };
  } catch (error) {
    outcome = { error };
  }
  if (!('value' in outcome) || typeof outcome.value !== 'object') {
    done(outcome);
    return;
  }
  Promise.resolve(outcome.value).then(
    (value) => done({ value }),
    (error: unknown) => done({ error }),
  );
}

function surface(outcome: Outcome): void {
  if ('error' in outcome) throwUncaught(outcome.error);
}

export class Driver {
  readonly machine: Machine;
  readonly events = new Events();
  readonly streams: Streams;
  /** As the app has been told them. */
  shown: { readonly epoch: Epoch; readonly self: Member } | undefined;
  readonly #surroundings: Surroundings;
  readonly #followers: KeyFollowers;
  readonly #alarm: Alarm;
  readonly #inputs: Input[] = [];
  readonly #questions = new Map<Card, AbortController>();
  #socket: RelaySocket | undefined;
  #work: Work | undefined;
  #hearPermit: ((json: Uint8Array) => void) | undefined;
  #alarmAt = Infinity;
  #isRunning = false;
  #isTickDue = false;

  constructor(machine: Machine, surroundings: Surroundings) {
    this.machine = machine;
    this.#surroundings = surroundings;
    this.#followers = new KeyFollowers(surroundings.clock);
    this.#alarm = new Alarm(surroundings.clock);
    this.streams = new Streams(surroundings.clock, this.events, (message) =>
      this.call({ type: 'send', message }),
    );
  }

  call<Result>(call: Call): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.feed({ type: 'call', call, ticket: { resolve, reject } });
      if (call.type !== 'send' || this.#isTickDue) return;
      this.#isTickDue = true;
      void Promise.resolve().then(() => {
        this.#isTickDue = false;
        this.feed({ type: 'tick' });
      });
    });
  }

  follow(follower: KeyFollower): () => void {
    this.#followers.add(follower);
    this.feed({ type: 'media', isOn: true });
    return (): void => {
      this.#followers.delete(follower);
      if (this.#followers.isEmpty) this.feed({ type: 'media', isOn: false });
    };
  }

  /** Only the latest to ask hears the answer. */
  askForPermit(hear: (json: Uint8Array) => void): void {
    this.#hearPermit = hear;
    this.feed({ type: 'permit' });
  }

  /** An input that comes from within an effect waits until that transition's effects have all run. */
  feed(input?: Input): void {
    if (input) this.#inputs.push(input);
    if (this.#isRunning) return;
    const { machine } = this;
    const { clock } = this.#surroundings;
    this.#isRunning = true;
    try {
      for (let next = this.#next(); next; next = this.#next()) {
        for (const effect of machine.step(next, clock.now())) this.#run(effect);
      }
    } finally {
      this.#isRunning = false;
    }
    // An alarm that rings early costs less than setting it again at every frame.
    if (machine.deadline < this.#alarmAt) {
      this.#alarmAt = machine.deadline;
      this.#alarm.set(Math.min(machine.deadline - clock.now(), 2 ** 31 - 1), () => {
        this.#alarmAt = Infinity;
        this.feed({ type: 'tick' });
      });
    } else if (machine.deadline === Infinity) {
      this.#alarmAt = Infinity;
      this.#alarm.clear();
    }
  }

  #next(): Input | undefined {
    if (!this.machine.isBusy) this.#work = undefined;
    return this.#inputs.shift() ?? (this.machine.isBusy ? undefined : this.#socket?.take());
  }

  #run(effect: Effect): void {
    const { transport, fetchToken, onWaiting } = this.#surroundings;
    switch (effect.type) {
      case 'transmit':
        return this.#socket?.send(effect.bytes);
      case 'message':
        if (effect.message.kind === KIND.stream) {
          this.streams.receive(effect.message);
          return;
        }
        this.events.deliver(effect.message);
        return;
      case 'settle': {
        const { outcome } = effect;
        const ticket = effect.ticket as Promised;
        if ('error' in outcome) ticket.reject(outcome.error);
        else ticket.resolve(outcome.value);
        return;
      }
      case 'compute':
      case 'prepare':
        this.#start(effect);
        return;
      case 'fetchToken':
        return void (this.#socket = new RelaySocket(() => this.feed())).fetchToken(fetchToken);
      case 'connect':
        return void this.#socket?.connect(transport);
      case 'disconnect':
        this.#socket?.close();
        this.#socket = undefined;
        return;
      case 'admit':
        this.#ask(effect.card);
        return;
      case 'withdraw':
        this.#questions.get(effect.card)?.abort();
        this.#questions.delete(effect.card);
        return;
      case 'waiting':
        attempt(() => onWaiting?.(), surface);
        return;
      case 'epoch':
        if (this.shown && this.shown.self.id !== effect.self.id) this.streams.endAll();
        this.shown = effect;
        this.events.emit('epoch', effect.epoch);
        return;
      case 'gap':
        if (effect.gap.from)
          this.streams.noteLoss(effect.gap.from, 'messages from its sender were lost');
        this.events.gap(effect.gap);
        return;
      case 'permit':
        return this.#hearPermit?.(effect.json);
      case 'keys':
        this.#tellFollowers(effect.event);
        return;
      case 'event':
        if (effect.name === 'leave') this.streams.noteLeave(effect.event.member);
        if (effect.name === 'close') {
          this.streams.endAll(effect.event ?? hasLeft());
          attempt(() => this.#followers.close(effect.event), surface);
        }
        {
          this.events.emit(effect.name, effect.event);
          return;
        }
    }
  }

  #start(work: Work): void {
    this.#work = work;
    attempt(
      () => (work.type === 'compute' ? work.run() : this.#followers.prepare(work.candidate)),
      (outcome) => {
        if (this.#work === work) this.feed({ type: 'result', outcome });
        else if (work.type === 'compute' && 'value' in outcome)
          work.discard?.(outcome.value as never);
      },
    );
  }

  #ask(card: Card): void {
    const question = new AbortController();
    this.#questions.set(card, question);
    attempt(
      () => this.#surroundings.admit?.(card.member, { signal: question.signal }),
      (outcome) => {
        if (question.signal.aborted) return;
        this.#questions.delete(card);
        this.feed({ type: 'decision', card, outcome });
      },
    );
  }

  #tellFollowers(event: Extract<Effect, { type: 'keys' }>['event']): void {
    try {
      if (event.type !== 'install') {
        this.#followers.tell(event);
        return;
      }
      void this.#followers
        .prepare(event.epoch)
        .then(() => this.feed({ type: 'installed', serial: event.serial }));
    } catch (error) {
      throwUncaught(error);
    }
  }
}
