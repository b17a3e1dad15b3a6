/* How a spec names its results. */
#pragma once

#include "model/job.h"
#include "model/recording.h"

struct declaring {
    struct arena *arena;
    const struct job *job; /* With what probing found; that may be nothing. */
    const struct properties *values;
    struct recording *recording;
};

/* Zero means: host clock, nanoseconds, secondary, ended by clFinish, samples added by the
 * experiment. */
struct declaration {
    const char *label;
    const char *description;
    enum result_clock clock;
    enum result_unit unit;
    enum result_role role;
    bool leads;
    enum wait_way wait; /* What ends a sample, if the host's clock has a part in it. */
    const char *part_of;
    bool split_varies;
    const char *idle_after;
    const char *series;
    double x;
    const char *x_unit; /* With it, x counts. */
    enum result_status status;
    const char *reason;
    struct derivation derivation;
};

void declare(const struct declaring *out, struct declaration declaration, const char *id_format,
             ...) PRINTF_LIKE(3, 4);

/* One sample from every row of a table. */
struct derivation each_row(const char *variant, enum stamp from, enum stamp to);

/* For results that wait for a delay kernel of this length, which a driver may cut short. */
void require_delay(const struct declaring *out, const char *prefix, double delay_ns);

/* Gives a status to the results whose ids start with `prefix`, unless they have one. */
void mark_results(struct recording *recording, const char *prefix, enum result_status status,
                  const char *reason);
