// What Swift cannot ask of the processor or the compiler by itself.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

bool sheaf_cpu_has_avx2(void);

/// Whether a sanitizer is watching, which only sees blocks that come from `malloc`.
bool sheaf_is_sanitized(void);

/// The calling thread's number among its team's helpers; 0 for a thread that is not the pool's.
int sheaf_worker_number(void);
void sheaf_set_worker_number(int number);

/// The calling thread's place in a run of parallel work, or null.
void *sheaf_seat(void);
void sheaf_set_seat(void *seat);

/// How far the calling thread's clock of chains is ahead of its CPU time.
int64_t sheaf_clock_offset(void);
void sheaf_set_clock_offset(int64_t offset);

static inline int sheaf_compare_bytes(const void *left, const void *right, ptrdiff_t count) {
  return __builtin_memcmp(left, right, (size_t)count);
}

static inline void sheaf_prefetch(const void *address) { __builtin_prefetch(address); }

/// The word itself. Keeps the compiler from vectorising a loop that is faster without.
static inline uint64_t sheaf_scalar(uint64_t word) {
  __asm__("" : "+r"(word));
  return word;
}
