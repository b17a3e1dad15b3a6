/* Gathers each result from the recordings of all processes. */
#include "analysis/results.h"

#include <math.h>

#include "base/quantile.h"
#include "base/string.h"

LIST_TYPE(audited_tables, struct audited_table);

struct assembly {
    struct arena *arena;
    struct arena scratch;
    const struct recordings *recordings;
    struct audited_tables audits; /* Of the tables of all recordings. */
    struct stamp_caveat caveat;
    struct device_report *device;
};

static MUST_CHECK bool audit_recordings(struct assembly *assembly, double stamp_scale,
                                        struct error *error)
{
    struct arena *scratch = &assembly->scratch;
    struct fault_tally tally;
    const struct stamp_clock clock = trust_begin(
        scratch, assembly->recordings, assembly->device->capabilities.timer_resolution_ns, &tally);

    FOR_EACH (const struct recording, recording, assembly->recordings) {
        FOR_EACH (const struct command_table, table, &recording->tables) {
            struct audited_table audited;
            TRY(audit_table(scratch, table, clock, &audited, error));
            LIST_PUSH(scratch, &assembly->audits, audited);
            trust_count(&tally, &audited);

            if (table->rows.count > 0)
                LIST_PUSH(assembly->arena, &assembly->device->events,
                          event_columns(assembly->arena, recording, &audited));
        }
    }

    assembly->device->timestamps = trust_judge(assembly->arena, &tally, clock.step_ns, stamp_scale);
    LIST_PUSH(assembly->arena, &assembly->device->timestamps.checked, EARLY_RETURN);
    return arena_check(scratch, error);
}

/* A sample that is shorter than its kernel did not wait for it, and becomes NaN. The recording
 * stays as it is, because a sweep that goes on is assembled again. */
static void take_awaited_samples(struct arena *arena, const struct measurement *measurement,
                                 struct result *result, struct numbers *samples)
{
    LIST_RESERVE(arena, samples, measurement->samples.count);
    FOR_EACH (const double, sample, &measurement->samples) {
        const bool is_early = *sample < measurement->least_ns;
        LIST_PUSH(arena, samples, is_early ? (double)NAN : *sample);
        if (is_early)
            summary_exclude(arena, result, EARLY_RETURN);
    }
}

static void take_samples(struct assembly *assembly, const struct recording *recording,
                         const struct measurement *measurement, struct result *result)
{
    if (recording->process >= result->samples.count || measurement->result.status != RESULT_OK)
        return;

    struct numbers *samples = &result->samples.items[recording->process];
    if (measurement->derivation.source == FROM_EXPERIMENT) {
        if (measurement->least_ns > 0)
            take_awaited_samples(assembly->arena, measurement, result, samples);
        else if (measurement->samples.count > 0)
            *samples = measurement->samples;
        return;
    }

    const struct command_table *input =
        recording_find_table(recording, measurement->derivation.input);
    FOR_EACH (const struct audited_table, audited, &assembly->audits)
        if (audited->table == input)
            derive_samples(assembly->arena, audited, &measurement->derivation, result, samples);
}

/* A clock that stands still gives no control. */
static void take_control(struct assembly *assembly, size_t process,
                         const struct measurement *measurement, struct result *result)
{
    const double control_ns = round(numbers_median(&assembly->scratch, &measurement->controls));
    if (control_ns > 0 && process < result->process_controls.count)
        result->process_controls.items[process] = control_ns;
}

/* Where the processes observed different numbers, the result gets their median. */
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

/* Without enough points the result is skipped, unless a point has a worse status to pass on. */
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

/* Takes the result's samples and observations from each process. */
static void collect(struct assembly *assembly, struct result *result)
{
    for (size_t process = 0; process < assembly->device->processes.count; process++) {
        LIST_ADD(assembly->arena, &result->samples);
        LIST_PUSH(assembly->arena, &result->process_controls, (double)NAN);
    }

    struct properties seen = {0};
    FOR_EACH (const struct recording, recording, assembly->recordings) {
        if (!string_equal(recording->experiment, result->experiment))
            continue;

        const struct measurement *measurement = recording_find(recording, result->id);
        if (measurement) {
            take_samples(assembly, recording, measurement, result);
            take_control(assembly, recording->process, measurement, result);
            FOR_EACH (const struct property, property, &measurement->result.observed)
                LIST_PUSH(&assembly->scratch, &seen, *property);
        }
    }

    if (numbers_known(&result->process_controls) == 0)
        result->process_controls = (struct numbers){0};
    result->observed = (struct properties){0};
    merge_observed(assembly, &seen, result);
}

/* Gives a status to a result that was to be measured, but has no samples. If the experiment failed,
 * its first failure is the reason. */
static void explain_absence(const struct recordings *recordings, struct result *result)
{
    summary_withhold(result, RESULT_SKIPPED, "no process reached it");

    FOR_EACH (const struct recording, recording, recordings) {
        if (!string_equal(recording->experiment, result->experiment))
            continue;
        if (recording->failure) {
            summary_withhold(result, RESULT_FAILED, recording->failure);
            return;
        }

        /* A deferred part finds out that it is unsupported only in a later recording. */
        const struct measurement *measurement = recording_find(recording, result->id);
        if (measurement && measurement->result.status == RESULT_UNSUPPORTED)
            summary_withhold(result, RESULT_UNSUPPORTED, measurement->result.reason);
    }
}

static void apply_caveat(struct assembly *assembly, const struct derivation *derivation,
                         struct result *result)
{
    const struct stamp_caveat *caveat = &assembly->caveat;
    const bool is_gap = derivation->reach > 0 || derivation->source == FROM_IDLE_SHARE ||
                        derivation->source == FROM_IDLE_BEFORE;
    const bool is_dispatch = span_crosses(derivation->from_stamp, derivation->to_stamp);
    if (!(is_gap && caveat->distorts_gaps) && !(is_dispatch && caveat->distorts_dispatch))
        return;

    properties_set_flag(assembly->arena, &result->observed, CAVEAT_KEY, true);
    if (result->role == ROLE_PRIMARY)
        result->role = ROLE_SECONDARY;
    if (result->status == RESULT_OK && !strings_has(&assembly->device->notes, caveat->note))
        LIST_PUSH(assembly->arena, &assembly->device->notes, caveat->note);
}

static void add_result(struct assembly *assembly, const struct measurement *declared)
{
    struct result result = declared->result;
    collect(assembly, &result);
    if (declared->derivation.source == FROM_FIT_FIXED ||
        declared->derivation.source == FROM_FIT_SLOPE)
        fit_line(assembly, &declared->derivation, &result);

    if (has_samples(&result))
        summary_compute(assembly->arena, &assembly->device->timestamps, &result);
    else if (result.status != RESULT_OK)
        summary_withhold(&result, result.status, result.reason);
    else
        explain_absence(assembly->recordings, &result);

    apply_caveat(assembly, &declared->derivation, &result);
    LIST_PUSH(assembly->arena, &assembly->device->results, result);
}

/* Every recording of an experiment declares the same results, so the first one names them. */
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
    assembly.caveat = stamp_caveat_of(&device->identity, &device->capabilities);

    if (!audit_recordings(&assembly, stamp_scale, error)) {
        arena_release(&assembly.scratch);
        return false;
    }

    FOR_EACH (const char *, experiment, experiments)
        add_experiment(&assembly, *experiment);

    arena_release_scratch(&assembly.scratch, arena);
    return arena_check(arena, error);
}
