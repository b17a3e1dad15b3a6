#include "model/result.h"

#include "base/quantile.h"
#include "base/string.h"

enum { FEWEST_SAMPLES_FOR_A_TAIL = 200 };

const char *const result_clock_names[] = {"host", "event", "kernel", NULL};
const char *const result_unit_names[] = {"ns", "ratio", "bytes", NULL};
const char *const result_role_names[] = {"secondary", "primary", "info", NULL};
const char *const result_status_names[] = {"ok",        "unsupported", "skipped",
                                           "untrusted", "failed",      NULL};

static const struct field result_fields[] = {
    {FIELD(result, id, FIELD_TEXT), .required = true},
    {FIELD(result, experiment, FIELD_TEXT)},
    {FIELD(result, method_version, FIELD_COUNT)},
    {FIELD(result, label, FIELD_TEXT)},
    {FIELD(result, description, FIELD_TEXT)},
    {FIELD(result, parameters, FIELD_PROPERTIES)},
    {FIELD(result, observed, FIELD_PROPERTIES)},
    {FIELD(result, clock, FIELD_CHOICE), .names = result_clock_names, .required = true},
    {FIELD(result, unit, FIELD_CHOICE), .names = result_unit_names, .required = true},
    {FIELD(result, role, FIELD_CHOICE), .names = result_role_names},
    {FIELD(result, leads, FIELD_FLAG), .omit_empty = true},
    {FIELD(result, part_of, FIELD_NULLABLE_TEXT)},
    {FIELD(result, split_varies, FIELD_FLAG), .omit_empty = true},
    {FIELD(result, confined, FIELD_FLAG), .omit_empty = true},
    {FIELD(result, idle_after, FIELD_NULLABLE_TEXT), .omit_empty = true},
    {FIELD(result, series, FIELD_NULLABLE_TEXT)},
    {FIELD(result, x, FIELD_NUMBER)},
    {FIELD(result, x_unit, FIELD_NULLABLE_TEXT), .omit_empty = true},
    {FIELD(result, status, FIELD_CHOICE), .names = result_status_names, .required = true},
    {FIELD(result, reason, FIELD_NULLABLE_TEXT), .omit_empty = true},
    {FIELD(result, fault, FIELD_NULLABLE_TEXT), .omit_empty = true},
    {FIELD(result, count, FIELD_COUNT)},
    {FIELD(result, excluded, FIELD_COUNT)},
    {FIELD(result, excluded_by, FIELD_PROPERTIES), .omit_empty = true},
    {FIELD(result, min, FIELD_NUMBER)},
    {FIELD(result, median, FIELD_NUMBER)},
    {FIELD(result, mean, FIELD_NUMBER)},
    {FIELD(result, p90, FIELD_NUMBER)},
    {FIELD(result, p99, FIELD_NUMBER)},
    {FIELD(result, max, FIELD_NUMBER)},
    {FIELD(result, median_low, FIELD_NUMBER)},
    {FIELD(result, median_high, FIELD_NUMBER)},
    {FIELD(result, process_medians, FIELD_NUMBERS)},
    {FIELD(result, process_p99s, FIELD_NUMBERS)},
    {FIELD(result, process_controls, FIELD_NUMBERS), .omit_empty = true},
    {FIELD(result, sites, FIELD_LIST), .shape = &site_shape, .omit_empty = true},
    {FIELD(result, samples, FIELD_NUMBER_LISTS), .omit_empty = true, .is_raw = true},
};
const struct shape result_shape = SHAPE(result, result_fields);

const struct result *results_find(const struct results *results, const char *id)
{
    FOR_EACH (const struct result, result, results)
        if (string_equal(result->id, id))
            return result;
    return NULL;
}

const struct result *results_find_ok(const struct results *results, const char *id)
{
    const struct result *result = results_find(results, id);
    return result && result->status == RESULT_OK ? result : NULL;
}

bool result_host_was_late(const struct result *result)
{
    return properties_number(&result->observed, HOST_LATE_KEY) > 0.1;
}

bool result_has_caveat(const struct result *result)
{
    return properties_flag(&result->observed, CAVEAT_KEY);
}

bool result_has_tails(const struct result *result)
{
    const size_t processes = numbers_known(&result->process_p99s);
    return processes > 0 && result->count >= FEWEST_SAMPLES_FOR_A_TAIL * processes;
}
