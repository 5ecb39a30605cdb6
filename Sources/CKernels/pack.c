#include <string.h>

#include "dispatch.h"
#include "sheaf_packing.h"
#include "small_integers.h"

// A fused multiply and add would round differently on the processors that have one.
#pragma STDC FP_CONTRACT OFF

SHEAF_INLINE void pack_loop(const int64_t *values, ptrdiff_t count, int64_t base, int shift,
                            uint64_t factor, int width, uint8_t *bits) {
  uint64_t pending = 0, pending_width = 0;
  for (ptrdiff_t index = 0; index < count; index++) {
    pending |= ((((uint64_t)values[index] - (uint64_t)base) >> shift) * factor) << pending_width;
    memcpy(bits, &pending, 8);
    pending_width += (uint64_t)width;
    bits += pending_width / 8;
    pending = width == 64 ? 0 : pending >> (pending_width & 56);
    pending_width %= 8;
  }
}
SHEAF_COMPILE_TWICE(void, pack,
                    (const int64_t *values, ptrdiff_t count, int64_t base, int shift, uint64_t factor,
                     int width, uint8_t *bits),
                    (values, count, base, shift, factor, width, bits))

SHEAF_INLINE ptrdiff_t count_changes_loop(const int64_t *values, ptrdiff_t count) {
  ptrdiff_t changes = 0;
  for (ptrdiff_t index = 1; index < count; index++) changes += values[index] != values[index - 1];
  return changes;
}
SHEAF_COMPILE_TWICE(ptrdiff_t, count_changes, (const int64_t *values, ptrdiff_t count), (values, count))

SHEAF_INLINE ptrdiff_t find_dividends_loop(const double *values, ptrdiff_t count, double divisor,
                                           int64_t *dividends) {
  ptrdiff_t missing = 0;
  for (ptrdiff_t index = 0; index < count; index++) {
    double biased = values[index] * divisor + integer_bias, rounded = biased - integer_bias;
    bool found = (__builtin_fabs(rounded) < 0x1p51) & (bits_of(rounded / divisor) == bits_of(values[index]));
    dividends[index] = found ? (int64_t)(bits_of(biased) - bits_of(integer_bias)) : INT64_MIN;
    missing += !found;
  }
  return missing;
}
SHEAF_COMPILE_TWICE(ptrdiff_t, find_dividends,
                    (const double *values, ptrdiff_t count, double divisor, int64_t *dividends),
                    (values, count, divisor, dividends))
