#include "base/os/program.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/os/file.h"
#include "base/os/posix/descriptor.h"
#include "base/os/posix/environment.h"
#include "base/string.h"

struct signal_state {
    sigset_t awaited;
    sigset_t mask;
    struct sigaction on_child;
};

/* Where SIGCHLD is ignored, the program's status would be lost. */
static void take_signals(struct signal_state *state)
{
    static const int taken[] = {SIGCHLD, SIGINT,  SIGQUIT, SIGTERM,
                                SIGHUP,  SIGUSR1, SIGUSR2, SIGALRM};
    sigemptyset(&state->awaited);
    for (size_t i = 0; i < COUNT_OF(taken); i++)
        sigaddset(&state->awaited, taken[i]);
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &state->on_child);
    sigprocmask(SIG_BLOCK, &state->awaited, &state->mask);
}

static void restore_signals(const struct signal_state *state)
{
    sigaction(SIGCHLD, &state->on_child, NULL);
    sigprocmask(SIG_SETMASK, &state->mask, NULL);
}

/* Not posix_spawn, which leaves the C library's own signals ignored. Returns an errno. */
static int start(char **words, char **variables, const struct signal_state *signals, pid_t *pid)
{
    int report[2];
    if (pipe2(report, O_CLOEXEC) != 0)
        return errno;
    *pid = fork();
    int cause = *pid < 0 ? errno : 0;
    if (*pid == 0) {
        restore_signals(signals);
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

/* What the terminal sends goes to the whole group, and has reached the program already. */
static int await_end(pid_t pid, const sigset_t *awaited, int *status)
{
    siginfo_t signal;
    pid_t ended = 0;
    while ((ended = waitpid(pid, status, WNOHANG)) == 0)
        if (sigwaitinfo(awaited, &signal) > 0 && signal.si_signo != SIGCHLD &&
            signal.si_code != SI_KERNEL && signal.si_pid != pid)
            kill(pid, signal.si_signo);
    const int cause = ended < 0 ? errno : 0;
    /* One that ended the program must not end this process before it has reported. */
    while (sigtimedwait(awaited, &signal, &(struct timespec){0}) > 0)
        continue;
    return cause;
}

static struct program_ending describe_ending(int status)
{
    struct program_ending ending = {.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0};
    ending.status = ending.signal ? 128 + ending.signal : WEXITSTATUS(status);
    if (ending.signal)
        string_format(ending.description, sizeof ending.description, "died of signal %d (%s)",
                      ending.signal, strsignal(ending.signal));
    else
        string_format(ending.description, sizeof ending.description, "exited with status %d",
                      ending.status);
    return ending;
}

bool program_run(struct arena *arena, const struct strings *command_line,
                 const struct strings *environment, struct program_ending *ending,
                 struct error *error)
{
    char **words = arena_alloc(arena, command_line->count + 1, sizeof *words);
    char **variables = environment_with(arena, environment);
    TRY((words && variables) || FAIL_MEMORY(error));
    memcpy(words, command_line->items, command_line->count * sizeof *words);
    struct signal_state signals;
    pid_t pid = 0;
    int status = 0;
    take_signals(&signals);
    int cause = start(words, variables, &signals, &pid);
    if (!cause)
        cause = await_end(pid, &signals.awaited, &status);
    restore_signals(&signals);
    *ending = describe_ending(status);
    return !cause || FAIL(error, ERROR_FILE, "cannot run %s: %s", words[0], strerror(cause));
}

void program_share_fate(const struct program_ending *ending)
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
    if (!strpbrk(absolute, " :"))
        return true;
    *path = path_join(arena, folder, strrchr(absolute, '/') + 1);
    if (strpbrk(*path, " :"))
        return FAIL(error, ERROR_FILE,
                    "%s cannot be preloaded from a path with a blank or a colon; set TMPDIR to a "
                    "folder without them",
                    absolute);
    return symlink(absolute, *path) == 0 ||
           FAIL(error, ERROR_FILE, "cannot create the link %s: %s", *path, strerror(errno));
}
