#include "sweep/worker.h"

#include <string.h>

#include "base/number.h"
#include "base/os/child.h"
#include "base/os/clock.h"
#include "base/string.h"
#include "base/utf8.h"
#include "sweep/helpers.h"
#include "wire/wire.h"

enum {
    POLL_NS = 100000000,
    EXIT_GRACE_NS = 2000000000,
    KEPT_OUTPUT_BYTES = 2048,
    QUOTED_LINES = 3,
    QUOTED_BYTES = 400
};

struct watch {
    const struct launcher *launcher;
    struct worker_outcome *outcome;
    struct text answer;
    struct text printed;
    const char *step;
    const char *complaint; /* The worker's own account of its failure. */
    bool is_done;
};

bool launcher_init(struct arena *arena, struct launcher *launcher, struct error *error)
{
    *launcher = (struct launcher){.arena = arena, .timeout_ns = DEFAULT_TIMEOUT_NS};
    return helper_find(arena, WORKER_FILE_NAME, "src/worker", &launcher->program, error);
}

static MUST_CHECK bool take_message(struct watch *watch, const struct wire_record *record,
                                    struct error *error)
{
    struct arena *arena = watch->launcher->arena;
    struct worker_outcome *outcome = watch->outcome;
    struct recording recording;
    struct note note;
    switch (record->kind) {
    case MESSAGE_SURROUNDINGS:
        return wire_decode(arena, record, &surroundings_shape, &outcome->surroundings, error);
    case MESSAGE_INVENTORY:
        return wire_decode(arena, record, &inventory_shape, &outcome->inventory, error);
    case MESSAGE_PROFILE:
        outcome->tasks_done++;
        return wire_decode(arena, record, &profile_shape, &outcome->profile, error);
    case MESSAGE_RECORDING:
        TRY(wire_decode(arena, record, &recording_shape, &recording, error));
        outcome->tasks_done++;
        LIST_PUSH(arena, &outcome->recordings, recording);
        return true;
    default:
        TRY(wire_decode(arena, record, &note_shape, &note, error));
        watch->is_done = record->kind == MESSAGE_DONE;
        *(record->kind == MESSAGE_ERROR ? &watch->complaint : &watch->step) = note.text;
        return true;
    }
}

/* Whether there were any. A worker whose memory a driver has damaged may send nonsense. */
static bool take_messages(struct watch *watch)
{
    size_t offset = 0;
    struct wire_record record;
    struct error error;
    while (!watch->complaint && wire_next(&watch->answer, &offset, &record))
        if (!take_message(watch, &record, &error))
            watch->complaint =
                arena_format(watch->launcher->arena, "%s: %s", watch->step, error.message);
    text_drop_front(&watch->answer, offset);
    if (watch->printed.length > KEPT_OUTPUT_BYTES)
        text_drop_front(&watch->printed, watch->printed.length - KEPT_OUTPUT_BYTES);
    return offset > 0;
}

/* Only messages count as signs of life: a driver may hang in a loop that prints. */
static enum worker_ending follow(struct watch *watch, struct child *child)
{
    const struct launcher *launcher = watch->launcher;
    double silent_ns = 0;
    /* A quick worker may be done by its first answer, and would never be shown. */
    if (launcher->watch && !launcher->watch(launcher->user, watch->step))
        return WORKER_INTERRUPTED;
    for (bool is_alive = true; is_alive;) {
        const int64_t begin_ns = clock_now_ns();
        is_alive = child_receive(child, POLL_NS, &watch->answer, &watch->printed);
        /* Time in which this process was itself stopped is not held against the worker. */
        const int64_t waited_ns = clock_now_ns() - begin_ns;
        silent_ns =
            take_messages(watch)
                ? 0
                : silent_ns + (double)(waited_ns < 2 * (int64_t)POLL_NS ? waited_ns : POLL_NS);
        if (watch->is_done)
            return WORKER_DONE;
        if (launcher->watch && !launcher->watch(launcher->user, watch->step))
            return WORKER_INTERRUPTED;
        if (silent_ns > launcher->timeout_ns)
            return watch->complaint ? WORKER_FAILED : WORKER_HUNG;
    }
    return WORKER_FAILED;
}

static const char *last_lines(struct arena *arena, struct text *printed)
{
    for (size_t i = 0; i < printed->length; i++)
        if (printed->bytes[i] == '\0')
            printed->bytes[i] = ' ';
    const char *all = printed->bytes ? string_trim(printed->bytes) : "";
    const char *end = all + strlen(all);
    const char *begin = end;
    for (size_t lines = 1; begin > all && end - begin < QUOTED_BYTES &&
                           (begin[-1] != '\n' || lines++ < QUOTED_LINES);)
        begin--;
    return *begin ? arena_format(arena, "; the driver printed: %s", utf8_clean(arena, begin)) : "";
}

static const char *explain(struct watch *watch, const struct child_ending *ending)
{
    struct arena *arena = watch->launcher->arena;
    const char *printed = last_lines(arena, &watch->printed);
    if (watch->outcome->ending == WORKER_INTERRUPTED)
        return "interrupted";
    if (watch->outcome->ending == WORKER_HUNG)
        return arena_format(arena, "%s: timed out, with no sign of life for %s%s", watch->step,
                            number_duration(watch->launcher->timeout_ns).text, printed);
    if (watch->complaint)
        return arena_format(arena, "%s%s", utf8_clean(arena, watch->complaint), printed);
    return arena_format(arena, "%s: the worker %s%s", watch->step, ending->description, printed);
}

static MUST_CHECK bool start(const struct launcher *launcher, const struct job *job,
                             struct child **child, struct error *error)
{
    struct strings environment = {0};
    FOR_EACH (const char *, change, &launcher->environment)
        LIST_PUSH(launcher->arena, &environment, *change);
    if (job->device.driver) {
        LIST_PUSH(launcher->arena, &environment,
                  arena_format(launcher->arena, "OCL_ICD_VENDORS=%s", job->device.driver));
        LIST_PUSH(launcher->arena, &environment, "OCL_ICD_FILENAMES=");
    }
    struct text request = {0};
    wire_append(&request, MESSAGE_JOB, &job_shape, job);
    const bool started = arena_check(launcher->arena, error) && text_check(&request, error) &&
                         child_start(launcher->program, &environment, &request, child, error);
    text_release(&request);
    return started;
}

bool worker_run(const struct launcher *launcher, const struct job *job,
                struct worker_outcome *outcome, struct error *error)
{
    struct child *child = NULL;
    TRY(start(launcher, job, &child, error));
    *outcome = (struct worker_outcome){.profile = job->profile};
    struct watch watch = {.launcher = launcher, .outcome = outcome, .step = "starting the worker"};
    outcome->ending = follow(&watch, child);
    const bool ends_by_itself = outcome->ending == WORKER_DONE || outcome->ending == WORKER_FAILED;
    const struct child_ending ending = child_finish(child, ends_by_itself ? EXIT_GRACE_NS : 0);
    if (outcome->ending != WORKER_DONE)
        outcome->reason = explain(&watch, &ending);
    const bool is_whole = text_check(&watch.answer, error) && arena_check(launcher->arena, error);
    text_release(&watch.answer);
    text_release(&watch.printed);
    return is_whole;
}
