/* The results for each kernel or kind of command, and for all kernels together. */
#include "trace/analysis/builder.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "analysis/results.h"
#include "base/quantile.h"
#include "base/string.h"

LIST_TYPE(selection, const struct timed_command *);

/* The commands of one name, from all processes. */
struct group {
    const char *name;
    enum command_kind kind;
    size_t past_limit; /* Commands that were only counted. */
    struct selection members;
};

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

static void observe_waits(struct result_builder *builder, const struct group *group,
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

static void observe_first_enqueues(struct result_builder *builder, const struct group *group,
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

static double total_size(const struct group *group)
{
    double total = 0;
    FOR_EACH (const struct timed_command *, member, &group->members)
        total += (double)(*member)->command->size;
    return total;
}

/* What every result of the group says in `observed`: its kind, count and sizes. */
static struct properties observe_group(struct result_builder *builder, const struct group *group)
{
    struct properties observed = {0};
    properties_set_text(builder->arena, &observed, TRACE_KIND_KEY, command_kind_name(group->kind));
    properties_set_number(builder->arena, &observed, TRACE_COMMANDS_KEY,
                          (double)(group->members.count + group->past_limit));

    observe_size(builder, group,
                 group->kind == COMMAND_KERNEL ? TRACE_WORK_ITEMS_KEY : TRACE_BYTES_KEY, false,
                 &observed);
    if (group->kind != COMMAND_KERNEL)
        properties_set_number(builder->arena, &observed, TRACE_TOTAL_BYTES_KEY, total_size(group));
    observe_size(builder, group, "group_size", true, &observed);
    return observed;
}

/* With nine results each, this keeps a device below the reader's limit. */
enum { MOST_GROUPS = 1000, LONGEST_ID_NAME = 120 };

LIST_TYPE(groups, struct group);

enum source { OF_ENQUEUE, OF_BLOCKING_CALL, OF_DRIVER_WAIT, OF_IDLE, OF_FIRST_LAUNCH, OF_STAMPS };

static const struct measure {
    const char *name;
    const char *description;
    enum source source;
    enum result_role role; /* For a single name, primary becomes secondary. */
    enum stamp from;
    enum stamp to;
} measures[] = {
    {"enqueue", "The host's time in the enqueue call", OF_ENQUEUE, ROLE_PRIMARY},
    {"blocking_call", "The host's time in a blocking enqueue call", OF_BLOCKING_CALL, ROLE_INFO},
    {"driver_wait", "Time in which the command was enqueued, and yet the device was idle",
     OF_DRIVER_WAIT, ROLE_PRIMARY},
    {"idle_before", "Time in which the device was idle before the command, for any reason", OF_IDLE,
     ROLE_INFO},
    {"first_launch", "The wait on the driver of the kernel's first launch in a process",
     OF_FIRST_LAUNCH, ROLE_INFO},
    /* These grow when the host runs further ahead, which is no regression. */
    {"queued_to_start", "QUEUED to START, the wait behind earlier commands included", OF_STAMPS,
     ROLE_INFO, STAMP_QUEUED, STAMP_START},
    {"queued_to_submit", "QUEUED to SUBMIT: until the driver hands the command to the device",
     OF_STAMPS, ROLE_INFO, STAMP_QUEUED, STAMP_SUBMIT},
    {"submit_to_start", "SUBMIT to START: from the hand-over until the command runs", OF_STAMPS,
     ROLE_INFO, STAMP_SUBMIT, STAMP_START},
    {"start_to_end", "START to END: the command's run as the driver sees it", OF_STAMPS,
     ROLE_SECONDARY, STAMP_START, STAMP_END},
};

static void take_sample(struct result_builder *builder, const struct measure *measure,
                        const struct timed_command *timed, struct result *result)
{
    const enum source call = timed->command->blocking ? OF_BLOCKING_CALL : OF_ENQUEUE;
    enum stamp_fault fault = (enum stamp_fault)timed->fault;

    if (measure->source == call && builder->trace->saw_calls) {
        builder_sample(builder, result, timeline_enqueue_ns(timed), FAULT_NONE);
    } else if (measure->source == OF_DRIVER_WAIT) {
        builder_sample(builder, result, timed->driver_ns, fault);
    } else if (measure->source == OF_IDLE) {
        builder_sample(builder, result, timed->idle_ns, fault);
    } else if (measure->source == OF_FIRST_LAUNCH && timed->is_first &&
               timed->kind == COMMAND_KERNEL) {
        builder_sample(builder, result, waits_first_launch_ns(timed), fault);
    } else if (measure->source == OF_STAMPS) {
        const double phase_ns = timeline_phase(timed, measure->from, measure->to, &fault);
        builder_sample(builder, result, phase_ns, fault);
    }
}

/* A name that is not fit for an id is made so, and kept apart from others by its hash. */
const char *name_in_id(struct arena *arena, const char *name)
{
    static const char fit[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
    const size_t length = strspn(name, fit);
    if (name[length] == '\0' && length <= LONGEST_ID_NAME)
        return name;

    char slug[64];
    string_slug(slug, sizeof slug, name);
    return arena_format(arena, "%s-%016" PRIx64, slug, string_hash(STRING_HASH_SEED, name));
}

static void add_measure(struct result_builder *builder, const struct group *group,
                        const struct measure *measure, const struct properties *observed)
{
    struct arena *arena = builder->arena;
    const bool is_all = string_equal(group->name, TRACE_ALL_KERNELS);
    const bool is_host = measure->source == OF_ENQUEUE || measure->source == OF_BLOCKING_CALL;
    const char *id_name = name_in_id(&builder->scratch, group->name);

    enum result_role role = measure->role;
    const bool has_caveat = !is_host && builder->caveat.note;
    if (role == ROLE_PRIMARY && (!is_all || has_caveat))
        role = ROLE_SECONDARY;

    struct result result = builder_open(
        builder, (struct result){
                     .id = arena_format(&builder->scratch, "%s.%s", id_name, measure->name),
                     .label = group->name,
                     .description = measure->description,
                     .clock = is_host ? ON_HOST_CLOCK : ON_EVENT_CLOCK,
                     .role = role,
                     .series = arena_format(arena, TRACE_SERIES("%s"), measure->name),
                 });
    result.split_varies = measure->from == STAMP_SUBMIT || measure->to == STAMP_SUBMIT;
    properties_set_text(arena, &result.parameters, TRACE_COMMAND_KEY, group->name);

    properties_set_all(arena, &result.observed, observed);
    if (measure->source == OF_DRIVER_WAIT && group->kind == COMMAND_KERNEL)
        observe_waits(builder, group, &result.observed);
    if (measure->source == OF_FIRST_LAUNCH && builder->trace->saw_calls)
        observe_first_enqueues(builder, group, &result.observed);

    FOR_EACH (const struct timed_command *, member, &group->members)
        take_sample(builder, measure, *member, &result);

    const bool is_optional = is_host || measure->source == OF_FIRST_LAUNCH;
    builder_close(builder, &result, is_optional ? NULL : "no such command has stamps");
}

static size_t find_group(struct arena *arena, struct groups *groups, const char *name,
                         enum command_kind kind)
{
    for (size_t i = 0; i < groups->count; i++)
        if (strcmp(groups->items[i].name, name) == 0)
            return i;

    const char *rest = trace_name_of_the_rest(kind);
    if (groups->count >= MOST_GROUPS && strcmp(name, rest) != 0)
        return find_group(arena, groups, rest, kind);

    LIST_PUSH(arena, groups, ((struct group){.name = name, .kind = kind}));
    return groups->count - 1;
}

static void add_member(struct arena *arena, struct selection *members,
                       const struct timed_command *timed)
{
    if (list_reserve(arena, members, sizeof(struct timed_command *), 1))
        members->items[members->count++] = timed;
}

/* The first group is that of all kernels. */
static void sort_into_groups(struct arena *arena, const struct timeline *timeline,
                             struct groups *groups)
{
    const struct traced_names *names = &timeline->stream->names;
    size_t *group_of = arena_alloc(arena, names->count + 1, sizeof *group_of);
    if (!group_of)
        return;

    for (size_t i = 0; i < names->count; i++) {
        const struct traced_name *name = &names->items[i];
        group_of[i] = find_group(arena, groups, name->text, name->kind);
        groups->items[group_of[i]].past_limit += name->past_limit;
        if (name->kind == COMMAND_KERNEL)
            groups->items[0].past_limit += name->past_limit;
    }

    FOR_EACH (const struct timed_command, timed, &timeline->commands) {
        add_member(arena, &groups->items[group_of[timed->command->row.name]].members, timed);
        if (timed->kind == COMMAND_KERNEL)
            add_member(arena, &groups->items[0].members, timed);
    }
}

void add_command_results(struct result_builder *builder)
{
    struct groups groups = {0};
    find_group(&builder->scratch, &groups, TRACE_ALL_KERNELS, COMMAND_KERNEL);
    if (groups.count == 0)
        return;

    FOR_EACH (const struct timeline, timeline, &builder->timelines)
        sort_into_groups(&builder->scratch, timeline, &groups);

    FOR_EACH (const struct group, group, &groups) {
        if (group->members.count + group->past_limit == 0)
            continue;

        const struct properties observed = observe_group(builder, group);
        for (size_t i = 0; i < COUNT_OF(measures); i++)
            add_measure(builder, group, &measures[i], &observed);
    }
}
