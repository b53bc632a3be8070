#include "research/qtesla/expand.h"

#include "common/secret.h"
#include "research/cshake/cshake.h"

// GenA takes 108 blocks from domain 0, and then the first 40 words of each further domain.
#define FIRST_DRAWS (108 * SHAKE128_RATE / 4)
#define FURTHER_DRAWS 40
// It needs 46.6 further domains on average. This many are made beside the first, where spare lanes
// make them free.
#define LIKELY_DOMAINS (KECCAK_LANES > 1 ? 50 : 44)

#define MASK_BITS 20

hash_job qtesla_expansion(qtesla_input *input, void *output, uint32_t length,
                          const uint8_t seed[QTESLA_SEED_BYTES], uint32_t domain) {
  // bytepad(encode_string("") ‖ encode_string(domain), rate), of NIST SP 800-185.
  *input = (qtesla_input){{1, SHAKE128_RATE, 1, 0, 1, 16, (uint8_t)domain, (uint8_t)(domain >> 8)}};
  memcpy(input->bytes + SHAKE128_RATE, seed, QTESLA_SEED_BYTES);
  return (hash_job){.head = input->bytes,
                    .tail = input->bytes + HASH_HEAD_BYTES,
                    .tail_length = sizeof input->bytes - HASH_HEAD_BYTES,
                    .output = output,
                    .wanted = length,
                    .rate = SHAKE128_RATE,
                    .suffix = CSHAKE_SUFFIX};
}

// Returns how many values there now are. A draw that is too large is overwritten by the next.
static uint32_t keep_residues(qtesla_values a[QTESLA_K], uint32_t kept, const uint32_t *draws,
                              size_t count) {
  const uint16_t *order = qtesla_value_order();
  for (const uint32_t *end = draws + count; draws < end && kept < QTESLA_K * QTESLA_N;) {
    uint32_t *values = a[kept / QTESLA_N].at;
    const uint32_t first = kept % QTESLA_N;
    uint32_t next = first;
    while (draws < end && next < QTESLA_N) {
      const uint32_t value = *draws++ % (1 << 29);
      values[order[next]] = value;
      next += value < QTESLA_Q;
    }
    kept += next - first;
  }
  return kept;
}

OUT_OF_LINE void qtesla_expand_public(qtesla_values a[QTESLA_K],
                                      const uint8_t seed[QTESLA_SEED_BYTES]) {
  uint32_t draws[FIRST_DRAWS + LIKELY_DOMAINS * FURTHER_DRAWS];
  qtesla_input first, further;
  hash_queue queue;
  hash_queue_init(&queue);
  hash_queue_add(&queue, qtesla_expansion(&first, draws, 4 * FIRST_DRAWS, seed, 0));
  uint32_t domain = 1;
  for (uint32_t *to = draws + FIRST_DRAWS; domain <= LIKELY_DOMAINS; to += FURTHER_DRAWS) {
    hash_queue_run(&queue, qtesla_expansion(&further, to, 4 * FURTHER_DRAWS, seed, domain++));
  }
  hash_queue_finish(&queue);
  uint32_t kept = keep_residues(a, 0, draws, sizeof draws / sizeof draws[0]);
  while (kept < QTESLA_K * QTESLA_N) {
    hash_queue_run(&queue, qtesla_expansion(&further, draws, 4 * FURTHER_DRAWS, seed, domain++));
    kept = keep_residues(a, kept, draws, FURTHER_DRAWS);
  }
}

OUT_OF_LINE void qtesla_expand_challenge(qtesla_challenge *c, hash_queue *queue,
                                         const uint8_t digest[QTESLA_SEED_BYTES]) {
  bool is_taken[QTESLA_N] = {false};
  uint8_t draws[SHAKE128_RATE];
  qtesla_input input;
  for (uint32_t count = 0, domain = 0; count < QTESLA_H; domain++) {
    hash_queue_run(queue, qtesla_expansion(&input, draws, sizeof draws, digest, domain));
    for (size_t i = 0; i < sizeof draws && count < QTESLA_H; i += 3) {
      const uint32_t position = (uint32_t)(draws[i] << 8 | draws[i + 1]) % QTESLA_N;
      if (!is_taken[position]) {
        is_taken[position] = true;
        c->exponents[count++] = position + QTESLA_N * (draws[i + 2] & 1u);
      }
    }
  }
}

void qtesla_order_mask(qtesla_mask_draws *draws, hash_queue *queue,
                       const uint8_t seed[QTESLA_SEED_BYTES], uint32_t attempt) {
  hash_queue_add(queue,
                 qtesla_expansion(&draws->input, draws->bytes, 3 * QTESLA_N, seed, attempt << 8));
}

// One draw in 2^20 is out of range. That it was skipped says nothing of those that are kept.
static uint32_t keep_masks(qtesla_poly *y, uint32_t kept, const uint8_t *draws, size_t count) {
  for (size_t i = 0; i < count && kept < QTESLA_N; i++) {
    uint32_t draw;
    memcpy(&draw, draws + 3 * i, sizeof draw);
    draw %= 1 << MASK_BITS;
    uint32_t is_skipped = (draw + 1) >> MASK_BITS;
    secret_declassify(&is_skipped, sizeof is_skipped);
    if (!is_skipped) {
      y->at[kept++] = draw + QTESLA_Q - QTESLA_B;
    }
  }
  return kept;
}

OUT_OF_LINE void qtesla_take_mask(qtesla_poly *y, qtesla_mask_draws *draws, hash_queue *queue,
                                  const uint8_t seed[QTESLA_SEED_BYTES], uint32_t attempt) {
  hash_queue_finish(queue);
  uint32_t kept = keep_masks(y, 0, draws->bytes, QTESLA_N);
  for (uint32_t domain = (attempt << 8) + 1; kept < QTESLA_N; domain++) {
    hash_queue_run(queue,
                   qtesla_expansion(&draws->input, draws->bytes, SHAKE128_RATE, seed, domain));
    kept = keep_masks(y, kept, draws->bytes, SHAKE128_RATE / 3);
  }
}
