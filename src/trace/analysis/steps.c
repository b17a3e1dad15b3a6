/* Walks through a process's calls and commands as one sequence, by merging the two lists. */
#include "trace/analysis/timeline.h"

struct steps steps_of_process(const struct timeline *timeline)
{
    return (struct steps){timeline, .until_ns = INT64_MAX};
}

struct steps steps_of_steady_part(const struct timeline *timeline)
{
    return (struct steps){timeline, 0, timeline->steady.begin_ns, timeline->steady.end_ns};
}

struct steps steps_of_steady_thread(const struct timeline *timeline)
{
    struct steps steps = steps_of_steady_part(timeline);
    steps.thread = timeline->steady.thread;
    return steps;
}

static bool is_wanted(const struct steps *steps, struct caller caller, int64_t begin_ns)
{
    return (steps->thread == 0 || caller.thread == steps->thread) && begin_ns >= steps->from_ns &&
           begin_ns < steps->until_ns;
}

static const struct timed_command *peek_command(struct steps *steps)
{
    const struct timed_commands *commands = &steps->timeline->commands;
    for (; steps->next_command < commands->count; steps->next_command++) {
        const struct timed_command *timed = &commands->items[steps->next_command];
        if (is_wanted(steps, timed->command->caller, timed->command->row.host_begin))
            return timed;
    }
    return NULL;
}

static const struct traced_call *peek_call(struct steps *steps)
{
    const struct traced_calls *calls = &steps->timeline->stream->host.calls;
    for (; steps->next_call < calls->count; steps->next_call++) {
        const struct traced_call *call = &calls->items[steps->next_call];
        if (call->count > 0 && is_wanted(steps, call->caller, call->begin_ns))
            return call;
    }
    return NULL;
}

static struct step step_of_command(const struct timed_command *timed)
{
    const struct traced_command *command = timed->command;
    return (struct step){
        .begin_ns = command->row.host_begin,
        .end_ns = command->row.host_enqueued,
        .time_ns = timeline_enqueue_ns(timed),
        .count = 1,
        .function = command->function,
        .activity = command->blocking ? HOST_WAITS : HOST_ENQUEUES,
        .caller = command->caller,
        .command = timed,
    };
}

static struct step step_of_call(const struct traced_call *call)
{
    struct step step = {
        .begin_ns = call->begin_ns,
        .end_ns = call->end_ns,
        .time_ns = call_inside_ns(call),
        .count = call->count,
        .function = call->function,
        .activity = function_activity(call->function),
        .caller = call->caller,
        .call = call,
    };

    if (call->kind == CALL_REFERENCE)
        step.activity = HOST_OTHER_CALLS;
    if (call->kind == CALL_POLL) {
        step.activity = HOST_WAITS;
        step.time_ns += call->between_ns;
    }
    return step;
}

bool steps_next(struct steps *steps, struct step *step)
{
    const struct timed_command *timed = peek_command(steps);
    const struct traced_call *call = peek_call(steps);
    if (!timed && !call)
        return false;

    if (call && (!timed || call->end_ns <= timed->command->row.host_begin)) {
        *step = step_of_call(call);
        steps->next_call++;
    } else {
        *step = step_of_command(timed);
        steps->next_command++;
    }

    step->timeline = steps->timeline;
    if (step->caller.thread == steps->latest_thread && step->begin_ns > steps->reached_ns)
        step->pause_ns = (double)(step->begin_ns - steps->reached_ns);
    steps->latest_thread = step->caller.thread;
    steps->reached_ns = step->end_ns;
    return true;
}
