// One member's visit to a call. It joins the roll, its own sources, a carrier and the app's view.
import type { Clock } from '../../base/clock.js';
import { ConclaveError, describeMember, type Member } from '../../base/errors.js';
import { randomBytes } from '../../base/random.js';
import { type Followable, followKeys } from '../follow-keys.js';
import { SEND_GRACE_MS } from '../held-epochs.js';
import type { CallKeys } from './call-keys.js';
import type { Carrier, CarrierHost } from './carrier.js';
import { relayIceServers } from './choose-carrier.js';
import { askingFor } from './ice-servers.js';
import { OwnSources } from './own-sources.js';
import { type Entry, type Roll, rollOf } from './roll.js';
import { tellOfSpeakers } from './speakers.js';
import type { CallerState, GroupCall, GroupCallState, Source } from './types.js';
import { View } from './view.js';

/** How long a newcomer waits to hear who was there before it. */
const SETTLE_MS = 2000;

const newVisit = (): number => randomBytes(6).reduce((sum, byte) => 256 * sum + byte, 0);

export class Visit implements CarrierHost {
  readonly room: Followable;
  readonly options: CarrierHost['options'];
  readonly clock: Clock;
  readonly roll: Roll;
  readonly iceServers: () => Promise<RTCIceServer[]>;
  readonly sources: OwnSources;
  readonly #ending = new AbortController();
  readonly #view = new View({
    others: () => this.#others,
    isReachable: (entry) => this.#isReachable(entry),
    published: () => this.sources.published,
    state: () => this.#presentState,
    closeReason: () => this.#closeReason,
  });
  readonly #stops: (() => void)[] = [];
  readonly #strangers = new WeakSet<Member>();
  #carrier: Carrier | undefined;
  #place = { visit: newVisit(), since: Date.now(), isSettled: false };
  #selfId: string;
  #others: readonly Entry[] = [];
  #hasPlace = true;
  #isPaused = false;
  #carrierState: GroupCallState = 'connected';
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
      room.on('status', () => this.#view.showSoon()),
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
    this.#view.state = this.#presentState;
    this.#atEnd(
      this.clock.after(SETTLE_MS, () => this.#settle()),
      this.clock.after(0, () => {
        this.#view.open();
        this.#atEnd(tellOfSpeakers(this, carrier, this.#view));
      }),
    );
    return this.#face(carrier);
  }

  follow<Keys>(keys: CallKeys<Keys>): void {
    if (this.signal.aborted) return;
    this.#atEnd(followKeys(this.room, keys), () => keys.wipeAll());
  }

  setTrack(memberId: string, source: Source, track: MediaStreamTrack | undefined): void {
    this.#view.callers.carried(memberId).tracks[source] = track;
    this.#view.showSoon();
  }

  setCallerState(memberId: string, state: CallerState): void {
    this.#view.callers.carried(memberId).state = state;
    this.#view.showSoon();
  }

  setState(state: GroupCallState): void {
    this.#carrierState = state;
    this.#view.showSoon();
  }

  setPaused(isPaused: boolean): void {
    if (isPaused === this.#isPaused) return;
    this.#isPaused = isPaused;
    this.#view.showSoon();
  }

  warn(warning: ConclaveError): void {
    if (!this.signal.aborted) this.#view.warn(warning);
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
    this.#view.open();
  }

  get #presentState(): GroupCallState {
    if (this.signal.aborted) return 'closed';
    if (!this.#hasPlace) return 'waiting';
    if (this.#isPaused) return 'paused';
    return this.room.status === 'reconnecting' ? 'reconnecting' : this.#carrierState;
  }

  #face(carrier: Carrier): GroupCall {
    const { sources } = this;
    const view = this.#view;
    return Object.freeze<GroupCall>({
      get callers() {
        return view.callers.list;
      },
      get published() {
        return sources.published;
      },
      get state() {
        return view.state;
      },
      publish: sources.publish.bind(sources),
      unpublish: sources.unpublish.bind(sources),
      setMuted: sources.setMuted.bind(sources),
      restartIce: () => {
        if (!this.signal.aborted) carrier.restartIce();
      },
      getStats: async () => (this.signal.aborted ? [] : carrier.getStats()),
      on: view.events.on.bind(view.events),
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
    this.#view.showSoon();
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
    this.#view.callers.prune((id) => members.has(id));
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
      this.#others
        .filter((entry) => this.#isReachable(entry))
        .map(({ member, presence }) => ({ member, visit: presence.visit })),
    );
    this.#view.showSoon();
  }
}
