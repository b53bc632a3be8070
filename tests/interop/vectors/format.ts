// How docs/vectors/README.md says that a case is read. Both implementations use this.
import { readFileSync } from 'node:fs';
import { type Bytes, hex, join } from '../notation.js';

export const REFUSED = 'refused';
export const OPERATIONS = [
  'identities',
  'locked-identities',
  'invites',
  'texts',
  'cards',
  'rings',
  'epochs',
  'messages',
  'notices',
  'frames',
  'media',
  ...[
    'invites',
    'texts',
    'cards',
    'rings',
    'epochs',
    'seat-keys',
    'openings',
    'hand-overs',
    'bursts',
    'notices',
    'rules',
    'streams',
    'frames',
  ].map((name) => `2/${name}`),
] as const;

/** Every other string in an input is hexadecimal. */
const TEXT_FIELDS =
  /^(identity|invite|host|readIn|signedBy|keysOf|suite|name|label|passphrase|text|is|from|type|admission|metadataText|purpose|readAs|form|part)$/;

export const fileOf = (operation: string) =>
  new URL(`../../../docs/vectors/${operation}.json`, import.meta.url);
export const published = (operation: string) => JSON.parse(readFileSync(fileOf(operation), 'utf8'));

export const fromJson = (input) =>
  JSON.parse(JSON.stringify(input), (field, value) =>
    typeof value === 'string' && !TEXT_FIELDS.test(field)
      ? Uint8Array.from(Buffer.from(value, 'hex'))
      : value,
  );

export function toJson(value) {
  if (value instanceof Uint8Array) return hex(value);
  if (Array.isArray(value)) return value.map(toJson);
  if (typeof value !== 'object') return value;
  return Object.fromEntries(Object.entries(value).map(([field, item]) => [field, toJson(item)]));
}

/** A copy with the lowest bit of one byte flipped, if `index` is given. */
export const flipped = (value: Bytes, index?: number): Bytes =>
  Uint8Array.from(value, (byte, i) => (i === index ? byte ^ 1 : byte));

/** Passes one round's submissions on as a relay does, and applies `flip` to what member 0 gets. */
function bundlesOf(submissions, flip?: number) {
  return submissions.map((_, receiver) => {
    const alter = (payload: Bytes, sender: number) =>
      flipped(payload, receiver === 0 && sender === 1 ? flip : undefined);
    return {
      broadcasts: join(...submissions.map(({ broadcast }, sender) => alter(broadcast, sender))),
      directs: submissions.flatMap(({ directs }, sender) =>
        directs
          .filter(({ position }) => position === receiver)
          .map(({ payload }) => ({ position: sender, payload: alter(payload, sender) })),
      ),
    };
  });
}

/**
 * Steps every member through an attempt, and returns what each sent and ended with.
 * `around` wraps each step, so that it can supply that step's randomness.
 */
export async function runRounds(members, flip, around = (step) => step()) {
  const rounds = [];
  for (let bundles = []; ;) {
    const steps = [];
    for (const [position, member] of members.entries()) {
      steps.push(await around(() => member.next(bundles[position]), position, rounds.length));
    }
    const values = steps.map(({ value }) => value);
    if (steps.every(({ done }) => done)) return { rounds, results: values };
    rounds.push(
      values.map(({ broadcast, directs: [direct] }) =>
        direct
          ? { to: direct.position, payload: direct.payload }
          : { broadcast: broadcast.slice() },
      ),
    );
    bundles = bundlesOf(values, flip?.round === rounds.length ? flip.byte : undefined);
  }
}

/** The one value that every member must have reached. */
export function agreed<T>(values: T[]): T {
  if (new Set(values.map((value) => JSON.stringify(toJson(value)))).size === 1) return values[0]!;
  throw new RangeError('The members disagree.');
}

/** Runs an operation by one implementation, which has a table of operations for each version. */
export const perform = ([first, second], operation: string, input) =>
  operation.startsWith('2/') ? second[operation.slice(2)](input) : first[operation](input);
