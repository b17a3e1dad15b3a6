#include "trace/analysis/study.h"

#include <math.h>

#include "analysis/summary.h"

enum { METHOD_VERSION = 1 };

static struct arena *sample_arena(struct trace_study *study)
{
    return study->keeps_samples ? study->arena : &study->passing;
}

struct result study_open(struct trace_study *study, const char *id_ending, const char *label,
                         const char *description)
{
    struct result result;
    shape_clear(&result_shape, &result);
    result.id = arena_format(study->arena, TRACE_EXPERIMENT ".%s", id_ending);
    result.experiment = TRACE_EXPERIMENT;
    result.method_version = METHOD_VERSION;
    result.label = label;
    result.description = description;
    result.clock = ON_EVENT_CLOCK;
    result.role = ROLE_INFO;
    properties_set_text(study->arena, &result.parameters, "source",
                        study->saw_calls ? "recorder" : "library");
    LIST_ADD(sample_arena(study), &result.samples);
    return result;
}

void study_sample(struct trace_study *study, struct result *result, double sample,
                  enum stamp_fault fault)
{
    if (result->samples.count == 0 || (isnan(sample) && !fault))
        return;
    LIST_PUSH(sample_arena(study), &result->samples.items[0], sample);
    if (isnan(sample))
        summary_exclude(study->arena, result, stamp_fault_names[fault]);
}

struct result *study_close(struct trace_study *study, struct result *result,
                           const char *reason_if_empty)
{
    const bool has_samples = result->samples.count > 0 && result->samples.items[0].count > 0;
    if (has_samples)
        summary_compute(study->arena, &study->device->timestamps, result);
    else
        summary_withhold(result, RESULT_SKIPPED, reason_if_empty);
    if (result->status == RESULT_OK && result->count > 0 && result->unit == UNIT_NS)
        properties_set_number(study->arena, &result->observed, TRACE_TOTAL_KEY,
                              round(result->mean * (double)result->count));
    if (!study->keeps_samples)
        result->samples = (struct number_lists){0};
    study->arena->failed |= study->passing.failed;
    arena_release(&study->passing);
    struct result *kept =
        has_samples || reason_if_empty ? LIST_ADD(study->arena, &study->device->results) : NULL;
    if (kept)
        *kept = *result;
    return kept;
}
