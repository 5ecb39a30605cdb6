// Kernels that turn keys into small numbers.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// Writes `value - origin` for each value, or 0 where `validity`, if given, is 0. Returns whether every
/// difference of a valid row is below `radix`.
bool sheaf_key_digits(bool avx2, const int64_t *values, const uint8_t *validity, ptrdiff_t count,
                      int64_t origin, uint32_t radix, uint32_t *digits);

/// Writes `high * radix + low` for each row.
void sheaf_combine_digits(bool avx2, const uint32_t *high, const uint32_t *low, ptrdiff_t count,
                          uint32_t radix, uint32_t *combined);
