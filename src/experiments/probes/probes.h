/* Probes learn what the plan and the experiments need to know, into the job's profile. */
#pragma once

#include "device/bench.h"

MUST_CHECK bool probe_speed(struct bench *bench);
MUST_CHECK bool probe_copy(struct bench *bench);
MUST_CHECK bool probe_throughput(struct bench *bench);

/* Builds and launches what `cold` will, so that "cached" is true of the first process too. */
MUST_CHECK bool probe_cache(struct bench *bench);

/* Finds the waits that return before the work has ended. */
MUST_CHECK bool probe_waits(struct bench *bench);

/* Chooses this kind of memory if the host sees a kernel's write to it, and else fails. */
MUST_CHECK bool probe_host_memory(struct bench *bench, const char *memory);

/* False once a clock is chosen, and for clocks that this kind of device is known not to have. */
bool clock_is_worth_trying(const struct job *job, const char *clock);

/* Chooses the clock for the delay kernel if it proves sound, and else fails with the reason. */
MUST_CHECK bool probe_clock(struct bench *bench, const char *clock);

/* Calibrates a loop if no clock was chosen, then measures what a delay really takes. */
MUST_CHECK bool probe_loop(struct bench *bench);

/* Keeps as many objects alive as the probe's name says, and fails if the driver runs out. */
MUST_CHECK bool probe_live_objects(struct bench *bench, const char *probe);

/* Holds the event clock against the host's. */
MUST_CHECK bool probe_scale(struct bench *bench);
