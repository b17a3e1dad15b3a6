#include "base/os/posix/signals.h"

#include <stddef.h>

sigset_t signals_without_job_control(void)
{
    sigset_t signals;
    sigfillset(&signals);
    sigdelset(&signals, SIGTSTP);
    sigdelset(&signals, SIGTTIN);
    sigdelset(&signals, SIGTTOU);
    sigdelset(&signals, SIGCONT);
    return signals;
}

sigset_t signals_block(void)
{
    const sigset_t signals = signals_without_job_control();
    sigset_t mask;
    pthread_sigmask(SIG_BLOCK, &signals, &mask);
    return mask;
}

void signals_unblock(const sigset_t *mask)
{
    pthread_sigmask(SIG_SETMASK, mask, NULL);
}
