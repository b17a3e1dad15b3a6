/* Repeats a baseline's plan on this host, and compares. */
#pragma once

#include "compare/compare.h"
#include "compare/sides/hosts.h"
#include "session/session.h"

struct check {
    const char *baseline; /* A report, or a folder of them. */
    const struct compare_options *options;
    struct session session; /* Its plan and its hooks are filled in here. */

    struct comparison comparison; /* Of the latest measurement. */

    /* Private. */
    struct sides sides;
    struct host *host;
};

/* Loads the baseline, and refuses what it can before anything is measured. `inputs` gets the files
 * that nothing may be written over. */
MUST_CHECK bool check_prepare(struct check *check, struct strings *inputs, struct error *error);

/* Measures, and after a regression once more. A report that regressed is not saved among those of
 * the baseline. */
MUST_CHECK bool check_run(struct check *check, struct error *error);
