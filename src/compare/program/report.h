/* The timed runs of a program as a report, in which the program stands for a device. So it is
 * saved, read and compared as any other. */
#pragma once

#include "base/os/program.h"
#include "model/comparison.h"
#include "sweep/sweep.h"

/* Gives the open sweep's report that device, with the drivers and settings that the sweep sees. */
MUST_CHECK bool program_report_begin(struct sweep *sweep, struct error *error);

void program_report_add(struct sweep *sweep, const char *started,
                        const struct program_timing *timing);

/* Computes the statistics of the runs so far. With a `failure` there are none. */
MUST_CHECK bool program_report_conclude(struct sweep *sweep, const char *failure,
                                        struct error *error);
