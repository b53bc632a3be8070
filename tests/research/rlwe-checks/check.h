#ifndef RLWE_CHECK_H
#define RLWE_CHECK_H

#include <stdio.h>
#include <stdlib.h>

#include "research/ring/sample.h"
#include "research/rlwe-group/steps.h"

#define CHECK(condition)                                                                           \
  do {                                                                                             \
    if (!(condition)) {                                                                            \
      fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition);                              \
      exit(EXIT_FAILURE);                                                                          \
    }                                                                                              \
  } while (0)

#define COUNT(array) (sizeof(array) / sizeof *(array))

// Seeded by main.
extern random_stream randomness;

void check_products(void);
void check_transform_order(void);
void check_packing(void);
void check_stream(void);
void check_tables(void);
void check_distributions(void);
void check_peikert(void);
void check_parity(void);
void check_noise(void);
void check_agreement(void);

#endif
