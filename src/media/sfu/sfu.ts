// Carries a call through a LiveKit server, over one connection after another.
import { Alarm } from '../../base/clock.js';
import { entryOf } from '../../base/collections.js';
import { ConclaveError, describeMember, type Member } from '../../base/errors.js';
import { CallState } from '../call.js';
import {
  type Carrier,
  type CarrierHost,
  type Peer,
  UNREACHABLE_MS,
} from '../group-call/carrier.js';
import { measureLoudness } from '../group-call/loudness.js';
import { followSharedKey } from '../group-call/shared-key.js';
import { SOURCES } from '../group-call/sources.js';
import type { CallerState, SfuAccess, Source, SourceStats } from '../group-call/types.js';
import type { Endpoint } from '../peer-connection.js';
import { Unsettled } from '../unsettled.js';
import { startWorker } from '../worker-link.js';
import { type Client, loadClient } from './client.js';
import { Connection } from './connection.js';
import type { Outgoing } from './uplink.js';

const FIRST_RETRY_MS = 500;
const MAX_RETRY_MS = 8000;

/** `room` is known if the relay gave it. A fresh one is asked for if the last may be out of date. */
export type AskForAccess = (isFresh: boolean) => Promise<SfuAccess & { readonly room?: string }>;

interface Watched {
  readonly member: Member;
  state: CallerState;
  /** Set while the caller is awaited. */
  readonly alarm: Alarm;
}

class Sfu implements Carrier {
  readonly kind = 'livekit';
  readonly #host: CarrierHost;
  readonly #client: Client;
  readonly #encryption: CallState;
  readonly #askForAccess: AskForAccess;
  readonly #outgoing = new Map<Source, Outgoing>();
  readonly #callers = new Map<string, Watched>();
  readonly #unsettled = new Unsettled();
  readonly #retry: Alarm;
  readonly #recheck: Alarm;
  readonly #stops: (() => void)[];
  #connection: Connection | undefined;
  #roomName: string | undefined;
  #failures = 0;
  #hasConnected = false;

  constructor(host: CarrierHost, client: Client, encryption: CallState, ask: AskForAccess) {
    this.#host = host;
    this.#client = client;
    this.#encryption = encryption;
    this.#askForAccess = ask;
    this.#retry = new Alarm(host.clock);
    this.#recheck = new Alarm(host.clock);
    followSharedKey(host, encryption.link);
    this.#stops = [
      encryption.events.on('warning', (warning) => host.warn(warning)),
      encryption.events.on('close', (reason) => host.fail(reason)),
      encryption.events.on('sender', ({ track, member }) => {
        this.#connection?.downlink.noteSender(track, member);
      }),
      host.room.on('epoch', () => {
        if (this.#connection && this.#connection.selfId !== host.room.self.id) this.#connect();
        else this.#update();
      }),
    ];
    this.#connect();
  }

  setPeers(peers: readonly Peer[]): void {
    const { clock } = this.#host;
    const ids = new Set(peers.map(({ member }) => member.id));
    for (const [id, { alarm }] of this.#callers) {
      if (ids.has(id)) continue;
      alarm.clear();
      this.#callers.delete(id);
    }
    for (const { member } of peers) {
      const watch = (): Watched => ({ member, state: 'connecting', alarm: new Alarm(clock) });
      entryOf(this.#callers, member.id, watch);
    }
    this.#update();
  }

  async send(source: Source, track: MediaStreamTrack | undefined, isMuted: boolean): Promise<void> {
    if (track) this.#outgoing.set(source, { track, isMuted });
    else this.#outgoing.delete(source);
    const sending = this.#connection?.uplink?.update(source);
    if (sending) await this.#unsettled.watch(sending);
  }

  restartIce(): void {
    const connection = this.#connection;
    if (connection)
      connection.restartIce().catch((error: unknown) => this.#lose(connection, error));
    else this.#connect();
  }

  async measureLevels(): Promise<ReadonlyMap<string, number>> {
    const microphones = this.#endpoints.filter(({ source }) => source === 'microphone');
    return new Map(
      await Promise.all(
        microphones.map(
          async (it) =>
            [it.member.id, await measureLoudness(it.endpoint, this.#unsettled)] as const,
        ),
      ),
    );
  }

  async getStats(): Promise<SourceStats[]> {
    const counts = await this.#encryption.statsByEndpoint();
    return Promise.all(
      this.#endpoints.flatMap(({ endpoint, ...named }) => {
        const figures = counts.get(endpoint);
        if (!figures) return [];
        const reporting = this.#unsettled.statsOf(endpoint);
        return reporting.then((report) => ({ ...figures, ...named, report }));
      }),
    );
  }

  close(): void {
    for (const stop of this.#stops) stop();
    for (const alarm of [this.#retry, this.#recheck]) alarm.clear();
    this.#connection?.close();
    this.#connection = undefined;
    this.setPeers([]);
    this.#encryption.close(undefined);
  }

  get #endpoints(): (Pick<SourceStats, 'member' | 'source' | 'track'> & { endpoint: Endpoint })[] {
    const { uplink, downlink } = this.#connection ?? {};
    const sent = SOURCES.flatMap((source) => {
      const endpoint = uplink?.senderOf(source);
      return endpoint
        ? { member: this.#host.room.self, source, endpoint, track: endpoint.track }
        : [];
    });
    const received = (downlink?.subscriptions ?? []).map(
      ({ receiver, shown = null, ...owner }) => ({
        ...owner,
        endpoint: receiver,
        track: shown,
      }),
    );
    return [...sent, ...received];
  }

  #connect(): void {
    const host = this.#host;
    this.#retry.clear();
    this.#connection?.close();
    const connection: Connection = new Connection({
      host,
      client: this.#client,
      encryption: this.#encryption,
      unsettled: this.#unsettled,
      outgoing: this.#outgoing,
      changed: () => this.#update(),
      lost: (cause) => this.#lose(connection, cause),
    });
    this.#connection = connection;
    this.#update();
    Promise.all([this.#askForAccess(this.#failures > 1), host.iceServers()])
      .then(([access, iceServers]) => {
        if (connection === this.#connection) this.#roomName = access.room;
        return connection.open(access, iceServers);
      })
      .catch((error: unknown) => this.#lose(connection, error));
  }

  #lose(connection: Connection, cause: unknown): void {
    if (connection !== this.#connection) return;
    connection.close();
    this.#connection = undefined;
    const text = 'The connection to LiveKit has failed, and will be tried again';
    this.#host.warn(new ConclaveError('connection-failed', text, { cause }));
    const delayMs = Math.min(MAX_RETRY_MS, FIRST_RETRY_MS * 2 ** this.#failures++);
    this.#retry.set(delayMs, () => this.#connect());
    this.#update();
  }

  #update(): void {
    if (this.#host.signal.aborted) return;
    const connection = this.#connection;
    const isConnected = connection?.isConnected === true;
    if (isConnected) [this.#hasConnected, this.#failures] = [true, 0];
    const absent = this.#hasConnected ? 'reconnecting' : 'connecting';
    this.#host.setState(isConnected ? 'connected' : absent);
    connection?.follow(new Map(Array.from(this.#callers, ([id, { member }]) => [id, member])));
    for (const [id, caller] of this.#callers) {
      if (isConnected && connection.reaches(id)) {
        caller.alarm.clear();
        caller.state = 'connected';
      } else if (caller.state !== 'unreachable' && !caller.alarm.isSet) {
        if (caller.state === 'connected') caller.state = 'reconnecting';
        caller.alarm.set(UNREACHABLE_MS, () => this.#giveUpOn(caller));
      }
      this.#host.setCallerState(id, caller.state);
    }
  }

  #giveUpOn(caller: Watched): void {
    const { member } = caller;
    const who = this.#connection?.isConnected ? 'It' : 'This member';
    const text = `There is no route to ${describeMember(member)}. ${who} is not connected to LiveKit`;
    caller.state = 'unreachable';
    this.#host.setCallerState(member.id, caller.state);
    this.#host.warn(new ConclaveError('no-route', text, { members: [member] }));
    if (!this.#recheck.isSet) this.#checkRoom();
  }

  /** Members whom the relay had parted were given different LiveKit rooms, and meet again in one. */
  #checkRoom(): void {
    const isAnyMissing = [...this.#callers.values()].some(({ state }) => state === 'unreachable');
    if (!isAnyMissing || this.#roomName === undefined) return;
    this.#recheck.set(UNREACHABLE_MS, () => this.#checkRoom());
    const connection = this.#connection;
    if (!connection?.isConnected) return;
    this.#askForAccess(true).then(
      ({ room }) => {
        if (connection === this.#connection && room !== this.#roomName) this.#connect();
      },
      // The present connection is as good as it was.
      () => undefined,
    );
  }
}

export async function startSfu(host: CarrierHost, askForAccess: AskForAccess): Promise<Carrier> {
  const loading = loadClient();
  // Its failure is thrown below, once there is a worker to end.
  loading.catch(() => undefined);
  const encryption = new CallState(host.room, await startWorker(host.options.workerUrl), true);
  try {
    const client = await loading;
    host.signal.throwIfAborted();
    return new Sfu(host, client, encryption, askForAccess);
  } catch (error) {
    encryption.close(undefined);
    throw error;
  }
}
