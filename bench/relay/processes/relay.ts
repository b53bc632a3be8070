// The relay under test.
import { createRelay, type Relay } from '../../../server/index.js';
import { serve } from '../remote.js';
import { cpuMs, memory } from './usage.js';

const RSS_SAMPLE_MS = 20;

// All members come from one address, and wait their turn on the same few cores.
const LIMITS = {
  maxConnectionsPerAddress: 20_000,
  maxMembers: 4096,
  roundTimeoutMs: 120_000,
  joinTimeoutMs: 120_000,
};

let relay: Relay | undefined;
let peakRssBytes = 0;
let lastEpochSize = 0;

const ignore = (): void => undefined;
const logger = {
  debug({ outcome, size = 0 }: { outcome?: string; size?: number }): void {
    if (outcome === 'epoch') lastEpochSize = size;
  },
  info: ignore,
  warn: ignore,
  error: console.error,
};

const api = {
  cpuMs,
  memory,
  async start(): Promise<string> {
    relay = await createRelay({ port: 0, limits: LIMITS, logger });
    return relay.url;
  },
  watchRss(): void {
    setInterval(() => {
      peakRssBytes = Math.max(peakRssBytes, process.memoryUsage.rss());
    }, RSS_SAMPLE_MS);
  },
  lastEpochSize: (): number => lastEpochSize,
  peakRssBytes: (): number => peakRssBytes,
  /** The sum of the series whose names and labels start so. */
  async metric(start: string): Promise<number> {
    const lines = ((await relay?.metrics()) ?? '').split('\n');
    return lines
      .filter((line) => line.startsWith(`conclave_${start}`))
      .reduce((total, line) => total + Number(line.split(' ').at(-1)), 0);
  },
};

export type RelayApi = typeof api;
serve(api);
