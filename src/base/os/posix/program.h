#pragma once

#include <sys/types.h>

#include "base/os/program.h"

/* What the child does before it becomes the program. A failure leaves its cause in errno. */
struct program_setup {
    bool (*prepare)(void *user, char **variables);
    void *user;
};

/* Call it while signals are held. Without a `setup`, the program shares this process's terminal
 * and descriptors. */
MUST_CHECK bool program_start(struct arena *arena, const struct strings *command_line,
                              const struct strings *environment, const struct program_setup *setup,
                              pid_t *pid, struct error *error);

/* While signals are held: lets all of them through but SIGCHLD. */
void program_hold_only_child_signal(void);

void program_describe_ending(int status, struct program_ending *ending);
