#include "model/comparison.h"

#include <math.h>

#include "base/string.h"
#include "model/trace.h"

const char *const verdict_names[] = {"not_compared", "regressed", "improved", "unchanged",
                                     "inconclusive", "missing",   "failed",   NULL};
const char *const statistic_names[] = {"median", "p99", NULL};

static const char *const unit_names[] = {"ns", "ratio", "bytes", "count", NULL};

static const struct field compared_result_fields[] = {
    {FIELD(compared_result, id, FIELD_TEXT)},
    {FIELD(compared_result, statistic, FIELD_CHOICE), .names = statistic_names},
    {FIELD(compared_result, role, FIELD_CHOICE), .names = result_role_names},
    {FIELD(compared_result, clock, FIELD_CHOICE), .names = result_clock_names},
    {FIELD(compared_result, unit, FIELD_CHOICE), .names = unit_names},
    {FIELD(compared_result, decisive, FIELD_FLAG)},
    {FIELD(compared_result, base, FIELD_NUMBER)},
    {FIELD(compared_result, new, FIELD_NUMBER)},
    {FIELD(compared_result, delta, FIELD_NUMBER)},
    {FIELD(compared_result, delta_low, FIELD_NUMBER)},
    {FIELD(compared_result, delta_high, FIELD_NUMBER)},
    {FIELD(compared_result, ratio, FIELD_NUMBER)},
    {FIELD(compared_result, ratio_low, FIELD_NUMBER)},
    {FIELD(compared_result, ratio_high, FIELD_NUMBER)},
    {FIELD(compared_result, judged_ratio, FIELD_NUMBER)},
    {FIELD(compared_result, judged_low, FIELD_NUMBER)},
    {FIELD(compared_result, judged_high, FIELD_NUMBER)},
    {FIELD(compared_result, verdict, FIELD_CHOICE), .names = verdict_names},
    {FIELD(compared_result, reason, FIELD_TEXT)},
};
const struct shape compared_result_shape = SHAPE(compared_result, compared_result_fields);

static const struct field change_fields[] = {
    {FIELD(change, key, FIELD_TEXT)},
    {FIELD(change, base, FIELD_NULLABLE_TEXT)},
    {FIELD(change, new, FIELD_NULLABLE_TEXT)},
};
static const struct shape change_shape = SHAPE(change, change_fields);

static const struct field compared_count_fields[] = {
    {FIELD(compared_count, key, FIELD_TEXT)},
    {FIELD(compared_count, base, FIELD_NUMBER)},
    {FIELD(compared_count, new, FIELD_NUMBER)},
};
static const struct shape compared_count_shape = SHAPE(compared_count, compared_count_fields);

static const struct field workload_changes_fields[] = {
    {FIELD(workload_changes, counts, FIELD_LIST), .shape = &compared_count_shape},
    {FIELD(workload_changes, kernels_gone, FIELD_STRINGS)},
    {FIELD(workload_changes, kernels_added, FIELD_STRINGS)},
    {FIELD(workload_changes, findings_gone, FIELD_STRINGS)},
    {FIELD(workload_changes, findings_added, FIELD_STRINGS)},
};
static const struct shape workload_changes_shape = SHAPE(workload_changes, workload_changes_fields);

static const struct field compared_device_fields[] = {
    {FIELD(compared_device, host, FIELD_TEXT)},
    {FIELD(compared_device, id, FIELD_TEXT)},
    {FIELD(compared_device, name, FIELD_TEXT)},
    {FIELD(compared_device, uuid, FIELD_NULLABLE_TEXT)},
    {FIELD(compared_device, pci, FIELD_NULLABLE_TEXT)},
    {FIELD(compared_device, simulated, FIELD_FLAG)},
    {FIELD(compared_device, base_files, FIELD_STRINGS)},
    {FIELD(compared_device, new_files, FIELD_STRINGS)},
    {FIELD(compared_device, base_processes, FIELD_COUNT)},
    {FIELD(compared_device, new_processes, FIELD_COUNT)},
    {FIELD(compared_device, verdict, FIELD_CHOICE), .names = verdict_names},
    {FIELD(compared_device, reason, FIELD_TEXT)},
    {FIELD(compared_device, changed, FIELD_LIST), .shape = &change_shape},
    {FIELD(compared_device, moved_most, FIELD_NULLABLE_TEXT)},
    {FIELD(compared_device, host_controls, FIELD_PROPERTIES)},
    {FIELD(compared_device, host_ratio, FIELD_NUMBER)},
    {FIELD(compared_device, paired, FIELD_FLAG)},
    {FIELD(compared_device, resolution, FIELD_NUMBER)},
    {FIELD(compared_device, workload, FIELD_INLINE), .shape = &workload_changes_shape},
    {FIELD(compared_device, results, FIELD_LIST), .shape = &compared_result_shape},
};
const struct shape compared_device_shape = SHAPE(compared_device, compared_device_fields);

static const struct field compared_model_fields[] = {
    {FIELD(compared_model, name, FIELD_TEXT)},
    {FIELD(compared_model, simulated, FIELD_FLAG)},
    {FIELD(compared_model, hosts, FIELD_COUNT)},
    {FIELD(compared_model, verdict, FIELD_CHOICE), .names = verdict_names},
    {FIELD(compared_model, results, FIELD_LIST), .shape = &compared_result_shape},
};
static const struct shape compared_model_shape = SHAPE(compared_model, compared_model_fields);

static const struct field comparison_fields[] = {
    {FIELD(comparison, format, FIELD_TEXT)},
    {FIELD(comparison, format_version, FIELD_COUNT)},
    {FIELD(comparison, verdict, FIELD_CHOICE), .names = verdict_names},
    {FIELD(comparison, threshold, FIELD_NUMBER)},
    {FIELD(comparison, complete, FIELD_FLAG)},
    {FIELD(comparison, conclusive, FIELD_FLAG)},
    {FIELD(comparison, problems, FIELD_STRINGS)},
    {FIELD(comparison, warnings, FIELD_STRINGS)},
    {FIELD(comparison, notes, FIELD_STRINGS)},
    {FIELD(comparison, models, FIELD_LIST), .shape = &compared_model_shape},
    {FIELD(comparison, devices, FIELD_LIST), .shape = &compared_device_shape},
};
const struct shape comparison_shape = SHAPE(comparison, comparison_fields);

bool verdict_is_bad(enum verdict verdict)
{
    return verdict == VERDICT_REGRESSED || verdict == VERDICT_MISSING || verdict == VERDICT_FAILED;
}

bool compared_result_is_blind(const struct compared_result *result)
{
    return result->decisive && result->verdict == VERDICT_NOT_COMPARED && isnan(result->delta);
}

bool compared_result_is_trace_detail(const struct compared_result *result)
{
    return result->role == ROLE_INFO && string_equal(result->experiment, TRACE_EXPERIMENT);
}

bool compared_device_is_program(const struct compared_device *device)
{
    return string_equal(device->id, PROGRAM_EXPERIMENT);
}

bool compared_result_changed(const struct compared_result *result)
{
    return result->verdict == VERDICT_REGRESSED || result->verdict == VERDICT_IMPROVED;
}

bool compared_result_fails(const struct compared_result *result)
{
    return result->role != ROLE_INFO && verdict_is_bad(result->verdict);
}

const struct compared_result *compared_results_find(const struct compared_results *results,
                                                    const char *id, enum statistic statistic)
{
    FOR_EACH (const struct compared_result, result, results)
        if (result->statistic == statistic && string_equal(result->id, id))
            return result;
    return NULL;
}

const struct compared_device *comparison_find_device(const struct comparison *comparison,
                                                     const char *id)
{
    FOR_EACH (const struct compared_device, device, &comparison->devices)
        if (string_equal(device->id, id))
            return device;
    return NULL;
}

bool comparison_measured_regression(const struct comparison *comparison)
{
    FOR_EACH (const struct compared_device, device, &comparison->devices)
        if (device->verdict == VERDICT_REGRESSED)
            return true;

    FOR_EACH (const struct compared_model, model, &comparison->models)
        if (model->verdict == VERDICT_REGRESSED)
            return true;
    return false;
}
