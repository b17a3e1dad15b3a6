/* `ab` on the user's own program, which is timed from start to exit. It is not traced: that slows
 * a launch-bound program severalfold, and each driver differently. */
#pragma once

#include "compare/compare.h"
#include "session/session.h"

struct ab_program {
    struct strings command_line;
    double timeout_ns; /* For one run; infinite for no limit. */
    double budget_ns;
    bool pairs_are_fixed; /* The plan's number is run whatever the budget. */
};

/* The session is as for ab_run. It ends at the program's first failure: on the new side that is
 * the verdict, and on the base side an error. Linux only. */
MUST_CHECK bool ab_program_run(struct session *session, const struct ab_program *program,
                               struct compare_options options, struct comparison *comparison,
                               struct error *error);
