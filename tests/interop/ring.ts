// docs/protocol/ring.md, for attempts in which nothing fails.
import { gcm } from '@noble/ciphers/aes.js';
import { randomBytes } from '@noble/hashes/utils.js';
import { ml_kem768_x25519 as xWing } from '@noble/post-quantum/hybrid.js';
import { type Commitment, type Identity, type Invite, kemKeyHash } from './credentials.js';
import { type Bytes, check, H, join, NOTHING, P, same, u32, xor } from './notation.js';

const COINS_LENGTH = 64;
const CIPHERTEXT_LENGTH = 1120;

export interface Direct {
  position: number;
  payload: Bytes;
}
export interface Submission {
  broadcast: Bytes;
  directs: Direct[];
}
export interface Bundle {
  broadcasts: Bytes;
  directs: Direct[];
}
/** What one member draws in one attempt. A room of one takes only `soleKey`. */
export interface Randomness {
  soleKey: Bytes;
  initiator: Bytes;
  ephemeralSeed: Bytes;
  responder: Bytes;
  ephemeralCoins: Bytes;
  opening: Bytes;
}
interface Attempt {
  random: Randomness;
  invite: Invite;
  identity: Identity;
  attemptId: Bytes;
  /** Of the ring. */
  memberIds: Bytes[];
  /** Given if the ring leaves seats out. */
  context?: Bytes;
  /** Whether every card in the ring has details. */
  isNew?: boolean;
  position: number;
  kemKeyAt(position: number): Bytes;
  /** Called before this member sends its tag. */
  onSecret?(secret: Bytes): void;
}
type Rounds<Result> = Generator<Submission, Result, Bundle>;

/** Yields each round's submission, takes its bundle, and returns the epoch's secret. */
export type Ring = Rounds<{ context: Bytes; edgeKeys: Bytes[]; secret: Bytes }>;

export const freshRandomness = (commitment: Commitment): Randomness => ({
  soleKey: randomBytes(32),
  initiator: randomBytes(32),
  ephemeralSeed: randomBytes(32),
  responder: randomBytes(32),
  ephemeralCoins: randomBytes(COINS_LENGTH),
  opening: randomBytes(commitment === 'hash' ? 32 : 44),
});

export function* runRing(attempt: Attempt): Ring {
  const { invite, attemptId, memberIds, position, random } = attempt;
  const n = memberIds.length;
  const roster = join(...memberIds);
  const context =
    attempt.context ?? H('context', [u32(1), invite.suiteId, invite.roomId, attemptId, roster]);
  const secretOf = (keys: Bytes[]) =>
    H('epoch secret', [context, invite.scheduleSecret, join(...keys)]);
  if (n === 1) return { context, edgeKeys: [random.soleKey], secret: secretOf([random.soleKey]) };

  const [leftKey, rightKey] = yield* exchange(attempt, context);

  const opening = join(xor(leftKey, rightKey), random.opening);
  const commitments = yield* broadcast(attempt, commit(attempt, context, position, opening));
  const openings = yield* broadcast(attempt, opening);
  openings.forEach((opened, i) => {
    check(same(commit(attempt, context, i, opened), commitments[i]!), `commitment ${i} opens`);
  });

  const keys: Bytes[] = [];
  let key = leftKey;
  for (let step = 0; step < n; step++) {
    const i = (position + step) % n;
    keys[i] = key;
    key = xor(key, openings[i]!);
  }
  check(same(key, leftKey), 'all X XOR to zero');

  const secret = secretOf(keys);
  attempt.onSecret?.(secret);
  const tagOf = (i: number) => P('confirm', H('confirm key', [secret]), i, NOTHING);
  const tags = yield* broadcast(attempt, tagOf(position));
  tags.forEach((tag, i) => check(same(tag, tagOf(i)), `member ${i} confirms the key`));
  return { context, edgeKeys: keys, secret };
}

/** Rounds 1 and 2: FSXY as initiator to the right, and as responder to the left. */
function* exchange(attempt: Attempt, context: Bytes): Rounds<[left: Bytes, right: Bytes]> {
  const { identity, position, memberIds, kemKeyAt, random } = attempt;
  const right = (position + 1) % memberIds.length;
  const left = (position + memberIds.length - 1) % memberIds.length;
  const encapsulateTo = (peer: number, drawn: Bytes) =>
    xWing.encapsulate(
      kemKeyAt(peer),
      H('fsxy coins', [drawn, H('kem secret', [identity.dk])], COINS_LENGTH),
    );
  const edgeKey = (a: number, b: number, secrets: Bytes[], request: Bytes, reply: Bytes) =>
    H('fsxy key', [
      ...secrets,
      join(context, u32(a), u32(b)),
      kemKeyHash(kemKeyAt(a)),
      kemKeyHash(kemKeyAt(b)),
      request,
      reply,
    ]);
  const head = (message: Bytes) => message.subarray(0, CIPHERTEXT_LENGTH);
  const tail = (message: Bytes) => message.subarray(CIPHERTEXT_LENGTH);

  const toRight = encapsulateTo(right, random.initiator);
  const ephemeral = xWing.keygen(random.ephemeralSeed);
  const ownRequest = join(toRight.cipherText, ephemeral.publicKey);
  const request = yield* direct(right, ownRequest, left);

  const toLeft = encapsulateTo(left, random.responder);
  const toEphemeral = xWing.encapsulate(tail(request), random.ephemeralCoins);
  const ownReply = join(toLeft.cipherText, toEphemeral.cipherText);
  const reply = yield* direct(left, ownReply, right);

  const leftSecrets = [
    xWing.decapsulate(head(request), identity.dk),
    toLeft.sharedSecret,
    toEphemeral.sharedSecret,
  ];
  const rightSecrets = [
    toRight.sharedSecret,
    xWing.decapsulate(head(reply), identity.dk),
    xWing.decapsulate(tail(reply), ephemeral.secretKey),
  ];
  return [
    edgeKey(left, position, leftSecrets, request, ownReply),
    edgeKey(position, right, rightSecrets, ownRequest, reply),
  ];
}

function* direct(to: number, payload: Bytes, from: number): Rounds<Bytes> {
  const { broadcasts, directs } = yield {
    broadcast: NOTHING,
    directs: [{ position: to, payload }],
  };
  check(broadcasts.length === 0, 'the broadcasts are empty');
  check(directs.length === 1 && directs[0]!.position === from, `only member ${from} wrote`);
  return directs[0]!.payload;
}

function* broadcast({ memberIds, position }: Attempt, own: Bytes): Rounds<Bytes[]> {
  const { broadcasts } = yield { broadcast: own, directs: [] };
  check(broadcasts.length === own.length * memberIds.length, 'everyone broadcast');
  const items = memberIds.map((_, i) => broadcasts.subarray(i * own.length, (i + 1) * own.length));
  check(same(items[position]!, own), 'the own broadcast came back unchanged');
  return items;
}

function commit(attempt: Attempt, context: Bytes, i: number, opening: Bytes): Bytes {
  if (attempt.invite.commitment === 'hash') return P('commit', context, i, opening);
  const hiding = attempt.isNew ? [attempt.invite.scheduleSecret] : [];
  const coins = H('commit coins', [opening.subarray(32, 64), ...hiding], COINS_LENGTH);
  const { cipherText, sharedSecret } = xWing.encapsulate(attempt.kemKeyAt(i), coins);
  const aead = gcm(H('commit key', [sharedSecret]), opening.subarray(64), context);
  return join(cipherText, aead.encrypt(join(u32(i), opening.subarray(0, 32))));
}
