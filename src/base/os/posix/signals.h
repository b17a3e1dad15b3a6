#pragma once

#include <signal.h>

/* Every signal but those of job control, which must go on stopping and continuing a process. */
sigset_t signals_without_job_control(void);

/* Keeps those waiting while something exists that must not be left behind. Gives the old mask. */
sigset_t signals_block(void);

/* Keeps errno as it was. */
void signals_unblock(const sigset_t *mask);
