#ifndef CONCLAVE_FALCON_KEY_H
#define CONCLAVE_FALCON_KEY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Whether the key decodes and solves f·G - g·F = q. PQClean asks that only modulo q, which a key
// that ends in zeros also does, and then tries for ever to sign with it. Like PQClean, this leaves
// secrets on the stack.
bool falcon_is_secret_key(const uint8_t *key, size_t length, unsigned log_n);

#endif
