/* Dates and times, as in "2026-01-31T09:00:00Z". Texts of that form sort by their time. */
#pragma once

#include "base/arena.h"

const char *utc_now(struct arena *arena);
const char *utc_text(struct arena *arena, double unix_s);

/* Whole seconds since 1970, from ISO 8601 with any offset and fraction. NaN for other text. */
double utc_parse(const char *text);
