#include "protocols.h"

#include <string.h>

#include "research/zzdsd/zzdsd.h"

#define SESSION_ID_BYTES 32
#define MAX_CONTEXT_BYTES 64

// Purposes for `draw`. SENDER and RECEIVER stand for each party's own coins.
enum { EPHEMERAL_SEED = RECEIVER + 1, EPHEMERAL_COINS, SESSION_ID };

static const uint8_t binding[DIGEST_BYTES];
static uint8_t request[MAX_BYTES], reply[MAX_BYTES];
static _Alignas(KEM_PREPARED_ALIGNMENT) uint8_t ephemeral_secret[MAX_BYTES];

static void fsxy_encapsulate(const kem *scheme, uint8_t *cipher_text, uint8_t *secret,
                             const held_keys parties[2], int side, uint32_t turn) {
  const random_bytes random = draw(turn, side);
  uint8_t coins[MAX_RANDOM_BYTES];
  HASH(coins, scheme->lengths.coins, "fsxy coins", DIGEST(random.at),
       DIGEST(parties[side].secret_digest));
  held_encapsulate(scheme, cipher_text, secret, parties[!side].public_key, coins);
}

static void fsxy_key(const instance *self, uint8_t *key, uint8_t secrets[3][DIGEST_BYTES],
                     const held_keys parties[2]) {
  const size_t first = self->static_kem->lengths.cipher_text;
  const kem_lengths *second = &self->ephemeral_kem->lengths;
  HASH(key, KEY_BYTES, "fsxy key", DIGEST(secrets[0]), DIGEST(secrets[1]), DIGEST(secrets[2]),
       DIGEST(binding), DIGEST(parties[SENDER].public_digest),
       DIGEST(parties[RECEIVER].public_digest), {request, first + second->public_key},
       {reply, first + second->cipher_text});
}

bool run_fsxy(const instance *self, const held_keys parties[2], exchange_run *run) {
  const kem *lasting = self->static_kem, *ephemeral = self->ephemeral_kem;
  const size_t split = lasting->lengths.cipher_text;
  uint8_t senders[3][DIGEST_BYTES], receivers[3][DIGEST_BYTES];

  fsxy_encapsulate(lasting, request, senders[0], parties, SENDER, run->turn);
  held_keygen(ephemeral, request + split, ephemeral_secret, draw(run->turn, EPHEMERAL_SEED).at);
  run->end_step();

  held_decapsulate(lasting, receivers[0], request, parties[RECEIVER].secret_key);
  fsxy_encapsulate(lasting, reply, receivers[1], parties, RECEIVER, run->turn);
  kem_status status = ephemeral->encapsulate(ephemeral, reply + split, receivers[2],
                                             request + split, draw(run->turn, EPHEMERAL_COINS).at);
  fsxy_key(self, run->keys[RECEIVER], receivers, parties);
  run->end_step();

  held_decapsulate(lasting, senders[1], reply, parties[SENDER].secret_key);
  held_decapsulate(ephemeral, senders[2], reply + split, ephemeral_secret);
  fsxy_key(self, run->keys[SENDER], senders, parties);
  run->end_step();
  return status == KEM_OK;
}

// What one party of Peikert's exchange knows.
typedef struct {
  const instance *exchange;
  const held_keys *parties;
  uint8_t transcript[DIGEST_BYTES], secret[DIGEST_BYTES];
} session;

typedef struct {
  uint8_t signature[MAX_BYTES], tag[DIGEST_BYTES];
} proof;

static void hash_transcript(session *own) {
  const kem_lengths *lengths = &own->exchange->ephemeral_kem->lengths;
  HASH(own->transcript, DIGEST_BYTES, "peikert transcript", DIGEST(binding),
       {request, SESSION_ID_BYTES + lengths->public_key}, {reply, lengths->cipher_text});
}

// Writes what `signer` signs and its tag, and returns the length of the first.
static size_t statement_of(const session *own, int signer, uint8_t *framed, uint8_t *tag) {
  static const char *const contexts[] = {"pq-conclave/1/peikert initiator",
                                         "pq-conclave/1/peikert responder"};
  static const char *const labels[] = {"pq-conclave/1/peikert initiator tag",
                                       "pq-conclave/1/peikert responder tag"};
  const span inputs[] = {DIGEST(own->secret), DIGEST(own->transcript),
                         DIGEST(own->parties[signer].public_digest)};
  hash_spans(tag, DIGEST_BYTES, labels[signer], inputs, 3);

  const size_t length = strlen(contexts[signer]);
  framed[0] = 0;
  framed[1] = (uint8_t)length;
  memcpy(framed + 2, contexts[signer], length);
  memcpy(framed + 2 + length, own->transcript, DIGEST_BYTES);
  return 2 + length + DIGEST_BYTES;
}

static bool prove(const session *own, int signer, proof *output, uint32_t turn) {
  const signature *scheme = own->exchange->signing;
  uint8_t framed[2 + MAX_CONTEXT_BYTES + DIGEST_BYTES];
  const size_t length = statement_of(own, signer, framed, output->tag);
  return scheme->sign(scheme, output->signature, framed, length, own->parties[signer].secret_key,
                      draw(turn, signer).at);
}

static bool check(const session *own, int signer, const proof *claimed) {
  const signature *scheme = own->exchange->signing;
  uint8_t framed[2 + MAX_CONTEXT_BYTES + DIGEST_BYTES], tag[DIGEST_BYTES];
  const size_t length = statement_of(own, signer, framed, tag);
  return scheme->verify(scheme, claimed->signature, framed, length,
                        own->parties[signer].public_key) &&
         memcmp(tag, claimed->tag, sizeof tag) == 0;
}

static void peikert_key(const session *own, uint8_t *key) {
  HASH(key, KEY_BYTES, "peikert key", DIGEST(own->secret), DIGEST(own->transcript),
       DIGEST(own->parties[SENDER].public_digest), DIGEST(own->parties[RECEIVER].public_digest));
}

bool run_peikert(const instance *self, const held_keys parties[2], exchange_run *run) {
  static proof sent;
  const kem *scheme = self->ephemeral_kem;
  session sender = {.exchange = self, .parties = parties}, receiver = sender;
  uint8_t *public_key = request + SESSION_ID_BYTES;

  memcpy(request, draw(run->turn, SESSION_ID).at, SESSION_ID_BYTES);
  held_keygen(scheme, public_key, ephemeral_secret, draw(run->turn, EPHEMERAL_SEED).at);
  run->end_step();

  bool ok = scheme->encapsulate(scheme, reply, receiver.secret, public_key,
                                draw(run->turn, EPHEMERAL_COINS).at) == KEM_OK;
  hash_transcript(&receiver);
  ok &= prove(&receiver, RECEIVER, &sent, run->turn);
  run->end_step();

  hash_transcript(&sender);
  held_decapsulate(scheme, sender.secret, reply, ephemeral_secret);
  ok &= check(&sender, RECEIVER, &sent);
  ok &= prove(&sender, SENDER, &sent, run->turn);
  peikert_key(&sender, run->keys[SENDER]);
  run->end_step();

  ok &= check(&receiver, SENDER, &sent);
  peikert_key(&receiver, run->keys[RECEIVER]);
  run->end_step();
  return ok;
}

// The result lasts until the next call.
static const zzdsd_party *zzdsd_side(const instance *self, const held_keys parties[2], int side,
                                     uint32_t turn) {
  static uint8_t context[DIGEST_BYTES];
  static random_bytes coins;
  static zzdsd_party party;
  HASH(context, DIGEST_BYTES, "zzdsd context", DIGEST(binding),
       DIGEST(parties[SENDER].public_digest), DIGEST(parties[RECEIVER].public_digest));
  coins = draw(turn, side);
  party = (zzdsd_party){.secret_key = parties[side].secret_key,
                        .peer_public_key = parties[!side].public_key,
                        .context = context,
                        .coins = coins.at,
                        .constant = self->constant};
  return &party;
}

bool run_zzdsd(const instance *self, const held_keys parties[2], exchange_run *run) {
  static zzdsd_state state;
  const zzdsd_set *set = self->zzdsd;
  const zzdsd_party *party = zzdsd_side(self, parties, SENDER, run->turn);
  bool ok = set->is_one_pass ? zzdsd_send(set, request, run->keys[SENDER], party)
                             : zzdsd_initiate(set, request, &state, party);
  run->end_step();

  party = zzdsd_side(self, parties, RECEIVER, run->turn);
  ok &= set->is_one_pass ? zzdsd_receive(set, run->keys[RECEIVER], party, request)
                         : zzdsd_respond(set, reply, run->keys[RECEIVER], party, request) > 0;
  run->end_step();

  if (!set->is_one_pass) {
    ok &= zzdsd_finish(set, run->keys[SENDER], &state, parties[RECEIVER].public_key, reply);
    run->end_step();
  }
  return ok;
}
