// One member's visit to a call. It joins the roll, its own sources and a carrier, and tells the app.
import { Alarm, type Clock } from '../../base/clock.js';
import { ConclaveError, describeMember, type Member } from '../../base/errors.js';
import { randomBytes } from '../../base/random.js';
import { CallEmitter } from '../call-events.js';
import { type Followable, followKeys } from '../follow-keys.js';
import { SEND_GRACE_MS } from '../held-epochs.js';
import type { CallKeys } from './call-keys.js';
import { Callers, type Emit } from './callers.js';
import type { Carrier, CarrierHost } from './carrier.js';
import { relayIceServers } from './choose-carrier.js';
import { askingFor } from './ice-servers.js';
import { OwnSources } from './own-sources.js';
import { type Entry, type Roll, rollOf } from './roll.js';
import { Speakers } from './speakers.js';
import type { CallerState, GroupCall, GroupCallEvents, GroupCallState, Source } from './types.js';

/** How long a newcomer waits to hear who was there before it. */
const SETTLE_MS = 2000;
const LISTEN_MS = 250;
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

const newVisit = (): number => randomBytes(6).reduce((sum, byte) => 256 * sum + byte, 0);

export class Visit implements CarrierHost {
  readonly room: Followable;
  readonly options: CarrierHost['options'];
  readonly clock: Clock;
  readonly roll: Roll;
  readonly iceServers: () => Promise<RTCIceServer[]>;
  readonly sources: OwnSources;
  readonly #ending = new AbortController();
  readonly #events = new CallEmitter<GroupCallEvents>(EVENTS);
  readonly #callers = new Callers();
  readonly #speakers = new Speakers();
  readonly #stops: (() => void)[] = [];
  /** Events wait here until what they tell of can be read from the call. */
  readonly #untold: (() => void)[] = [];
  readonly #strangers = new WeakSet<Member>();
  #carrier: Carrier | undefined;
  #place = { visit: newVisit(), since: Date.now(), isSettled: false };
  #selfId: string;
  #others: readonly Entry[] = [];
  #hasPlace = true;
  #isPaused = false;
  #carrierState: GroupCallState = 'connected';
  #state: GroupCallState = 'connecting';
  #speaking = '';
  #shown: readonly unknown[] = [];
  /** The app has the call, and has had a turn to listen to it. */
  #isOpen = false;
  #isDue = false;
  #closeReason: ConclaveError | undefined;

  constructor(room: Followable, options: CarrierHost['options'], clock: Clock) {
    this.room = room;
    this.options = options;
    this.clock = clock;
    this.#selfId = room.self.id;
    const roll = (this.roll = rollOf(room, clock));
    const warn = this.warn.bind(this);
    this.iceServers = askingFor(options.iceServers ?? (() => relayIceServers(room)), clock, warn);
    this.sources = new OwnSources({
      send: async (source, track, isMuted) => this.#carrier?.send(source, track, isMuted),
      changed: () => this.#announce(),
      warn,
      signal: this.signal,
    });
    this.#atEnd(
      roll.events.on('change', () => this.#followRoll()),
      roll.events.on('warning', warn),
      room.on('status', () => this.#showSoon()),
      room.on('epoch', () => this.#noteEpoch()),
      room.on('close', (reason) => this.fail(reason)),
    );
  }

  get signal(): AbortSignal {
    return this.#ending.signal;
  }

  /** Throws the reason if the call has ended. */
  checkOpen(): void {
    if (this.signal.aborted)
      throw this.#closeReason ?? new ConclaveError('closed', 'The call is closed');
  }

  /** Takes a started carrier, with the first tracks, and gives the call's public face. */
  async open(carrier: Carrier): Promise<GroupCall> {
    if (this.signal.aborted) carrier.close();
    this.checkOpen();
    this.#carrier = carrier;
    this.#place.isSettled = carrier.kind !== 'mesh';
    this.roll.rideOutMs = this.options.rideOutMs + SEND_GRACE_MS;
    const { stream } = this.options;
    const [microphone, camera] = [stream?.getAudioTracks()[0], stream?.getVideoTracks()[0]];
    await Promise.all([
      microphone && this.sources.publish('microphone', microphone),
      camera && this.sources.publish('camera', camera),
    ]);
    this.checkOpen();
    this.#announce();
    this.#state = this.#presentState;
    const listening = new Alarm(this.clock);
    this.#atEnd(
      this.clock.after(SETTLE_MS, () => this.#settle()),
      this.clock.after(0, () => {
        this.#isOpen = true;
        this.#show();
        void this.#listen(carrier, listening);
      }),
      () => listening.clear(),
    );
    return this.#face(carrier);
  }

  follow<Keys>(keys: CallKeys<Keys>): void {
    if (this.signal.aborted) return;
    this.#atEnd(followKeys(this.room, keys), () => keys.wipeAll());
  }

  setTrack(memberId: string, source: Source, track: MediaStreamTrack | undefined): void {
    this.#callers.carried(memberId).tracks[source] = track;
    this.#showSoon();
  }

  setCallerState(memberId: string, state: CallerState): void {
    this.#callers.carried(memberId).state = state;
    this.#showSoon();
  }

  setState(state: GroupCallState): void {
    this.#carrierState = state;
    this.#showSoon();
  }

  setPaused(isPaused: boolean): void {
    if (isPaused === this.#isPaused) return;
    this.#isPaused = isPaused;
    this.#showSoon();
  }

  warn(warning: ConclaveError): void {
    if (this.signal.aborted) return;
    this.#emit('warning', warning);
    this.#showSoon();
  }

  fail(reason: ConclaveError | undefined): void {
    if (this.signal.aborted) return;
    this.#closeReason = reason;
    this.#ending.abort();
    this.#carrier?.close();
    for (const stop of this.#stops.splice(0)) stop();
    this.#others = [];
    this.roll.rideOutMs = 0;
    if (this.room.status !== 'closed') this.roll.setOwn(undefined);
    this.#isOpen = true;
    this.#show();
  }

  /** The callers that this member's carrier can reach. */
  get #peers(): Entry[] {
    return this.#others.filter((entry) => this.#isReachable(entry));
  }

  get #presentState(): GroupCallState {
    if (this.signal.aborted) return 'closed';
    if (!this.#hasPlace) return 'waiting';
    if (this.#isPaused) return 'paused';
    return this.room.status === 'reconnecting' ? 'reconnecting' : this.#carrierState;
  }

  #face(carrier: Carrier): GroupCall {
    const { sources } = this;
    const callers = this.#callers;
    const state = (): GroupCallState => this.#state;
    return Object.freeze<GroupCall>({
      get callers() {
        return callers.list;
      },
      get published() {
        return sources.published;
      },
      get state() {
        return state();
      },
      publish: sources.publish.bind(sources),
      unpublish: sources.unpublish.bind(sources),
      setMuted: sources.setMuted.bind(sources),
      restartIce: () => {
        if (!this.signal.aborted) carrier.restartIce();
      },
      getStats: async () => (this.signal.aborted ? [] : carrier.getStats()),
      on: this.#events.on.bind(this.#events),
      hangUp: () => this.fail(undefined),
    });
  }

  /** At once if the call has ended, as it can while a part of it starts. */
  #atEnd(...stops: (() => void)[]): void {
    if (this.signal.aborted) for (const stop of stops) stop();
    else this.#stops.push(...stops);
  }

  #isReachable({ presence }: Entry): boolean {
    return presence.carrier === this.#carrier?.kind;
  }

  #announce(): void {
    if (!this.#carrier || this.signal.aborted) return;
    this.roll.setOwn({ ...this.#place, carrier: this.#carrier.kind, sources: this.sources.states });
    this.#showSoon();
  }

  #settle(): void {
    if (this.#place.isSettled) return;
    this.#place = {
      ...this.#place,
      since: this.roll.behindAll(this.#place.since),
      isSettled: true,
    };
    this.#announce();
  }

  #noteEpoch(): void {
    const { self, epoch } = this.room;
    const members = new Set(epoch.members.map(({ id }) => id));
    this.#callers.prune((id) => members.has(id));
    if (self.id === this.#selfId) return;
    // On a new seat this member is a newcomer to the others, though it keeps its place in line.
    this.#selfId = self.id;
    this.#place = { ...this.#place, visit: newVisit() };
    this.#carrier?.setPeers([]);
    this.#announce();
  }

  /** Runs at once, so that a line is there for the signal that follows its caller's presence. */
  #followRoll(): void {
    if (!this.#carrier || this.signal.aborted) return;
    const { callers } = this.roll;
    const others = callers.filter(({ member }) => member.id !== this.room.self.id);
    this.#hasPlace = others.length < callers.length;
    this.#others = this.#hasPlace ? others : [];
    for (const { member } of this.#others.filter((entry) => !this.#isReachable(entry))) {
      if (this.#strangers.has(member)) continue;
      this.#strangers.add(member);
      const text = `There is no route to ${describeMember(member)}: only one of you uses an SFU`;
      this.warn(new ConclaveError('no-route', text, { members: [member] }));
    }
    this.#carrier.setPeers(
      this.#peers.map(({ member, presence }) => ({ member, visit: presence.visit })),
    );
    this.#showSoon();
  }

  async #listen(carrier: Carrier, alarm: Alarm): Promise<void> {
    if (this.#events.hasListener('speaking')) {
      const levels = await carrier.measureLevels().catch(() => new Map<string, number>());
      const self = { member: this.room.self, sources: this.sources.published };
      const audible = new Map(
        [self, ...this.#callers.list]
          .filter(({ sources }) => sources.microphone?.muted === false)
          .map(({ member }) => [member.id, member]),
      );
      const ids = this.#speakers.update([...audible.keys()], levels, this.clock.now());
      if (ids.join() !== this.#speaking && !this.signal.aborted) {
        this.#speaking = ids.join();
        this.#events.emit('speaking', Object.freeze(ids.flatMap((id) => audible.get(id) ?? [])));
      }
    }
    if (!this.signal.aborted) alarm.set(LISTEN_MS, () => void this.#listen(carrier, alarm));
  }

  readonly #emit: Emit = (name, event) => {
    this.#untold.push(() => this.#events.emit(name, event));
  };

  /** Changes that are made together are shown together, and never in the middle of one. */
  #showSoon(): void {
    if (this.#isDue) return;
    this.#isDue = true;
    queueMicrotask(() => {
      this.#isDue = false;
      this.#show();
    });
  }

  #show(): void {
    if (!this.#isOpen || this.#state === 'closed') return;
    this.#callers.update(this.#others, (entry) => this.#isReachable(entry), this.#emit);
    const state = this.#presentState;
    if (state !== this.#state) this.#emit('state', (this.#state = state));
    const shown = [this.#callers.list, this.sources.published, state];
    if (shown.some((value, i) => value !== this.#shown[i])) this.#emit('change', undefined);
    this.#shown = shown;
    if (state === 'closed') this.#emit('close', this.#closeReason);
    // A listener that hangs up adds to these, and the order is kept.
    for (let tell = this.#untold.shift(); tell; tell = this.#untold.shift()) tell();
  }
}
