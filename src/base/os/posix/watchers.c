/* Two kinds of idle process that do what cllatency cannot do itself.
 *
 * SIGKILL gives a process no chance to clean up. So a janitor, outside its process group, waits for
 * it to die and then cleans up for it.
 *
 * A signal does not say whether it was sent to one process or to its whole group. A witness, in the
 * same group, gets only the second kind, and can be asked whether it got a signal too. */
#include "base/os/posix/posix.h"

#include <errno.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/os/file.h"

/* More than cllatency itself ever has open. */
enum { INHERITED_DESCRIPTORS = 256 };

/* Under its parent's name, a forked watcher would be reached by `pkill cllatency` too. */
static void watcher_rename(const char *name)
{
    memset(program_invocation_name, 0, strlen(program_invocation_name));
    prctl(PR_SET_NAME, name);
}

void watcher_dismiss(pid_t watcher)
{
    kill(watcher, SIGKILL);
    IGNORE_FAILURE(TEMP_FAILURE_RETRY(waitpid(watcher, NULL, 0)));
}

static void await_death_of(pid_t parent)
{
    const sigset_t hangup = signals_only(SIGHUP);
    prctl(PR_SET_PDEATHSIG, SIGHUP);
    while (getppid() == parent)
        sigwaitinfo(&hangup, NULL);
}

bool janitor_start(void (*clean_up)(const void *), const void *argument, pid_t *janitor,
                   struct error *error)
{
    const pid_t parent = getpid();
    const sigset_t mask = signals_block();
    *janitor = fork();
    if (*janitor == 0) {
        watcher_rename("janitor");
        for (int descriptor = 0; descriptor < INHERITED_DESCRIPTORS; descriptor++)
            close(descriptor);
        await_death_of(parent);
        clean_up(argument);
        _exit(0);
    }

    signals_unblock(&mask);
    if (*janitor < 0 || setpgid(*janitor, *janitor) != 0)
        return FAIL(error, ERROR_SYSTEM, "cannot start a process: %s", strerror(errno));
    return true;
}

/* What is left of a killed program may still be adding files. */
static void remove_abandoned(const void *path)
{
    for (int tries = 0; tries < 100 && file_kind(path) == FILE_FOLDER; tries++)
        folder_remove(path);
}

bool scratch_folder_create(struct arena *arena, struct scratch_folder *folder, struct error *error)
{
    *folder = (struct scratch_folder){0};
    TRY(folder_create_temporary(arena, &folder->path, error));
    if (janitor_start(remove_abandoned, folder->path, &folder->janitor, error))
        return true;

    folder_remove(folder->path);
    return false;
}

void scratch_folder_remove(struct scratch_folder *folder)
{
    remove_abandoned(folder->path);
    watcher_dismiss(folder->janitor);
}

/* systemd and Slurm signal the processes of a job one by one. */
enum { PATIENCE_NS = 50000000 };

static bool await_same_signal(const siginfo_t *asked)
{
    const sigset_t only = signals_only(asked->si_signo);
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
