/* What a change would gain is measured, and never modelled.
 *
 * The program's loop is played on the real driver in several variants that take turns: as it would
 * run untraced, as it ran under the recorder, and with each change that a finding proposes. Only if
 * the second takes as long as the program did are the others believed. Their ratios then give the
 * untraced time, and each gain. */
#pragma once

#include "trace/analysis/loop/loop.h"
#include "trace/analysis/report.h"

struct proposal {
    size_t finding;   /* Its position among the device's. */
    const char *fact; /* Its summary, without its share of the time. */
    const char *if_mended;
};

LIST_TYPE(proposals, struct proposal);

struct gains {
    struct arena *arena;
    struct arena *scratch;
    const struct trace_player *player;
    struct device_report *device;
    struct loop loop;
    struct workloads variants; /* Untraced, traced, and one for each proposal. */
    struct proposals proposals;
    double steady_ns;
    double empty_run_ns; /* START to END of a kernel that does nothing; 0 if not known. */
    double untraced_ns;  /* NaN until it is known. */
    const char *why_not; /* Why nothing is predicted, or NULL. */
};

/* Gets the driver ready to play. The caller has set the first four fields. */
void gains_prepare(struct gains *gains);

/* Finds the loop, and gives the device its workload. */
void gains_begin(struct gains *gains, const struct account *account, bool is_light);

void gains_propose(struct gains *gains, struct proposal proposal, enum mend mend,
                   call_filter *is_to_change, const void *context);

/* Plays the variants, and completes the findings. It keeps an `untraced_ns` that is known. */
void gains_measure(struct gains *gains);
