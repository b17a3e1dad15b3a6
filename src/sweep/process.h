/* One replicate of a device's run. A report calls it a process, though it may take several workers:
 * a new one goes on after a crash, and some experiments need one of their own. */
#pragma once

#include "sweep/device_run.h"

struct process_run {
    const struct launcher *launcher;
    const struct plan *plan;
    struct device_run *run;
    const struct strings *experiments; /* The plan's, or some of them. */

    /* Private. */
    struct process process;
    int64_t begin_ns;
    double others_cpu_ns;
};

/* These add a process to the run, and fail with ERROR_CANCELLED when interrupted. */
MUST_CHECK bool process_measure(struct process_run *process, struct error *error);

/* One for each of up to LARGEST_HEAT runs of one device, whose workers take turns block by block
 * where they can. */
MUST_CHECK bool process_measure_heat(struct process_run heat[], size_t count, struct error *error);
