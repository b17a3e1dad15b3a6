/* Tells a process's start-up from its steady part. Builds and first launches set a program up, and
 * cut its run into stretches of commands. A stretch that holds most of the run is the steady part.
 */
#include "trace/analysis/timeline.h"

#define DOMINANT_SHARE 0.75
enum { FEWEST_COMMANDS = 10 };

struct stretch {
    size_t first;
    size_t end;
};

LIST_TYPE(stretches, struct stretch);

static const struct command_row *row_at(const struct timeline *timeline, size_t position)
{
    return &timeline->stream->commands.items[position].row;
}

static size_t count_commands(struct stretch stretch)
{
    return stretch.end - stretch.first;
}

static bool is_build(enum function function)
{
    return function == FUNCTION_clBuildProgram || function == FUNCTION_clCompileProgram ||
           function == FUNCTION_clLinkProgram;
}

static bool is_first_launch(const struct timed_command *timed)
{
    return timed->is_first && timed->kind == COMMAND_KERNEL;
}

static struct stretches find_stretches(struct arena *arena, const struct timeline *timeline,
                                       bool builds_divide)
{
    struct stretches stretches = {0};
    struct stretch open = {0};
    struct step step;

    for (struct steps steps = steps_of_process(timeline); steps_next(&steps, &step);) {
        const bool divides =
            step.command ? is_first_launch(step.command) : builds_divide && is_build(step.function);
        if (divides && count_commands(open) > 0)
            LIST_PUSH(arena, &stretches, open);

        open.end = steps.next_command;
        if (divides)
            open.first = open.end;
    }

    if (count_commands(open) > 0)
        LIST_PUSH(arena, &stretches, open);
    return stretches;
}

/* A stretch lasts until the host had seen its last command complete, or else had enqueued it. */
static double length_ns(const struct timeline *timeline, struct stretch stretch)
{
    const struct command_row *last = row_at(timeline, stretch.end - 1);
    const int64_t end_ns = last->host_done ? last->host_done : last->host_enqueued;
    return (double)(end_ns - row_at(timeline, stretch.first)->host_begin);
}

/* The stretch that has most of the run's time, or else most of its commands. Empty if none has. */
static struct stretch find_dominant(const struct timeline *timeline,
                                    const struct stretches *stretches)
{
    double all_ns = 0;
    FOR_EACH (const struct stretch, stretch, stretches)
        all_ns += length_ns(timeline, *stretch);

    struct stretch dominant = {0};
    FOR_EACH (const struct stretch, stretch, stretches) {
        if (count_commands(*stretch) < FEWEST_COMMANDS)
            continue;

        if (length_ns(timeline, *stretch) >= DOMINANT_SHARE * all_ns)
            return *stretch;
        if ((double)count_commands(*stretch) >= DOMINANT_SHARE * (double)timeline->commands.count)
            dominant = *stretch;
    }
    return dominant;
}

static struct stretch choose_stretch(struct arena *arena, const struct timeline *timeline)
{
    const struct stretches undisturbed = find_stretches(arena, timeline, true);
    const struct stretch dominant = find_dominant(timeline, &undisturbed);
    if (count_commands(dominant) > 0)
        return dominant;

    /* The program builds as it goes, or has phases. So the steady part runs from the first stretch
     * without a new kernel to the end. */
    const struct stretches repetitive = find_stretches(arena, timeline, false);
    FOR_EACH (const struct stretch, stretch, &repetitive)
        if (count_commands(*stretch) >= FEWEST_COMMANDS)
            return (struct stretch){stretch->first, timeline->commands.count};
    return (struct stretch){0, timeline->commands.count};
}

/* When the host had waited for the last command. Else when it last asked about it, got its callback
 * or enqueued it. */
static int64_t end_of(const struct timeline *timeline, struct stretch stretch)
{
    FOR_EACH (const struct traced_call, call, &timeline->stream->host.calls)
        if (call_is_wait(call->kind) && call->device == timeline->stream->device &&
            call->awaited >= stretch.end)
            return call->end_ns;

    const struct traced_command *last = &timeline->stream->commands.items[stretch.end - 1];
    int64_t end_ns =
        last->callback_ns > last->row.host_enqueued ? last->callback_ns : last->row.host_enqueued;
    if (stretch.end == timeline->commands.count && timeline->last_poll_ns > end_ns)
        end_ns = timeline->last_poll_ns;
    return end_ns;
}

static void take_commands(const struct timeline *timeline, struct steady_part *steady)
{
    const size_t count = timeline->commands.count;
    while (steady->first < count && row_at(timeline, steady->first)->host_begin < steady->begin_ns)
        steady->first++;

    steady->end = steady->first;
    while (steady->end < count && row_at(timeline, steady->end)->host_begin < steady->end_ns)
        steady->end++;
}

static void choose_thread(struct arena *arena, struct timeline *timeline)
{
    struct steady_part *steady = &timeline->steady;
    size_t *by_thread = arena_alloc(arena, UINT16_MAX + 1, sizeof *by_thread);
    if (!by_thread)
        return;

    FOR_EACH_STEADY (timed, timeline) {
        const uint16_t thread = timed->command->caller.thread;
        if (++by_thread[thread] > steady->by_thread) {
            steady->by_thread = by_thread[thread];
            steady->thread = thread;
        }
    }
}

static void apply_choice(const struct timeline *timeline, struct steady_choice choice,
                         struct steady_part *steady)
{
    const int64_t last_ns = end_of(timeline, (struct stretch){0, timeline->commands.count});
    if (choice.has_from) {
        steady->begin_ns = steady->origin_ns + (int64_t)choice.from_ns;
        steady->end_ns = last_ns;
    }
    if (!choice.has_until)
        return;

    const int64_t until_ns = steady->origin_ns + (int64_t)choice.until_ns;
    steady->end_ns = until_ns < last_ns ? until_ns : last_ns;
    if (!choice.has_from && steady->begin_ns >= steady->end_ns)
        steady->begin_ns = steady->origin_ns;
}

void timeline_find_steady_part(struct arena *arena, struct steady_choice choice,
                               struct timeline *timeline)
{
    struct steps steps = steps_of_process(timeline);
    struct step first;
    if (timeline->commands.count == 0 || !steps_next(&steps, &first))
        return;

    struct arena scratch = {0};
    const struct stretch stretch = choose_stretch(&scratch, timeline);
    timeline->steady = (struct steady_part){
        .origin_ns = first.begin_ns,
        .begin_ns = row_at(timeline, stretch.first)->host_begin,
        .end_ns = end_of(timeline, stretch),
    };

    apply_choice(timeline, choice, &timeline->steady);
    take_commands(timeline, &timeline->steady);
    choose_thread(&scratch, timeline);
    arena_release_scratch(&scratch, arena);
}
