/* Analyses a trace. It needs no driver, and serves both the recorder and the library's hand-over.
 *
 * timeline.h orders each process's commands, account.h gives every moment an owner, builder.h makes
 * results of that, replay/ predicts what a change would gain, and findings/ says what to change. */
#pragma once

#include "model/report.h"
#include "model/trace.h"

/* A report keeps the events of so many commands, and its samples only if there are no more. */
enum { TRACE_MOST_RAW_COMMANDS = 200000 };

/* Adds the trace's devices to a report that has been begun, and their findings. The whole run is
 * the one `process`. The trace's texts must live as long as the report; its lists need not. */
MUST_CHECK bool trace_report(struct arena *arena, const struct trace *trace,
                             const struct process *process, struct report *report,
                             struct error *error);
