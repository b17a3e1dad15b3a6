#include "analysis/assemble.h"

#include <math.h>

#include "analysis/derive.h"
#include "analysis/event_columns.h"
#include "analysis/line_fit.h"
#include "analysis/stamp_step.h"
#include "analysis/summary.h"
#include "analysis/trust.h"
#include "base/quantile.h"
#include "base/string.h"

struct assembly {
    struct arena *arena;
    struct arena scratch;
    const struct recordings *recordings;
    struct audited_table **audits; /* For each recording, those of its tables. */
    struct device_report *device;
};

static MUST_CHECK bool audit_recordings(struct assembly *assembly, double stamp_scale,
                                        struct error *error)
{
    struct device_report *device = assembly->device;
    const struct stamp_clock clock = {stamp_step_ns(&assembly->scratch, assembly->recordings),
                                      device->capabilities.timer_resolution_ns};
    struct fault_tally tally = {0};
    assembly->audits = arena_alloc(&assembly->scratch, assembly->recordings->count + 1,
                                   sizeof(struct audited_table *));
    TRY(assembly->audits || FAIL_MEMORY(error));
    for (size_t i = 0; i < assembly->recordings->count; i++) {
        const struct recording *recording = &assembly->recordings->items[i];
        struct audited_table *audited = assembly->audits[i] =
            arena_alloc(&assembly->scratch, recording->tables.count + 1, sizeof *audited);
        TRY(audited || FAIL_MEMORY(error));
        for (size_t table = 0; table < recording->tables.count; table++) {
            TRY(audit_table(&assembly->scratch, &recording->tables.items[table], clock,
                            &audited[table], error));
            trust_count(&tally, &audited[table]);
            if (recording->tables.items[table].rows.count > 0)
                LIST_PUSH(assembly->arena, &device->events,
                          event_columns(assembly->arena, recording, &audited[table]));
        }
    }
    device->timestamps = trust_judge(assembly->arena, &tally, clock.step_ns, stamp_scale);
    return true;
}

static void take_samples(struct assembly *assembly, size_t index,
                         const struct measurement *measurement, struct result *result)
{
    const struct recording *recording = &assembly->recordings->items[index];
    if (recording->process >= result->samples.count || measurement->result.status != RESULT_OK)
        return;
    struct numbers *samples = &result->samples.items[recording->process];
    const struct command_table *table =
        recording_find_table(recording, measurement->derivation.input);
    if (measurement->derivation.source == FROM_EXPERIMENT && measurement->samples.count > 0)
        *samples = measurement->samples;
    else if (measurement->derivation.source != FROM_EXPERIMENT && table)
        derive_samples(assembly->arena, &assembly->audits[index][table - recording->tables.items],
                       &measurement->derivation, result, samples);
}

/* Of the numbers that the processes observed, the median stands for all. */
static void merge_observed(struct assembly *assembly, const struct properties *seen,
                           struct result *result)
{
    FOR_EACH (const struct property, first, seen) {
        if (properties_find(&result->observed, first->key))
            continue;
        struct numbers values = {0};
        FOR_EACH (const struct property, other, seen)
            if (string_equal(other->key, first->key))
                LIST_PUSH(&assembly->scratch, &values, other->number);
        struct property merged = *first;
        if (merged.kind == PROPERTY_NUMBER)
            merged.number = numbers_median(&assembly->scratch, &values);
        properties_set(assembly->arena, &result->observed, merged);
    }
}

static bool has_samples(const struct result *result)
{
    FOR_EACH (const struct numbers, samples, &result->samples)
        if (samples->count > 0)
            return true;
    return false;
}

static void fit_line(struct assembly *assembly, const struct derivation *derivation,
                     struct result *result)
{
    if (line_fit_samples(assembly->arena, &assembly->device->results, derivation, result))
        return;
    result->status = RESULT_SKIPPED;
    result->reason = "a line needs three points";
    FOR_EACH (const struct result, point, &assembly->device->results) {
        if (string_equal(point->series, derivation->input) && point->status != RESULT_OK &&
            point->status != RESULT_SKIPPED) {
            result->status = point->status;
            result->reason = point->reason;
        }
    }
}

static void add_result(struct assembly *assembly, const struct measurement *declared)
{
    struct result result = declared->result;
    result.observed = (struct properties){0};
    for (size_t process = 0; process < assembly->device->processes.count; process++)
        LIST_ADD(assembly->arena, &result.samples);
    struct properties seen = {0};
    const char *failure = NULL;
    const struct result *refused = NULL; /* An epilogue's verdict comes in a later recording. */
    for (size_t i = 0; i < assembly->recordings->count; i++) {
        const struct recording *recording = &assembly->recordings->items[i];
        if (!string_equal(recording->experiment, result.experiment))
            continue;
        failure = failure ? failure : recording->failure;
        const struct measurement *measurement = recording_find(recording, result.id);
        if (!measurement)
            continue;
        take_samples(assembly, i, measurement, &result);
        if (measurement->result.status == RESULT_UNSUPPORTED)
            refused = &measurement->result;
        FOR_EACH (const struct property, property, &measurement->result.observed)
            LIST_PUSH(&assembly->scratch, &seen, *property);
    }
    merge_observed(assembly, &seen, &result);
    if (declared->derivation.source == FROM_FIT_FIXED ||
        declared->derivation.source == FROM_FIT_SLOPE)
        fit_line(assembly, &declared->derivation, &result);

    if (has_samples(&result))
        summary_compute(assembly->arena, &assembly->device->timestamps, &result);
    else if (result.status != RESULT_OK)
        summary_withhold(&result, result.status, result.reason);
    else if (refused && !failure)
        summary_withhold(&result, refused->status, refused->reason);
    else
        summary_withhold(&result, failure ? RESULT_FAILED : RESULT_SKIPPED,
                         failure ? failure : "no process reached it");
    LIST_PUSH(assembly->arena, &assembly->device->results, result);
}

static void add_experiment(struct assembly *assembly, const char *name)
{
    FOR_EACH (const struct recording, recording, assembly->recordings) {
        if (string_equal(recording->experiment, name) && recording->measurements.count > 0) {
            FOR_EACH (const struct measurement, measurement, &recording->measurements)
                add_result(assembly, measurement);
            return;
        }
    }
}

bool assemble_device(struct arena *arena, const struct strings *experiments,
                     const struct recordings *recordings, double stamp_scale,
                     struct device_report *device, struct error *error)
{
    struct assembly assembly = {.arena = arena, .recordings = recordings, .device = device};
    bool assembled = audit_recordings(&assembly, stamp_scale, error);
    for (size_t i = 0; assembled && i < experiments->count; i++)
        add_experiment(&assembly, experiments->items[i]);
    assembled = assembled && arena_check(&assembly.scratch, error) && arena_check(arena, error);
    arena_release(&assembly.scratch);
    return assembled;
}
