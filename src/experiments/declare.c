/* Turns a spec's declarations into the results of a recording. */
#include "experiments/spec.h"

#include <math.h>

void declare(const struct declaring *out, struct declaration declaration)
{
    struct measurement *measurement =
        shape_add(out->arena, &measurement_shape, &out->recording->measurements);
    if (!measurement)
        return;

    struct result *result = &measurement->result;
    result->id = declaration.id;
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
    if (declaration.commands > 0)
        properties_set_number(out->arena, &result->observed, COMMANDS_KEY, declaration.commands);
    if (declaration.derivation.source != FROM_EXPERIMENT)
        measurement->derivation = declaration.derivation;

    const bool is_by_host =
        declaration.clock == ON_HOST_CLOCK || declaration.derivation.source == FROM_OUTSIDE_STAMPS;
    measurement->wait = is_by_host ? declaration.wait : WAIT_OTHER;
}

const char *counted(const struct declaring *out, double count, const char *noun)
{
    return FORMAT(out, "%zu %s%s", (size_t)count, noun, count == 1 ? "" : "s");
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
                     FORMAT(out, "the driver ends a kernel's loop after %s",
                            number_duration(longest_ns).text));
}

static const struct phase {
    const char *name;
    const char *label;
    const char *description;
    enum sample_source source;
    enum stamp from;
    enum stamp to;
    enum result_role role;
} phases[] = {
    {"queued_to_start", "queued → start", "QUEUED to START: from the enqueue until the kernel runs",
     FROM_SPAN, STAMP_QUEUED, STAMP_START, ROLE_PRIMARY},
    {"queued_to_submit", "queued → submit",
     "QUEUED to SUBMIT: until the driver hands the launch to the device", FROM_SPAN, STAMP_QUEUED,
     STAMP_SUBMIT},
    {"submit_to_start", "submit → start",
     "SUBMIT to START: from the hand-over until the kernel runs", FROM_SPAN, STAMP_SUBMIT,
     STAMP_START},
    {"start_to_end", "start → end", "START to END: the kernel's run as the driver sees it",
     FROM_SPAN, STAMP_START, STAMP_END},
    {"outside_stamps", "entering driver + waking",
     "The round trip less QUEUED to END: entering the driver, and waking the host",
     FROM_OUTSIDE_STAMPS, STAMP_QUEUED, STAMP_END},
};

void declare_phases(const struct declaring *out, struct phased_launch launch)
{
    const char *dispatch_id = FORMAT(out, "%s.queued_to_start", launch.prefix);
    for (const struct phase *phase = phases; phase < phases + COUNT_OF(phases); phase++) {
        /* Vendors put SUBMIT at different points between QUEUED and START. */
        const bool meets_submit = phase->from == STAMP_SUBMIT || phase->to == STAMP_SUBMIT;
        const struct declaration declaration = {
            .id = FORMAT(out, "%s.%s", launch.prefix, phase->name),
            .label = phase->label,
            .description = phase->description,
            .clock = ON_EVENT_CLOCK,
            .role = launch.is_info ? ROLE_INFO : phase->role,
            .part_of = meets_submit ? dispatch_id : launch.whole_id,
            .split_varies = meets_submit,
            .derivation = {phase->source, launch.variant, phase->from, phase->to,
                           .period = launch.period, .rows = 1},
        };
        declare(out, declaration);
    }
}
