/* Makes one result of a trace from its samples. */
#include "trace/analysis/builder.h"

#include <math.h>

#include "analysis/results.h"

enum { METHOD_VERSION = 1 };

static struct arena *sample_arena(struct result_builder *builder)
{
    return builder->keeps_samples ? builder->arena : &builder->transient;
}

/* Results of different sources are not compared. */
static const char *source_of(const struct trace *trace)
{
    if (!trace->saw_calls)
        return "library";
    return trace->is_light ? TRACE_LIGHT_SOURCE : "recorder";
}

struct result builder_open(struct result_builder *builder, struct result spec)
{
    struct result result;
    shape_clear(&result_shape, &result);
    result.id = arena_format(builder->arena, TRACE_EXPERIMENT ".%s", spec.id);
    result.experiment = TRACE_EXPERIMENT;
    result.method_version = METHOD_VERSION;

    result.label = spec.label;
    result.description = spec.description;
    result.clock = spec.clock;
    result.unit = spec.unit;
    result.role = spec.role;
    result.part_of = spec.part_of;
    result.series = spec.series;

    properties_set_text(builder->arena, &result.parameters, TRACE_SOURCE_KEY,
                        source_of(builder->trace));
    LIST_ADD(sample_arena(builder), &result.samples);
    return result;
}

void builder_sample(struct result_builder *builder, struct result *result, double sample,
                    enum stamp_fault fault)
{
    if (result->samples.count == 0 || (isnan(sample) && !fault))
        return;

    LIST_PUSH(sample_arena(builder), &result->samples.items[0], sample);
    if (isnan(sample))
        summary_exclude(builder->arena, result, stamp_fault_names[fault]);
}

struct result *builder_close(struct result_builder *builder, struct result *result,
                             const char *reason_if_empty)
{
    const bool has_samples = result->samples.count > 0 && result->samples.items[0].count > 0;
    if (has_samples)
        summary_compute(builder->arena, &builder->device->timestamps, result);
    else
        summary_withhold(result, RESULT_SKIPPED, reason_if_empty);

    if (result->status == RESULT_OK && result->count > 0 && result->unit == UNIT_NS)
        properties_set_number(builder->arena, &result->observed, TRACE_TOTAL_KEY,
                              round(result->mean * (double)result->count));

    if (!builder->keeps_samples)
        result->samples = (struct number_lists){0};
    arena_release_scratch(&builder->transient, builder->arena);

    struct result *added = NULL;
    if (has_samples || reason_if_empty)
        added = LIST_ADD(builder->arena, &builder->device->results);
    if (added)
        *added = *result;
    return added;
}

struct result *builder_figure(struct result_builder *builder, double value, struct result spec)
{
    struct result result = builder_open(builder, spec);
    builder_sample(builder, &result, value, FAULT_NONE);
    return builder_close(builder, &result, NULL);
}
