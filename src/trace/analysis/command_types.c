/* Finds out what is usual for the commands of each name. */
#include "trace/analysis/account.h"

#include <math.h>

#include "base/quantile.h"
#include "base/string.h"

enum { FEWEST_FOR_PLAIN = 10 };

struct samples {
    struct numbers runs;
    struct numbers calls;
    struct numbers wakes;
    double gaps;
    double gaps_ns;
    double size;
    double busy_ns;
    bool are_steady; /* Those of the start-up count only while there are no others. */
};

static double size_of(const struct timed_command *timed)
{
    return fmax((double)timed->command->size, 1);
}

static uint32_t find_type(struct arena *arena, struct command_types *types,
                          const struct traced_name *name)
{
    for (uint32_t i = 0; i < types->count; i++)
        if (string_equal(types->items[i].name, name->text))
            return i;

    LIST_PUSH(arena, types, ((struct command_type){name->text, name->kind}));
    return (uint32_t)types->count - 1;
}

static bool name_entries(struct arena *arena, const struct timeline *timeline,
                         struct command_types *types)
{
    const struct traced_names *names = &timeline->stream->names;
    uint32_t *type_of = arena_alloc(arena, names->count + 1, sizeof *type_of);
    if (!type_of || !LIST_RESERVE(arena, types, names->count))
        return false;

    for (size_t i = 0; i < names->count; i++)
        type_of[i] = find_type(arena, types, &names->items[i]);
    FOR_EACH (struct timed_command, timed, &timeline->commands) {
        timed->entry.type = type_of[timed->command->row.name];
        types->items[timed->entry.type].function = timed->command->function;
    }
    return true;
}

static void take_stamps(struct arena *arena, struct account *account,
                        const struct timed_command *timed, struct samples *samples)
{
    const double run_ns = timeline_phase(timed, STAMP_START, STAMP_END, NULL);
    const double start_ns = timeline_phase(timed, STAMP_QUEUED, STAMP_START, NULL);
    if (isnan(run_ns))
        return;

    if (!samples->are_steady && timeline_position(timed) >= timed->timeline->steady.first)
        *samples = (struct samples){.calls = samples->calls, .are_steady = true};
    LIST_PUSH(arena, &samples->runs, run_ns);
    samples->size += size_of(timed);
    samples->busy_ns += (double)timed->part_ns[SPAN_BUSY];

    /* A CPU device may take the caller's core, and run the command before the call returns. */
    const double call_ns = timeline_enqueue_ns(timed);
    const double within_ns = start_ns + run_ns <= call_ns ? run_ns : 0;
    if (!timed->command->blocking && timed->kind == COMMAND_KERNEL)
        account->quickest_call_ns = fmin(account->quickest_call_ns, call_ns - within_ns);
    account->quickest_start_ns = fmin(account->quickest_start_ns, start_ns);

    if (timed->is_first || isnan(timed->driver_ns))
        return;
    if (timed->was_ready_early) {
        samples->gaps++;
        samples->gaps_ns += timed->driver_ns;
    } else {
        LIST_PUSH(arena, &samples->wakes, timed->driver_ns);
    }
}

static void sum_up(struct account *account, struct samples *samples, struct command_type *type)
{
    type->run_ns = median_in_place(samples->runs.items, samples->runs.count);
    type->call_ns = median_in_place(samples->calls.items, samples->calls.count);
    type->wake_ns = median_in_place(samples->wakes.items, samples->wakes.count);
    type->gap_ns = samples->gaps_ns / samples->gaps;
    type->ns_per_size = samples->busy_ns / samples->size;

    if (samples->calls.count >= FEWEST_FOR_PLAIN)
        account->plain_call_ns = fmin(account->plain_call_ns, type->call_ns);
    if (samples->wakes.count >= FEWEST_FOR_PLAIN)
        account->plain_wake_ns = fmin(account->plain_wake_ns, type->wake_ns);
}

void command_types_gather(struct arena *arena, struct account *account)
{
    account->quickest_call_ns = account->quickest_start_ns = NAN;
    account->plain_call_ns = account->plain_wake_ns = NAN;
    FOR_EACH (const struct timeline, timeline, account->timelines)
        if (!name_entries(arena, timeline, &account->types))
            return;

    struct arena scratch = {0};
    struct samples *all = arena_alloc(&scratch, account->types.count + 1, sizeof *all);
    FOR_EACH_ENTRY (timed, account) {
        timed->entry.is_estimated = !account->stamps.are_usable ||
                                    isnan(timeline_phase(timed, STAMP_QUEUED, STAMP_START, NULL) +
                                          timeline_phase(timed, STAMP_START, STAMP_END, NULL));
        account->types.items[timed->entry.type].commands +=
            timeline_position(timed) >= timed->timeline->steady.first;

        if (all && !timed->command->blocking)
            LIST_PUSH(&scratch, &all[timed->entry.type].calls, timeline_enqueue_ns(timed));
        if (all && account->stamps.are_usable)
            take_stamps(&scratch, account, timed, &all[timed->entry.type]);
    }

    for (size_t i = 0; all && i < account->types.count; i++)
        sum_up(account, &all[i], &account->types.items[i]);
    arena_release_scratch(&scratch, arena);
}

double likely_run_ns(const struct account *account, const struct timed_command *timed)
{
    const double stamped_ns = account_type(account, timed)->ns_per_size * size_of(timed);
    const bool is_unprofiled =
        timed->kind == COMMAND_KERNEL && timed->command->state == STATE_BETWEEN_BURSTS;
    return fmax(stamped_ns - (is_unprofiled ? account->stamps.added_run_ns : 0), 0);
}
