#include "sheaf_codes.h"

#include "append_rows.h"
#include "dispatch.h"

#if SHEAF_X86
SHEAF_AVX2 SHEAF_INLINE uint32_t equal_mask(__m256i left, __m256i right) {
  return (uint32_t)_mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi32(left, right)));
}

SHEAF_AVX2 static ptrdiff_t select_codes_avx2(const uint32_t *codes, ptrdiff_t count, uint32_t low, uint32_t span,
                                              bool inside, uint32_t first, uint32_t *rows) {
  __m256i lows = _mm256_set1_epi32((int)low), spans = _mm256_set1_epi32((int)span);
  uint32_t flip = inside ? 0 : UINT32_MAX;
  ptrdiff_t found = 0;
  for (ptrdiff_t row = 0; row < count; row += 32) {
    uint32_t mask = flip;
    for (int bit = 0; bit < 32; bit += 8) {
      __m256i above = _mm256_sub_epi32(_mm256_loadu_si256((const __m256i *)(codes + row + bit)), lows);
      mask ^= equal_mask(_mm256_min_epu32(above, spans), above) << bit;
    }
    if (mask == 0) continue;
    for (int bit = 0; bit < 32; bit += 8) found += append_rows(mask >> bit & 0xFF, first + row + bit, rows + found);
  }
  return found;
}

SHEAF_AVX2 static ptrdiff_t select_marked_avx2(const uint32_t *codes, ptrdiff_t count, const uint32_t *marks,
                                               uint32_t wanted, uint32_t *rows) {
  ptrdiff_t found = 0;
  for (ptrdiff_t row = 0; row < count; row += 32) {
    uint32_t mask = 0;
    for (int bit = 0; bit < 32; bit += 8) {
      __m256i eight = _mm256_loadu_si256((const __m256i *)(codes + row + bit));
      __m256i words = _mm256_i32gather_epi32((const int *)marks, _mm256_srli_epi32(eight, 4), 4);
      __m256i shifts = _mm256_slli_epi32(eight, 1) & _mm256_set1_epi32(31);
      __m256i own = _mm256_srlv_epi32(words, shifts) & _mm256_set1_epi32(3);
      mask |= equal_mask(own, _mm256_set1_epi32((int)wanted)) << bit;
    }
    if (mask == 0) continue;
    for (int bit = 0; bit < 32; bit += 8) found += append_rows(mask >> bit & 0xFF, row + bit, rows + found);
  }
  return found;
}
#endif

ptrdiff_t sheaf_select_codes(bool avx2, const uint32_t *codes, ptrdiff_t count, uint32_t low, uint32_t span,
                             bool inside, uint32_t first, uint32_t *rows) {
  ptrdiff_t row = 0, found = 0;
#if SHEAF_X86
  if (avx2) found = select_codes_avx2(codes, row = count & ~31, low, span, inside, first, rows);
#endif
  for (; row < count; row++) {
    rows[found] = first + (uint32_t)row;
    found += (codes[row] - low <= span) == inside;
  }
  return found;
}

ptrdiff_t sheaf_select_marked(bool avx2, const uint32_t *codes, ptrdiff_t count, const uint32_t *marks,
                              uint32_t wanted, uint32_t *rows) {
  ptrdiff_t row = 0, found = 0;
#if SHEAF_X86
  if (avx2) found = select_marked_avx2(codes, row = count & ~31, marks, wanted, rows);
#endif
  for (; row < count; row++) {
    rows[found] = (uint32_t)row;
    found += (marks[codes[row] / 16] >> codes[row] % 16 * 2 & 3) == wanted;
  }
  return found;
}
