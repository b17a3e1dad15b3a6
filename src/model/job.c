#include "model/job.h"

#include "base/string.h"

static const char *const job_kind_names[] = {"list",    "probe",    "measure",
                                             "declare", "controls", NULL};

static const struct field job_fields[] = {
    {FIELD(job, kind, FIELD_CHOICE), .names = job_kind_names},
    {FIELD(job, device, FIELD_OBJECT), .shape = &found_device_shape},
    {FIELD(job, profile, FIELD_OBJECT), .shape = &profile_shape},
    {FIELD(job, values, FIELD_PROPERTIES)},
    {FIELD(job, tasks, FIELD_STRINGS)},
    {FIELD(job, process, FIELD_COUNT)},
    {FIELD(job, processes, FIELD_COUNT)},
    {FIELD(job, pin, FIELD_NULLABLE_TEXT)},
};
const struct shape job_shape = SHAPE(job, job_fields);

struct strings job_probes(struct arena *arena, const struct plan *plan, bool may_die)
{
    const char *wanted = properties_text(&plan->parameters, "delay.clock");
    struct strings probes = {0};
    LIST_PUSH(arena, &probes, PROBE_SPEED);
    char clock[32];
    for (const char *cursor = KERNEL_CLOCK_NAMES;
         string_next_item(&cursor, ',', clock, sizeof clock);)
        if (string_equal(wanted, clock) || (may_die && string_equal(wanted, "auto")))
            LIST_PUSH(arena, &probes, arena_copy(arena, clock));
    LIST_PUSH(arena, &probes, PROBE_LOOP);
    LIST_PUSH(arena, &probes, PROBE_SCALE);
    if (strings_has(&plan->experiments, "launch"))
        LIST_PUSH(arena, &probes, PROBE_COPY);
    if (strings_has(&plan->experiments, "grid") || strings_has(&plan->experiments, "pipeline"))
        LIST_PUSH(arena, &probes, PROBE_THROUGHPUT);
    if (strings_has(&plan->experiments, "cold"))
        LIST_PUSH(arena, &probes, PROBE_CACHE);
    return probes;
}

bool probe_is_clock(const char *probe)
{
    return string_list_has(KERNEL_CLOCK_NAMES, ',', probe);
}
