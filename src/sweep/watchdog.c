/* Starts workers and watches them. A worker sends a message at every step, and ten a second during
 * a long one. If it is silent for longer than the timeout, it has hung and is killed. Whether it
 * hangs, crashes or fails, the reason names its last step and quotes what the driver last
 * printed. */
#include "sweep/launcher.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "base/os/child.h"
#include "base/os/clock.h"
#include "base/os/file.h"
#include "base/string.h"
#include "base/utf8.h"

bool helper_find(struct arena *arena, const char *name, const char *build_folder, const char **path,
                 struct error *error)
{
    const char *own_folder = NULL;
    TRY(path_of_own_folder(arena, &own_folder, error));
    const char *const folders[] = {own_folder, path_join(arena, own_folder, build_folder),
                                   path_join(arena, own_folder, HELPERS_FROM_BIN)};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        *path = path_join(arena, folders[i], name);
        if (file_kind(*path) != FILE_ABSENT)
            return true;
    }
    return FAIL(error, ERROR_SYSTEM, "cannot find %s in %s or %s; install cllatency again", name,
                folders[0], folders[2]);
}

#define LONGEST_EXIT_NS (10 * NS_PER_S)

enum {
    POLL_NS = 100000000,
    EXIT_GRACE_NS = 2000000000,
    KEPT_OUTPUT_BYTES = 2048,
    QUOTED_LINES = 3,
    QUOTED_BYTES = 400
};

struct watchdog {
    const struct launcher *launcher;
    struct worker_outcome *outcome;
    struct child *child;
    struct text answer;
    struct text printed;
};

/* Returns whether there were any. A worker whose memory a driver has damaged may send nonsense. */
static bool take_messages(struct watchdog *watchdog)
{
    struct arena *arena = watchdog->launcher->arena;
    struct worker_outcome *outcome = watchdog->outcome;
    size_t offset = 0;
    struct wire_record message;
    struct error error;
    while (!outcome->complaint && wire_next(&watchdog->answer, &offset, &message))
        if (!outcome_take(arena, outcome, &message, &error))
            outcome->complaint = arena_format(arena, "%s: %s", outcome->step, error.message);
    text_drop_front(&watchdog->answer, offset);

    if (watchdog->printed.length > KEPT_OUTPUT_BYTES)
        text_drop_front(&watchdog->printed, watchdog->printed.length - KEPT_OUTPUT_BYTES);
    return offset > 0;
}

static bool is_interrupted(const struct watchdog *watchdog)
{
    const struct launcher *launcher = watchdog->launcher;
    return launcher->watch && !launcher->watch(launcher->user, watchdog->outcome->step);
}

/* Follows the worker until it ends or yields. Only messages count as a heartbeat, and not printed
 * text, because a driver may hang in a loop that prints. */
static enum worker_ending follow(struct watchdog *watchdog)
{
    int64_t silent_ns = 0;
    bool is_alive = true;
    while (!is_interrupted(watchdog)) {
        if ((double)silent_ns > watchdog->launcher->timeout_ns)
            return watchdog->outcome->complaint ? WORKER_FAILED : WORKER_HUNG;
        if (!is_alive)
            return WORKER_FAILED;

        const int64_t begin_ns = clock_now_ns();
        is_alive = child_receive(watchdog->child, POLL_NS, &watchdog->answer, &watchdog->printed);

        /* Time in which this process was itself stopped is not held against the worker. */
        const int64_t waited_ns = clock_now_ns() - begin_ns;
        silent_ns += waited_ns < 2 * (int64_t)POLL_NS ? waited_ns : POLL_NS;
        if (take_messages(watchdog))
            silent_ns = 0;
        if (watchdog->outcome->ending != WORKER_FAILED)
            return watchdog->outcome->ending;
    }
    return WORKER_INTERRUPTED;
}

static const char *quote_last_lines(struct arena *arena, struct text *printed)
{
    for (size_t i = 0; i < printed->length; i++)
        if (printed->bytes[i] == '\0')
            printed->bytes[i] = ' ';

    const char *all = printed->bytes ? string_trim(printed->bytes) : "";
    const char *end = all + strlen(all);
    const char *begin = end;
    for (size_t line_ends = 0; begin > all && end - begin < QUOTED_BYTES; begin--) {
        line_ends += begin[-1] == '\n';
        if (line_ends == QUOTED_LINES)
            break;
    }
    return *begin ? arena_format(arena, "; the driver printed: %s", utf8_clean(arena, begin)) : "";
}

static const char *explain(struct watchdog *watchdog, const struct child_ending *ending)
{
    struct arena *arena = watchdog->launcher->arena;
    const struct worker_outcome *outcome = watchdog->outcome;
    const char *printed = quote_last_lines(arena, &watchdog->printed);
    if (outcome->ending == WORKER_HUNG)
        return arena_format(arena, "%s: timed out, with no sign of life for %s%s", outcome->step,
                            number_duration(watchdog->launcher->timeout_ns).text, printed);
    if (outcome->complaint)
        return arena_format(arena, "%s%s", utf8_clean(arena, outcome->complaint), printed);
    return arena_format(arena, "%s: the worker %s%s", outcome->step, ending->description, printed);
}

static MUST_CHECK bool start(const struct launcher *launcher, const struct job *job,
                             struct worker_outcome *outcome, struct watchdog *watchdog,
                             struct error *error)
{
    *outcome = (struct worker_outcome){WORKER_FAILED, .profile = job->profile,
                                       .step = "starting the worker"};
    *watchdog = (struct watchdog){launcher, outcome};

    struct arena *arena = launcher->arena;
    struct strings environment = {0};
    FOR_EACH (const char *, change, &launcher->environment)
        LIST_PUSH(arena, &environment, *change);
    if (job->device.driver) {
        LIST_PUSH(arena, &environment,
                  arena_format(arena, "OCL_ICD_VENDORS=%s", job->device.driver));
        LIST_PUSH(arena, &environment, "OCL_ICD_FILENAMES=");
    }
    TRY(arena_check(arena, error));

    struct text request = {0};
    wire_append(&request, MESSAGE_JOB, &job_shape, job);
    const bool started =
        text_check(&request, error) &&
        child_start(launcher->program, &environment, &request, &watchdog->child, error);
    text_release(&request);
    return started;
}

/* It goes on reading, for a driver may print as it is unloaded. False if the worker hangs. */
static bool await_exit(struct watchdog *watchdog, double patience_ns)
{
    const int64_t deadline_ns = clock_now_ns() + (int64_t)patience_ns;
    while (child_receive(watchdog->child, POLL_NS, &watchdog->answer, &watchdog->printed)) {
        take_messages(watchdog);
        if (clock_now_ns() > deadline_ns || is_interrupted(watchdog))
            return false;
    }
    return true;
}

static void await_clean_exit(struct watchdog *watchdog)
{
    struct arena *arena = watchdog->launcher->arena;
    const double patience_ns = fmin(watchdog->launcher->timeout_ns, LONGEST_EXIT_NS);
    const bool has_left = await_exit(watchdog, patience_ns);
    const struct child_ending ending =
        child_finish(watchdog->child, has_left ? (int64_t)patience_ns : 0);
    if (ending.succeeded || is_interrupted(watchdog))
        return;

    const char *how = ending.description;
    if (!has_left)
        how = arena_format(arena, "hung for %s", number_duration(patience_ns).text);
    watchdog->outcome->bad_exit =
        arena_format(arena, "%s%s", how, quote_last_lines(arena, &watchdog->printed));
}

static void finish(struct watchdog *watchdog)
{
    struct worker_outcome *outcome = watchdog->outcome;
    if (outcome->ending == WORKER_DONE) {
        await_clean_exit(watchdog);
    } else {
        const int64_t grace_ns = outcome->ending == WORKER_FAILED ? EXIT_GRACE_NS : 0;
        const struct child_ending ending = child_finish(watchdog->child, grace_ns);
        outcome->reason = explain(watchdog, &ending);
    }

    watchdog->launcher->arena->failed |= watchdog->answer.failed;
    text_release(&watchdog->answer);
    text_release(&watchdog->printed);
}

bool worker_run(const struct launcher *launcher, const struct job *job,
                struct worker_outcome *outcome, struct error *error)
{
    struct watchdog watchdog;
    TRY(start(launcher, job, outcome, &watchdog, error));
    outcome->ending = follow(&watchdog);
    finish(&watchdog);
    return arena_check(launcher->arena, error);
}

/* Before the next worker goes on, this one has exited or been stopped, with all its threads. */
static void take_turn(struct watchdog *watchdog)
{
    struct worker_outcome *outcome = watchdog->outcome;
    if (outcome->ending == WORKER_YIELDED)
        child_resume(watchdog->child);

    outcome->ending = WORKER_FAILED; /* Until it says otherwise. */
    outcome->ending = follow(watchdog);
    if (outcome->ending != WORKER_YIELDED) {
        finish(watchdog);
        return;
    }

    outcome->yields++;
    child_hold(watchdog->child);
}

/* The fewest tasks that a waiting worker has done, or SIZE_MAX once none is waiting. */
static size_t fewest_tasks_done(const struct worker_outcome outcomes[], size_t count)
{
    size_t fewest = SIZE_MAX;
    for (size_t i = 0; i < count; i++)
        if (outcomes[i].ending == WORKER_YIELDED)
            fewest = at_most(outcomes[i].tasks_done, fewest);
    return fewest;
}

static void abandon(struct watchdog watchdogs[], size_t count)
{
    for (size_t i = 0; i < count; i++) {
        watchdogs[i].outcome->ending = WORKER_INTERRUPTED;
        finish(&watchdogs[i]);
    }
}

bool workers_run_in_turns(const struct launcher *const launchers[], const struct job jobs[],
                          struct worker_outcome outcomes[], size_t count, struct error *error)
{
    struct watchdog watchdogs[MOST_LIVE_WORKERS];
    for (size_t i = 0; i < count; i++) {
        if (!start(launchers[i], &jobs[i], &outcomes[i], &watchdogs[i], error)) {
            abandon(watchdogs, i);
            return false;
        }
    }

    /* The workers start up at the same time, and each yields before it times anything. */
    for (size_t i = 0; i < count; i++)
        take_turn(&watchdogs[i]);

    /* A worker that is a task behind gets the turns until it has caught up. */
    while (fewest_tasks_done(outcomes, count) != SIZE_MAX)
        for (size_t i = 0; i < count; i++)
            if (outcomes[i].ending == WORKER_YIELDED &&
                outcomes[i].tasks_done == fewest_tasks_done(outcomes, count))
                take_turn(&watchdogs[i]);
    return arena_check(launchers[0]->arena, error);
}

bool launcher_init(struct arena *arena, struct launcher *launcher, struct error *error)
{
    *launcher = (struct launcher){arena, worker_run, .run_in_turns = workers_run_in_turns,
                                  .timeout_ns = DEFAULT_TIMEOUT_NS};
    return helper_find(arena, WORKER_FILE_NAME, "src/worker", &launcher->program, error);
}
