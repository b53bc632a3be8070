import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { AttemptOutcome } from '../hub/types.js';

/** Counted for every frame, so these are plain numbers that are read at each scrape. */
export interface Traffic {
  bytesReceived: number;
  bytesSent: number;
  messages: number;
  deliveries: number;
  resumes: number;
}

const PREFIX = 'conclave_';
const TRAFFIC_COUNTERS: readonly (readonly [keyof Traffic, name: string, help: string])[] = [
  ['bytesReceived', 'received_bytes_total', 'Bytes in frames from members'],
  ['bytesSent', 'sent_bytes_total', 'Bytes in frames to members'],
  ['messages', 'messages_total', 'Messages accepted from members'],
  ['deliveries', 'deliveries_total', 'Copies of those messages sent on'],
  ['resumes', 'resumes_total', 'Connections that took their seat back'],
];

// These collectors cannot be stopped, so all relays share one set, started at the first scrape.
let processRegistry: Registry | undefined;

function processMetrics(): Promise<string> {
  if (!processRegistry) {
    processRegistry = new Registry();
    collectDefaultMetrics({ register: processRegistry });
  }
  return processRegistry.metrics();
}

/** One relay's metrics. No label names a room or an address. */
export class Metrics {
  readonly traffic: Traffic = {
    bytesReceived: 0,
    bytesSent: 0,
    messages: 0,
    deliveries: 0,
    resumes: 0,
  };
  readonly #registry = new Registry();
  readonly #closes = new Counter({
    ...this.#describe('closes_total', 'Ended connections, by the close code that the relay sent'),
    labelNames: ['code'],
  });
  readonly #attempts = new Counter({
    ...this.#describe('attempts_total', 'Key agreements, by outcome'),
    labelNames: ['outcome'],
  });
  readonly #rekeySeconds = new Histogram({
    ...this.#describe('rekey_seconds', 'Duration of the attempts that ended in an epoch'),
    buckets: [0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30],
  });
  readonly #rekeyMembers = new Histogram({
    ...this.#describe('rekey_members', 'Roster size of the attempts that ended in an epoch'),
    buckets: [1, 2, 4, 8, 16, 64, 256, 1024],
  });

  constructor() {
    for (const [field, name, help] of TRAFFIC_COUNTERS) {
      this.addCounter(name, help, () => this.traffic[field]);
    }
  }

  addGauge(name: string, help: string, read: () => number): void {
    const gauge: Gauge = new Gauge({
      ...this.#describe(name, help),
      collect: () => gauge.set(read()),
    });
  }

  addCounter(name: string, help: string, read: () => number): void {
    const counter: Counter = new Counter({
      ...this.#describe(name, help),
      collect(): void {
        counter.reset();
        counter.inc(read());
      },
    });
  }

  countClose(code: string): void {
    this.#closes.inc({ code });
  }

  countAttempt(outcome: AttemptOutcome, size: number, durationMs: number): void {
    this.#attempts.inc({ outcome });
    if (outcome !== 'epoch') return;
    this.#rekeySeconds.observe(durationMs / 1000);
    this.#rekeyMembers.observe(size);
  }

  async render(): Promise<string> {
    return `${await this.#registry.metrics()}\n${await processMetrics()}`;
  }

  #describe(name: string, help: string): { name: string; help: string; registers: Registry[] } {
    return { name: PREFIX + name, help, registers: [this.#registry] };
  }
}
