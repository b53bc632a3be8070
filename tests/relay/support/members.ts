// Relays and real members that clean up after their test.
import { createIdentity, createInvite, type JoinOptions, joinRoom, type Room } from 'pq-conclave';
import { createRelay, type Relay, type RelayOptions } from 'pq-conclave/relay';
import { expect, onTestFinished, vi } from 'vitest';

export const eventually = <T>(check: () => T | Promise<T>) =>
  vi.waitFor(check, { timeout: 50_000, interval: 25 });

/** Longer than a test may run, so that a busy machine meets only the deadlines that a test sets. */
const PATIENT_LIMITS = {
  joinTimeoutMs: 60_000,
  authorizeTimeoutMs: 60_000,
  roundTimeoutMs: 60_000,
  pingIntervalMs: 60_000,
};

export async function startRelay(options: RelayOptions = {}) {
  const limits = { ...PATIENT_LIMITS, ...options.limits };
  const relay = await createRelay({ ...(!options.server && { port: 0 }), ...options, limits });
  onTestFinished(() => relay.close());
  return relay;
}

export const httpUrl = (relay: { url: string }, path: string) =>
  new URL(path, relay.url.replace(/^ws/, 'http'));

export async function metric(relay: Relay | { url: string }, series: string) {
  const text =
    'metrics' in relay
      ? await relay.metrics()
      : await (await fetch(httpUrl(relay, '/metrics'))).text();
  const line = text.split('\n').find((it) => it.startsWith(`conclave_${series} `));
  return Number(line?.split(' ').at(-1) ?? 0);
}

export function recordingLogger() {
  const lines: Record<string, unknown>[] = [];
  const at = (level: string) => (fields: object, message: string) => {
    lines.push({ level, message, ...fields });
  };
  return { lines, debug: at('debug'), info: at('info'), warn: at('warn'), error: at('error') };
}

export type TestMember = Awaited<ReturnType<typeof join>>;

export async function join(relay: string, options: Partial<JoinOptions> = {}) {
  const room: Room = await joinRoom({
    relay,
    name: 'Ada',
    ...options,
    invite: options.invite ?? (await createInvite()),
    identity: options.identity ?? (await createIdentity()),
  });
  onTestFinished(() => room.leave());
  const heard: unknown[] = [];
  const gaps: unknown[] = [];
  const warnings: string[] = [];
  room.on('message', ({ data }) => heard.push(data));
  room.on('warning', ({ message }) => warnings.push(message));
  room.on('gap', (gap) => gaps.push(gap));
  return { room, heard, warnings, gaps };
}

export const idsOf = (members: TestMember[]) => members.map(({ room }) => room.self.id);

/** One member for each URL, in one room. The first is seated before the others. */
export async function gather([first, ...rest]: string[], options: Partial<JoinOptions> = {}) {
  const invite = options.invite ?? (await createInvite());
  const members = [await join(first, { ...options, invite })];
  members.push(...(await Promise.all(rest.map((url) => join(url, { ...options, invite })))));
  await oneKey(members);
  return members;
}

/** Waits until exactly these members share a key, other than that of the epoch `after`. */
export function oneKey(members: TestMember[], after?: string) {
  return eventually(() => {
    const { epoch } = members[0].room;
    expect(epoch.id).not.toBe(after);
    expect(epoch.members).toHaveLength(members.length);
    for (const { room } of members) {
      expect(room.status).toBe('secure');
      expect(room.epoch.exportKey('test', 32)).toEqual(epoch.exportKey('test', 32));
    }
    return epoch.id;
  });
}

export async function expectAllHear([sender, ...others]: TestMember[], text: string) {
  await sender.room.send(text);
  await eventually(() => others.forEach(({ heard }) => expect(heard).toContain(text)));
}
