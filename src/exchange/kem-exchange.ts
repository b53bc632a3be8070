// The shape that FSXY and FO_AKE share: one encapsulation to each long-term key, and one to an
// ephemeral key of the initiator's.
import { type Bytes, concat, wipe } from '../base/bytes.js';
import { hash } from '../core/hash.js';
import {
  type Decapsulator,
  generateEphemeralKey,
  type StaticKeyPair,
  type StaticPublicKey,
} from '../kem/held-keys.js';
import type { EphemeralKem } from '../kem/single-use.js';
import type { Encapsulation, KemLike } from '../kem/types.js';
import {
  type Conversation,
  decapsulateFromPeer,
  encapsulateToOffer,
  PAIR_KEY_BYTES,
  type PairExchange,
  type PairSetup,
} from './exchange.js';

export interface KemExchangeParts {
  readonly name: string;
  readonly keyLabel: string;
  readonly staticKem: KemLike;
  readonly ephemeralKem: EphemeralKem;
  /** Fresh coins for an encapsulation to the peer's long-term key. */
  drawCoins(own: StaticKeyPair): Uint8Array;
}

interface Transcript {
  readonly binding: Uint8Array;
  readonly initiator: StaticPublicKey;
  readonly responder: StaticPublicKey;
  readonly request: Uint8Array;
  readonly reply: Uint8Array;
}

/** `secrets` are those sent to the responder, to the initiator and to the ephemeral key. */
function deriveKey(label: string, secrets: readonly Uint8Array[], transcript: Transcript): Bytes {
  const { binding, initiator, responder, request, reply } = transcript;
  return hash(
    label,
    [...secrets, binding, initiator.digest, responder.digest, request, reply],
    PAIR_KEY_BYTES,
  );
}

export function kemExchange(parts: KemExchangeParts): PairExchange {
  const { name, keyLabel, staticKem, ephemeralKem } = parts;
  const staticCipherBytes = staticKem.lengths.cipherText;

  async function encapsulateToPeer({ own, peer }: PairSetup): Promise<Encapsulation<Uint8Array>> {
    const coins = parts.drawCoins(own);
    try {
      return await peer.encapsulate(coins);
    } finally {
      wipe(coins);
    }
  }

  async function* initiate(setup: PairSetup): Conversation {
    const { own, peer, binding } = setup;
    const toResponder = await encapsulateToPeer(setup);
    const secrets = [toResponder.sharedSecret];
    let ephemeral: { publicKey: Uint8Array; secretKey: Decapsulator } | undefined;
    try {
      ephemeral = await generateEphemeralKey(ephemeralKem);
      const request = concat(toResponder.cipherText, ephemeral.publicKey);
      const reply = yield request;
      secrets.push(await decapsulateFromPeer(own, reply.subarray(0, staticCipherBytes)));
      secrets.push(
        await decapsulateFromPeer(ephemeral.secretKey, reply.subarray(staticCipherBytes)),
      );
      const transcript = { binding, initiator: own.publicKey, responder: peer, request, reply };
      return { key: deriveKey(keyLabel, secrets, transcript) };
    } finally {
      ephemeral?.secretKey.dispose();
      wipe(...secrets);
    }
  }

  // eslint-disable-next-line require-yield -- The responder's only message comes with its key.
  async function* respond(setup: PairSetup, request: Uint8Array): Conversation {
    const { own, peer, binding } = setup;
    const secrets: Uint8Array[] = [];
    try {
      secrets.push(await decapsulateFromPeer(own, request.subarray(0, staticCipherBytes)));
      const toInitiator = await encapsulateToPeer(setup);
      secrets.push(toInitiator.sharedSecret);
      const toEphemeral = await encapsulateToOffer(
        ephemeralKem,
        request.subarray(staticCipherBytes),
      );
      secrets.push(toEphemeral.sharedSecret);
      const reply = concat(toInitiator.cipherText, toEphemeral.cipherText);
      const responder = own.publicKey;
      const key = deriveKey(keyLabel, secrets, {
        binding,
        initiator: peer,
        responder,
        request,
        reply,
      });
      return { message: reply, key };
    } finally {
      wipe(...secrets);
    }
  }

  return {
    name,
    keys: staticKem,
    ephemeralKem,
    messageLengths: [
      staticCipherBytes + ephemeralKem.lengths.publicKey,
      staticCipherBytes + ephemeralKem.lengths.cipherText,
    ],
    initiate,
    respond,
  };
}
