#include "research/ring/pack.h"

static size_t row_bytes(const ring *r, uint64_t modulus) { return r->n / 8 * bit_length(modulus); }

size_t ring_packed_bytes(const ring *r) {
  if (!r->is_split) {
    return row_bytes(r, r->q);
  }
  size_t total = 0;
  for (uint32_t k = 0; k < r->prime_count; k++) {
    total += row_bytes(r, r->primes[k].p);
  }
  return total;
}

// Writes whole words. n is a multiple of 64, so a row ends with none pending.
typedef struct {
  uint8_t *next;
  uint64_t pending;
  uint32_t pending_bits;
} bit_writer;

VEC_INLINE void write_bits(bit_writer *writer, uint64_t value, uint32_t bits) {
  writer->pending |= value << writer->pending_bits;
  writer->pending_bits += bits;
  if (writer->pending_bits >= 64) {
    memcpy(writer->next, &writer->pending, 8);
    writer->next += 8;
    writer->pending_bits -= 64;
    writer->pending = value >> (bits - writer->pending_bits);
  }
}

OUT_OF_LINE void ring_pack(const ring *r, uint8_t *bytes, const ring_element *element) {
  const size_t n = r->n;
  bit_writer writer = {.next = bytes};
  if (!r->is_split) {
    const uint32_t bits = bit_length(r->q);
    for (size_t i = 0; i < n; i++) {
      write_bits(&writer, (uint64_t)element->coefficients.at[i], bits);
    }
    return;
  }
  for (size_t k = 0; k < r->prime_count; k++) {
    const uint32_t bits = bit_length(r->primes[k].p);
    for (size_t i = k * n; i < (k + 1) * n; i++) {
      write_bits(&writer, element->residues[i], bits);
    }
  }
}

// Number `index` of a row of `length` bytes, without reading past the row.
VEC_INLINE uint64_t read_bits(const uint8_t *row, size_t length, size_t index, uint32_t bits) {
  size_t first_bit = index * bits, start = first_bit / 8 < length - 8 ? first_bit / 8 : length - 8;
  uint64_t word;
  memcpy(&word, row + start, 8);
  return word >> (first_bit - 8 * start) & ((UINT64_C(1) << bits) - 1);
}

#if VEC64_LANES > 1

// A number of up to 25 bits lies within 4 bytes, wherever in a byte it starts.
#define MAX_GATHERED_BITS 25

// How to move four numbers from 16 bytes to the top of their lanes.
typedef struct {
  vec indices, shifts;
} gathering;

static gathering plan_gathering(uint32_t first_bit, uint32_t bits) {
  uint32_t indices[4], shifts[4];
  for (uint32_t lane = 0, bit = first_bit; lane < 4; lane++, bit += bits) {
    indices[lane] = 0x03020100 + 0x01010101 * (bit / 8);
    shifts[lane] = 1u << (32 - bits - bit % 8);
  }
  return (gathering){vec_constant(indices), vec_constant(shifts)};
}

VEC_INLINE vec gather(const uint8_t *from, gathering plan, uint32_t bits) {
  vec words = vec_swizzle(vec_load_blocks(from, bits), plan.indices);
  return vec_shift_right32(vec_mul32(words, plan.shifts), 32 - bits);
}

// Unpacks all but the end of a row, where a load would overrun. Returns how many it has done.
static size_t gather_residues(uint32_t *residues, const uint8_t *row, size_t n, uint32_t bits) {
  if (bits > MAX_GATHERED_BITS) {
    return 0;
  }
  // Eight numbers take `bits` bytes, and the fifth may start in the middle of one.
  const gathering first = plan_gathering(0, bits), second = plan_gathering(4 * (bits % 2), bits);
  const size_t count = n - 16;
  for (size_t i = 0; i < count; i += 8 * VEC_BLOCKS, row += bits * VEC_BLOCKS) {
    vec_store_blocks(residues + i, 32, gather(row, first, bits));
    vec_store_blocks(residues + i + 4, 32, gather(row + bits / 2, second, bits));
  }
  return count;
}

#endif

static bool unpack_residues(uint32_t *residues, const uint8_t *row, size_t n, uint32_t p) {
  const uint32_t bits = bit_length(p);
  size_t i = 0;
#if VEC64_LANES > 1
  i = gather_residues(residues, row, n, bits);
#endif
  for (; i < n; i++) {
    residues[i] = (uint32_t)read_bits(row, n / 8 * bits, i, bits);
  }
  // Both halves of a word at once: the top bit of (value + 2^31 - p) says that value ≥ p.
  const uint64_t both_halves = (UINT64_C(1) << 32) + 1;
  const vec64 headroom = vec64_splat(((1u << 31) - p) * both_halves);
  vec64 excess = vec64_splat(0);
  for (i = 0; i < n; i += 2 * VEC64_LANES) {
    excess |= vec64_load(residues + i) + headroom;
  }
  return vec64_sign_bits(excess | excess << 32) == 0;
}

OUT_OF_LINE bool ring_unpack(const ring *r, ring_element *element, const uint8_t *bytes) {
  const size_t n = r->n;
  bool is_valid = true;
  if (!r->is_split) {
    const uint64_t q = r->q;
    const size_t length = row_bytes(r, q);
    for (size_t i = 0; i < n; i++) {
      uint64_t coefficient = read_bits(bytes, length, i, bit_length(q));
      element->coefficients.at[i] = (int64_t)coefficient;
      is_valid &= coefficient < q;
    }
    return is_valid;
  }
  for (size_t k = 0; k < r->prime_count; k++) {
    is_valid &= unpack_residues(element->residues + k * n, bytes, n, r->primes[k].p);
    bytes += row_bytes(r, r->primes[k].p);
  }
  return is_valid;
}
