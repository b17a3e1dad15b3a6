#include "model/job.h"

#include "base/string.h"

static const char *const job_kind_names[] = {"list", "probe", "measure", "controls", NULL};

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

bool probe_is_clock(const char *probe)
{
    return string_list_has(KERNEL_CLOCK_NAMES, ',', probe);
}
