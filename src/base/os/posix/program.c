/* Starts the user's program, and passes signals on to it. */
#include "base/os/program.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/os/file.h"
#include "base/os/posix/posix.h"
#include "base/string.h"

/* What program_release_signals puts back. Signals belong to the process, so this is global. */
static struct {
    sigset_t mask;
    struct sigaction on_child;
} before_hold;

void program_hold_signals(void)
{
    /* Where SIGCHLD is ignored, the program's status would be lost. */
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &before_hold.on_child);
    before_hold.mask = signals_block();
}

void program_hold_only_child_signal(void)
{
    sigset_t mask = before_hold.mask;
    sigaddset(&mask, SIGCHLD);
    signals_unblock(&mask);
}

void program_release_signals(void)
{
    sigaction(SIGCHLD, &before_hold.on_child, NULL);
    signals_unblock(&before_hold.mask);
}

/* Returns an errno. It forks, because posix_spawn leaves the C library's own signals ignored. */
static int start(char **words, char **variables, const struct program_setup *setup, pid_t *pid)
{
    int report[2];
    if (pipe2(report, O_CLOEXEC) != 0)
        return errno;

    *pid = fork();
    int cause = *pid < 0 ? errno : 0;
    if (*pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL); /* The one signal that cannot be passed on. */
        program_release_signals();
        if (!setup || setup->prepare(setup->user, variables))
            execvpe(words[0], words, variables);
        cause = errno;
        _exit(descriptor_write_all(report[1], &cause, sizeof cause) ? 127 : 126);
    }

    descriptor_close(&report[1]);
    if (*pid > 0 && read(report[0], &cause, sizeof cause) > 0)
        waitpid(*pid, NULL, 0);
    descriptor_close(&report[0]);
    return cause;
}

static bool take_pending(const sigset_t *signals, siginfo_t *signal)
{
    return sigtimedwait(signals, signal, &(struct timespec){0}) > 0;
}

/* Sends the program a signal that this process got, unless the program sent it or got it too. */
static void pass_on(const siginfo_t *signal, pid_t program, const struct witness *witness)
{
    const int number = signal->si_signo;
    if (signal->si_code == SI_QUEUE) {
        if (signal->si_pid != program)
            sigqueue(program, number, signal->si_value);
        return;
    }

    const bool reached_group = witness_got_it_too(witness, signal);
    if (signal->si_pid != program && !(reached_group && getpgid(program) == getpgrp()))
        kill(program, number);

    /* timeout(1) signals its child and then the group, which the witness saw as one signal. */
    const sigset_t same = signals_only(number);
    if (reached_group && number < SIGRTMIN)
        take_pending(&same, &(siginfo_t){0});
}

static bool asks_to_stop(int number)
{
    return number == SIGINT || number == SIGTERM || number == SIGHUP || number == SIGQUIT ||
           number == SIGXCPU;
}

void program_describe_ending(int status, struct program_ending *ending)
{
    if (WIFSIGNALED(status)) {
        ending->signal = WTERMSIG(status);
        ending->status = 128 + ending->signal;
        string_format(ending->description, sizeof ending->description, "died of signal %d (%s)",
                      ending->signal, strsignal(ending->signal));
    } else {
        ending->status = WEXITSTATUS(status);
        string_format(ending->description, sizeof ending->description, "exited with status %d",
                      ending->status);
    }
}

/* Returns an errno. */
static int await_end(pid_t program, struct program_ending *ending)
{
    const sigset_t signals = signals_without_job_control();
    struct witness witness = witness_start();
    siginfo_t signal;
    int status = 0;
    pid_t ended = 0;

    while ((ended = waitpid(program, &status, WNOHANG)) == 0) {
        if (sigwaitinfo(&signals, &signal) > 0 && signal.si_signo != SIGCHLD) {
            ending->was_interrupted |= asks_to_stop(signal.si_signo);
            pass_on(&signal, program, &witness);
        }
    }
    const int cause = ended < 0 ? errno : 0;
    witness_stop(&witness);

    /* A signal that ended the program must not end this process before it has reported. */
    while (take_pending(&signals, &signal))
        ending->was_interrupted |= asks_to_stop(signal.si_signo);

    program_describe_ending(status, ending);
    return cause;
}

bool program_start(struct arena *arena, const struct strings *command_line,
                   const struct strings *environment, const struct program_setup *setup, pid_t *pid,
                   struct error *error)
{
    char **words = arena_alloc(arena, command_line->count + 1, sizeof *words);
    char **variables = environment_with(arena, environment);
    if (!words || !variables)
        return FAIL_MEMORY(error);

    memcpy(words, command_line->items, command_line->count * sizeof *words);
    const int cause = start(words, variables, setup, pid);
    if (cause)
        return FAIL(error, ERROR_FILE, "cannot run %s: %s", words[0], strerror(cause));
    return true;
}

bool program_run(struct arena *arena, const struct strings *command_line,
                 const struct strings *environment, struct program_ending *ending,
                 struct error *error)
{
    pid_t pid = 0;
    TRY(program_start(arena, command_line, environment, NULL, &pid, error));

    const int cause = await_end(pid, ending);
    if (cause)
        return FAIL(error, ERROR_SYSTEM, "cannot wait for %s: %s", command_line->items[0],
                    strerror(cause));
    return true;
}

void reraise_signal(const struct program_ending *ending)
{
    if (!ending->signal)
        return;

    /* A core of this process would replace the program's. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    sigaction(ending->signal, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    kill(getpid(), ending->signal);
}

bool program_absolute_path(struct arena *arena, const char *file, const char **path,
                           struct error *error)
{
    char absolute[PATH_MAX];
    if (!realpath(file, absolute))
        return FAIL(error, ERROR_FILE, "cannot find %s: %s", file, strerror(errno));

    *path = arena_copy(arena, absolute);
    return arena_check(arena, error);
}

bool program_library_path(struct arena *arena, const char *file, const char *folder,
                          const char **path, struct error *error)
{
    const char *absolute = NULL;
    TRY(program_absolute_path(arena, file, &absolute, error));
    *path = absolute;
    if (!strchr(absolute, ':'))
        return true;

    *path = path_join(arena, folder, strrchr(absolute, '/') + 1);
    if (strchr(*path, ':'))
        return FAIL(error, ERROR_FILE,
                    "a loader cannot be given %s, whose path has a colon; set TMPDIR to a folder "
                    "without one",
                    absolute);

    if (symlink(absolute, *path) != 0)
        return FAIL(error, ERROR_FILE, "cannot create the link %s: %s", *path, strerror(errno));
    return true;
}
