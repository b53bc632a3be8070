// What a side must remember across a crash, and its saved form. It never holds a KEM's secret key.
import {
  ascii,
  type Bytes,
  concat,
  copyOf,
  equalBytes,
  isBytes,
  uint32,
  wipe,
} from '../base/bytes.js';
import { wrongType } from '../base/checks.js';
import {
  bytes,
  encode,
  fixedBytes,
  flag,
  list,
  Reader,
  struct,
  tryDecode,
  u8,
  u32,
} from '../base/codec.js';
import { ConclaveError } from '../base/errors.js';
import { KEY_BYTES } from '../kem/combine/derivation.js';
import { appendChecksum, CHECKSUM_BYTES, endsInChecksum } from '../identity/checksum.js';
import { ID_BYTES } from './messages.js';
import { LAST_NUMBER } from './plan.js';
import { type ChainLink, wipeChainLink } from './ratchet.js';
import { RECIPE_ID_BYTES, type Setup } from './setup.js';

/** The next link, until both sides are known to have saved it. */
export interface Candidate extends ChainLink {
  readonly answerId: Uint8Array;
  /** The answerer's message, to send again. The offerer has none. */
  readonly answer: Uint8Array;
}

export interface State {
  readonly link: ChainLink;
  /** Whether this side has to see a handshake through. */
  readonly pending: boolean;
  readonly candidate?: Candidate;
}

const MAGIC = /* @__PURE__ */ ascii('pq-conclave session');
const VERSION = 1;
const PREFIX_BYTES = 24;
// Far over the largest answer, and small enough that a wrong file is refused quickly.
const MAX_STATE_BYTES = 1024 * 1024;

const secret = /* @__PURE__ */ fixedBytes(KEY_BYTES);
const candidateLayout = /* @__PURE__ */ struct({
  chain: secret,
  key: secret,
  answerId: /* @__PURE__ */ fixedBytes(ID_BYTES),
  answer: /* @__PURE__ */ bytes(),
});
const stateLayout = /* @__PURE__ */ struct({
  recipeId: /* @__PURE__ */ fixedBytes(RECIPE_ID_BYTES),
  binding: secret,
  side: u8,
  link: /* @__PURE__ */ struct({ number: u32, chain: secret, key: secret }),
  pending: flag,
  candidates: /* @__PURE__ */ list(candidateLayout, 1),
});

export function wipeState({ link, candidate }: State): void {
  wipeChainLink(link);
  if (candidate) wipeChainLink(candidate);
}

export function encodeState({ recipeId, binding, side }: Setup, state: State): Bytes {
  const candidates = state.candidate ? [state.candidate] : [];
  const body = encode(stateLayout, { ...state, recipeId, binding, side, candidates });
  const length = uint32(PREFIX_BYTES + body.length + CHECKSUM_BYTES);
  const unchecked = concat(MAGIC, Uint8Array.of(VERSION), length, body);
  const saved = appendChecksum(unchecked);
  wipe(body, unchecked);
  return saved;
}

function unreadable(problem: string): ConclaveError {
  return new ConclaveError('storage-failed', `The saved session ${problem}`);
}

/** Returns a view of the body. */
function checkFrame(saved: Uint8Array): Uint8Array {
  if (!isBytes(saved)) throw wrongType('state', 'a Uint8Array from `session.export()`', saved);
  if (!equalBytes(saved.subarray(0, MAGIC.length), MAGIC.subarray(0, saved.length))) {
    throw unreadable('is something else: it does not start as one');
  }
  if (saved.length < PREFIX_BYTES) throw unreadable('is cut short');
  const reader = new Reader(saved.subarray(MAGIC.length));
  const version = u8.read(reader);
  if (version !== VERSION) {
    throw new ConclaveError(
      'version-mismatch',
      `The saved session has format version ${version}, and this pq-conclave reads version ${VERSION}`,
    );
  }
  const length = u32.read(reader);
  if (length > MAX_STATE_BYTES) throw unreadable('is damaged: its length is impossible');
  if (saved.length !== length) {
    const problem = saved.length < length ? 'is cut short' : 'is too long';
    throw unreadable(`${problem}: it has ${saved.length} bytes, not ${length}`);
  }
  if (!endsInChecksum(saved)) throw unreadable('is damaged: its checksum does not match');
  return saved.subarray(PREFIX_BYTES, -CHECKSUM_BYTES);
}

export function decodeState(setup: Setup, saved: Uint8Array): State {
  const fields = tryDecode(stateLayout, checkFrame(saved));
  if (!fields) throw unreadable('is damaged: its fields do not fit');
  const {
    link,
    pending,
    candidates: [next],
  } = fields;
  const candidate = next && { ...next, number: link.number + 1, answer: copyOf(next.answer) };
  const state = { link, pending, candidate };
  try {
    if (!equalBytes(fields.recipeId, setup.recipeId)) {
      throw new ConclaveError(
        'suite-mismatch',
        'The saved session was made with other KEMs, another order of them, or other roles',
      );
    }
    if (!equalBytes(fields.binding, setup.binding) || fields.side !== setup.side) {
      throw new ConclaveError(
        'invalid-argument',
        'The saved session belongs to another identity, peer, role or context',
      );
    }
    if (pending ? link.number === LAST_NUMBER : candidate) {
      throw unreadable('is damaged: its fields disagree');
    }
    return state;
  } catch (error) {
    wipeState(state);
    throw error;
  }
}
