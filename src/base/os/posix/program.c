#include "base/os/program.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/os/clock.h"
#include "base/os/file.h"
#include "base/os/posix/descriptor.h"
#include "base/os/posix/environment.h"
#include "base/os/posix/signals.h"
#include "base/os/posix/witness.h"
#include "base/string.h"

enum { NO_LOG = -1, POLL_NS = 100000000, GRACE_NS = 2000000000 };

/* Signals belong to the process, so there is one of these. */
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

void program_release_signals(void)
{
    sigaction(SIGCHLD, &before_hold.on_child, NULL);
    signals_unblock(&before_hold.mask);
}

/* In the child. Its standard error goes to `log`. */
static bool detach(int log, char **variables)
{
    environ = variables; /* For the search of its PATH. */
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);

    const int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    return nothing >= 0 && setsid() >= 0 && dup2(nothing, STDIN_FILENO) >= 0 &&
           dup2(nothing, STDOUT_FILENO) >= 0 && dup2(log, STDERR_FILENO) >= 0;
}

/* Not posix_spawn, which leaves the C library's own signals ignored. Without a `log`, the program
 * shares this process's terminal and descriptors. Returns an errno. */
static int start(char **words, char **variables, int log, pid_t *pid)
{
    int report[2];
    if (pipe2(report, O_CLOEXEC) != 0)
        return errno;

    *pid = fork();
    int cause = *pid < 0 ? errno : 0;
    if (*pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL); /* The one signal that cannot be passed on. */
        program_release_signals();
        if (log == NO_LOG || detach(log, variables))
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
    sigset_t same;
    sigemptyset(&same);
    sigaddset(&same, number);
    if (reached_group && number < SIGRTMIN)
        take_pending(&same, &(siginfo_t){0});
}

static bool asks_to_stop(int number)
{
    return number == SIGINT || number == SIGTERM || number == SIGHUP || number == SIGQUIT ||
           number == SIGXCPU;
}

static void describe_ending(int status, struct program_ending *ending)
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

    /* One that ended the program must not end this process before it has reported. */
    while (take_pending(&signals, &signal))
        ending->was_interrupted |= asks_to_stop(signal.si_signo);

    describe_ending(status, ending);
    return cause;
}

static char **words_of(struct arena *arena, const struct strings *command_line)
{
    char **words = arena_alloc(arena, command_line->count + 1, sizeof *words);
    if (words)
        memcpy(words, command_line->items, command_line->count * sizeof *words);
    return words;
}

bool program_run(struct arena *arena, const struct strings *command_line,
                 const struct strings *environment, struct program_ending *ending,
                 struct error *error)
{
    char **words = words_of(arena, command_line);
    char **variables = environment_with(arena, environment);
    if (!words || !variables)
        return FAIL_MEMORY(error);

    pid_t pid = 0;
    int cause = start(words, variables, NO_LOG, &pid);
    if (!cause)
        cause = await_end(pid, ending);
    if (cause)
        return FAIL(error, ERROR_FILE, "cannot run %s: %s", words[0], strerror(cause));

    return true;
}

static void await_child(void)
{
    sigset_t child;
    sigemptyset(&child);
    sigaddset(&child, SIGCHLD);
    sigtimedwait(&child, NULL, &(struct timespec){.tv_nsec = POLL_NS});
}

/* Leaves it unreaped, so that its group's number cannot be reused. */
static bool has_ended(pid_t program)
{
    siginfo_t state = {0};
    return waitid(P_PID, (id_t)program, &state, WEXITED | WNOHANG | WNOWAIT) != 0 || state.si_pid;
}

static void end_group(pid_t program)
{
    kill(-program, SIGTERM);
    for (int64_t end_ns = clock_now_ns() + GRACE_NS;
         !has_ended(program) && clock_now_ns() < end_ns;)
        await_child();
    kill(-program, SIGKILL);
}

/* Returns an errno. */
static int time_to_end(const struct timed_run *run, pid_t program, int64_t begin_ns,
                       struct program_timing *timing)
{
    /* The watch must hear of Ctrl-C. */
    sigset_t mask = before_hold.mask;
    sigaddset(&mask, SIGCHLD);
    signals_unblock(&mask);

    for (bool runs_on = true; runs_on;) {
        await_child();
        runs_on = !has_ended(program);
        timing->wall_ns = (double)(clock_now_ns() - begin_ns);
        timing->has_timed_out = runs_on && timing->wall_ns > run->timeout_ns;
        timing->ending.was_interrupted = !run->watch(run->user);
        if (runs_on && (timing->has_timed_out || timing->ending.was_interrupted)) {
            end_group(program);
            runs_on = false;
        }
    }

    int status = 0;
    struct rusage usage;
    if (TEMP_FAILURE_RETRY(wait4(program, &status, 0, &usage)) < 0)
        return errno;

    describe_ending(status, &timing->ending);
    timing->cpu_ns = (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * NS_PER_S +
                     (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * NS_PER_US;
    return 0;
}

static void read_end(int log, char *end, size_t size)
{
    const off_t length = lseek(log, 0, SEEK_END);
    const off_t wanted = (off_t)at_most((size_t)length, size - 1);
    IGNORE_FAILURE(pread(log, end, (size_t)wanted, length - wanted));
}

bool program_time(struct arena *arena, const struct timed_run *run, struct program_timing *timing,
                  struct error *error)
{
    *timing = (struct program_timing){0};
    char **words = words_of(arena, run->command_line);
    char **variables = environment_with(arena, run->environment);
    if (!words || !variables)
        return FAIL_MEMORY(error);

    int log = memfd_create("standard error", MFD_CLOEXEC);
    if (log < 0)
        return FAIL(error, ERROR_SYSTEM, "cannot make a file in memory: %s", strerror(errno));

    program_hold_signals();
    const int64_t begin_ns = clock_now_ns();
    pid_t pid = 0;
    int cause = start(words, variables, log, &pid);
    if (!cause)
        cause = time_to_end(run, pid, begin_ns, timing);
    program_release_signals();

    read_end(log, timing->last_printed, sizeof timing->last_printed);
    descriptor_close(&log);
    if (cause)
        return FAIL(error, ERROR_FILE, "cannot run %s: %s", words[0], strerror(cause));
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
    if (!strpbrk(absolute, " :"))
        return true;

    *path = path_join(arena, folder, strrchr(absolute, '/') + 1);
    if (strpbrk(*path, " :"))
        return FAIL(error, ERROR_FILE,
                    "%s cannot be preloaded from a path with a blank or a colon; set TMPDIR to a "
                    "folder without them",
                    absolute);

    if (symlink(absolute, *path) != 0)
        return FAIL(error, ERROR_FILE, "cannot create the link %s: %s", *path, strerror(errno));
    return true;
}
