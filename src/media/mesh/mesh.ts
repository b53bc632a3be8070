// Carries a call over a line to each other caller.
import { entryOf } from '../../base/collections.js';
import type { Member } from '../../base/errors.js';
import type { CallState } from '../call.js';
import { Allowance } from '../group-call/allowance.js';
import type { Carrier, CarrierHost, Peer } from '../group-call/carrier.js';
import { measureLoudness } from '../group-call/loudness.js';
import { SOURCES } from '../group-call/sources.js';
import type { Source, SourceStats } from '../group-call/types.js';
import { MAX_EPOCHS_HELD } from '../held-epochs.js';
import { Line } from './line.js';
import { Routes } from './routes.js';

const NEGOTIATIONS = { burst: 10, perSecond: 0.5 };
const KEY_REPORTS = { burst: 4 * MAX_EPOCHS_HELD, perSecond: 50 };

export type Encryption = Pick<
  CallState,
  'link' | 'events' | 'createPeerConnection' | 'statsByEndpoint' | 'close'
>;

export class Mesh implements Carrier {
  readonly kind = 'mesh';
  readonly #host: CarrierHost;
  readonly #encryption: Encryption;
  readonly #routes: Routes;
  readonly #lines = new Map<string, Peer & { readonly line: Line }>();
  /** They outlast a line, so that hanging up and joining again earns nothing. */
  readonly #negotiations = new WeakMap<Member, Allowance>();
  readonly #tracks: Partial<Record<Source, MediaStreamTrack>> = {};
  readonly #stops: (() => void)[];

  constructor(host: CarrierHost, encryption: Encryption) {
    this.#host = host;
    this.#encryption = encryption;
    this.#routes = new Routes(host, encryption.link, () => {
      for (const { line } of this.#lines.values()) line.connection?.sendOwnKeys();
    });
    this.#stops = [
      encryption.events.on('warning', (warning) => host.warn(warning)),
      encryption.events.on('close', (reason) => host.fail(reason)),
      host.roll.events.on('signal', ({ from, signal }) => {
        this.#lines.get(from.id)?.line.receive(signal);
      }),
      host.roll.events.on('gap', (from) => {
        for (const [id, { line }] of this.#lines) if (id === (from?.id ?? id)) line.resume();
      }),
    ];
  }

  setPeers(peers: readonly Peer[]): void {
    for (const [id, { visit, line }] of this.#lines) {
      if (peers.some((peer) => peer.member.id === id && peer.visit === visit)) continue;
      line.close();
      this.#lines.delete(id);
      this.#routes.delete(id);
      this.#report(id);
    }
    for (const peer of peers) {
      entryOf(this.#lines, peer.member.id, () => ({ ...peer, line: this.#createLine(peer) }));
    }
  }

  async send(source: Source, track: MediaStreamTrack | undefined, isMuted: boolean): Promise<void> {
    this.#tracks[source] = isMuted ? undefined : track;
    await Promise.all(Array.from(this.#lines.values(), ({ line }) => line.sendOwnTracks()));
  }

  restartIce(): void {
    for (const { line } of this.#lines.values()) line.restartIce();
  }

  async measureLevels(): Promise<ReadonlyMap<string, number>> {
    const connected = [...this.#lines.values()].filter(({ line }) => line.state === 'connected');
    const levels = new Map<string, number>();
    const measure = async (
      { id }: Member,
      line: Line | undefined,
      end: 'sender' | 'receiver',
    ): Promise<void> => {
      const connection = line?.connection;
      const endpoint = connection?.transceiverOf('microphone')?.[end];
      if (endpoint) levels.set(id, await measureLoudness(endpoint, connection.unsettled));
    };
    await Promise.all([
      measure(this.#host.room.self, connected[0]?.line, 'sender'),
      ...connected.map(({ member, line }) => measure(member, line, 'receiver')),
    ]);
    return levels;
  }

  async getStats(): Promise<SourceStats[]> {
    const counts = await this.#encryption.statsByEndpoint();
    const all: Promise<SourceStats>[] = [];
    for (const { member, line } of this.#lines.values()) {
      const { connection } = line;
      if (!connection) continue;
      for (const source of SOURCES) {
        const transceiver = connection.transceiverOf(source);
        for (const endpoint of transceiver ? [transceiver.sender, transceiver.receiver] : []) {
          const figures = counts.get(endpoint);
          if (!figures) continue;
          const reporting = connection.unsettled.statsOf(endpoint);
          all.push(reporting.then((report) => ({ ...figures, member, source, report })));
        }
      }
    }
    return Promise.all(all);
  }

  close(): void {
    for (const stop of this.#stops) stop();
    this.setPeers([]);
    this.#encryption.close(undefined);
  }

  #report(memberId: string): void {
    const line = this.#lines.get(memberId)?.line;
    // Until the other side has answered, nothing says that it will send on these.
    const connection = line?.connection?.peer.remoteDescription ? line.connection : undefined;
    this.#host.setCallerState(memberId, line?.state ?? 'connecting');
    for (const source of SOURCES)
      this.#host.setTrack(memberId, source, connection?.transceiverOf(source)?.receiver.track);
  }

  #createLine({ member, visit }: Peer): Line {
    const host = this.#host;
    const { room, roll, clock } = host;
    const { iceTransportPolicy = 'all' } = host.options;
    const negotiations = entryOf(
      this.#negotiations,
      member,
      () => new Allowance(clock, NEGOTIATIONS),
    );
    const keyReports = new Allowance(clock, KEY_REPORTS);
    this.#routes.set(member.id, []);
    return new Line({
      member,
      clock,
      dials: room.self.id < member.id,
      canSignal: () =>
        room.status !== 'reconnecting' &&
        roll.awaySince(member) === undefined &&
        room.epoch.members.some(({ id }) => id === member.id),
      mayNegotiate: () => negotiations.take(),
      configuration: async () => ({
        iceServers: await host.iceServers(),
        iceTransportPolicy,
        bundlePolicy: 'max-bundle',
      }),
      open: (configuration) =>
        this.#encryption.createPeerConnection(configuration, { from: member }),
      ownTracks: () => this.#tracks,
      ownKeys: () => this.#routes.held,
      theirKeys: (held) => {
        if (keyReports.take()) this.#routes.set(member.id, held);
      },
      send: (signal) => roll.send(member, { ...signal, visit }),
      changed: () => this.#report(member.id),
      warn: (warning) => host.warn(warning),
    });
  }
}
