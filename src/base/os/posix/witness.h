/* A signal does not say whether it was sent to one process or to its whole group. A witness, an
 * idle process in the same group, tells: it gets only those of the second kind. */
#pragma once

#include <signal.h>
#include <stdbool.h>

struct witness {
    pid_t pid;
    int channel; /* -1 if there is no witness, who then sees nothing. */
};

/* Call it with the signals blocked, which the witness inherits. */
struct witness witness_start(void);

bool witness_got_it_too(const struct witness *witness, const siginfo_t *signal);
void witness_stop(struct witness *witness);
