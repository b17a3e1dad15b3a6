/* `cllatency trace`: runs a program under the recorder, and reports on it. Linux only.
 *
 * The program gets a temporary folder, in which the recorder leaves a spool for each process. Once
 * it has ended, the spools are read, a worker measures what a launch costs on the same devices, the
 * trace is analysed, and the findings' call sites get their names. */
#pragma once

#include "base/os/program.h"
#include "model/report.h"
#include "model/trace.h"

struct tracing {
    struct strings command_line;
    size_t limit;
    bool is_light;
    struct steady_choice steady;
    struct program_ending ending; /* Stays zero unless the program ran. */
};

/* Fails, with the likely reason, where nothing was recorded. */
MUST_CHECK bool tracing_run(struct arena *arena, struct tracing *tracing, struct report *report,
                            struct error *error);
