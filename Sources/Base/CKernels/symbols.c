#include "dispatch.h"
#include "sheaf_find.h"

#if SHEAF_X86
// A shuffle looks up sixteen entries, and gives zero for a negative index. As an index falls by 16 a step, it
// picks up the differences between the table's rows, up to its own. The high bit then chooses a half.
SHEAF_AVX2 SHEAF_INLINE __m256i looked_up(__m256i codes, const __m256i *differences) {
  __m256i index = codes & _mm256_set1_epi8(0x7F), low = _mm256_setzero_si256(), high = low;
#pragma clang loop unroll(full)
  for (int row = 0; row < 8; row++, index = _mm256_sub_epi8(index, _mm256_set1_epi8(16))) {
    low ^= _mm256_shuffle_epi8(differences[row], index);
    high ^= _mm256_shuffle_epi8(differences[row + 8], index);
  }
  return _mm256_blendv_epi8(low, high, codes);
}

// Writes the starts after four runs of codes, whose lengths are the 16-bit parts of a word. Returns the last.
__attribute__((target("sse4.1"))) SHEAF_INLINE uint32_t write_starts(uint64_t lengths, uint32_t total,
                                                                     uint32_t *starts) {
  uint64_t sums = lengths * 0x0001000100010001;
  __m128i wide = _mm_cvtepu16_epi32(_mm_cvtsi64_si128((int64_t)sums));
  _mm_storeu_si128((__m128i *)starts, _mm_add_epi32(wide, _mm_set1_epi32((int32_t)total)));
  return total + (uint32_t)(sums >> 48);
}

SHEAF_AVX2 SHEAF_INLINE __m256i table_of(const uint8_t *sixteen) {
  return _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)sixteen));
}

SHEAF_AVX2 static void survey_avx2(const uint8_t *codes, ptrdiff_t count, const uint8_t *lengths, uint32_t *starts) {
  __m256i differences[16];
  for (int row = 0; row < 16; row++) differences[row] = table_of(lengths + 16 * row);
  for (int row = 7; row > 0; row--) {
    differences[row] ^= differences[row - 1];
    differences[row + 8] ^= differences[row + 7];
  }
  uint32_t total = 0;
  for (ptrdiff_t first = 0; first < count; first += sizeof(__m256i)) {
    __m256i own = looked_up(_mm256_loadu_si256((const __m256i *)(codes + first)), differences);
    __m256i quarters = _mm256_sad_epu8(own, _mm256_setzero_si256());
    __m128i sums = _mm_packus_epi32(_mm256_castsi256_si128(quarters), _mm256_extracti128_si256(quarters, 1));
    total = write_starts((uint64_t)_mm_cvtsi128_si64(_mm_packus_epi32(sums, sums)), total,
                         starts + first / sheaf_codes_per_start + 1);
  }
}

SHEAF_AVX2 SHEAF_INLINE __m256i roles_of(const uint8_t *codes, __m256i low_roles, __m256i high_roles) {
  __m256i some = _mm256_loadu_si256((const __m256i *)codes), half = _mm256_set1_epi8(0x0F);
  return _mm256_shuffle_epi8(low_roles, some & half) &
         _mm256_shuffle_epi8(high_roles, _mm256_srli_epi16(some, 4) & half);
}

// A bit for each of 64 codes, which is set if the code has the role.
SHEAF_AVX2 SHEAF_INLINE uint64_t having(uint8_t role, const __m256i roles[2]) {
  uint64_t lacking = 0;
  for (int half = 0; half < 2; half++) {
    __m256i lacks = _mm256_cmpeq_epi8(roles[half] & _mm256_set1_epi8((char)role), _mm256_setzero_si256());
    lacking |= (uint64_t)(uint32_t)_mm256_movemask_epi8(lacks) << 32 * half;
  }
  return ~lacking;
}

SHEAF_AVX2 static ptrdiff_t find_pairs_avx2(const uint8_t *codes, ptrdiff_t count, const uint8_t *low_roles,
                                            const uint8_t *high_roles, uint32_t *pairs) {
  __m256i low = table_of(low_roles), high = table_of(high_roles);
  ptrdiff_t found = 0;
  uint64_t was_opened = 0;
  for (ptrdiff_t first = 0; first < count; first += 64) {
    __m256i roles[2] = {roles_of(codes + first, low, high), roles_of(codes + first + 32, low, high)};
    uint64_t opens = having(sheaf_symbol_opens_pair, roles);
    uint64_t mask = having(sheaf_symbol_holds_pair, roles) |
                    (having(sheaf_symbol_closes_pair, roles) & (opens << 1 | was_opened));
    was_opened = opens >> 63;
    // The first two are written in any case, which spares a branch that nothing predicts.
    for (int step = 0; step < 2; step++, mask &= mask - 1) {
      pairs[found] = (uint32_t)first + (uint32_t)_tzcnt_u64(mask);
      found += mask != 0;
    }
    for (; mask; mask &= mask - 1) pairs[found++] = (uint32_t)first + (uint32_t)_tzcnt_u64(mask);
  }
  return found;
}
#endif

void sheaf_survey_symbols(bool avx2, const uint8_t *codes, ptrdiff_t count, const uint8_t *lengths,
                          uint32_t *starts) {
  ptrdiff_t index = 0;
  starts[0] = 0;
#if SHEAF_X86
  if (avx2) survey_avx2(codes, index = count & ~31, lengths, starts);
#endif
  for (uint32_t total = starts[index / sheaf_codes_per_start]; index < count; index++) {
    total += lengths[codes[index]];
    starts[index / sheaf_codes_per_start + 1] = total;
  }
}

ptrdiff_t sheaf_find_pairs(bool avx2, const uint8_t *codes, ptrdiff_t count, const uint8_t *low_roles,
                           const uint8_t *high_roles, uint32_t *pairs) {
  ptrdiff_t index = 0, found = 0;
#if SHEAF_X86
  if (avx2) found = find_pairs_avx2(codes, index = count & ~63, low_roles, high_roles, pairs);
#endif
  uint8_t previous = index > 0 ? low_roles[codes[index - 1] % 16] & high_roles[codes[index - 1] / 16] : 0;
  for (; index < count; index++) {
    uint8_t roles = low_roles[codes[index] % 16] & high_roles[codes[index] / 16];
    pairs[found] = (uint32_t)index;
    found += (roles & sheaf_symbol_holds_pair) ||
             ((roles & sheaf_symbol_closes_pair) && (previous & sheaf_symbol_opens_pair));
    previous = roles;
  }
  return found;
}
