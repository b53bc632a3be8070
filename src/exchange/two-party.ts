import { encodeText, isBytes, NO_BYTES } from '../base/bytes.js';
import { checkBytes, checkOptions, wrongType } from '../base/checks.js';
import { hash } from '../core/hash.js';
import { generateKeys, holdKeyPair, holdPublicKey } from '../kem/held-keys.js';
import type { KeyPair } from '../kem/types.js';
import type { Conversation, PairExchange, PairSetup } from './exchange.js';
import { createParty, type Party, type Role } from './party.js';

export interface PartyOptions {
  /** This party's long-term keys, from `generateKeyPair`. They are read at the first step. */
  keyPair: KeyPair<Uint8Array>;
  /** Known beforehand to be the peer's. */
  peerPublicKey: Uint8Array;
  /** Bound into the key: parties with different contexts get unrelated keys. */
  context?: Uint8Array;
}

/**
 * A two-party key exchange that takes and returns bytes. An impostor or an altered message gives an
 * error or unrelated keys: docs/pair.md says which, for each exchange.
 */
export interface Exchange {
  readonly name: string;
  /** The length of each message in bytes. The initiator sends the first, and turns alternate. */
  readonly messageLengths: readonly number[];
  generateKeyPair(): Promise<KeyPair<Uint8Array>>;
  initiator(options: PartyOptions): Party;
  responder(options: PartyOptions): Party;
}

const edgeExchanges = /* @__PURE__ */ new WeakMap<Exchange, PairExchange>();

/** Checks the options at once, and takes copies of secrets only when the exchange begins. */
function prepareSetup(exchange: PairExchange, options: PartyOptions): () => PairSetup {
  const { keys, name } = exchange;
  const { lengths } = keys;
  checkOptions('The options of a party', options, ['keyPair', 'peerPublicKey', 'context']);
  const { keyPair, peerPublicKey, context = NO_BYTES } = options;
  const given = keyPair as Partial<KeyPair> | undefined;
  checkBytes('keyPair.publicKey', given?.publicKey, lengths.publicKey);
  checkBytes('keyPair.secretKey', given?.secretKey, lengths.secretKey);
  checkBytes('peerPublicKey', peerPublicKey, lengths.publicKey);
  if (!isBytes(context)) throw wrongType('context', 'a Uint8Array', context);
  const peer = holdPublicKey(keys, peerPublicKey);
  const binding = hash('pair context', [encodeText(name), context]);
  return (): PairSetup => ({ own: holdKeyPair(keys, keyPair), peer, binding });
}

function partyOf(exchange: PairExchange, role: Role, options: PartyOptions): Party {
  const makeSetup = prepareSetup(exchange, options);
  return createParty(role, exchange.messageLengths, async function* (firstMessage): Conversation {
    const setup = makeSetup();
    try {
      if (role === 'initiator') return yield* exchange.initiate(setup);
      return yield* exchange.respond(setup, firstMessage);
    } finally {
      setup.own.dispose();
    }
  });
}

export function createExchange<Extras extends object = object>(
  exchange: PairExchange,
  extras?: Extras,
): Exchange & Extras {
  const face = {
    ...(extras as Extras),
    name: exchange.name,
    messageLengths: Object.freeze([...exchange.messageLengths]),
    generateKeyPair: (): Promise<KeyPair<Uint8Array>> => generateKeys(exchange.keys),
    initiator: (options: PartyOptions): Party => partyOf(exchange, 'initiator', options),
    responder: (options: PartyOptions): Party => partyOf(exchange, 'responder', options),
  };
  edgeExchanges.set(Object.freeze(face), exchange);
  return face;
}

export function edgeExchangeOf(exchange: Exchange): PairExchange {
  const found = edgeExchanges.get(exchange);
  if (found) return found;
  throw wrongType('exchange', 'an exchange, such as the result of `await fsxy()`', exchange);
}
