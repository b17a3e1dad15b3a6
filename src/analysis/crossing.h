/* QUEUED and SUBMIT are often the host's readings, and START and END the device's. Only many events
 * together show whether a span may cross from the one pair to the other. */
#pragma once

#include "analysis/audit.h"

struct crossing {
    enum stamp_fault fault; /* FAULT_NONE, FAULT_TWO_CLOCKS or FAULT_AFTER_ARRIVAL. */
    double offset_ns;       /* START's usual distance from where it could have been. */
    bool drifts;
    bool jumps; /* To and fro between commands, which spoils the gaps too. */
    bool saw_arrivals;
};

struct crossing crossing_judge(struct arena *scratch, const struct recordings *recordings,
                               struct stamp_clock clock);

/* For one with a fault. */
const char *crossing_describe(struct arena *arena, const struct crossing *crossing);
