// Kernels that keep several sums of a group side by side, and add a row to all of them at once.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// Converts integers of at most 51 bits to doubles, and rows that `mask`, if given, has 0 for to zero.
void sheaf_small_integers_as_floats(bool avx2, const int64_t *values, const uint8_t *mask, ptrdiff_t count,
                                    double *floats);

/// Copies floats, with zero where `mask` is 0.
void sheaf_mask_floats(bool avx2, const double *values, const uint8_t *mask, ptrdiff_t count, double *floats);

/// Adds `columns[lane][row]` to `sums[states[row] * width + lane]`, in row order. `width` is 1, 2 or 4.
void sheaf_add_lanes(bool avx2, const double *const *columns, int width, const uint32_t *states,
                     ptrdiff_t count, double *sums);
