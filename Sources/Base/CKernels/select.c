#include "sheaf_select.h"

#include "append_rows.h"
#include "dispatch.h"
#include "neon.h"

#if SHEAF_X86
SHEAF_AVX2 SHEAF_INLINE uint32_t outside_mask(const int64_t *values, __m256i low, __m256i high) {
  __m256i four = _mm256_loadu_si256((const __m256i *)values);
  __m256i outside = _mm256_or_si256(_mm256_cmpgt_epi64(low, four), _mm256_cmpgt_epi64(four, high));
  return (uint32_t)_mm256_movemask_pd(_mm256_castsi256_pd(outside));
}

SHEAF_AVX2 static ptrdiff_t select_between_avx2(const int64_t *values, ptrdiff_t count, int64_t low,
                                                int64_t high, bool inside, uint32_t *rows) {
  __m256i lows = _mm256_set1_epi64x(low), highs = _mm256_set1_epi64x(high);
  ptrdiff_t found = 0;
  for (ptrdiff_t row = 0; row < count; row += 32) {
    uint32_t mask = inside ? UINT32_MAX : 0;
    for (int bit = 0; bit < 32; bit += 4) mask ^= outside_mask(values + row + bit, lows, highs) << bit;
    if (mask == 0) continue;
    for (int bit = 0; bit < 32; bit += 8) found += append_rows(mask >> bit & 0xFF, row + bit, rows + found);
  }
  return found;
}

SHEAF_AVX2 SHEAF_INLINE uint64_t zero_mask(const uint8_t *flags) {
  __m256i zeros = _mm256_cmpeq_epi8(_mm256_loadu_si256((const __m256i *)flags), _mm256_setzero_si256());
  return (uint32_t)_mm256_movemask_epi8(zeros);
}

SHEAF_AVX2 static ptrdiff_t select_flagged_avx2(const uint8_t *flags, ptrdiff_t count, uint32_t *rows) {
  enum { few = 4 };
  ptrdiff_t found = 0;
  for (ptrdiff_t row = 0; row < count; row += 64) {
    uint64_t mask = ~(zero_mask(flags + row) | zero_mask(flags + row + 32) << 32);
    int set_count = __builtin_popcountll(mask);
    if (set_count <= few) {
      for (int index = 0; index < few; index++, mask &= mask - 1) {
        rows[found + index] = (uint32_t)(row + (ptrdiff_t)_tzcnt_u64(mask));
      }
      found += set_count;
    } else {
      for (int bit = 0; bit < 64; bit += 8) found += append_rows(mask >> bit & 0xFF, row + bit, rows + found);
    }
  }
  return found;
}
#endif

ptrdiff_t sheaf_select_between(bool avx2, const int64_t *values, ptrdiff_t count, int64_t low,
                               int64_t high, bool inside, uint32_t *rows) {
  ptrdiff_t row = 0, found = 0;
#if SHEAF_X86
  if (avx2) found = select_between_avx2(values, row = count & ~31, low, high, inside, rows);
#endif
  for (; row < count; row++) {
    rows[found] = (uint32_t)row;
    found += ((values[row] >= low) & (values[row] <= high)) == inside;
  }
  return found;
}

ptrdiff_t sheaf_select_flagged(bool avx2, const uint8_t *flags, ptrdiff_t count, uint32_t *rows) {
  ptrdiff_t row = 0, found = 0;
#if SHEAF_X86
  if (avx2) found = select_flagged_avx2(flags, row = count & ~63, rows);
#elif SHEAF_NEON
  found = neon_select_flagged(flags, row = count & ~63, rows);
#endif
  for (; row < count; row++) {
    rows[found] = (uint32_t)row;
    found += flags[row] != 0;
  }
  return found;
}

SHEAF_INLINE SheafExtremes extremes_loop(const int64_t *values, ptrdiff_t count) {
  int64_t minimum = INT64_MAX, maximum = INT64_MIN;
  for (ptrdiff_t row = 0; row < count; row++) {
    minimum = values[row] < minimum ? values[row] : minimum;
    maximum = values[row] > maximum ? values[row] : maximum;
  }
  return (SheafExtremes){minimum, maximum};
}
SHEAF_COMPILE_TWICE(SheafExtremes, extremes, (const int64_t *values, ptrdiff_t count), (values, count))

SHEAF_INLINE uint32_t largest_code_loop(const uint32_t *codes, ptrdiff_t count) {
  uint32_t largest = 0;
  for (ptrdiff_t row = 0; row < count; row++) largest = codes[row] > largest ? codes[row] : largest;
  return largest;
}
SHEAF_COMPILE_TWICE(uint32_t, largest_code, (const uint32_t *codes, ptrdiff_t count), (codes, count))

SHEAF_INLINE void rank_loop(const int32_t *keys, ptrdiff_t count, int32_t *restrict ranks) {
  typedef int32_t Eight __attribute__((vector_size(32), aligned(4)));
  for (ptrdiff_t first = 0; first < count; first += 32) {
    Eight less[4] = {{0}};
    for (ptrdiff_t other = 0; other < count; other++) {
      // A comparison that holds gives -1.
      for (int part = 0; part < 4; part++) less[part] -= ((const Eight *)(keys + first))[part] > keys[other];
    }
    for (int part = 0; part < 4; part++) ((Eight *)(ranks + first))[part] = less[part];
  }
}
SHEAF_COMPILE_TWICE(void, rank, (const int32_t *keys, ptrdiff_t count, int32_t *ranks), (keys, count, ranks))

SHEAF_INLINE void mark_changes_loop(const uint64_t *restrict words, ptrdiff_t count, uint8_t *restrict flags) {
#pragma clang loop vectorize_width(32)
  for (ptrdiff_t row = 1; row < count; row++) flags[row] |= words[row] != words[row - 1];
}
SHEAF_COMPILE_TWICE(void, mark_changes, (const uint64_t *words, ptrdiff_t count, uint8_t *flags),
                    (words, count, flags))
