#include "base/os/posix/witness.h"

#include <sys/socket.h>
#include <unistd.h>

#include "base/os/posix/descriptor.h"
#include "base/os/posix/janitor.h"

/* systemd and Slurm signal the processes of a job one by one. */
enum { PATIENCE_NS = 50000000 };

static bool await_same_signal(const siginfo_t *asked)
{
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, asked->si_signo);

    siginfo_t got;
    while (sigtimedwait(&only, &got, &(struct timespec){.tv_nsec = PATIENCE_NS}) > 0)
        if (got.si_pid == asked->si_pid)
            return true;
    return false;
}

static _Noreturn void answer_questions(int channel)
{
    watcher_rename("signal-witness");

    siginfo_t asked;
    while (recv(channel, &asked, sizeof asked, 0) == sizeof asked) {
        const bool answer = await_same_signal(&asked);
        if (send(channel, &answer, sizeof answer, MSG_NOSIGNAL) < 0)
            break;
    }
    _exit(0);
}

struct witness witness_start(void)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return (struct witness){.channel = -1};

    const pid_t pid = fork();
    if (pid <= 0)
        descriptor_close(&ends[0]);
    if (pid == 0)
        answer_questions(ends[1]);

    descriptor_close(&ends[1]);
    return (struct witness){pid, ends[0]};
}

bool witness_got_it_too(const struct witness *witness, const siginfo_t *signal)
{
    bool answer = false;
    return send(witness->channel, signal, sizeof *signal, MSG_NOSIGNAL) > 0 &&
           recv(witness->channel, &answer, sizeof answer, 0) > 0 && answer;
}

void witness_stop(struct witness *witness)
{
    if (witness->channel < 0)
        return;

    descriptor_close(&witness->channel);
    watcher_dismiss(witness->pid);
}
