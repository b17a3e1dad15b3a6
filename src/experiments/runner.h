/* What a worker runs: probes, experiments, and the host's controls. When a probe or an experiment
 * fails, the bench's error names the step that it was in.
 *
 * A control is fixed work that involves no driver. When a launch has become slower and the controls
 * have too, it is the machine that has changed. */
#pragma once

#include "device/bench.h"

/* Adds to the job's profile. A kernel clock that does not work is noted there, and is no
 * failure. */
MUST_CHECK bool run_probe(struct bench *bench, const char *probe);

/* Fills the bench's recording. What the device cannot do is noted there, and is no failure. */
MUST_CHECK bool run_experiment(struct bench *bench, const char *task);

/* Times a process's own controls, before it loads a driver. It takes a few milliseconds. */
MUST_CHECK bool time_host_controls(struct arena *arena, struct properties *controls,
                                   struct error *error);

/* Times the control between two blocks: the geometric mean of the times for some system calls and
 * for some small allocations and prints. It takes tens of microseconds. NaN if memory runs out. */
double time_block_control(void);
