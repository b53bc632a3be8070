// Gives LiveKit's own frame encryption a room's keys: one for each epoch and participant.
import { type Bytes, wipe } from '../base/bytes.js';
import { checkOptionalFunction, checkOptions, checkText, wrongType } from '../base/checks.js';
import { systemClock } from '../base/clock.js';
import { type Member, throwUncaught } from '../base/errors.js';
import { randomBytes } from '../base/random.js';
import type { EpochKeys } from '../room/machine/effects.js';
import type { Room } from '../room/types.js';
import { checkOpenRoom, followKeys } from './follow-keys.js';
import { CallKeys } from './group-call/call-keys.js';
import { readRideOutMs } from './group-call/options.js';
import { keyForAll } from './group-call/shared-key.js';
import { guardLiveKitRoom, Waits } from './livekit-guard.js';
import { Identities } from './livekit-identities.js';

export interface LiveKitOptions {
  /** A member's participant identity in LiveKit. By default it is the member's fingerprint. */
  identityOf?: (member: Member) => string;
  /** How long media and data flow without the relay. 30 seconds by default. */
  rideOutMs?: number;
}

export interface LiveKitGuard {
  /**
   * Call it with LiveKit's `Room` before that connects. It then plays no unencrypted track, delivers
   * no unencrypted data, and holds its data back while there is no key to send it under.
   */
  guard(liveKit: object): void;
}

const EXPORT_LABEL = 'pq-conclave/1/media/livekit/';
const KEY_BYTES = 32;
/** LiveKit cannot be told to drop a key or to stop sending, so it is given keys that nobody has. */
const NO_KEY_INDEX = 255;
const PROVIDER_OPTIONS = {
  sharedKey: false,
  ratchetWindowSize: 0,
  // By default, ten bad frames would disable a good key.
  failureTolerance: -1,
  keyringSize: 256,
  keySize: 256,
} as const;

interface KeyInfo {
  readonly key: CryptoKey;
  readonly participantIdentity: string;
  readonly keyIndex: number;
}

interface Emitter {
  emit(event: 'setKey', info: KeyInfo, sendUnderIt: boolean): unknown;
}

interface EpochRing {
  /** Members share no count of epochs, so an epoch's place in LiveKit's ring comes from its id. */
  readonly keyIndex: number;
  readonly keys: ReadonlyMap<string, Promise<CryptoKey>>;
}

function importMaterial(secret: Bytes): Promise<CryptoKey> {
  const key = crypto.subtle.importKey('raw', secret, 'HKDF', false, ['deriveBits', 'deriveKey']);
  wipe(secret);
  return key;
}

const keyOfNobody = (): Promise<CryptoKey> => importMaterial(randomBytes(KEY_BYTES));

/** LiveKit's key ring as it should be. Changes reach LiveKit in the order they are made. */
class KeyRing {
  readonly #provider: Emitter;
  /** Every identity that LiveKit may know this member by, and has been given a key to send under. */
  #selves: readonly string[];
  readonly #owners = new Map<number, EpochRing>();
  readonly #infos = new Map<string, KeyInfo>();
  #sendIndex = NO_KEY_INDEX;
  #published = Promise.resolve();

  constructor(provider: Emitter, self: string) {
    this.#provider = provider;
    this.#selves = [self];
    // LiveKit reads these when it connects. Its own versions never forget a key.
    Object.assign(provider, {
      getKeys: () => [...this.#infos.values()],
      getLatestManuallySetKeyIndex: () => this.#sendIndex,
    });
    this.stopSending();
  }

  get published(): Promise<void> {
    return this.#published;
  }

  /** An epoch whose place is the present one's must wait until it is sent under. */
  receiveUnder(epoch: EpochRing): void {
    if (epoch.keyIndex !== this.#sendIndex) this.#install(epoch);
  }

  sendUnder(epoch: EpochRing, selves: readonly string[]): void {
    this.#install(epoch);
    this.#sendIndex = epoch.keyIndex;
    for (const self of new Set([...selves, ...this.#selves])) {
      const key = selves.includes(self) ? epoch.keys.get(self) : undefined;
      if (key) this.#publish(self, epoch.keyIndex, key, 'send');
      else this.#publish(self, NO_KEY_INDEX, keyOfNobody(), 'send');
    }
    this.#selves = selves;
  }

  stopSending(): void {
    this.#sendIndex = NO_KEY_INDEX;
    for (const self of this.#selves) this.#publish(self, NO_KEY_INDEX, keyOfNobody(), 'send');
  }

  wipe(epoch: EpochRing): void {
    if (this.#owners.get(epoch.keyIndex) !== epoch) return;
    this.#owners.delete(epoch.keyIndex);
    for (const identity of epoch.keys.keys()) {
      this.#publish(identity, epoch.keyIndex, keyOfNobody(), 'erase');
    }
  }

  #install(epoch: EpochRing): void {
    const owner = this.#owners.get(epoch.keyIndex);
    if (owner === epoch) return;
    if (owner) this.wipe(owner);
    this.#owners.set(epoch.keyIndex, epoch);
    for (const [identity, key] of epoch.keys) this.#publish(identity, epoch.keyIndex, key, 'hold');
  }

  #publish(
    participantIdentity: string,
    keyIndex: number,
    key: Promise<CryptoKey>,
    purpose: 'hold' | 'send' | 'erase',
  ): void {
    const publish = async (): Promise<void> => {
      const info = { key: await key, participantIdentity, keyIndex };
      const slot = `${keyIndex} ${participantIdentity}`;
      if (purpose === 'erase') this.#infos.delete(slot);
      else this.#infos.set(slot, info);
      this.#provider.emit('setKey', info, purpose === 'send');
    };
    this.#published = this.#published.then(publish).catch(throwUncaught);
  }
}

function keysOf(epoch: EpochKeys, identities: Identities): EpochRing {
  const keys = new Map<string, Promise<CryptoKey>>();
  for (const member of epoch.members) {
    try {
      for (const identity of identities.of(member)) {
        keys.set(identity, importMaterial(epoch.exportKey(EXPORT_LABEL + identity, KEY_BYTES)));
      }
    } catch (error) {
      throwUncaught(error);
    }
  }
  return { keyIndex: parseInt(epoch.id.slice(0, 8), 16) % NO_KEY_INDEX, keys };
}

/**
 * A key provider for LiveKit's `encryption` option, which follows the room until that closes.
 * Pass `BaseKeyProvider` from your own copy of livekit-client.
 */
export async function createLiveKitKeyProvider<Provider extends { getKeys(): unknown }>(
  room: Room,
  BaseKeyProvider: new (options: typeof PROVIDER_OPTIONS) => Provider,
  options: LiveKitOptions = {},
): Promise<Provider & LiveKitGuard> {
  checkOpenRoom(room);
  checkOptions('options', options, ['identityOf', 'rideOutMs']);
  checkOptionalFunction('identityOf', options.identityOf);
  const prototype = (BaseKeyProvider as { prototype?: object } | undefined)?.prototype ?? {};
  if (!('getKeys' in prototype && 'emit' in prototype)) {
    throw wrongType('BaseKeyProvider', 'the class of that name in livekit-client', BaseKeyProvider);
  }
  const identityOf = (member: Member): string => {
    const identity = options.identityOf ? options.identityOf(member) : member.fingerprint;
    checkText('A LiveKit identity', identity);
    return identity;
  };

  const provider = new BaseKeyProvider(PROVIDER_OPTIONS);
  const ring = new KeyRing(provider as unknown as Emitter, identityOf(room.self));
  const identities = new Identities(identityOf);
  const waits = new Waits(room);
  let sending: EpochRing | undefined;
  const hold = (epoch: EpochKeys): EpochRing => {
    const keys = keysOf(epoch, identities);
    ring.receiveUnder(keys);
    return keys;
  };
  const changed = (): void => {
    const chosen = keyForAll(epochs.sendable)?.keys;
    if (chosen === sending) return;
    sending = chosen;
    if (chosen) ring.sendUnder(chosen, identities.known(room.self));
    else ring.stopSending();
    waits.check();
  };
  const epochs: CallKeys<EpochRing> = new CallKeys(
    systemClock,
    readRideOutMs(options),
    { hold, settled: () => ring.published, wipe: (keys) => ring.wipe(keys) },
    { changed, lost: () => undefined, close: () => undefined },
  );
  followKeys(room, epochs);
  await ring.published;
  const guard = (liveKit: object): void => {
    guardLiveKitRoom(liveKit, {
      untilSending: () => waits.until(() => sending !== undefined).then(() => ring.published),
      untilCaughtUp: () => waits.until(() => room.status === 'secure').then(() => ring.published),
      isKeyOfNobody: (keyIndex) => keyIndex === NO_KEY_INDEX,
    });
  };
  return Object.assign(provider, { guard });
}
