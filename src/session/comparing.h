/* The commands that compare: they load or measure two sides, and hand them to compare/. */
#pragma once

#include "compare/compare.h"
#include "session/session.h"

/* Unless told otherwise, they go on for this many times the budget of the plan. */
#define DEFAULT_BUDGETS 2

/* Adds a saved report, or a folder of them but for the file `except`, to one of the sides. `inputs`
 * gets the files that nothing may be written over. */
MUST_CHECK bool side_load(struct arena *arena, const char *path, const char *except,
                          struct strings *inputs, struct sides *sides, struct reports *side,
                          struct error *error);

/* `check` repeats a baseline's plan on this host. */

struct check {
    const char *baseline;            /* A report, or a folder of them. */
    const struct workload *workload; /* As the user gave it again; it may be empty. */
    struct compare_options options;
    double budget_ns;       /* For each device; NaN for the default. */
    struct session session; /* Its plan and its hooks are filled in here. */

    struct comparison comparison; /* The outcome so far. */

    /* Private. */
    struct sides sides; /* The new one has the runs so far. */
    struct host *host;
    bool is_done;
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

/* `ab` measures two environments in pairs of processes, so that both meet the same host. */

/* The session brings its plan and two named sides, of which the first is the base. Pairs beyond the
 * plan's are added only within `budget_ns` for each device, counted from the start. */
MUST_CHECK bool ab_run(struct session *session, struct compare_options options, double budget_ns,
                       struct comparison *comparison, struct error *error);

/* It can also time the user's own program from start to exit. That is not traced: tracing slows a
 * launch-bound program severalfold, and each driver differently. */

struct ab_program {
    struct strings command_lines[2]; /* Of the sides. */
    bool are_shell_commands;         /* Else both are one program. */
    double timeout_ns;               /* For one run; infinite for no limit. */
    double budget_ns;
    bool pairs_are_fixed; /* The plan's number is run whatever the budget. */
};

/* The session is as for ab_run. It ends at the program's first failure: on the new side that is
 * the verdict, and on the base side an error. Linux only. */
MUST_CHECK bool ab_program_run(struct session *session, const struct ab_program *program,
                               struct compare_options options, struct comparison *comparison,
                               struct error *error);
