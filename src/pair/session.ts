// The public face of a session: it runs calls one at a time, saves, and hands out each key once.
import { type Bytes, copyOf, isBytes, wipe } from '../base/bytes.js';
import { checkOptions, wrongType } from '../base/checks.js';
import { ConclaveError } from '../base/errors.js';
import type { Awaitable } from '../kem/types.js';
import { checkChannelKey } from './channel.js';
import { Machine } from './machine.js';
import { readEnvelope } from './messages.js';
import { firstLink } from './ratchet.js';
import { resolveSetup, type Setup } from './setup.js';
import { decodeState, encodeState, type State } from './state.js';
import type { Session, SessionKey, SessionOptions, SessionStep } from './types.js';

const MAX_WAITING_CALLS = 256;
const LASTING_OPTIONS = ['identity', 'peer', 'role', 'kems', 'context', 'save'];

type Action = () => Awaitable<Bytes | undefined>;

function keyOf({ link }: State): SessionKey | undefined {
  return link.number === 0 ? undefined : { number: link.number, secret: copyOf(link.key) };
}

function driveSession(setup: Setup, initial: State, save: SessionOptions['save']): Session {
  const machine = new Machine(setup, initial);
  let saved = initial;
  // The machine's key may be newer, but not yet saved.
  let announced = keyOf(initial);
  let lastCall: Promise<unknown> = Promise.resolve();
  let waiting = 0;
  let isDisposed = false;

  function liveState(): State {
    if (isDisposed) throw new ConclaveError('disposed', 'This session has been disposed of');
    return machine.state;
  }

  function hasNewKey(): boolean {
    return machine.state.link.number > (announced?.number ?? 0);
  }

  function copyOfKey(): SessionKey | undefined {
    return announced && { number: announced.number, secret: copyOf(announced.secret) };
  }

  async function saveChanges(): Promise<void> {
    const state = liveState();
    if (state === saved) return;
    try {
      await save?.(encodeState(setup, state));
    } catch (cause) {
      throw new ConclaveError('storage-failed', "The session's save function failed", { cause });
    }
    saved = state;
  }

  async function step(act: Action): Promise<SessionStep> {
    try {
      // After a failed save, a further step would put the saved state two steps behind.
      if (save) await saveChanges();
      liveState();
      const message = await act();
      if (save) await saveChanges();
      const state = liveState();
      if (!hasNewKey()) return { message, key: undefined };
      wipe(announced?.secret);
      announced = keyOf(state);
      return { message, key: copyOfKey() };
    } finally {
      waiting--;
      // A step that was waiting for a KEM may have made new secrets since `dispose`.
      if (isDisposed) machine.dispose();
    }
  }

  function enqueue(act: Action): Promise<SessionStep> {
    if (waiting === MAX_WAITING_CALLS) {
      const text = `${MAX_WAITING_CALLS} calls are already waiting on this session`;
      return Promise.reject(new ConclaveError('queue-full', text));
    }
    waiting++;
    const run = (): Promise<SessionStep> => step(act);
    const result = lastCall.then(run);
    // The queue must not keep the last step's key alive.
    const forget = (): void => undefined;
    lastCall = result.then(forget, forget);
    return result;
  }

  return Object.freeze({
    get key(): SessionKey | undefined {
      return isDisposed ? undefined : copyOfKey();
    },
    get pending(): boolean {
      // After a failed call, `retry` has a key to give even though the peer has no more to send.
      return !isDisposed && (machine.state.pending || hasNewKey());
    },
    refresh: () => enqueue(() => machine.refresh()),
    retry: () => enqueue(() => machine.retry()),
    async receive(message: Uint8Array): Promise<SessionStep> {
      liveState();
      if (!isBytes(message)) throw wrongType('message', 'a Uint8Array', message);
      const envelope = readEnvelope(setup, message);
      return enqueue(() => machine.receive(envelope));
    },
    export: () => encodeState(setup, liveState()),
    dispose(): void {
      isDisposed = true;
      wipe(announced?.secret);
      machine.dispose();
    },
  });
}

/** One side of a new session. Either side, or both, then calls `refresh` for the first key. */
export async function createSession(options: SessionOptions): Promise<Session> {
  checkOptions('The options of createSession', options, [...LASTING_OPTIONS, 'channelKey']);
  if (options.channelKey !== undefined) checkChannelKey(options.channelKey);
  const channelKey = options.channelKey && copyOf(options.channelKey);
  try {
    const setup = await resolveSetup(options);
    const state = { link: firstLink(setup, channelKey), pending: false };
    return driveSession(setup, state, options.save);
  } finally {
    wipe(channelKey);
  }
}

/** Goes on from the newest saved state, with the same options. The channel key is in the state. */
export async function resumeSession(
  state: Uint8Array,
  options: Omit<SessionOptions, 'channelKey'>,
): Promise<Session> {
  checkOptions('The options of resumeSession', options, LASTING_OPTIONS);
  const setup = await resolveSetup(options);
  return driveSession(setup, decodeState(setup, state), options.save);
}
