/* The parameters and settings in which runs differ. */
#pragma once

#include "model/report.h"

/* One device in one report. */
struct run {
    const struct report *report;
    const struct device_report *device;
};

LIST_TYPE(runs, struct run);

/* A driver's version or library is a factor only where two took turns, as in `ab`. */
enum factor_kind { FACTOR_PARAMETER, FACTOR_SETTING, FACTOR_DRIVER, FACTOR_LIBRARY };

struct factor {
    const char *key;
    enum factor_kind kind;
};

LIST_TYPE(factors, struct factor);

/* Whether two reports' processes were measured as pairs. */
bool runs_took_turns(const struct run *left, const struct run *right);

/* Parameters come first. What follows from --samples, or from chance, is none. */
struct factors factors_that_vary(struct arena *arena, const struct runs *runs);

/* What the user chose for this run: parameters that were set, and variables of the environment. */
struct factors factors_chosen(struct arena *arena, const struct run *run);

/* Leaves out one that is there already. */
void factors_add(struct arena *arena, struct factors *factors, struct factor factor);

/* As the report has it; NULL where it is not set. */
const char *factor_value(struct arena *arena, const struct factor *factor, const struct run *run);

/* False for a parameter of another experiment. */
bool factor_may_affect(const struct factor *factor, const struct plan *plan,
                       const struct result *result);
