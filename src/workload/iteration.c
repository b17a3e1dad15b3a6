/* Writes out one iteration of a workload, and checks what only the order of its steps can show. */
#include "workload/workload.h"

#include "base/number.h"

static MUST_CHECK bool write_out(struct arena *arena, const struct workload_steps *steps,
                                 struct step_sequence *sequence, struct error *error)
{
    FOR_EACH (const struct workload_step, step, steps) {
        for (size_t i = 0; i < step->repeat; i++)
            TRY(write_out(arena, &step->steps, sequence, error));

        if (step->kind != STEP_REPEAT)
            sequence_add(arena, sequence, step);
        TRY(arena_check(arena, error));
        if (sequence->count > WORKLOAD_MOST_STEPS)
            return FAIL(error, ERROR_USAGE, "%s: an iteration has more than the limit of %d steps",
                        step->place, WORKLOAD_MOST_STEPS);
    }
    return true;
}

static MUST_CHECK bool check_totals(struct workload *workload, struct error *error)
{
    double total_ns = 0;
    workload->commands = 0;
    FOR_EACH (const struct workload_step *, each, &workload->sequence) {
        const struct workload_step *step = *each;
        total_ns += workload_step_delay_ns(workload, step) + (double)step->host +
                    (double)step->sleep + (double)step->every;
        if (step->kind <= STEP_LAST_COMMAND)
            workload->commands++;

        if (total_ns > WORKLOAD_LONGEST_NS)
            return FAIL(error, ERROR_USAGE, "%s: an iteration takes more than the limit of %s",
                        step->place, number_duration(WORKLOAD_LONGEST_NS).text);
        if (workload->commands > WORKLOAD_MOST_COMMANDS)
            return FAIL(error, ERROR_USAGE,
                        "%s: an iteration has more than the limit of %d commands", step->place,
                        WORKLOAD_MOST_COMMANDS);
    }

    if (workload->commands == 0)
        return FAIL(error, ERROR_USAGE, "steps: there is no launch, transfer, fill or map to time");
    return true;
}

/* What one thread has done so far. Each has its own events and buffers. */
struct progress {
    const struct workload_step *giver[WORKLOAD_MOST_NAMES];      /* Of each event, the latest. */
    const struct workload_step *unawaited[WORKLOAD_MOST_QUEUES]; /* The latest command, if it is. */
    bool is_mapped[WORKLOAD_MOST_NAMES];
};

static void advance(const struct workload *workload, const struct workload_step *step,
                    struct progress *progress)
{
    if (step->event)
        progress->giver[step->own_event] = step;
    if (step->kind <= STEP_BARRIER)
        progress->unawaited[step->queue] = step;
    if (step->kind == STEP_MAP || step->kind == STEP_UNMAP)
        progress->is_mapped[step->target] = step->kind == STEP_MAP;
    if (step->kind == STEP_FINISH)
        progress->unawaited[step->queue] = NULL;

    /* A blocking write may return as soon as the driver has taken a copy. */
    const struct workload_step *awaited = step->blocking && step->kind != STEP_WRITE ? step : NULL;
    if (step->kind == STEP_WAIT)
        awaited = progress->giver[step->target];
    if (awaited && progress->unawaited[awaited->queue] == awaited &&
        !workload_queue_at(workload, awaited->queue).out_of_order)
        progress->unawaited[awaited->queue] = NULL;
}

static MUST_CHECK bool check_event(const struct workload *workload, size_t event,
                                   const struct progress *progress, struct error *error)
{
    if (!progress->giver[event])
        return FAIL(error, ERROR_USAGE, "no step of this thread gives the event '%s'",
                    workload->events.items[event]);
    return true;
}

static MUST_CHECK bool check_order(const struct workload *workload,
                                   const struct workload_step *step,
                                   const struct progress *progress, struct error *error)
{
    FOR_EACH (const size_t, event, &step->awaited)
        TRY(check_event(workload, *event, progress, error));
    if (step->kind == STEP_WAIT)
        return check_event(workload, step->target, progress, error);

    if (step->kind == STEP_UNMAP && !progress->is_mapped[step->target])
        return FAIL(error, ERROR_USAGE, "the buffer is not mapped");
    if ((step->kind == STEP_MAP || step->kind == STEP_NEW) && progress->is_mapped[step->target])
        return FAIL(error, ERROR_USAGE, "the buffer is still mapped");
    return true;
}

/* An iteration may take up an event or a mapping of the one before. So the second is checked. */
static MUST_CHECK bool check_thread(struct workload *workload, size_t thread, struct error *error)
{
    struct progress progress = {0};
    for (size_t iteration = 0; iteration < 2; iteration++) {
        FOR_EACH (const struct workload_step *, step, &workload->sequence) {
            if ((*step)->on_thread != thread)
                continue;
            if (iteration > 0 && !check_order(workload, *step, &progress, error))
                return FAIL_IN(error, "%s", (*step)->place);
            advance(workload, *step, &progress);
        }
    }

    for (size_t queue = 0; queue < workload->queue_count; queue++)
        workload->ends_idle &= !progress.unawaited[queue];
    return true;
}

bool workload_check_iteration(struct arena *arena, struct workload *workload, struct error *error)
{
    workload->sequence = (struct step_sequence){0};
    TRY(write_out(arena, &workload->steps, &workload->sequence, error));
    TRY(check_totals(workload, error));

    workload->ends_idle = true;
    for (size_t thread = 0; thread < workload->thread_count; thread++)
        TRY(check_thread(workload, thread, error));
    return true;
}
