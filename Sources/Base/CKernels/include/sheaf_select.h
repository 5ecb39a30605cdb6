// Kernels that find rows and ranges. `rows` needs room for `count` + 8 entries.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// Lists the rows whose value lies in `low...high`, or if not `inside` the others, and returns how many there are.
ptrdiff_t sheaf_select_between(bool avx2, const int64_t *values, ptrdiff_t count, int64_t low,
                               int64_t high, bool inside, uint32_t *rows);

/// Lists the rows whose flag is not zero, and returns how many there are.
ptrdiff_t sheaf_select_flagged(bool avx2, const uint8_t *flags, ptrdiff_t count, uint32_t *rows);

typedef struct {
  int64_t minimum, maximum;
} SheafExtremes;

SheafExtremes sheaf_extremes(bool avx2, const int64_t *values, ptrdiff_t count);

uint32_t sheaf_largest_code(bool avx2, const uint32_t *codes, ptrdiff_t count);

/// Writes for each key how many are less, by comparing all with all. Both arrays need room for a multiple
/// of 32.
void sheaf_rank(bool avx2, const int32_t *keys, ptrdiff_t count, int32_t *ranks);

/// Sets the flag of each row whose word differs from the one before, and leaves the others.
void sheaf_mark_changes(bool avx2, const uint64_t *words, ptrdiff_t count, uint8_t *flags);
