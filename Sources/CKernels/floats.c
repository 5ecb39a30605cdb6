#include "sheaf_floats.h"

#include "dispatch.h"
#include "small_integers.h"

// Each half of an integer becomes the digits of a float, exactly. Only their sum is rounded.
SHEAF_INLINE void nearest_floats_loop(const int64_t *integers, ptrdiff_t count, double *restrict floats) {
  for (ptrdiff_t row = 0; row < count; row++) {
    uint64_t unsigned_word = (uint64_t)integers[row] ^ 1ull << 63;
    double high = float_of(bits_of(0x1p84) | unsigned_word >> 32);
    double low = float_of(bits_of(0x1p52) | (uint32_t)unsigned_word);
    floats[row] = high - (0x1p84 + 0x1p63 + 0x1p52) + low;
  }
}
SHEAF_COMPILE_TWICE(void, nearest_floats, (const int64_t *integers, ptrdiff_t count, double *floats),
                    (integers, count, floats))

SHEAF_INLINE void sort_keys_loop(const double *floats, ptrdiff_t count, int64_t inversion,
                                 int64_t *restrict keys) {
  for (ptrdiff_t row = 0; row < count; row++) {
    int64_t bits = (int64_t)bits_of(floats[row] != floats[row] ? __builtin_nan("") : floats[row] + 0);
    keys[row] = bits ^ (bits >> 63 & INT64_MAX) ^ inversion;
  }
}
SHEAF_COMPILE_TWICE(void, sort_keys, (const double *floats, ptrdiff_t count, int64_t inversion, int64_t *keys),
                    (floats, count, inversion, keys))

SHEAF_INLINE void distance_classes_loop(const double *values, ptrdiff_t count, double centre,
                                        uint32_t *restrict classes) {
  for (ptrdiff_t row = 0; row < count; row++) {
    float distance = (float)(values[row] - centre);
    int32_t bits = __builtin_bit_cast(int32_t, distance);
    uint32_t rising = (uint32_t)(bits ^ (bits >> 31 | INT32_MIN));
    classes[row] = (distance != distance ? UINT32_MAX : rising) >> (32 - sheaf_distance_class_bits);
  }
}
SHEAF_COMPILE_TWICE(void, distance_classes,
                    (const double *values, ptrdiff_t count, double centre, uint32_t *classes),
                    (values, count, centre, classes))
