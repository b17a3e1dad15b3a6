/* Reports and workloads on disk. Errors name the file, the place and the cause. */
#pragma once

#include "base/text.h"
#include "model/report.h"

/* "-" is standard input. */
MUST_CHECK bool report_load(struct arena *arena, const char *path, struct report *report,
                            struct error *error);

/* The same from memory; releases `bytes`. */
MUST_CHECK bool report_parse(struct arena *arena, struct text *bytes, struct report *report,
                             struct error *error);

/* Likewise for a workload, which the caller must check. */
MUST_CHECK bool workload_parse(struct arena *arena, struct text *bytes, struct workload *workload,
                               struct error *error);
