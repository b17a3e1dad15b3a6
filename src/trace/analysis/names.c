/* Results for each kernel or kind of command, and for all kernels together. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "analysis/summary.h"
#include "base/quantile.h"
#include "base/string.h"
#include "trace/analysis/study.h"

/* With nine results each, this keeps a device below the reader's limit. */
enum { MOST_GROUPS = 1000, LONGEST_ID_NAME = 120 };

struct group {
    const char *name;
    enum command_kind kind;
    size_t commands; /* Those that were only counted too. */
    struct selection members;
};

LIST_TYPE(groups, struct group);

static double enqueue_ns(const struct timed_command *timed)
{
    return (double)(timed->command->row.host_enqueued - timed->command->row.host_begin);
}

/* Time that only a flush was missing is no cost of being first. */
static double first_launch_ns(const struct timed_command *timed)
{
    bool was_held = false;
    const double unflushed_ns = timeline_unflushed_ns(timed, &was_held);
    return was_held ? fmax(timed->driver_ns - unflushed_ns, 0) : timed->driver_ns;
}

enum source { OF_ENQUEUE, OF_BLOCKING_CALL, OF_DRIVER_WAIT, OF_IDLE, OF_FIRST_LAUNCH, OF_STAMPS };

static const struct measure {
    const char *name;
    const char *description;
    enum source source;
    enum result_role role; /* A primary one is so for all kernels together only. */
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

static void take_sample(struct trace_study *study, const struct measure *measure,
                        const struct timed_command *timed, struct result *result)
{
    enum stamp_fault fault = (enum stamp_fault)timed->fault;
    switch (measure->source) {
    case OF_ENQUEUE:
    case OF_BLOCKING_CALL:
        if (study->saw_calls && timed->command->blocking == (measure->source == OF_BLOCKING_CALL))
            study_sample(study, result, enqueue_ns(timed), FAULT_NONE);
        break;
    case OF_DRIVER_WAIT:
        study_sample(study, result, timed->driver_ns, fault);
        break;
    case OF_FIRST_LAUNCH:
        if (timed->is_first && timeline_kind(timed) == COMMAND_KERNEL)
            study_sample(study, result, first_launch_ns(timed), fault);
        break;
    case OF_IDLE:
        study_sample(study, result, timed->idle_ns, fault);
        break;
    case OF_STAMPS: {
        const double phase_ns = timeline_phase(timed, measure->from, measure->to, &fault);
        study_sample(study, result, phase_ns, fault);
    }
    }
}

/* Where calls were not seen, the stamps show that the next launch came after this one's end. */
static bool was_waited_for(const struct trace_study *study, const struct timed_command *timed)
{
    const struct command_row *row = &timed->command->row;
    const struct timed_command *next = timed->next_kernel;
    if (study->saw_calls)
        return !isnan(timed->waited_ns) && timed->row != NO_ROW &&
               (!next || next->command->row.host_begin >= row->host_done);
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

static void observe_habits(struct trace_study *study, const struct group *group,
                           struct properties *observed)
{
    double waits[CALL_KIND_COUNT] = {0};
    double waited = 0;
    double waited_idle_ns = 0;
    double launch_idle_ns = 0;
    enum call_kind usual = CALL_FINISH;
    FOR_EACH (const struct timed_command *, member, &group->members) {
        const struct timed_command *timed = *member;
        if (!timed->is_first && !isnan(timed->driver_ns))
            launch_idle_ns += fmin(timed->idle_ns, fmax(timed->driver_ns, enqueue_ns(timed)));
        if (!was_waited_for(study, timed))
            continue;
        waited++;
        waited_idle_ns += idle_for_wait_ns(timed);
        if (++waits[timed->waited_with] > waits[usual])
            usual = (enum call_kind)timed->waited_with;
    }
    properties_set_number(study->arena, observed, TRACE_WAITED_KEY, waited);
    if (waited > 0 && study->saw_calls)
        properties_set_text(study->arena, observed, TRACE_WAITED_WITH_KEY, call_name(usual));
    if (study->device->timestamps.trust == TRUST_UNUSABLE)
        return;
    properties_set_number(study->arena, observed, TRACE_WAITED_IDLE_KEY, waited_idle_ns);
    properties_set_number(study->arena, observed, TRACE_LAUNCH_IDLE_KEY, launch_idle_ns);
}

static void observe_first_enqueues(struct trace_study *study, const struct group *group,
                                   struct properties *observed)
{
    double total_ns = 0;
    FOR_EACH (const struct timed_command *, member, &group->members)
        total_ns += (*member)->is_first ? enqueue_ns(*member) : 0;
    properties_set_number(study->arena, observed, TRACE_ENQUEUE_KEY, total_ns);
}

static void observe_size(struct trace_study *study, const struct group *group, const char *key,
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
        properties_set_number(study->arena, observed, key,
                              median_in_place(sizes.items, sizes.count));
    study->arena->failed |= scratch.failed;
    arena_release(&scratch);
}

static struct properties observe_group(struct trace_study *study, const struct group *group)
{
    struct properties observed = {0};
    properties_set_text(study->arena, &observed, TRACE_KIND_KEY, command_kind_name(group->kind));
    properties_set_number(study->arena, &observed, TRACE_COMMANDS_KEY, (double)group->commands);
    observe_size(study, group, group->kind == COMMAND_KERNEL ? "work_items" : "bytes", false,
                 &observed);
    observe_size(study, group, "group_size", true, &observed);
    return observed;
}

/* A name that is not fit for an id is made so, and kept apart from others by its hash. */
static const char *name_in_id(struct arena *arena, const char *name)
{
    static const char fit[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
    const size_t length = strspn(name, fit);
    if (name[length] == '\0' && length <= LONGEST_ID_NAME)
        return name;
    char slug[64];
    string_slug(slug, sizeof slug, name);
    return arena_format(arena, "%s-%016" PRIx64, slug, string_hash(STRING_HASH_SEED, name));
}

static void add_measure(struct trace_study *study, const struct group *group,
                        const struct measure *measure, const struct properties *observed)
{
    struct arena *arena = study->arena;
    const bool is_all = string_equal(group->name, TRACE_ALL_KERNELS);
    const bool is_host = measure->source == OF_ENQUEUE || measure->source == OF_BLOCKING_CALL;
    const char *id_name = name_in_id(&study->scratch, group->name);
    struct result result =
        study_open(study, arena_format(&study->scratch, "%s.%s", id_name, measure->name),
                   group->name, measure->description);
    result.clock = is_host ? ON_HOST_CLOCK : ON_EVENT_CLOCK;
    result.role = measure->role == ROLE_PRIMARY && !is_all ? ROLE_SECONDARY : measure->role;
    result.series = arena_format(arena, TRACE_SERIES("%s"), measure->name);
    result.split_varies = measure->from == STAMP_SUBMIT || measure->to == STAMP_SUBMIT;
    properties_set_text(arena, &result.parameters, TRACE_COMMAND_KEY, group->name);
    properties_set_all(arena, &result.observed, observed);
    if (measure->source == OF_DRIVER_WAIT && group->kind == COMMAND_KERNEL)
        observe_habits(study, group, &result.observed);
    if (measure->source == OF_FIRST_LAUNCH && study->saw_calls)
        observe_first_enqueues(study, group, &result.observed);
    FOR_EACH (const struct timed_command *, member, &group->members)
        take_sample(study, measure, *member, &result);
    const bool is_optional = is_host || measure->source == OF_FIRST_LAUNCH;
    study_close(study, &result, is_optional ? NULL : "no such command has stamps");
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

/* The first group is that of all kernels. */
static void sort_into_groups(struct arena *arena, const struct timeline *timeline,
                             struct groups *groups)
{
    const struct traced_names *names = &timeline->stream->names;
    size_t *group_of = arena_alloc(arena, names->count + 1, sizeof *group_of);
    for (size_t i = 0; group_of && i < names->count; i++) {
        const struct traced_name *name = &names->items[i];
        group_of[i] = find_group(arena, groups, name->text, name->kind);
        groups->items[group_of[i]].commands += name->past_limit;
        groups->items[0].commands += name->kind == COMMAND_KERNEL ? name->past_limit : 0;
    }
    for (size_t i = 0; group_of && i < timeline->commands.count; i++) {
        const struct timed_command *timed = &timeline->commands.items[i];
        struct group *takers[] = {&groups->items[group_of[timed->command->row.name]],
                                  &groups->items[0]};
        for (size_t j = 0; j < (timeline_kind(timed) == COMMAND_KERNEL ? 2U : 1U); j++) {
            takers[j]->commands++;
            if (list_reserve(arena, &takers[j]->members, sizeof(struct timed_command *), 1))
                takers[j]->members.items[takers[j]->members.count++] = timed;
        }
    }
}

void study_names(struct trace_study *study)
{
    struct groups groups = {0};
    find_group(&study->scratch, &groups, TRACE_ALL_KERNELS, COMMAND_KERNEL);
    if (groups.count == 0)
        return;
    FOR_EACH (const struct timeline, timeline, &study->timelines)
        sort_into_groups(&study->scratch, timeline, &groups);
    FOR_EACH (const struct group, group, &groups) {
        const struct properties observed = observe_group(study, group);
        for (size_t i = 0; group->commands > 0 && i < COUNT_OF(measures); i++)
            add_measure(study, group, &measures[i], &observed);
    }
}
