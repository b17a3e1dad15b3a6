#include "experiments/declare.h"

#include <math.h>

#include "base/number.h"
#include "base/string.h"

void declare(const struct declaring *out, struct declaration declaration, const char *id_format,
             ...)
{
    struct measurement *measurement =
        shape_add(out->arena, &measurement_shape, &out->recording->measurements);
    if (!measurement)
        return;

    struct result *result = &measurement->result;
    va_list arguments;
    va_start(arguments, id_format);
    result->id = arena_vformat(out->arena, id_format, arguments);
    va_end(arguments);

    result->label = declaration.label;
    result->description = declaration.description;
    result->clock = declaration.clock;
    result->unit = declaration.unit;
    result->role = declaration.role;
    result->leads = declaration.leads;
    result->part_of = declaration.part_of;
    result->split_varies = declaration.split_varies;
    result->idle_after = declaration.idle_after;
    result->series = declaration.series;
    result->x = declaration.x_unit ? declaration.x : (double)NAN;
    result->x_unit = declaration.x_unit;
    result->status = declaration.status;
    result->reason = declaration.status == RESULT_OK ? NULL : declaration.reason;
    if (declaration.derivation.source != FROM_EXPERIMENT)
        measurement->derivation = declaration.derivation;

    const bool is_by_host =
        declaration.clock == ON_HOST_CLOCK || declaration.derivation.source == FROM_OUTSIDE_STAMPS;
    measurement->wait = is_by_host ? declaration.wait : WAIT_OTHER;
}

struct derivation each_row(const char *variant, enum stamp from, enum stamp to)
{
    return (struct derivation){FROM_SPAN, variant, from, to, .period = 1, .rows = 1};
}

void mark_results(struct recording *recording, const char *prefix, enum result_status status,
                  const char *reason)
{
    FOR_EACH (struct measurement, measurement, &recording->measurements) {
        struct result *result = &measurement->result;
        if (result->status == RESULT_OK && string_starts_with(result->id, prefix)) {
            result->status = status;
            result->reason = reason;
        }
    }
}

void require_delay(const struct declaring *out, const char *prefix, double delay_ns)
{
    const double longest_ns = out->job->profile.delay.longest_ns;
    if (longest_ns < delay_ns)
        mark_results(out->recording, prefix, RESULT_UNSUPPORTED,
                     arena_format(out->arena, "the driver ends a kernel's loop after %s",
                                  number_duration(longest_ns).text));
}
