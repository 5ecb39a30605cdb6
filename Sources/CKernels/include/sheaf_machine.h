// What Swift cannot ask of the processor or the C library by itself.
#pragma once

#include <stdbool.h>

bool sheaf_cpu_has_avx2(void);

/// The processors that this process may run on.
int sheaf_usable_cpu_count(void);

/// Whether a sanitizer is watching, which only sees blocks that come from `malloc`.
bool sheaf_is_sanitized(void);

/// The calling thread's number among the workers; 0 for any other thread.
int sheaf_worker_number(void);
void sheaf_set_worker_number(int number);

static inline void sheaf_prefetch(const void *address) { __builtin_prefetch(address); }
