#include "trace/analysis/observations.h"

#include <math.h>

#include "base/quantile.h"

/* Where calls were not seen, the stamps show that the next launch came after this one's end. */
static bool was_waited_for(const struct result_builder *builder, const struct timed_command *timed)
{
    const struct command_row *row = &timed->command->row;
    const struct timed_command *next = timed->next_kernel;

    if (builder->trace->saw_calls)
        return timed->was_waited_for;
    return next && !isnan(timed->driver_ns) && !isnan(next->driver_ns) &&
           stamp_difference(row->stamps[STAMP_END], next->command->row.stamps[STAMP_QUEUED]) >= 0;
}

/* Running ahead would gain no more than the host spent waiting, nor than the device stood idle.
 * First launches are left to a finding of their own. */
static double idle_for_wait_ns(const struct timed_command *timed)
{
    const struct timed_command *next = timed->next_kernel;
    const double idle_ns =
        next && !next->is_first ? next->idle_so_far_ns - timed->idle_so_far_ns : 0;
    return idle_ns > 0 ? fmin(idle_ns, timed->waited_ns) : 0;
}

void observe_waits(struct result_builder *builder, const struct group *group,
                   struct properties *observed)
{
    double waits[CALL_KIND_COUNT] = {0};
    double waited = 0;
    double waited_idle_ns = 0;
    double launch_idle_ns = 0;
    bool knows_idle_time = false;
    enum call_kind usual = CALL_FINISH;

    FOR_EACH (const struct timed_command *, member, &group->members) {
        const struct timed_command *timed = *member;
        knows_idle_time |= !isnan(timed->driver_ns);
        if (!timed->is_first && !isnan(timed->driver_ns))
            launch_idle_ns +=
                fmin(timed->idle_ns, fmax(timed->driver_ns, timeline_enqueue_ns(timed)));
        if (!was_waited_for(builder, timed))
            continue;

        waited++;
        waited_idle_ns += idle_for_wait_ns(timed);
        if (++waits[timed->waited_with] > waits[usual])
            usual = (enum call_kind)timed->waited_with;
    }

    properties_set_number(builder->arena, observed, TRACE_WAITED_KEY, waited);
    if (waited > 0 && builder->trace->saw_calls)
        properties_set_text(builder->arena, observed, TRACE_WAITED_WITH_KEY, call_name(usual));

    if (!knows_idle_time || builder->trace->is_light || builder->caveat.distorts_dispatch ||
        builder->device->timestamps.trust == TRUST_UNUSABLE)
        return;
    properties_set_number(builder->arena, observed, TRACE_WAITED_IDLE_KEY, waited_idle_ns);
    properties_set_number(builder->arena, observed, TRACE_LAUNCH_IDLE_KEY, launch_idle_ns);
}

void observe_first_enqueues(struct result_builder *builder, const struct group *group,
                            struct properties *observed)
{
    double total_ns = 0;

    FOR_EACH (const struct timed_command *, member, &group->members)
        total_ns += (*member)->is_first ? timeline_enqueue_ns(*member) : 0;
    properties_set_number(builder->arena, observed, TRACE_ENQUEUE_KEY, total_ns);
}

static void observe_size(struct result_builder *builder, const struct group *group, const char *key,
                         bool of_work_groups, struct properties *observed)
{
    struct arena scratch = {0};
    struct numbers sizes = {0};

    FOR_EACH (const struct timed_command *, member, &group->members) {
        const struct traced_command *command = (*member)->command;
        const uint64_t size = of_work_groups ? command->group_size : command->size;
        if (size > 0)
            LIST_PUSH(&scratch, &sizes, (double)size);
    }

    if (sizes.count > 0)
        properties_set_number(builder->arena, observed, key,
                              median_in_place(sizes.items, sizes.count));
    arena_release_scratch(&scratch, builder->arena);
}

struct properties observe_group(struct result_builder *builder, const struct group *group)
{
    struct properties observed = {0};
    properties_set_text(builder->arena, &observed, TRACE_KIND_KEY, command_kind_name(group->kind));
    properties_set_number(builder->arena, &observed, TRACE_COMMANDS_KEY,
                          (double)(group->members.count + group->past_limit));

    observe_size(builder, group,
                 group->kind == COMMAND_KERNEL ? TRACE_WORK_ITEMS_KEY : TRACE_BYTES_KEY, false,
                 &observed);
    observe_size(builder, group, "group_size", true, &observed);
    return observed;
}
