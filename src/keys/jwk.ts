// JSON Web Keys of the type "AKP", as WebCrypto has them.
import type { Bytes } from '../base/bytes.js';
import { quote } from '../base/errors.js';
import { jwkNameOf } from './algorithms.js';
import { decodeBase64, encodeBase64Url } from './base64.js';
import { badKey, otherKind } from './errors.js';
import type { Jwk, KeyKind, KeyParts, PortableScheme } from './types.js';

type Fields = Readonly<Record<string, unknown>>;

const MOST_QUOTED_CHARACTERS = 24;

export function encodeJwk(scheme: PortableScheme, publicKey: Uint8Array, seed?: Uint8Array): Jwk {
  const jwk: Jwk = { kty: 'AKP', alg: jwkNameOf(scheme), pub: encodeBase64Url(publicKey) };
  return seed ? { ...jwk, priv: encodeBase64Url(seed) } : jwk;
}

/** Takes the object from within other text, also where its quotes are escaped, curly or single. */
export function parseJwk(kind: KeyKind, text: string): object {
  const json = text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1);
  try {
    return JSON.parse(json.startsWith('{"') ? json : json.replace(/\\"|[“”']/g, '"')) as object;
  } catch {
    // The parser's own message would quote the key.
    throw badKey(kind, 'is cut short, or is not one valid JSON object');
  }
}

/** The one key for this scheme in a JWK Set. */
function chooseFrom(keys: readonly unknown[], alg: string, kind: KeyKind): Fields {
  const matching = keys.filter((key) => (key as Fields | null)?.alg === alg);
  if (matching.length === 1) return matching[0] as Fields;
  throw badKey(kind, `must be the only ${alg} key in its set, which has ${matching.length}`);
}

export function decodeJwk(scheme: PortableScheme, kind: KeyKind, value: object): KeyParts {
  const alg = jwkNameOf(scheme);
  const { keys } = value as Fields;
  const jwk = Array.isArray(keys) ? chooseFrom(keys, alg, kind) : (value as Fields);

  function expectField(name: string, expected: string): void {
    const found = jwk[name];
    if (found === expected) return;
    const isShort = typeof found === 'string' && found.length <= MOST_QUOTED_CHARACTERS;
    const instead = isShort ? `, but has ${quote(found)}` : '';
    throw badKey(kind, `must be a JWK with the ${name} "${expected}"${instead}`);
  }

  function bytesOf(name: string): Bytes {
    const found = jwk[name];
    const bytes = typeof found === 'string' ? decodeBase64(found) : undefined;
    if (!bytes) throw badKey(kind, `must have base 64 in its "${name}"`);
    return bytes;
  }

  expectField('kty', 'AKP');
  expectField('alg', alg);
  if ((jwk.priv === undefined) !== (kind === 'public')) throw otherKind(kind);
  return { publicKey: bytesOf('pub'), seed: kind === 'secret' ? bytesOf('priv') : undefined };
}
