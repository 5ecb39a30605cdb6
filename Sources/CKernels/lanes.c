#include "sheaf_lanes.h"

#include <string.h>

#include "dispatch.h"

SHEAF_INLINE double from_bits(uint64_t bits) {
  double value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

// AVX2 cannot convert 64-bit integers, but a small one can be added to the bits of 1.5 * 2^52.
SHEAF_INLINE double small_integer_as_float(uint64_t value) {
  return from_bits(value + 0x4338000000000000) - 0x1.8p52;
}

SHEAF_INLINE void small_integers_as_floats_loop(const int64_t *values, const uint8_t *mask, ptrdiff_t count,
                                                double *restrict floats) {
  if (!mask) {
    for (ptrdiff_t row = 0; row < count; row++) floats[row] = small_integer_as_float(values[row]);
    return;
  }
  for (ptrdiff_t row = 0; row < count; row++) {
    floats[row] = small_integer_as_float(values[row] & -(uint64_t)mask[row]);
  }
}
SHEAF_COMPILE_TWICE(void, small_integers_as_floats,
                    (const int64_t *values, const uint8_t *mask, ptrdiff_t count, double *floats),
                    (values, mask, count, floats))

SHEAF_INLINE void mask_floats_loop(const double *values, const uint8_t *mask, ptrdiff_t count,
                                   double *restrict floats) {
  for (ptrdiff_t row = 0; row < count; row++) {
    uint64_t bits;
    memcpy(&bits, values + row, sizeof bits);
    floats[row] = from_bits(bits & -(uint64_t)mask[row]);
  }
}
SHEAF_COMPILE_TWICE(void, mask_floats,
                    (const double *values, const uint8_t *mask, ptrdiff_t count, double *floats),
                    (values, mask, count, floats))

// Adds four rows' lanes, which are values of any vector type. In a run of one key the sum stays in a
// register, since each trip through memory would take four times as long as the addition.
#define ADD_FOUR_ROWS(type, sums, states, first, second, third, fourth)                      \
  do {                                                                                       \
    type *all = (type *)(sums);                                                              \
    uint32_t a = (states)[0], b = (states)[1], c = (states)[2], d = (states)[3];             \
    if (((a ^ b) | (a ^ c) | (a ^ d)) == 0) {                                                \
      all[a] = all[a] + (first) + (second) + (third) + (fourth);                             \
    } else {                                                                                 \
      all[a] += (first), all[b] += (second), all[c] += (third), all[d] += (fourth);          \
    }                                                                                        \
  } while (0)

#if SHEAF_X86
SHEAF_AVX2 static void add_lanes_avx2(const double *const *columns, int width, const uint32_t *states,
                                      ptrdiff_t count, double *sums) {
  const double *w = columns[0], *x = columns[1 % width], *y = columns[2 % width], *z = columns[3 % width];
  for (ptrdiff_t row = 0; width == 1 && row < count; row += 4) {
    ADD_FOUR_ROWS(double, sums, states + row, w[row], w[row + 1], w[row + 2], w[row + 3]);
  }
  for (ptrdiff_t row = 0; width == 2 && row < count; row += 4) {
    __m256d ws = _mm256_loadu_pd(w + row), xs = _mm256_loadu_pd(x + row);
    __m256d even = _mm256_unpacklo_pd(ws, xs), odd = _mm256_unpackhi_pd(ws, xs);
    ADD_FOUR_ROWS(__m128d_u, sums, states + row, _mm256_castpd256_pd128(even), _mm256_castpd256_pd128(odd),
                  _mm256_extractf128_pd(even, 1), _mm256_extractf128_pd(odd, 1));
  }
  for (ptrdiff_t row = 0; width == 4 && row < count; row += 4) {
    __m256d ws = _mm256_loadu_pd(w + row), xs = _mm256_loadu_pd(x + row);
    __m256d ys = _mm256_loadu_pd(y + row), zs = _mm256_loadu_pd(z + row);
    __m256d even_low = _mm256_unpacklo_pd(ws, xs), odd_low = _mm256_unpackhi_pd(ws, xs);
    __m256d even_high = _mm256_unpacklo_pd(ys, zs), odd_high = _mm256_unpackhi_pd(ys, zs);
    ADD_FOUR_ROWS(__m256d_u, sums, states + row, _mm256_permute2f128_pd(even_low, even_high, 0x20),
                  _mm256_permute2f128_pd(odd_low, odd_high, 0x20),
                  _mm256_permute2f128_pd(even_low, even_high, 0x31),
                  _mm256_permute2f128_pd(odd_low, odd_high, 0x31));
  }
}
#endif

void sheaf_add_lanes(bool avx2, const double *const *columns, int width, const uint32_t *states,
                     ptrdiff_t count, double *sums) {
  ptrdiff_t row = 0;
#if SHEAF_X86
  if (avx2) add_lanes_avx2(columns, width, states, row = count & ~3, sums);
#endif
  for (; row < count; row++) {
    for (int lane = 0; lane < width; lane++) sums[(size_t)states[row] * width + lane] += columns[lane][row];
  }
}
