/* Small wrappers around descriptors, signal masks and child processes. */
#include "base/os/posix/posix.h"

#include <errno.h>
#include <sys/wait.h>
#include <unistd.h>

ssize_t descriptor_read_some(int descriptor, struct text *content)
{
    char chunk[32 * 1024];
    ssize_t length = 0;
    do
        length = read(descriptor, chunk, sizeof chunk);
    while (length < 0 && errno == EINTR);
    if (length > 0)
        text_add_bytes(content, chunk, (size_t)length);
    return length;
}

bool descriptor_write_all(int descriptor, const void *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        const ssize_t written = write(descriptor, (const char *)bytes + done, length - done);
        if (written < 0 && errno != EINTR)
            return false;
        done += written > 0 ? (size_t)written : 0;
    }
    return true;
}

void descriptor_close(int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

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

sigset_t signals_only(int number)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, number);
    return signals;
}

bool process_is_in(pid_t child, int states)
{
    siginfo_t status = {0};
    return waitid(P_PID, (id_t)child, &status, states | WNOHANG | WNOWAIT) != 0 ||
           status.si_pid != 0;
}

double rusage_cpu_ns(const struct rusage *usage)
{
    const double seconds = (double)(usage->ru_utime.tv_sec + usage->ru_stime.tv_sec);
    const double microseconds = (double)(usage->ru_utime.tv_usec + usage->ru_stime.tv_usec);
    return seconds * NS_PER_S + microseconds * NS_PER_US;
}
