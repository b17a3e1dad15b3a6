/* What a traced program did, apart from how long it took. */
#pragma once

#include "model/comparison.h"
#include "model/report.h"

enum tally { TALLY_LAUNCHES, TALLY_TRANSFERS, TALLY_WAITS, TALLY_COUNT };

struct workload {
    double tallies[TALLY_COUNT];
    double unrecorded;        /* Commands that were only counted. */
    double unstamped;         /* Commands that the span may not reach. */
    double first_launches_ns; /* Their waits on the driver, in which it may compile. */
    struct strings kernels;
    struct strings findings;
};

LIST_TYPE(workloads, struct workload);

/* Copies all that it keeps. */
struct workload workload_of(struct arena *arena, const struct device_report *device);

/* Why its times may be those of only a part of the program, or NULL. */
const char *workload_why_partial(struct arena *arena, const struct workload *workload);

/* Each list has one for every run of its side. If either is empty, so is the answer. */
struct workload_changes workloads_compare(struct arena *arena, struct workloads base,
                                          struct workloads new);
