// The models in model/, and for each the small edits under which its queries must fail.

export interface Variant {
  readonly what: string;
  /** Every occurrence of the first text becomes the second. */
  readonly edits: readonly (readonly [string, string])[];
  /** The queries that must then fail, without their preconditions. */
  readonly breaks: readonly string[];
}

export interface Model {
  /** How many runs of each role the attacker may interleave. A replay needs two. */
  readonly sessions: number;
  /** Mistakes that the protocol does not make. */
  readonly flaws: readonly Variant[];
  /** Attacks that work on the protocol as it is, and that docs/model.md states. */
  readonly limits?: readonly Variant[];
}

const secret = (name: string): string => `confidentiality? ${name}`;
const equal = (a: string, b: string): string => `equivalence? ${a}, ${b}`;
const from = (sender: string, receiver: string, name: string): string =>
  `authentication? ${sender} -> ${receiver}: ${name}`;
const drop = (check: string): [string, string] => [`_ = ${check}?`, ''];

const relay: Model = {
  sessions: 2,
  flaws: [
    {
      what: "a card's key does not depend on the invite",
      edits: [['card_label, invite,', 'card_label,']],
      breaks: [secret('name')],
    },
    {
      what: "a seat key's signature travels in clear",
      edits: [['salt, record\n', 'salt, record, seat_proof\n']],
      breaks: [secret('seat_proof')],
    },
    {
      what: 'the key schedule leaves out the invite',
      edits: [['schedule_label, shared, invite', 'schedule_label, shared']],
      breaks: [secret('text')],
    },
  ],
  limits: [
    {
      what: 'a leaked invite opens recorded cards and signatures',
      edits: [['leaks seat_secret', 'leaks invite']],
      breaks: [secret('name'), secret('seat_proof')],
    },
  ],
};

const ring: Model = {
  sessions: 1,
  flaws: [
    {
      what: 'an edge has no ephemeral key',
      edits: [
        ['for_kim, passing)', 'for_kim)'],
        ['from_ann, passed)', 'from_ann)'],
      ],
      breaks: [secret('kim_text'), secret('ann_text')],
    },
    {
      what: "an edge does not depend on the initiator's identity",
      edits: [
        ['from_kim, for_kim,', 'from_kim,'],
        ['for_ann, from_ann,', 'for_ann,'],
      ],
      breaks: [secret('ann_text')],
    },
    {
      what: 'the seed does not bind the roster',
      edits: [
        ['kim_roster, kim_transcript', 'kim_transcript'],
        ['ann_roster, ann_transcript', 'ann_transcript'],
      ],
      breaks: [equal('kim_roster', 'ann_roster')],
    },
  ],
};

const handOver: Model = {
  sessions: 1,
  flaws: [
    {
      what: "the keeper does not check a seat key's signature",
      edits: [drop('SIGNVERIF(bob, HASH(seat_key_label, bob, seat_key), seat_proof)')],
      breaks: [secret('kim_text')],
    },
    {
      what: "a member does not check an opening's signature",
      edits: [drop('SIGNVERIF(kim, HASH(opening_label, bob_opening), opening_proof)')],
      breaks: [secret('bob_text')],
    },
    {
      what: "the seat key is the identity's own, so that a later theft opens the epoch",
      edits: [
        ['generates seat_secret', ''],
        ['seat_secret', 'bob_identity'],
      ],
      breaks: [secret('kim_text'), secret('bob_text')],
    },
    {
      what: 'a member does not check the seed against the epoch id',
      edits: [drop('ASSERT(epoch_id, HASH(bob_secret))')],
      breaks: [equal('kim_secret', 'bob_secret')],
    },
    {
      what: 'the context binds only the two seats',
      edits: [
        ['HASH(kim_roster,', 'HASH(kim, bob,'],
        ['HASH(bob_roster,', 'HASH(kim, bob,'],
      ],
      breaks: [equal('kim_roster', 'bob_roster')],
    },
    {
      what: 'a slice does not bind the age',
      edits: [
        ['epoch_id, age)', 'epoch_id)'],
        ['generates bob_text', 'generates bob_text\nclock = HASH(age)'],
      ],
      breaks: [from('Kim', 'Bob', 'age')],
    },
  ],
  limits: [
    {
      what: 'a seat key that is stolen while it lives opens the epochs handed under it',
      edits: [['leaks bob_identity', 'leaks seat_secret']],
      breaks: [secret('kim_text')],
    },
    {
      what: "a handed member trusts the ring's randomness",
      edits: [['leaks kim_identity', 'leaks seed']],
      breaks: [secret('bob_text')],
    },
  ],
};

const membership: Model = {
  sessions: 2,
  flaws: [
    {
      what: 'a joiner is handed the seed that was in use',
      edits: [
        ['seed_1, seed_2, ', 'seed_1, '],
        ['seed_2', 'seed_1'],
      ],
      breaks: [secret('before')],
    },
    {
      what: 'the seed after a removal is a hash of the one before',
      edits: [
        ['seed_3, before', 'before'],
        ['seed_3', 'HASH(seed_2)'],
      ],
      breaks: [secret('after'), secret('reply')],
    },
    {
      what: 'one pad serves two seeds',
      edits: [['key_with_bob, HASH(context_2, id_2)', 'key_with_bob, HASH(context_1, id_1)']],
      breaks: [secret('before')],
    },
    {
      what: 'all seats share one pair key with the keeper',
      edits: [
        ['knows private key_with_bob', 'knows public key_with_mallory'],
        ['mallory, key_with_mallory', 'mallory'],
        ['key_with_bob', 'key_with_mallory'],
      ],
      breaks: [secret('before'), secret('after'), secret('reply')],
    },
  ],
};

const removedKeeper: Model = {
  sessions: 2,
  flaws: [
    {
      what: 'a member does not check that the keeper is in the roster',
      edits: [drop('ASSERT(keeper, kim)')],
      breaks: [secret('bob_text')],
    },
    {
      what: 'the new keeper hands on the seed of the old',
      edits: [
        ['coins, seed,', 'coins,'],
        [' seed', ' old_seed'],
      ],
      breaks: [secret('kim_text'), secret('bob_text')],
    },
  ],
};

const freshness: Model = {
  sessions: 2,
  flaws: [
    {
      what: "a seat does not sign the keeper's nonce, so that a replayed join seats a ghost",
      edits: [['HASH(nonce, seat_key)', 'HASH(seat_key)']],
      breaks: [from('Bob', 'Kim', 'seat_proof')],
    },
    {
      what: 'a seat key outlives its stay, so that an epoch can be replayed',
      edits: [['generates seat_secret', 'knows private seat_secret']],
      breaks: [from('Kim', 'Bob', 'slice')],
    },
  ],
};

const approval: Model = {
  sessions: 2,
  flaws: [
    {
      what: "a notice's issuer need not be the host",
      edits: [drop('ASSERT(issuer, host)')],
      breaks: [from('Host', 'Bob', 'guest_id')],
    },
    {
      what: "an approval's signature does not cover the guest's member id",
      edits: [
        ['HASH(bob_id, guest_id)', 'HASH(bob_id)'],
        ['approval)?', 'approval)?\nadmitted = HASH(guest_id)'],
      ],
      breaks: [from('Host', 'Bob', 'guest_id')],
    },
    {
      what: "an approval need not name its reader's seat, so that it serves in a later meeting",
      edits: [['HASH(bob_id, guest_id)', 'HASH(guest_id)']],
      breaks: [from('Host', 'Bob', 'guest_id')],
    },
  ],
};

const unlock: Model = {
  sessions: 2,
  flaws: [
    {
      what: 'an unlock does not name its lock',
      edits: [['HASH(lifted, lock_id, ann)', 'HASH(lifted, ann)']],
      breaks: [from('Ann', 'Bob', 'unlock')],
    },
    {
      what: "an unlock's issuer need not be on the lock's list",
      edits: [drop('ASSERT(issuer, ann)')],
      breaks: [from('Ann', 'Bob', 'unlock')],
    },
    {
      what: 'the signature on a lock also serves for its unlock',
      edits: [['HASH(lifted,', 'HASH(locked,']],
      breaks: [from('Ann', 'Bob', 'unlock')],
    },
  ],
};

const messages: Model = {
  sessions: 2,
  flaws: [
    {
      what: "tags are keyed by the epoch's secret",
      edits: [['HASH(ann_to_bob,', 'HASH(secret,']],
      breaks: [from('Ann', 'Bob', 'tagged_burst')],
    },
    {
      what: 'all receivers share one tag key',
      edits: [
        ['knows public ann\n', 'knows public ann, key_with_mallory\n'],
        ['HASH(ann_to_bob,', 'HASH(key_with_mallory,'],
      ],
      breaks: [from('Ann', 'Bob', 'tagged_burst')],
    },
    {
      what: "a burst's digest does not bind the epoch",
      edits: [
        ['HASH(ann_key, ', 'HASH('],
        ['HASH(burst_key, ', 'HASH('],
      ],
      breaks: [from('Ann', 'Bob', 'signed_burst'), from('Ann', 'Bob', 'tagged_burst')],
    },
    {
      what: "the signing key is not checked against the sender's fingerprint",
      edits: [['[signing_key]', 'signing_key']],
      breaks: [from('Ann', 'Bob', 'signed_burst')],
    },
  ],
};

const privateMessages: Model = {
  sessions: 2,
  flaws: [
    {
      what: "a private key comes from the epoch's secret alone",
      edits: [['HASH(ann_to_bob, ', 'HASH(']],
      breaks: [secret('text')],
    },
    {
      what: 'both directions have one key, so that a message can be reflected',
      edits: [['HASH(bob_to_ann, HASH(secret, bob))', 'HASH(ann_to_bob, HASH(secret, ann))']],
      breaks: [from('Bob', 'Ann', 'answer')],
    },
    {
      what: 'the sequence is not checked, so that a message can be replayed',
      edits: [drop('ASSERT(sequence_2, one)')],
      breaks: [from('Ann', 'Bob', 'second')],
    },
    {
      what: 'a private key does not bind the epoch',
      edits: [['HASH(secret, ann)', 'ann']],
      breaks: [from('Ann', 'Bob', 'second')],
    },
  ],
};

const stream: Model = {
  sessions: 1,
  flaws: [
    {
      what: 'offsets are not checked, so that chunks can be reordered',
      edits: [
        ['id_1, offset_1), HASH(chunk, id, zero)', 'id_1), HASH(chunk, id)'],
        ['id_2, offset_2), HASH(chunk, id, one)', 'id_2), HASH(chunk, id)'],
      ],
      breaks: [equal('sent', 'received')],
    },
    {
      what: "a chunk's stream is not checked, so that streams can be spliced",
      edits: [['id_1, offset_1), HASH(chunk, id, zero)', 'offset_1), HASH(chunk, zero)']],
      breaks: [equal('sent', 'received')],
    },
    {
      what: 'the total is not checked, so that a stream can be truncated',
      edits: [['id_5, total), HASH(end, cy_id, one)', 'id_5), HASH(end, cy_id)']],
      breaks: [secret('head')],
    },
    {
      what: "an end's stream is not checked, so that a shorter one's end truncates it",
      edits: [['id_5, total), HASH(end, cy_id, one)', 'total), HASH(end, one)']],
      breaks: [secret('head')],
    },
  ],
};

/** By file name. */
export const models: Readonly<Record<string, Model>> = {
  'relay.vp': relay,
  'ring.vp': ring,
  'hand-over.vp': handOver,
  'membership.vp': membership,
  'removed-keeper.vp': removedKeeper,
  'freshness.vp': freshness,
  'approval.vp': approval,
  'unlock.vp': unlock,
  'messages.vp': messages,
  'private.vp': privateMessages,
  'stream.vp': stream,
};
