#pragma once

#include <stdint.h>

#include "base/macros.h"

/* The `host` clock: monotonic, from an arbitrary origin. */
int64_t clock_now_ns(void);

/* As exact as the system allows, which on Windows takes some spinning. A nap never spins. */
void clock_sleep_ns(int64_t duration_ns);
void clock_nap_ns(int64_t duration_ns);

/* Differs between processes and between calls. Not for secrets. */
uint64_t clock_nonce(void);
