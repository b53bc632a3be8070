// An identity proves itself to a server by signing the server's challenge.
import { copyOf, encodeText, isBytes, NO_BYTES } from '../base/bytes.js';
import { checkOptions, checkText, wrongType } from '../base/checks.js';
import { ConclaveError } from '../base/errors.js';
import { formatFingerprint } from './fingerprint.js';
import type { Identity } from './identity.js';
import { readStatement, signStatement } from './statement.js';

const MIN_CHALLENGE_BYTES = 16;

export interface Challenge {
  /** Random, made by the server, and used once. At least 16 bytes; text counts as its UTF-8. */
  readonly challenge: string | Uint8Array;
  /** Names the server, such as by its origin. The client must not take it from the server's reply. */
  readonly audience: string;
}

function encodeChallenge(options: Challenge): Uint8Array[] {
  checkOptions('A challenge', options, ['challenge', 'audience']);
  const { challenge, audience } = options;
  checkText('audience', audience);
  if (audience === '') throw new ConclaveError('invalid-argument', 'audience must name the server');
  if (typeof challenge === 'string') checkText('challenge', challenge);
  else if (!isBytes(challenge)) throw wrongType('challenge', 'a string or a Uint8Array', challenge);
  const bytes = typeof challenge === 'string' ? encodeText(challenge) : copyOf(challenge);
  if (bytes.length < MIN_CHALLENGE_BYTES) {
    throw new ConclaveError(
      'invalid-argument',
      `challenge must have at least ${MIN_CHALLENGE_BYTES} bytes, so that nobody can guess it`,
    );
  }
  return [encodeText(audience), bytes];
}

/** Gives a proof, as text, that serves for this challenge at this server alone. */
export async function signChallenge(identity: Identity, challenge: Challenge): Promise<string> {
  return signStatement('login', identity, NO_BYTES, encodeChallenge(challenge));
}

/** Gives the fingerprint of whoever signed, and rejects unless they signed just this challenge. */
export async function verifyChallenge(
  proof: string,
  challenge: Challenge,
): Promise<{ fingerprint: string }> {
  const statement = await readStatement('login', proof, 0, encodeChallenge(challenge));
  if (!statement) {
    const text = 'The login proof is forged, or is for another challenge or audience';
    throw new ConclaveError('unauthorized', text);
  }
  return { fingerprint: formatFingerprint(statement.fingerprint) };
}
