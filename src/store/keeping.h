/* How much of each report stays in memory. reading.h explains the idea. */
#pragma once

#include "store/reading.h"

enum detail { DETAIL_PRIMARY, DETAIL_FIGURES, DETAIL_RAW };

struct kept_report {
    uint64_t measurement; /* The same for runs that differ only in their time and their driver. */
    enum detail detail;
};

LIST_TYPE(kept_reports, struct kept_report);

struct keeper {
    const struct reading *reading;
    struct reports *reports;
    struct kept_reports kept; /* One for each report. */
};

/* The same for every copy of one report. */
uint64_t report_fingerprint_with_choices(struct arena *scratch, const struct report *report);

/* Adds a report that lies in `own`. The caller releases what is left of that arena. */
void keeper_add(struct keeper *keeper, struct arena *own, struct report report);

/* Gives each report the detail that is due to it, now that all are known. */
MUST_CHECK bool keeper_finish(struct keeper *keeper, struct error *error);
