/* Repeats a baseline's plan on this host, and compares. */
#pragma once

#include "compare/compare.h"
#include "compare/sides/hosts.h"
#include "session/session.h"

enum check_stage { CHECK_MEASURING, CHECK_CONFIRMING, CHECK_DONE };

struct check {
    const char *baseline; /* A report, or a folder of them. */
    struct compare_options options;
    double budget_ns;       /* For each device; NaN for the default. */
    struct session session; /* Its plan and its hooks are filled in here. */

    struct comparison comparison; /* The outcome so far. */

    /* Private. */
    struct sides sides; /* The new one has the runs that count so far. */
    struct host *host;
    enum check_stage stage;
    bool was_refuted; /* A regression was seen, and then ruled out. */
    size_t runs;
    int64_t begin_ns;
    struct reports unsaved; /* Where they may go depends on the verdict. */
};

/* Loads the baseline, and refuses what it can before anything is measured. `inputs` gets the files
 * that nothing may be written over. */
MUST_CHECK bool check_prepare(struct check *check, struct strings *inputs, struct error *error);

/* Measures until the comparison is settled, and after a regression once more. A report that
 * regressed is not saved among those of the baseline. */
MUST_CHECK bool check_run(struct check *check, struct error *error);
