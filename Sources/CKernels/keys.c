#include "sheaf_keys.h"

#include "dispatch.h"

SHEAF_INLINE bool digits_of(const int64_t *values, const uint8_t *validity, ptrdiff_t count,
                            int64_t origin, uint32_t radix, uint32_t *restrict digits) {
  uint64_t all_bits = 0;
  uint32_t largest = 0;
  for (ptrdiff_t row = 0; row < count; row++) {
    uint64_t digit = (uint64_t)values[row] - (uint64_t)origin;
    if (validity) digit &= -(uint64_t)validity[row];
    all_bits |= digit;
    largest = (uint32_t)digit > largest ? (uint32_t)digit : largest;
    digits[row] = (uint32_t)digit;
  }
  return all_bits >> 32 == 0 && largest < radix;
}

// Two calls, so that neither copy of the loop tests `validity`.
SHEAF_INLINE bool key_digits_loop(const int64_t *values, const uint8_t *validity, ptrdiff_t count,
                                  int64_t origin, uint32_t radix, uint32_t *digits) {
  return validity ? digits_of(values, validity, count, origin, radix, digits)
                  : digits_of(values, NULL, count, origin, radix, digits);
}
SHEAF_COMPILE_TWICE(bool, key_digits,
                    (const int64_t *values, const uint8_t *validity, ptrdiff_t count, int64_t origin,
                     uint32_t radix, uint32_t *digits),
                    (values, validity, count, origin, radix, digits))

SHEAF_INLINE void combine_digits_loop(const uint32_t *high, const uint32_t *low, ptrdiff_t count,
                                      uint32_t radix, uint32_t *restrict combined) {
  for (ptrdiff_t row = 0; row < count; row++) combined[row] = high[row] * radix + low[row];
}
SHEAF_COMPILE_TWICE(void, combine_digits,
                    (const uint32_t *high, const uint32_t *low, ptrdiff_t count, uint32_t radix,
                     uint32_t *combined),
                    (high, low, count, radix, combined))
