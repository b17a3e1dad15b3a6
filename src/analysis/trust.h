/* From the faults of single stamps to a verdict on a device's stamps as a whole. */
#pragma once

#include "analysis/crossing.h"
#include "model/report.h"

struct fault_tally {
    size_t rows;
    size_t by_fault[FAULT_COUNT]; /* Each row counts once, under its first fault. */
    size_t without_duration;
    struct crossing crossing;
};

/* Learns from all recordings what the audit of each table needs, and starts the tally. */
struct stamp_clock trust_begin(struct arena *scratch, const struct recordings *recordings,
                               double claimed_step_ns, struct fault_tally *tally);

void trust_count(struct fault_tally *tally, const struct audited_table *audited);

/* `scale` is event time over host time, or NaN where it was not measured. */
struct timestamps trust_judge(struct arena *arena, const struct fault_tally *tally, double step_ns,
                              double scale);

/* As in "12 zero, 3 wrapped". */
const char *trust_list_faults(struct arena *arena, const struct properties *counts);
