/* What the host's waits, flushes and user events mean for each command. */
#pragma once

#include "trace/analysis/timeline.h"

/* Marks the kernels that were waited for, and fills in the flushes and user events. */
void waits_take(struct arena *arena, struct timeline *timeline);

/* The host's time from the enqueue to the last user event that it set before the command began. */
double waits_gated_ns(const struct timed_command *timed, double queued_to_start_ns);

/* For a command enqueued on an idle device, the host's time until the program next flushed the
 * queue or waited on it; NaN where that is short. */
double waits_unflushed_ns(const struct timed_command *timed);

/* The same, but NaN as well where SUBMIT came sooner than that flush. */
double waits_held_ns(const struct timed_command *timed);

/* The wait on the driver, less the time in which only a flush was missing. */
double waits_first_launch_ns(const struct timed_command *timed);
