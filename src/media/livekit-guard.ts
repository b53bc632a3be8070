// Makes an app's own LiveKit room play and deliver only what decrypts, and hold its data while
// there is no key. LiveKit has no options for these, so this wraps methods of its engine.
import { wrongType } from '../base/checks.js';
import { systemClock } from '../base/clock.js';
import { ConclaveError } from '../base/errors.js';
import type { Room } from '../room/types.js';

/** The state of a key provider. */
export interface KeyWatch {
  /** Resolves once LiveKit sends under a key that the others have. */
  untilSending(): Promise<void>;
  isKeyOfNobody(keyIndex: number): boolean;
  /** Resolves once LiveKit has the keys that this member missed while it was cut off. */
  untilCaughtUp(): Promise<void>;
}

interface Engine {
  readonly e2eeManager?: Manager;
  emit: (event: string, ...args: unknown[]) => boolean;
}

interface Manager {
  setupEngine: (engine: Engine) => void;
  encryptData: (data: Uint8Array) => Promise<{ keyIndex: number }>;
  handleEncryptedData: (...args: unknown[]) => Promise<{ payload: Uint8Array }>;
}

interface Publication {
  readonly trackInfo?: { encryption: number };
}

interface LiveKitRoom {
  readonly engine?: Engine;
  readonly state?: string;
  on(event: string, listener: (track: { mediaStreamTrack: MediaStreamTrack }) => void): unknown;
  prependListener(event: string, listener: (track: unknown, it: Publication) => void): unknown;
}

/** Values of LiveKit's `Encryption_Type`. */
const [UNENCRYPTED, AES_GCM] = [0, 1];

/** As long as a seat outlives its connection by default. */
const HOLD_MS = 120_000;

/** Packets that wait for a key. They go on in the order in which they came. */
export class Waits {
  readonly #room: Room;
  readonly #checks = new Set<() => void>();

  constructor(room: Room) {
    this.#room = room;
    room.on('status', () => this.check());
  }

  check(): void {
    for (const check of this.#checks) check();
  }

  until(holds: () => boolean): Promise<void> {
    return new Promise((resolve, reject) => {
      const end = (failure?: ConclaveError): void => {
        this.#checks.delete(check);
        cancel();
        if (failure) reject(failure);
        else resolve();
      };
      const check = (): void => {
        if (this.#room.status === 'closed') end(new ConclaveError('closed', 'The room is closed'));
        else if (holds()) end();
      };
      const cancel = systemClock.after(HOLD_MS, () => {
        end(new ConclaveError('missing-key', `There has been no key for ${HOLD_MS} ms`));
      });
      this.#checks.add(check);
      check();
    });
  }
}

function holdOutgoingData(manager: Manager, keys: KeyWatch): void {
  const encrypt = manager.encryptData.bind(manager);
  manager.encryptData = async (data): ReturnType<typeof encrypt> => {
    for (;;) {
      await keys.untilSending();
      const sealed = await encrypt(data);
      if (!keys.isKeyOfNobody(sealed.keyIndex)) return sealed;
    }
  };
}

/** LiveKit reads one packet at a time, so those behind a packet that waits keep their order. */
function holdIncomingData(manager: Manager, keys: KeyWatch): void {
  const decrypt = manager.handleEncryptedData.bind(manager);
  manager.handleEncryptedData = (...args): ReturnType<typeof decrypt> =>
    decrypt(...args).catch(async () => {
      await keys.untilCaughtUp();
      return decrypt(...args);
    });
}

/**
 * A packet's own word on whether it was encrypted comes from the server. But the engine announces
 * a decrypted packet in the same turn in which it reads the plaintext, and no other packet then.
 */
function dropPlainData(manager: Manager, firstEngine: Engine): void {
  let isDecrypted = false;
  const decrypt = manager.handleEncryptedData.bind(manager);
  manager.handleEncryptedData = async (...args): ReturnType<typeof decrypt> => {
    const { payload } = await decrypt(...args);
    return {
      get payload(): Uint8Array {
        isDecrypted = true;
        queueMicrotask(() => (isDecrypted = false));
        return payload;
      },
    };
  };
  filterEvents(manager, firstEngine, (event) => event !== 'dataPacketReceived' || isDecrypted);
}

/** LiveKit makes a new engine when a connection fails or has ended. */
function filterEvents(
  manager: Manager,
  firstEngine: Engine,
  mayPass: (event: string, subject: unknown) => boolean,
): void {
  const filter = (engine: Engine): void => {
    const emit = engine.emit.bind(engine);
    engine.emit = (event, ...args): boolean => mayPass(event, args[0]) && emit(event, ...args);
  };
  const setUp = manager.setupEngine.bind(manager);
  manager.setupEngine = (engine): void => {
    filter(engine);
    setUp(engine);
  };
  filter(firstEngine);
}

/**
 * The server can keep LiveKit's listener from giving a track its transform, and some browsers then
 * play it as it comes. So a track is disabled, whatever LiveKit says, until that listener has run.
 */
function blankPlainTracks(liveKit: LiveKitRoom, manager: Manager, engine: Engine): void {
  filterEvents(manager, engine, (event, track) => {
    if (event !== 'mediaTrackAdded' || Object.hasOwn(track as object, 'enabled')) return true;
    const { enabled: value } = track as MediaStreamTrack;
    (track as MediaStreamTrack).enabled = false;
    Object.defineProperty(track, 'enabled', { value, writable: true, configurable: true });
    return true;
  });
  // Ahead of that listener, which would let such a track's frames pass as they are.
  liveKit.prependListener('trackSubscribed', (_track, { trackInfo }) => {
    if (trackInfo?.encryption === UNENCRYPTED) trackInfo.encryption = AES_GCM;
  });
  liveKit.on('trackSubscribed', ({ mediaStreamTrack: track }) => {
    const { enabled } = track;
    Reflect.deleteProperty(track, 'enabled');
    track.enabled = enabled;
  });
}

export function guardLiveKitRoom(value: unknown, keys: KeyWatch): void {
  const liveKit = value as LiveKitRoom | undefined;
  const engine = liveKit?.engine;
  if (!engine?.e2eeManager || liveKit?.state !== 'disconnected') {
    throw wrongType('liveKit', 'a LiveKit Room with `encryption` that has yet to connect', value);
  }
  holdOutgoingData(engine.e2eeManager, keys);
  holdIncomingData(engine.e2eeManager, keys);
  dropPlainData(engine.e2eeManager, engine);
  blankPlainTracks(liveKit, engine.e2eeManager, engine);
}
