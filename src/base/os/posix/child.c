/* A worker's process and its channel, from both sides. The channel is a socket, descriptor 3. */
#include "base/os/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/os/clock.h"
#include "base/os/posix/posix.h"
#include "base/string.h"

enum { CHANNEL_DESCRIPTOR = 3 };

struct child {
    pid_t pid;
    int channel;
    int output;
};

static int set_up_descriptors(posix_spawn_file_actions_t *actions, int channel, int output)
{
    int cause = posix_spawn_file_actions_adddup2(actions, output, STDOUT_FILENO);
    if (!cause)
        cause = posix_spawn_file_actions_adddup2(actions, output, STDERR_FILENO);
    if (!cause)
        cause = posix_spawn_file_actions_adddup2(actions, channel, CHANNEL_DESCRIPTOR);
    if (!cause)
        cause = posix_spawn_file_actions_addopen(actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    return cause;
}

/* In a group of its own, Ctrl-C misses the child and a kill reaches the driver's helpers too. */
static int spawn_in_own_group(pid_t *pid, const char *program,
                              const posix_spawn_file_actions_t *actions, char **variables)
{
    posix_spawnattr_t attributes;
    int cause = posix_spawnattr_init(&attributes);
    if (cause)
        return cause;
    char *arguments[] = {(char *)program, NULL};
    cause = posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    if (!cause)
        cause = posix_spawn(pid, program, actions, &attributes, arguments, variables);
    posix_spawnattr_destroy(&attributes);
    return cause;
}

static int spawn(pid_t *pid, const char *program, const struct strings *environment, int channel,
                 int output)
{
    posix_spawn_file_actions_t actions;
    int cause = posix_spawn_file_actions_init(&actions);
    if (cause)
        return cause;
    struct arena scratch = {0};
    char **variables = environment_with(&scratch, environment);
    cause = variables ? set_up_descriptors(&actions, channel, output) : ENOMEM;
    if (!cause)
        cause = spawn_in_own_group(pid, program, &actions, variables);
    arena_release(&scratch);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

/* A child that dies early is no error here: its ending tells more than a broken pipe would. */
static void send_request(const struct child *child, const struct text *request)
{
    for (size_t done = 0; done < request->length;) {
        const ssize_t sent =
            send(child->channel, request->bytes + done, request->length - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            break;
        done += sent > 0 ? (size_t)sent : 0;
    }
    shutdown(child->channel, SHUT_WR);
}

static void child_free(struct child *child)
{
    descriptor_close(&child->channel);
    descriptor_close(&child->output);
    free(child);
}

bool child_start(const char *program, const struct strings *environment, const struct text *request,
                 struct child **child, struct error *error)
{
    struct child *started = malloc(sizeof *started);
    if (!started)
        return FAIL_MEMORY(error);
    int channel[2] = {-1, -1};
    int output[2] = {-1, -1};
    const bool connected = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channel) == 0 &&
                           pipe2(output, O_CLOEXEC) == 0;
    *started = (struct child){.channel = channel[0], .output = output[0]};
    const int cause =
        connected ? spawn(&started->pid, program, environment, channel[1], output[1]) : errno;
    descriptor_close(&channel[1]);
    descriptor_close(&output[1]);
    if (!connected || cause) {
        child_free(started);
        return FAIL(error, ERROR_SYSTEM, "cannot start %s: %s", program, strerror(cause));
    }
    send_request(started, request);
    *child = started;
    return true;
}

bool child_receive(struct child *child, int64_t wait_ns, struct text *answer, struct text *printed)
{
    /* Asked first: all that an ended child wrote is then sure to be seen below. */
    const bool ended = process_is_in(child->pid, WEXITED);
    struct pollfd sources[] = {{child->channel, POLLIN, 0}, {child->output, POLLIN, 0}};
    const int ready = poll(sources, COUNT_OF(sources), ended ? 0 : (int)(wait_ns / 1000000));
    if (ready < 0)
        return errno == EINTR;
    if (sources[0].revents && descriptor_read_some(child->channel, answer) <= 0)
        descriptor_close(&child->channel);
    if (sources[1].revents && descriptor_read_some(child->output, printed) <= 0)
        descriptor_close(&child->output);
    return (child->channel >= 0 || child->output >= 0) && (ready > 0 || !ended);
}

static bool await_state(const struct child *child, int states, int64_t patience_ns)
{
    const int64_t deadline_ns = clock_now_ns() + patience_ns;
    while (!process_is_in(child->pid, states)) {
        if (clock_now_ns() >= deadline_ns)
            return false;
        clock_sleep_ns(100000);
    }
    return true;
}

/* The child stops itself. One that does not shows as a hang later. */
void child_hold(struct child *child)
{
    await_state(child, WSTOPPED | WEXITED, KILL_PATIENCE_NS);
}

void child_resume(struct child *child)
{
    kill(child->pid, SIGCONT);
}

static const char *signal_name(int number)
{
    static const char *const names[NSIG] = {
        [SIGSEGV] = "SIGSEGV", [SIGABRT] = "SIGABRT", [SIGBUS] = "SIGBUS",   [SIGILL] = "SIGILL",
        [SIGFPE] = "SIGFPE",   [SIGKILL] = "SIGKILL", [SIGTERM] = "SIGTERM", [SIGTRAP] = "SIGTRAP",
    };

    return string_or(names[number], "a signal");
}

struct child_ending child_finish(struct child *child, int64_t grace_ns)
{
    await_state(child, WEXITED, grace_ns);
    kill(-child->pid, SIGKILL);
    struct child_ending ending = {.description = "could not be killed"};
    int status = 0;
    if (await_state(child, WEXITED, KILL_PATIENCE_NS) &&
        waitpid(child->pid, &status, 0) == child->pid) {
        ending.succeeded = WIFEXITED(status) && WEXITSTATUS(status) == 0;
        if (WIFSIGNALED(status))
            string_format(ending.description, sizeof ending.description,
                          "died of %s (signal %d, %s)", signal_name(WTERMSIG(status)),
                          WTERMSIG(status), strsignal(WTERMSIG(status)));
        else
            string_format(ending.description, sizeof ending.description, "exited with status %d",
                          WEXITSTATUS(status));
    }
    child_free(child);
    return ending;
}

bool parent_connect(struct text *request, struct error *error)
{
    /* Should the parent die before this, the first parent_send fails instead. */
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 ||
        fcntl(CHANNEL_DESCRIPTOR, F_SETFD, FD_CLOEXEC) != 0)
        return FAIL(error, ERROR_USAGE, "no channel to a parent: %s", strerror(errno));
    ssize_t length = 0;
    do
        length = descriptor_read_some(CHANNEL_DESCRIPTOR, request);
    while (length > 0);
    if (length < 0)
        return FAIL(error, ERROR_SYSTEM, "cannot read the request: %s", strerror(errno));
    return text_check(request, error);
}

bool parent_send(const struct text *answer)
{
    return descriptor_write_all(CHANNEL_DESCRIPTOR, answer->bytes, answer->length);
}

bool parent_await_resume(void)
{
    return raise(SIGSTOP) == 0;
}

_Noreturn void parent_leave(int status)
{
    _Exit(status);
}
