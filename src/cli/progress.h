/* Progress on standard error: a bar on a terminal, else a line for each worker. */
#pragma once

#include "sweep/sweep.h"

struct progress {
    bool is_interactive;
    size_t sweeps; /* How many take turns; `ab` has two. */
    int64_t begin_ns;
    int64_t next_drawing_ns;
    size_t drawn_width;
    const struct sweep_progress *last;
    size_t last_done;
};

/* From here on, Ctrl-C interrupts the sweep instead of ending the program. */
MUST_CHECK bool progress_begin(struct progress *progress, struct error *error);

/* A sweep_observer. */
bool progress_show(void *user, const struct sweep_progress *sweep);

/* Takes the bar away. */
void progress_end(struct progress *progress);
