#pragma once

#include "trace/analysis/builder.h"

/* The table of a process's calls, with up to `most_rows` of them. Only the first `event_rows` of
 * its commands with stamps are in the report. */
struct call_table call_columns(struct arena *arena, const struct timeline *timeline,
                               size_t most_rows, size_t event_rows);
