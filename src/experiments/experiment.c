#include "experiments/experiment.h"

#include <math.h>

#include "base/string.h"

void declare(struct bench *bench, struct recording *recording, struct declaration declaration,
             const char *id_format, ...)
{
    struct measurement *measurement =
        shape_add(bench->arena, &measurement_shape, &recording->measurements);
    if (!measurement)
        return;
    struct result *result = &measurement->result;
    va_list arguments;
    va_start(arguments, id_format);
    result->id = arena_vformat(bench->arena, id_format, arguments);
    va_end(arguments);
    result->label = declaration.label;
    result->description = declaration.description;
    result->clock = declaration.clock;
    result->unit = declaration.unit;
    result->role = declaration.role;
    result->part_of = declaration.part_of;
    result->split_varies = declaration.split_varies;
    result->series = declaration.series;
    result->x = declaration.x_unit ? declaration.x : (double)NAN;
    result->x_unit = declaration.x_unit;
    result->status = declaration.status;
    result->reason = declaration.status == RESULT_OK ? NULL : declaration.reason;
    if (declaration.derivation.source != FROM_EXPERIMENT)
        measurement->derivation = declaration.derivation;
}

struct derivation each_row(const char *variant, enum stamp from, enum stamp to)
{
    return (struct derivation){.source = FROM_SPAN,
                               .input = variant,
                               .from_stamp = from,
                               .to_stamp = to,
                               .period = 1,
                               .rows = 1};
}

struct measurement *open_result(struct bench *bench, struct recording *recording, size_t samples,
                                const char *id_format, ...)
{
    char id[128];
    va_list arguments;
    va_start(arguments, id_format);
    string_vformat(id, sizeof id, id_format, arguments);
    va_end(arguments);
    struct measurement *measurement = recording_find(recording, id);
    if (!measurement)
        error_set(bench->error, ERROR_SYSTEM, "the result %s was never declared", id);
    else if (LIST_RESERVE(bench->arena, &measurement->samples, samples) ||
             FAIL_MEMORY(bench->error))
        return measurement;
    return NULL;
}

struct command_table *open_table(struct bench *bench, struct recording *recording,
                                 const char *variant, const char *first_name, size_t rows)
{
    struct command_table *table = LIST_ADD(bench->arena, &recording->tables);
    if (table) {
        table->variant = variant;
        LIST_PUSH(bench->arena, &table->names, first_name);
        LIST_RESERVE(bench->arena, &table->rows, rows);
    }
    return arena_check(bench->arena, bench->error) ? table : NULL;
}

void mark_results(struct recording *recording, const char *prefix, enum result_status status,
                  const char *reason)
{
    FOR_EACH (struct measurement, measurement, &recording->measurements) {
        if (string_starts_with(measurement->result.id, prefix) &&
            measurement->result.status == RESULT_OK) {
            measurement->result.status = status;
            measurement->result.reason = reason;
        }
    }
}

void observe(struct bench *bench, struct recording *recording, const char *prefix, const char *key,
             double value)
{
    FOR_EACH (struct measurement, measurement, &recording->measurements)
        if (string_starts_with(measurement->result.id, prefix))
            properties_set_number(bench->arena, &measurement->result.observed, key, value);
}

void observe_delay(struct bench *bench, struct recording *recording, const char *prefix,
                   double actual_ns)
{
    FOR_EACH (struct measurement, measurement, &recording->measurements)
        if (string_starts_with(measurement->result.id, prefix))
            properties_set_text(bench->arena, &measurement->result.observed, "delay_clock",
                                bench->job->profile.delay.clock);
    observe(bench, recording, prefix, "delay_actual_ns", actual_ns);
}

size_t count_of(const struct bench *bench, const char *key)
{
    return parameter_count(&bench->job->values, key);
}

size_t rotated(const struct bench *bench, size_t turn, size_t variant_count)
{
    return (turn + bench->job->process) % variant_count;
}

bool create_chosen_kernel(struct bench *bench, struct recording *recording, cl_command_queue queue,
                          struct kernel *kernel)
{
    const struct properties *values = &bench->job->values;
    if (!string_equal(
            properties_text(values, arena_format(bench->arena, "%s.kernel", recording->experiment)),
            "delay"))
        return kernel_create_empty(bench, kernel);
    const double duration_ns =
        (double)count_of(bench, arena_format(bench->arena, "%s.delay", recording->experiment));
    struct delay delay;
    double actual_ns = 0;
    TRY(delay_create(bench, &delay) &&
        delay_set_and_measure(bench, queue, &delay, duration_ns, &actual_ns));
    observe_delay(bench, recording, "", actual_ns);
    *kernel = delay.kernel;
    return true;
}

bool time_launches(struct bench *bench, cl_command_queue queue, const struct kernel *kernel,
                   size_t count, struct measurement *out)
{
    for (size_t i = 0; i < count; i++) {
        double elapsed_ns = 0;
        TRY(kernel_time(bench, queue, kernel, NULL, &elapsed_ns));
        add_sample(out, elapsed_ns);
    }
    return true;
}
