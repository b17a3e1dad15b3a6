#include "model/job.h"

#include "base/string.h"

static const char *const job_kind_names[] = {"list",     "probe",     "measure",
                                             "controls", "neighbour", NULL};

static const struct field job_fields[] = {
    {FIELD(job, kind, FIELD_CHOICE), .names = job_kind_names},
    {FIELD(job, device, FIELD_OBJECT), .shape = &found_device_shape},
    {FIELD(job, profile, FIELD_OBJECT), .shape = &profile_shape},
    {FIELD(job, values, FIELD_PROPERTIES)},
    {FIELD(job, workloads, FIELD_LIST), .shape = &workload_shape},
    {FIELD(job, sources, FIELD_STRINGS), .null_items = true},
    {FIELD(job, tasks, FIELD_STRINGS)},
    {FIELD(job, process, FIELD_COUNT)},
    {FIELD(job, processes, FIELD_COUNT)},
    {FIELD(job, pin, FIELD_NULLABLE_TEXT)},
    {FIELD(job, worker, FIELD_NULLABLE_TEXT)},
    {FIELD(job, is_confined, FIELD_FLAG)},
    {FIELD(job, takes_turns, FIELD_FLAG)},
};
const struct shape job_shape = SHAPE(job, job_fields);

void job_drop_tasks(struct job *job, size_t count)
{
    struct strings *tasks = &job->tasks;
    count = at_most(count, tasks->count);
    *tasks = (struct strings){tasks->items + count, tasks->count - count, tasks->count - count};
}

bool probe_is_clock(const char *probe)
{
    return string_list_has(KERNEL_CLOCK_NAMES, ',', probe);
}

bool probe_is_host_memory(const char *probe)
{
    return string_list_has(HOST_MEMORY_NAMES, ',', probe);
}

bool probe_is_of_live_objects(const char *probe)
{
    return string_starts_with(probe, PROBE_LIVE);
}

struct properties *probe_rejections(struct profile *profile, const char *probe)
{
    if (probe_is_clock(probe))
        return &profile->delay.rejected;
    if (probe_is_host_memory(probe))
        return &profile->host_memory.rejected;
    return probe_is_of_live_objects(probe) ? &profile->exhausted : NULL;
}
