// What the C checks share. A check returns if it passes, and ends the program if not.
#ifndef TESTS_NATIVE_CHECK_H
#define TESTS_NATIVE_CHECK_H

#include <stddef.h>
#include <stdint.h>

#define EXPECT(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))

_Noreturn void fail(const char *file, int line, const char *condition);

// A fixed stream: SHAKE128 of nothing.
void random_bytes(void *bytes, size_t length);
int random_between(int lowest, int highest);

// On the heap with no room to spare, so that AddressSanitizer sees one byte too many. They start
// out as a pattern, and last until the program ends.
uint8_t *exact_buffer(size_t length);
void *exact_aligned_buffer(size_t length);

void check_round_constants(void);
void check_permutation(void);
void check_queue(void);
void check_queue_for_sponge(void);
void check_indexed(void);

void check_ntt(void);
void check_inverse_ntt(void);
void check_inner_product(void);

void check_reduction(void);
void check_compression(void);
void check_packing(void);
void check_uniform_sampler(void);
void check_noise_sampler(void);

void check_dsa_ntt(void);
void check_dsa_inner_product(void);
void check_dsa_rounding(void);
void check_dsa_pairs(void);
void check_dsa_bounds(void);
void check_dsa_packing(void);
void check_dsa_samplers(void);
void check_dsa_challenge(void);

void check_key_checks(void);
void print_transcripts(void);

#endif
