// Searching in text.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// Where `needle`, which is not empty, first starts in `text`, or -1. Reads up to 32 bytes past `text`.
ptrdiff_t sheaf_find(bool avx2, const uint8_t *text, ptrdiff_t count, const uint8_t *needle,
                     ptrdiff_t length);

enum { sheaf_codes_per_start = 8 };

/// Looks up the length of each code's symbol in a table of 256. Writes to `starts` how many bytes precede every eighth
/// code, and after those the total.
void sheaf_survey_symbols(bool avx2, const uint8_t *codes, ptrdiff_t count, const uint8_t *lengths,
                          uint32_t *starts);

/// How a symbol may take part in a pair of bytes. Any one of a role's bits gives it that role.
enum {
  sheaf_symbol_opens_pair = 0x07,
  sheaf_symbol_closes_pair = 0x38,
  sheaf_symbol_holds_pair = 0xC0,
};

/// Lists the codes that hold the pair, or close it behind one that opens it, and returns how many there are. A code
/// has the bits that both of its halves find in their tables of 16.
ptrdiff_t sheaf_find_pairs(bool avx2, const uint8_t *codes, ptrdiff_t count, const uint8_t *low_roles,
                           const uint8_t *high_roles, uint32_t *pairs);
