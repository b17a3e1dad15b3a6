/* `cllatency trace`: runs a program under the recorder, and reports on it. Linux only.
 *
 * The program gets a temporary folder, in which the recorder leaves a spool for each process. Once
 * it has ended, the spools are read, the trace is analysed, workers play its loop to measure the
 * findings' gains, and the call sites get their names. */
#pragma once

#include "base/os/program.h"
#include "model/report.h"
#include "model/trace.h"
#include "sweep/sweep.h"

struct tracing {
    struct strings command_line;
    size_t limit;
    bool is_light;
    struct steady_choice steady;
    double budget_ns;                                             /* For playing the loop. */
    void (*show_progress)(const struct sweep_progress *progress); /* Of that; NULL ends it. */
    struct program_ending ending; /* Stays zero unless the program ran. */
};

/* Fails, with the likely reason, where nothing was recorded. */
MUST_CHECK bool tracing_run(struct arena *arena, struct tracing *tracing, struct report *report,
                            struct error *error);
