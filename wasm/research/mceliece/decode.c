// Decode: Berlekamp's decoder for the Goppa code of g², which is also that of g.
#include "research/mceliece/decoder.h"

// Before the permutation, position i holds the element whose bits are those of i reversed.
static void load_support(const mceliece_code *code, decoder *work, const uint8_t *control) {
  static const uint64_t index_bits[6] = {0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc,
                                         0xf0f0f0f0f0f0f0f0, 0xff00ff00ff00ff00,
                                         0xffff0000ffff0000, 0xffffffff00000000};
  for (uint32_t bit = 0; bit < code->m; bit++) {
    for (uint64_t i = 0; i < MCELIECE_MAX_N / 64; i++) {
      work->word.words[i] = bit < 6 ? index_bits[bit] : 0 - (i >> (bit - 6) & 1);
    }
    code->permute(work->word.bytes, control, 0);
    for (uint32_t block = 0; block < blocks_for(code->n); block++) {
      work->support[block].planes[code->m - 1 - bit] = work->word.blocks[block];
    }
  }
}

// Sum j is that of term · α^j over the positions set in the word. Spends the terms.
OUT_OF_LINE static void sum_powers(uint32_t m, decoder *work, uint32_t blocks, uint32_t count) {
  for (uint32_t j = 0; j < count; j++) {
    field_block total = {0};
    for (uint32_t block = 0; block < blocks; block++) {
      field_block *term = &work->terms[block];
      UNROLLED for (uint32_t k = 0; k < MCELIECE_MAX_M; k++) {
        total.planes[k] ^= term->planes[k] & work->word.blocks[block];
      }
      field_multiply(m, term, term, &work->support[block]);
    }
    uint32_t sum = 0;
    for (uint32_t k = 0; k < m; k++) {
      sum |= block_parity(total.planes[k]) << k;
    }
    work->sums[j] = (uint16_t)sum;
  }
}

// Leaves the received word, which is the syndrome followed by zeros, in work->word.
OUT_OF_LINE void decoder_locate(const mceliece_code *code, decoder *work, bit_string *error,
                                const uint8_t *syndrome, const uint8_t *secret_key) {
  const uint32_t m = code->m, t = code->t;
  const uint32_t blocks = blocks_for(code->n), received_blocks = blocks_for(m * t);

  load_support(code, work, secret_key + MCELIECE_CONTROL_AT(t));
  field_load(work->goppa, secret_key + MCELIECE_GOPPA_AT, t, m);
  work->goppa[t] = 1;
  field_evaluate(code, work->terms, work->goppa, work->support, received_blocks);
  field_invert(m, work->terms, received_blocks);
  for (uint32_t block = 0; block < received_blocks; block++) {
    work->weights[block] = work->terms[block];
    field_multiply(m, &work->terms[block], &work->terms[block], &work->terms[block]);
  }

  memset(&work->word, 0, sizeof work->word);
  memcpy(work->word.bytes, syndrome, MCELIECE_SYNDROME_BYTES(m, t));
  sum_powers(m, work, received_blocks, 2 * t);
  code->berlekamp_massey(work->locator, work->sums);

  field_evaluate(code, work->terms, work->locator, work->support, blocks);
  for (uint32_t block = 0; block < blocks; block++) {
    vec64 nonzero = {0};
    for (uint32_t k = 0; k < m; k++) {
      nonzero |= work->terms[block].planes[k];
    }
    error->blocks[block] = ~nonzero;
  }
  memset(error->bytes + code->n / 8, 0, sizeof *error - code->n / 8);
}

// The weight alone would not do: where 0 is in the support, an error of weight t - 1 gains a false
// bit at that position.
OUT_OF_LINE uint32_t mceliece_decode(const mceliece_code *code, bit_string *error,
                                     const uint8_t *syndrome, const uint8_t *secret_key) {
  const uint32_t m = code->m, t = code->t;
  const uint32_t blocks = blocks_for(code->n), known = blocks_for(m * t);
  decoder work;
  decoder_locate(code, &work, error, syndrome, secret_key);
  uint32_t faults = bit_string_weight(error) ^ t;
  if (m * t % 8 > 0) {
    faults |= syndrome[m * t / 8] >> m * t % 8;
  }

  // The syndromes agree if the received word plus the error passes g's t parity checks.
  memcpy(work.terms, work.weights, known * sizeof(field_block));
  field_evaluate(code, work.terms + known, work.goppa, work.support + known, blocks - known);
  field_invert(m, work.terms + known, blocks - known);
  for (uint32_t block = 0; block < blocks; block++) {
    work.word.blocks[block] ^= error->blocks[block];
  }
  sum_powers(m, &work, blocks, t);
  for (uint32_t j = 0; j < t; j++) {
    faults |= work.sums[j];
  }
  secret_wipe(&work, sizeof work);
  return secret_mask_if_nonzero(faults);
}
