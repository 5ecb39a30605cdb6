// Kernels that convert to and from floats.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// Writes the float that is nearest to each integer.
void sheaf_nearest_floats(bool avx2, const int64_t *integers, ptrdiff_t count, double *floats);

/// Writes `Double.sortKey` for each float, with the bits of `inversion` flipped.
void sheaf_sort_keys(bool avx2, const double *floats, ptrdiff_t count, int64_t inversion, int64_t *keys);

enum { sheaf_distance_class_bits = 14 };

/// Writes the sign, the exponent and the first five digits of each value's distance from a finite `centre`,
/// as a number that never falls as the values rise. NaN has the highest.
void sheaf_distance_classes(bool avx2, const double *values, ptrdiff_t count, double centre,
                            uint32_t *classes);
