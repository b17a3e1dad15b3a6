/* Analyses a trace. It needs no driver, and serves both the recorder and the library's hand-over.
 *
 * timeline.h orders each process's commands, account.h gives every moment an owner, builder.h makes
 * results of that, findings/ says what to change, and gains.h measures what that would gain. */
#pragma once

#include "model/report.h"
#include "model/trace.h"

/* A report keeps the events of so many commands, and its samples only if there are no more. */
enum { TRACE_MOST_RAW_COMMANDS = 200000 };

enum played_outcome { PLAYED_UNSETTLED, PLAYED_FASTER, PLAYED_NO_FASTER };

/* A variant of a loop, against the first. */
struct played {
    double median_ns;
    double ratio;
    double ratio_low;
    double ratio_high;
    enum played_outcome outcome;
};

/* Plays workloads on a traced device. Each function gives NULL, or why it could not. */
struct trace_player {
    /* Finds the device, and how long its stamps say that a kernel without work runs. */
    const char *(*prepare)(void *user, const struct identity *device, double *empty_run_ns);

    /* On that device, in turns. An iteration of each is expected to take about `iteration_ns`. */
    const char *(*play)(void *user, const struct workloads *variants, double iteration_ns,
                        struct played *played);
    void *user;
};

/* Adds the trace's devices to a report that has been begun, and their findings. The whole run is
 * the one `process`. The trace's texts must live as long as the report; its lists need not.
 * Without a player there is no workload, and no gain. */
MUST_CHECK bool trace_report(struct arena *arena, const struct trace *trace,
                             const struct process *process, const struct trace_player *player,
                             struct report *report, struct error *error);
