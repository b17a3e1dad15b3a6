#pragma once

#include "cli/arguments.h"
#include "model/workload.h"
#include "store/claims.h"

enum exit_status {
    EXIT_DONE = 0,
    EXIT_REGRESSION = 1,
    EXIT_USAGE = 2,
    EXIT_INCOMPLETE = 3,
    EXIT_NO_DEVICE = 4,
    EXIT_BISECT_SKIP = 125,
    EXIT_INTERRUPTED = 130,
};

struct invocation {
    struct arena *arena;
    struct error *error;
    struct arguments arguments;
    struct claims claims;
    struct workload workload;
    int status; /* If the command returns false, the error's kind decides instead. */
};

struct example {
    const char *words; /* After the program's name. */
    const char *purpose;
};

struct command {
    const char *name;
    const char *operands; /* For the help; NULL if it takes none. */
    const char *summary;
    struct example examples[3];
    struct option_tables options;
    bool runs_a_program; /* Its operands are another program's command line. */
    const char *remarks; /* Lines for the end of the help, or NULL. */
    MUST_CHECK bool (*run)(struct invocation *invocation);
};

extern const struct command list_command;
extern const struct command run_command;
extern const struct command report_command;
extern const struct command compare_command;
extern const struct command check_command;
extern const struct command ab_command;
extern const struct command scan_command;
extern const struct command trace_command;

/* `words` leaves the program's name out. Returns the exit status. */
int commands_dispatch(size_t count, const char *const *words);
