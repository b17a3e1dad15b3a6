#include "compare/program/ab.h"

bool ab_program_run(struct session *session, const struct ab_program *program,
                    struct compare_options options, struct comparison *comparison,
                    struct error *error)
{
    (void)session;
    (void)program;
    (void)options;
    (void)comparison;
    return FAIL(error, ERROR_USAGE, "ab can run a program on Linux only");
}
