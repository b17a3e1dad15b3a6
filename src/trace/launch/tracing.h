/* Runs a program under the recorder. Linux only. */
#pragma once

#include "base/os/program.h"
#include "model/report.h"

struct tracing {
    struct strings command_line;
    size_t limit;
    bool has_run;
    struct program_ending ending;
    const char *why_nothing; /* Set where the report has no device. */
};

/* Makes the report, without findings. */
MUST_CHECK bool tracing_run(struct arena *arena, struct tracing *tracing, struct report *report,
                            struct error *error);
