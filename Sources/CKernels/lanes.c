#include "sheaf_lanes.h"

#include "dispatch.h"
#include "small_integers.h"

SHEAF_INLINE void join_words_loop(const uint64_t *low, const uint64_t *high, const uint8_t *mask, int shift,
                                  ptrdiff_t count, uint64_t *joined) {
  if (mask) {
#pragma clang loop vectorize(assume_safety)
    for (ptrdiff_t row = 0; row < count; row++) {
      joined[row] = low[row] + (high[row] << shift & -(uint64_t)mask[row]);
    }
  } else {
#pragma clang loop vectorize(assume_safety)
    for (ptrdiff_t row = 0; row < count; row++) joined[row] = low[row] + (high[row] << shift);
  }
}
SHEAF_COMPILE_TWICE(void, join_words,
                    (const uint64_t *low, const uint64_t *high, const uint8_t *mask, int shift,
                     ptrdiff_t count, uint64_t *joined),
                    (low, high, mask, shift, count, joined))

// With this bias added to its bits and taken from its value, a small integer becomes a float. A float
// gets a bias of zero, so one loop serves any mix of the two.
SHEAF_INLINE double bias_of(SheafLane lane) { return lane.holds_integers ? integer_bias : 0; }

// Adds four rows' lanes, which are values of any vector type. In a run of one key the sum stays in a
// register, since each trip through memory would take four times as long as the addition. Where `exact`
// says that all lanes hold integers, order is of no account, and the rows need not wait for each other.
#define ADD_FOUR_ROWS(type, sums, states, first, second, third, fourth)                      \
  do {                                                                                       \
    type *all = (type *)(sums);                                                              \
    uint32_t a = (states)[0], b = (states)[1], c = (states)[2], d = (states)[3];             \
    if (((a ^ b) | (a ^ c) | (a ^ d)) == 0) {                                                \
      all[a] = exact ? all[a] + (((first) + (second)) + ((third) + (fourth)))                \
                     : all[a] + (first) + (second) + (third) + (fourth);                     \
    } else {                                                                                 \
      all[a] += (first), all[b] += (second), all[c] += (third), all[d] += (fourth);          \
    }                                                                                        \
  } while (0)

#if SHEAF_X86
SHEAF_AVX2 SHEAF_INLINE __m256d four_floats(SheafLane lane, ptrdiff_t row) {
  __m256d bias = _mm256_set1_pd(bias_of(lane));
  return (__m256d)(_mm256_loadu_si256((const __m256i *)(lane.words + row)) + (__m256i)bias) - bias;
}

SHEAF_AVX2 static void add_lanes_avx2(const SheafLane *lanes, int width, const uint32_t *states,
                                      ptrdiff_t count, double *sums) {
  SheafLane w = lanes[0], x = lanes[1 % width], y = lanes[2 % width], z = lanes[3 % width];
  bool exact = w.holds_integers && x.holds_integers && y.holds_integers && z.holds_integers;
  for (ptrdiff_t row = 0; width == 1 && row < count; row += 4) {
    __m256d ws = four_floats(w, row);
    ADD_FOUR_ROWS(double, sums, states + row, ws[0], ws[1], ws[2], ws[3]);
  }
  for (ptrdiff_t row = 0; width == 2 && row < count; row += 4) {
    __m256d ws = four_floats(w, row), xs = four_floats(x, row);
    __m256d even = _mm256_unpacklo_pd(ws, xs), odd = _mm256_unpackhi_pd(ws, xs);
    ADD_FOUR_ROWS(__m128d_u, sums, states + row, _mm256_castpd256_pd128(even), _mm256_castpd256_pd128(odd),
                  _mm256_extractf128_pd(even, 1), _mm256_extractf128_pd(odd, 1));
  }
  for (ptrdiff_t row = 0; width == 4 && row < count; row += 4) {
    __m256d ws = four_floats(w, row), xs = four_floats(x, row);
    __m256d ys = four_floats(y, row), zs = four_floats(z, row);
    __m256d even_low = _mm256_unpacklo_pd(ws, xs), odd_low = _mm256_unpackhi_pd(ws, xs);
    __m256d even_high = _mm256_unpacklo_pd(ys, zs), odd_high = _mm256_unpackhi_pd(ys, zs);
    ADD_FOUR_ROWS(__m256d_u, sums, states + row, _mm256_permute2f128_pd(even_low, even_high, 0x20),
                  _mm256_permute2f128_pd(odd_low, odd_high, 0x20),
                  _mm256_permute2f128_pd(even_low, even_high, 0x31),
                  _mm256_permute2f128_pd(odd_low, odd_high, 0x31));
  }
}
#endif

void sheaf_add_lanes(bool avx2, const SheafLane *lanes, int width, const uint32_t *states, ptrdiff_t count,
                     double *sums) {
  ptrdiff_t row = 0;
#if SHEAF_X86
  if (avx2) add_lanes_avx2(lanes, width, states, row = count & ~3, sums);
#endif
  for (; row < count; row++) {
    for (int lane = 0; lane < width; lane++) {
      double bias = bias_of(lanes[lane]);
      sums[(size_t)states[row] * width + lane] += float_of(lanes[lane].words[row] + bits_of(bias)) - bias;
    }
  }
}
