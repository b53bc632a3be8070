import type { IncomingMessage, Server } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { HubObserver } from '../hub/types.js';
import { isLocalRequest } from './addresses.js';
import { attach } from './attach.js';
import { Gateway } from './gateway.js';
import { Listener, webSocketUrl } from './listener.js';
import { Metrics } from './metrics.js';
import { permitIssuer } from './permits.js';
import { LocalRooms, roomLabel, type Rooms } from './rooms.js';
import { notFound, requestListener, type Route, signpost } from './routes.js';
import { resolveSettings, type Settings } from './settings.js';
import type { Relay, RelayOptions } from './types.js';

function observerFor(metrics: Metrics, { logger }: Settings): HubObserver {
  return {
    attemptEnded(roomId, outcome, size, durationMs): void {
      metrics.countAttempt(outcome, size, durationMs);
      const fields = { room: roomLabel(roomId), outcome, size, durationMs: Math.round(durationMs) };
      logger[outcome === 'failure' ? 'info' : 'debug'](fields, 'attempt ended');
    },
    seatResumed(): void {
      metrics.traffic.resumes++;
    },
    messageForwarded(_bytes, recipients): void {
      metrics.traffic.messages++;
      metrics.traffic.deliveries += recipients;
    },
  };
}

async function openRooms(settings: Settings, metrics: Metrics): Promise<Rooms> {
  const { limits, logger, redis } = settings;
  const issuePermit = permitIssuer(settings.callServers);
  const environment = { limits, logger, issuePermit, observer: observerFor(metrics, settings) };
  if (!redis) return new LocalRooms(environment);
  const { Cluster } = await import('../cluster/cluster.js');
  return Cluster.open(redis, environment, metrics);
}

function metricsPolicy({
  metrics,
  trustedProxies,
}: Settings): (request: IncomingMessage) => boolean {
  return metrics === 'local' && trustedProxies === 0 ? isLocalRequest : () => metrics === true;
}

/** A relay's parts, and the order in which they start and stop. */
export class RelayService {
  readonly relay: Relay;
  readonly server: Server;
  readonly #settings: Settings;
  readonly #rooms: Rooms;
  readonly #gateway: Gateway;
  readonly #listeners: Listener[] = [];
  readonly #detach: () => void;
  readonly #hurry = new AbortController();
  #url: string | undefined;
  #closed: Promise<void> | undefined;

  /** `site` answers the requests that are not for the relay. */
  static async start(options: RelayOptions, site?: Route): Promise<RelayService> {
    const settings = resolveSettings(options);
    const metrics = new Metrics();
    const rooms = await openRooms(settings, metrics);
    let service: RelayService | undefined;
    try {
      service = new RelayService(settings, rooms, metrics);
      await service.#listen(site ?? signpost(settings.path));
      return service;
    } catch (error) {
      await (service ? service.closeNow() : rooms.close());
      throw error;
    }
  }

  private constructor(settings: Settings, rooms: Rooms, metrics: Metrics) {
    const gateway = new Gateway(settings, rooms, metrics);
    this.#settings = settings;
    this.#rooms = rooms;
    this.#gateway = gateway;
    this.server = settings.server ?? this.#addListener(settings).server;
    this.#detach = attach(this.server, settings.path, gateway.upgrade.bind(gateway));

    const url = (): string => this.#url ?? webSocketUrl(this.server, settings.path);
    const isHealthy = (): boolean => !this.#closed && rooms.isServing;
    metrics.addGauge('healthy', 'Whether the relay takes members', () => Number(isHealthy()));
    metrics.addGauge('connections', 'Open member sockets', () => gateway.connectionCount);
    metrics.addGauge('rooms', 'Rooms that this relay runs', () => rooms.roomCount);
    metrics.addGauge('members', 'Seats in those rooms', () => rooms.memberCount);
    metrics.addGauge('away_members', 'Those of them that are away', () => rooms.awayCount);
    this.relay = {
      get url(): string {
        return url();
      },
      get healthy(): boolean {
        return isHealthy();
      },
      metrics: () => metrics.render(),
      close: () => (this.#closed ??= this.#close()),
    };
  }

  /** Closes without `drainDelayMs`, or what is left of it. */
  closeNow(): Promise<void> {
    this.#hurry.abort();
    return this.relay.close();
  }

  #addListener(settings: Settings): Listener {
    const listener = new Listener(settings);
    this.#listeners.push(listener);
    return listener;
  }

  async #listen(fallback: Route): Promise<void> {
    const [main] = this.#listeners;
    if (!main) return;
    const settings = this.#settings;
    const { logger, metrics } = settings;
    const routes = { relay: this.relay, logger, fallback, mayReadMetrics: metricsPolicy(settings) };
    if (typeof metrics === 'object') {
      const monitor = this.#addListener({ ...settings, tls: undefined });
      const monitorRoutes = { ...routes, fallback: notFound, mayReadMetrics: () => true };
      monitor.server.on('request', requestListener(monitorRoutes));
      await monitor.listen(metrics);
    }
    main.server.on('request', requestListener(routes));
    await main.listen(settings);
    this.#url = webSocketUrl(main.server, settings.path);
    logger.info({ url: this.#url }, 'listening');
  }

  async #close(): Promise<void> {
    const { drainDelayMs, logger } = this.#settings;
    const { signal } = this.#hurry;
    if (drainDelayMs > 0 && !signal.aborted) {
      logger.info({ drainDelayMs }, 'waiting to drain');
      await sleep(drainDelayMs, undefined, { signal }).catch(() => undefined);
    }
    logger.info({ connections: this.#gateway.connectionCount }, 'draining');
    // Rooms go first and whole, or each departure would start a rekey among the rest.
    await Promise.all([this.#rooms.close(), this.#gateway.close()]);
    this.#detach();
    await Promise.all(this.#listeners.map((listener) => listener.close()));
    logger.info({}, 'closed');
  }
}

/** Starts a relay, and resolves once members can connect. */
export async function createRelay(options: RelayOptions = {}): Promise<Relay> {
  return (await RelayService.start(options)).relay;
}
