/* Finds the loop of each thread, and averages its iterations. */
#include "trace/analysis/loop/loop.h"

#include <math.h>

#include "base/number.h"

/* A thread with a smaller share of the commands is left out, and a call with a smaller share of the
 * time is not named. */
#define LEAST_THREAD_SHARE 0.05
#define NOTABLE_SHARE 0.01

/* Reading the clock takes nearly so long. */
#define SHORTEST_PAUSE_NS 50.0

struct thread_loop {
    uint16_t thread;
    size_t commands; /* In the steady part. */
    struct slots slots;
    double iterations;
};

LIST_TYPE(thread_loops, struct thread_loop);

struct search {
    struct naming naming;
    struct arena *scratch;
    uint32_t *move_of_command; /* By position: its number among its thread's moves. */
    double unplayed_ns[FUNCTION_COUNT];
};

#define NOTE(search, ...) loop_note((search)->naming.arena, (search)->naming.loop, __VA_ARGS__)

static struct keys list_keys(struct search *search, uint16_t thread)
{
    struct moves moves = moves_of(search->naming.loop->timeline, thread);
    struct keys keys = {0};
    moves.unplayed_ns = search->unplayed_ns;

    for (struct move move; moves_next(&moves, &move);) {
        if (move.call.command)
            search->move_of_command[timeline_position(move.call.command)] =
                (uint32_t)keys.count + 1;
        LIST_PUSH(search->scratch, &keys, move.key);
    }
    return keys;
}

/* The slot of a command that the move in `slot` awaits, from 1; 0 if it has none. */
static size_t awaited_slot(const struct search *search, const struct keys *keys, size_t length,
                           size_t start, size_t slot, const struct move *move, uint32_t command)
{
    const struct timed_command *awaited = &move->call.timeline->commands.items[command - 1];
    const size_t number = search->move_of_command[command - 1];
    if (number == 0 || awaited->command->caller.thread != move->call.caller.thread ||
        number + length <= start + slot)
        return 0;

    const size_t found = (number - 1 + length - start % length) % length;
    return keys->items[start + found] == keys->items[number - 1] ? found + 1 : 0;
}

static void add_to_slot(struct slot *slot, const struct move *move, bool is_example)
{
    slot->made.pause_ns += move->pause_ns;
    slot->made.recorder_ns += move->recorder_ns;
    if (!isnan(move->amount)) {
        slot->amount += move->amount;
        slot->amounts++;
    }
    if (is_example && slot->made.example_count < LOOP_EXAMPLES)
        slot->made.examples[slot->made.example_count++] = move->call;
}

/* The middle iteration gives what is the same in all. */
static struct slots fill_slots(const struct search *search, uint16_t thread,
                               const struct keys *keys, const struct repetition *found)
{
    const size_t count = found->starts.count;
    struct slots slots = {arena_alloc(search->scratch, found->length, sizeof(struct slot))};
    if (!slots.items || !keys->items || count == 0)
        return (struct slots){0};
    slots.count = found->length;

    struct moves moves = moves_of(search->naming.loop->timeline, thread);
    struct move move;
    for (size_t number = 0, iteration = 0; iteration < count && moves_next(&moves, &move);
         number++) {
        const size_t start = found->starts.items[iteration];
        if (number < start)
            continue;

        struct slot *slot = &slots.items[number - start];
        const size_t spacing = (count + LOOP_EXAMPLES - 1) / LOOP_EXAMPLES;
        add_to_slot(slot, &move, iteration % spacing == spacing / 2);
        for (size_t i = 0; iteration == count / 2 && i < COUNT_OF(move.awaited); i++) {
            slot->first = move;
            if (move.awaited[i])
                slot->awaited[i] = awaited_slot(search, keys, slots.count, start, number - start,
                                                &move, move.awaited[i]);
        }
        iteration += number - start + 1 == slots.count;
    }

    FOR_EACH (struct slot, slot, &slots) {
        slot->made.pause_ns /= (double)count;
        slot->made.recorder_ns /= (double)count;
        slot->amount /= fmax((double)slot->amounts, 1);
    }
    return slots;
}

static void find_in_thread(struct search *search, struct thread_loop *own)
{
    const struct keys keys = list_keys(search, own->thread);
    const struct repetition found = repetition_find(search->scratch, &keys);
    own->slots = fill_slots(search, own->thread, &keys, &found);
    slots_name(&search->naming, &own->slots);

    double commands = 0;
    FOR_EACH (const struct slot, slot, &own->slots)
        commands += slot->first.call.command != NULL;
    own->iterations = (double)own->commands / fmax(commands, 1);

    const double share = commands * (double)found.starts.count / (double)own->commands;
    if (!found.is_loop)
        NOTE(search,
             "There is no clear loop. This is a stretch of the steady part, with %s of its "
             "commands.",
             number_percent(share).text);
    else
        NOTE(search,
             "This loop is the mean of %zu iterations of a traced program, which hold %s of its "
             "commands after start-up.",
             found.starts.count, number_percent(share).text);
}

static struct thread_loops list_threads(struct search *search)
{
    const struct timeline *timeline = search->naming.loop->timeline;
    size_t *counts = arena_alloc(search->scratch, UINT16_MAX + 1, sizeof *counts);
    struct thread_loops threads = {0};
    if (!counts)
        return threads;
    FOR_EACH_STEADY (timed, timeline)
        counts[timed->command->caller.thread]++;

    const double least =
        LEAST_THREAD_SHARE * (double)(timeline->steady.end - timeline->steady.first);
    for (size_t thread = 1; thread <= UINT16_MAX; thread++) {
        if ((double)counts[thread] >= least && threads.count < WORKLOAD_MOST_THREADS)
            LIST_PUSH(search->scratch, &threads,
                      ((struct thread_loop){(uint16_t)thread, counts[thread]}));
        else if (counts[thread] > 0)
            NOTE(search, "Threads that enqueue few of the commands are left out.");
    }
    return threads;
}

/* An iteration of the whole has one of the slowest thread, and of each other as many as it did. */
static void join_threads(struct search *search, const struct thread_loops *threads)
{
    struct loop *loop = search->naming.loop;
    loop->iterations = INFINITY;
    FOR_EACH (const struct thread_loop, own, threads)
        loop->iterations = fmin(loop->iterations, own->iterations);

    FOR_EACH (const struct thread_loop, own, threads) {
        const size_t repeats = (size_t)round(own->iterations / loop->iterations);
        for (size_t i = 0; i < repeats && loop->steps.count <= WORKLOAD_MOST_STEPS; i++) {
            FOR_EACH (struct slot, slot, &own->slots) {
                slot->made.step.thread = (size_t)(own - threads->items);
                LIST_PUSH(search->scratch, &loop->steps, slot->made);
            }
        }
    }
}

static void note_what_is_not_played(struct search *search)
{
    const struct timeline *timeline = search->naming.loop->timeline;
    const double steady_ns = (double)(timeline->steady.end_ns - timeline->steady.begin_ns);
    for (enum function function = 0; function < FUNCTION_COUNT; function++) {
        const bool orders =
            function_activity(function) == HOST_WAITS || function == FUNCTION_clGetEventInfo ||
            function == FUNCTION_clSetUserEventStatus || function == FUNCTION_clSetEventCallback;
        if (search->unplayed_ns[function] > (orders ? 0 : NOTABLE_SHARE * steady_ns))
            NOTE(search, "Some calls of %s are played as pauses.", function_name(function));
    }

    NOTE(search, "Each kernel is a stand-in of one work-item, which runs as long as the program's "
                 "kernel did. The host's pauses stand for the program's own work, and for brief "
                 "calls such as clSetKernelArg and clReleaseEvent.");
    const struct call_total *queries = &timeline->stream->host.totals[FUNCTION_clGetDeviceInfo];
    if ((double)queries->brief_count >= search->naming.loop->iterations / 2)
        NOTE(search,
             "A light trace lacks the brief calls of clGetDeviceInfo, so they are among those.");
    if (timeline->stream->host.unseen_function)
        NOTE(search, "The commands of %s are missing.", timeline->stream->host.unseen_function);
    if (timeline->stream->host.uses_several_devices)
        NOTE(search, "The commands of other devices are played as pauses.");
    if (search->naming.account->timelines->count > 1)
        NOTE(search, "Of several processes, this is the one with the most commands.");
}

struct loop loop_find(struct arena *arena, struct arena *scratch, const struct account *account,
                      double empty_run_ns)
{
    struct loop loop = {account->timelines->items, EMPTY_WORKLOAD};
    FOR_EACH (const struct timeline, timeline, account->timelines)
        if (timeline->steady.end - timeline->steady.first >
            loop.timeline->steady.end - loop.timeline->steady.first)
            loop.timeline = timeline;

    struct search search = {{arena, account, empty_run_ns, &loop}, scratch};
    search.move_of_command = arena_alloc(scratch, loop.timeline->commands.count, sizeof(uint32_t));
    if (!search.move_of_command)
        return loop;

    const struct thread_loops threads = list_threads(&search);
    FOR_EACH (struct thread_loop, own, &threads)
        find_in_thread(&search, own);
    join_threads(&search, &threads);
    note_what_is_not_played(&search);
    return loop;
}

static bool is_given(const struct loop_steps *steps, size_t thread, const char *event)
{
    FOR_EACH (const struct loop_step, each, steps)
        if (each->step.thread == thread && string_equal(each->step.event, event) &&
            workload_step_does_something(&each->step))
            return true;
    return false;
}

/* A change may have removed the command that gave an event. */
static struct workload_step without_lost_events(struct arena *arena, const struct loop_steps *steps,
                                                struct workload_step step)
{
    const struct strings after = step.after;
    step.after = (struct strings){0};
    FOR_EACH (const char *, event, &after)
        if (is_given(steps, step.thread, *event))
            LIST_PUSH(arena, &step.after, *event);

    if (step.wait && !is_given(steps, step.thread, step.wait))
        step.wait = NULL;
    return step;
}

bool loop_workload(struct arena *arena, const struct loop *loop, const struct loop_steps *steps,
                   struct workload *workload, struct error *error)
{
    *workload = loop->frame;
    double pause_ns = 0;
    FOR_EACH (const struct loop_step, each, steps) {
        const struct workload_step step = without_lost_events(arena, steps, each->step);
        const bool is_call = workload_step_does_something(&step) && !step.host;
        const bool ends_thread =
            each + 1 == steps->items + steps->count || each[1].step.thread != step.thread;

        pause_ns += each->pause_ns + (double)step.host;
        if ((is_call || ends_thread) && pause_ns >= SHORTEST_PAUSE_NS) {
            LIST_PUSH(
                arena, &workload->steps,
                ((struct workload_step){.host = (size_t)round(pause_ns), .thread = step.thread}));
            pause_ns = 0;
        }
        if (is_call)
            LIST_PUSH(arena, &workload->steps, step);
    }

    /* Variants share the lists within their steps, which a check writes to. */
    *workload = workload_copy(arena, workload);
    TRY(arena_check(arena, error));
    return workload_check(arena, workload, error);
}
