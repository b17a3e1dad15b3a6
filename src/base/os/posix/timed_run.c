/* Times one of the many runs of a program that `ab` compares. Every run must meet the same
 * conditions, so each gets a session of its own and the same input, and leaves no process behind.
 */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/os/clock.h"
#include "base/os/posix/posix.h"

enum { POLL_NS = 100000000, GRACE_NS = 2000000000, LOG_BYTES_KEPT = 1 << 20 };

struct run_state {
    pid_t *group; /* In memory that is shared with the child and the janitor. */
    int log;      /* The program's standard error. */

    /* A pipe gives its bytes only once, but scripts often inherit one that never gives any. So the
     * program gets an empty pipe in its place, which ends when the real one does. */
    int stand_in[2];
    bool has_piped_input;
};

static bool input_is_pipe(void)
{
    struct stat status;
    return fstat(STDIN_FILENO, &status) == 0 &&
           (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode));
}

/* Once the real pipe has bytes or has ended, this notes which, and ends the stand-in. */
static void watch_pipe(struct run_state *state)
{
    struct pollfd input = {STDIN_FILENO, POLLIN};
    if (state->stand_in[1] < 0 || poll(&input, 1, 0) <= 0)
        return;

    int bytes = 0;
    state->has_piped_input = ioctl(STDIN_FILENO, FIONREAD, &bytes) != 0 || bytes > 0;
    descriptor_close(&state->stand_in[1]);
}

/* Runs in the child, before it becomes the program. */
static bool detach(void *user, char **variables)
{
    const struct run_state *state = user;
    environ = variables; /* For the search of its PATH. */
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);

    const int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    const bool is_closed = fcntl(STDIN_FILENO, F_GETFD) != 0; /* See terminal_start. */
    int input = is_closed || isatty(STDIN_FILENO) ? nothing : STDIN_FILENO;
    if (state->stand_in[0] >= 0)
        input = state->stand_in[0];

    *state->group = getpid();
    return nothing >= 0 && setsid() >= 0 && dup2(input, STDIN_FILENO) >= 0 &&
           dup2(nothing, STDOUT_FILENO) >= 0 && dup2(state->log, STDERR_FILENO) >= 0;
}

static void kill_group(const void *group)
{
    const pid_t leader = *(const pid_t *)group;
    if (leader > 0)
        kill(-leader, SIGKILL);
}

static void await_child(void)
{
    const sigset_t child = signals_only(SIGCHLD);
    sigtimedwait(&child, NULL, &(struct timespec){.tv_nsec = POLL_NS});
}

static void ask_group_to_end(pid_t program)
{
    kill(-program, SIGTERM);
    const int64_t end_ns = clock_now_ns() + GRACE_NS;
    while (!process_is_in(program, WEXITED) && clock_now_ns() < end_ns)
        await_child();
}

/* The log is in memory, which a program that prints without end would use up. */
static void trim_log(int log)
{
    const off_t excess = lseek(log, 0, SEEK_END) - LOG_BYTES_KEPT;
    if (excess > 0)
        IGNORE_FAILURE(fallocate(log, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, excess));
}

static void watch_to_end(const struct timed_run *run, struct run_state *state, int64_t begin_ns,
                         struct program_timing *timing)
{
    program_hold_only_child_signal(); /* run->watch must learn of Ctrl-C. */
    for (bool runs_on = true; runs_on;) {
        await_child();
        runs_on = !process_is_in(*state->group, WEXITED);
        timing->wall_ns = (double)(clock_now_ns() - begin_ns);
        timing->has_timed_out = runs_on && timing->wall_ns > run->timeout_ns;
        timing->ending.was_interrupted = !run->watch(run->user);
        watch_pipe(state);
        trim_log(state->log);

        const bool must_end =
            timing->has_timed_out || timing->ending.was_interrupted || state->has_piped_input;
        if (runs_on && must_end) {
            ask_group_to_end(*state->group);
            runs_on = false;
        }
    }
}

static MUST_CHECK bool time_to_end(struct arena *arena, const struct timed_run *run,
                                   struct run_state *state, struct program_timing *timing,
                                   struct error *error)
{
    const int64_t begin_ns = clock_now_ns();
    pid_t program = 0;
    TRY(program_start(arena, run->command_line, run->environment,
                      &(struct program_setup){detach, state}, &program, error));
    watch_to_end(run, state, begin_ns, timing);

    /* What it left running would slow the next run down. */
    kill_group(state->group);
    *state->group = 0;

    int status = 0;
    struct rusage usage;
    if (TEMP_FAILURE_RETRY(wait4(program, &status, 0, &usage)) < 0)
        return FAIL(error, ERROR_SYSTEM, "cannot wait for the program: %s", strerror(errno));

    program_describe_ending(status, &timing->ending);
    timing->cpu_ns = rusage_cpu_ns(&usage);
    return true;
}

static void read_end(int log, char *end, size_t size)
{
    const off_t length = lseek(log, 0, SEEK_END);
    const off_t wanted = (off_t)at_most((size_t)length, size - 1);
    IGNORE_FAILURE(pread(log, end, (size_t)wanted, length - wanted));
}

static MUST_CHECK bool time_with_janitor(struct arena *arena, const struct timed_run *run,
                                         struct run_state *state, struct program_timing *timing,
                                         struct error *error)
{
    pid_t janitor = 0;
    TRY(janitor_start(kill_group, state->group, &janitor, error));

    program_hold_signals();
    const bool was_timed = time_to_end(arena, run, state, timing, error);
    program_release_signals();

    watcher_dismiss(janitor);
    read_end(state->log, timing->last_printed, sizeof timing->last_printed);
    return was_timed;
}

static MUST_CHECK bool time_with_input(struct arena *arena, const struct timed_run *run,
                                       struct run_state *state, struct program_timing *timing,
                                       struct error *error)
{
    const off_t input_start = lseek(STDIN_FILENO, 0, SEEK_CUR);
    watch_pipe(state);
    if (!state->has_piped_input)
        TRY(time_with_janitor(arena, run, state, timing, error));

    if (state->has_piped_input)
        return FAIL(error, ERROR_USAGE,
                    "the standard input comes through a pipe, so it cannot be given to every run. "
                    "Save it and use `< FILE`, or `< /dev/null` if the program needs none");
    if (input_start >= 0 && lseek(STDIN_FILENO, input_start, SEEK_SET) < 0)
        return FAIL(error, ERROR_FILE, "cannot rewind the standard input for the next run: %s",
                    strerror(errno));
    return true;
}

/* It is appended to, because a script's `>/dev/stderr` opens it anew and empties it. The next write
 * at the old position would leave a gap of zeros, which would hide the text after it. */
static int create_log(void)
{
    int log = memfd_create("standard error", MFD_CLOEXEC);
    if (log >= 0 && fcntl(log, F_SETFL, O_APPEND) != 0)
        descriptor_close(&log);
    return log;
}

bool program_time(struct arena *arena, const struct timed_run *run, struct program_timing *timing,
                  struct error *error)
{
    *timing = (struct program_timing){0};
    void *shared =
        mmap(NULL, sizeof(pid_t), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) /* NOLINT(performance-no-int-to-ptr) */
        return FAIL_MEMORY(error);

    struct run_state state = {shared, create_log(), {-1, -1}};
    bool was_timed = false;
    if (state.log < 0 || (input_is_pipe() && pipe2(state.stand_in, O_CLOEXEC) != 0))
        error_set(error, ERROR_SYSTEM, "cannot prepare the program's streams: %s", strerror(errno));
    else
        was_timed = time_with_input(arena, run, &state, timing, error);

    descriptor_close(&state.log);
    descriptor_close(&state.stand_in[0]);
    descriptor_close(&state.stand_in[1]);
    munmap(shared, sizeof(pid_t));
    return was_timed;
}
