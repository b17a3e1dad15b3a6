/* Time: the host's clock, sleeping, and dates. */
#pragma once

#include <stdint.h>

#include "base/arena.h"

/* The `host` clock: monotonic, from an arbitrary origin. */
int64_t clock_now_ns(void);

/* A sleep is as exact as the system allows, which on Windows takes some spinning. A nap may end
 * late, but never spins. */
void clock_sleep_ns(int64_t duration_ns);
void clock_nap_ns(int64_t duration_ns);

/* Differs between processes and between calls. Not for secrets. */
uint64_t clock_nonce(void);

/* Dates and times, as in "2026-01-31T09:00:00Z". Texts of that form sort by their time. */
const char *utc_now(struct arena *arena);
const char *utc_text(struct arena *arena, double unix_s);

/* Whole seconds since 1970, from ISO 8601 with any offset and fraction. NaN for other text. */
double utc_parse(const char *text);
