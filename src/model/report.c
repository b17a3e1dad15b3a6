#include "model/report.h"

#include <math.h>

#include "base/number.h"
#include "base/os/clock.h"
#include "base/string.h"
#include "model/trace.h"

const char *const device_status_names[] = {"ok", "partial", "failed", NULL};
const char *const stamp_trust_names[] = {"ok", "degraded", "unusable", "unchecked", NULL};
static const char *const process_outcome_names[] = {"ok", "failed", "interrupted", NULL};

static const struct field machine_fields[] = {
    {FIELD(machine, name, FIELD_NULLABLE_TEXT)},
    {FIELD(machine, system, FIELD_NULLABLE_TEXT)},
    {FIELD(machine, kernel, FIELD_NULLABLE_TEXT)},
    {FIELD(machine, architecture, FIELD_NULLABLE_TEXT)},
    {FIELD(machine, cpu, FIELD_NULLABLE_TEXT)},
    {FIELD(machine, cpu_count, FIELD_NUMBER)},
    {FIELD(machine, governor, FIELD_NULLABLE_TEXT)},
    {FIELD(machine, power_source, FIELD_NULLABLE_TEXT), .omit_empty = true},
    {FIELD(machine, qos, FIELD_NULLABLE_TEXT), .omit_empty = true},
    {FIELD(machine, load, FIELD_NUMBER)},
    {FIELD(machine, suspended_ns, FIELD_NUMBER), .omit_empty = true},
};
static const struct shape machine_shape = SHAPE(machine, machine_fields);

static const struct field timestamps_fields[] = {
    {FIELD(timestamps, trust, FIELD_CHOICE), .names = stamp_trust_names, .required = true},
    {FIELD(timestamps, reason, FIELD_NULLABLE_TEXT), .omit_empty = true},
    {FIELD(timestamps, events, FIELD_COUNT)},
    {FIELD(timestamps, faulty, FIELD_COUNT)},
    {FIELD(timestamps, faults, FIELD_PROPERTIES)},
    {FIELD(timestamps, step_ns, FIELD_NUMBER)},
    {FIELD(timestamps, scale, FIELD_NUMBER)},
    {FIELD(timestamps, offset_ns, FIELD_NUMBER), .omit_empty = true},
    {FIELD(timestamps, start_to_seen_ns, FIELD_NUMBERS), .omit_empty = true},
    {FIELD(timestamps, not_run, FIELD_STRINGS), .omit_empty = true},
    {FIELD(timestamps, checked, FIELD_STRINGS), .omit_empty = true},
};
static const struct shape timestamps_shape = SHAPE(timestamps, timestamps_fields);

static const struct field process_fields[] = {
    {FIELD(process, started, FIELD_TEXT)},
    {FIELD(process, controls, FIELD_PROPERTIES)},
    {FIELD(process, load, FIELD_NUMBER), .omit_empty = true},
    {FIELD(process, outcome, FIELD_CHOICE), .names = process_outcome_names},
    {FIELD(process, reason, FIELD_NULLABLE_TEXT), .omit_empty = true},
};
const struct shape process_shape = SHAPE(process, process_fields);

static const struct field event_table_fields[] = {
    {FIELD(event_table, experiment, FIELD_TEXT)},
    {FIELD(event_table, variant, FIELD_TEXT)},
    {FIELD(event_table, process, FIELD_COUNT)},
    {FIELD(event_table, origin, FIELD_TEXT)},
    {FIELD(event_table, host_origin, FIELD_TEXT)},
    {FIELD(event_table, names, FIELD_STRINGS)},
    {FIELD(event_table, name, FIELD_NUMBERS), .omit_empty = true},
    {FIELD(event_table, queue, FIELD_NUMBERS), .omit_empty = true},
    {FIELD(event_table, queued, FIELD_NUMBERS), .omit_empty = true},
    {FIELD(event_table, submit, FIELD_NUMBERS), .omit_empty = true},
    {FIELD(event_table, start, FIELD_NUMBERS), .omit_empty = true},
    {FIELD(event_table, end, FIELD_NUMBERS), .omit_empty = true},
    {FIELD(event_table, host_begin, FIELD_NUMBERS), .omit_empty = true},
    {FIELD(event_table, host_enqueued, FIELD_NUMBERS), .omit_empty = true},
    {FIELD(event_table, host_done, FIELD_NUMBERS), .omit_empty = true},
    {FIELD(event_table, fault, FIELD_STRINGS), .omit_empty = true, .null_items = true},
};
const struct shape event_table_shape = SHAPE(event_table, event_table_fields);

static const struct field call_table_fields[] = {
    {FIELD(call_table, variant, FIELD_TEXT)},    {FIELD(call_table, left_out, FIELD_COUNT)},
    {FIELD(call_table, names, FIELD_STRINGS)},   {FIELD(call_table, name, FIELD_NUMBERS)},
    {FIELD(call_table, thread, FIELD_NUMBERS)},  {FIELD(call_table, begin, FIELD_NUMBERS)},
    {FIELD(call_table, end, FIELD_NUMBERS)},     {FIELD(call_table, count, FIELD_NUMBERS)},
    {FIELD(call_table, command, FIELD_NUMBERS)},
};
const struct shape call_table_shape = SHAPE(call_table, call_table_fields);

static const struct field finding_fields[] = {
    {FIELD(finding, id, FIELD_TEXT), .required = true},
    {FIELD(finding, summary, FIELD_TEXT)},
    {FIELD(finding, evidence, FIELD_STRINGS)},
    {FIELD(finding, advice, FIELD_TEXT)},
    {FIELD(finding, time_lost_ns, FIELD_NUMBER)},
    {FIELD(finding, fault, FIELD_FLAG), .omit_empty = true},
    {FIELD(finding, usual, FIELD_NUMBER), .is_flag = true},
    {FIELD(finding, predicted_gain_ns, FIELD_NUMBER)},
    {FIELD(finding, predicted_gain_low_ns, FIELD_NUMBER), .omit_empty = true},
    {FIELD(finding, predicted_gain_high_ns, FIELD_NUMBER), .omit_empty = true},
    {FIELD(finding, minor, FIELD_FLAG), .omit_empty = true},
    {FIELD(finding, sites, FIELD_LIST), .shape = &site_shape},
};
const struct shape finding_shape = SHAPE(finding, finding_fields);

static const struct field device_report_fields[] = {
    {FIELD(device_report, identity, FIELD_INLINE), .shape = &identity_shape},
    {FIELD(device_report, capabilities, FIELD_OBJECT), .shape = &capabilities_shape},
    {FIELD(device_report, settings, FIELD_PROPERTIES)},
    {FIELD(device_report, status, FIELD_CHOICE), .names = device_status_names, .required = true},
    {FIELD(device_report, reason, FIELD_NULLABLE_TEXT), .omit_empty = true},
    {FIELD(device_report, notes, FIELD_STRINGS)},
    {FIELD(device_report, timestamps, FIELD_OBJECT), .shape = &timestamps_shape, .required = true},
    {FIELD(device_report, delay, FIELD_OBJECT), .shape = &delay_profile_shape},
    {FIELD(device_report, host_memory, FIELD_OBJECT), .shape = &host_memory_shape},
    {FIELD(device_report, processes, FIELD_LIST), .shape = &process_shape},
    {FIELD(device_report, results, FIELD_LIST), .shape = &result_shape, .required = true},
    {FIELD(device_report, events, FIELD_LIST), .shape = &event_table_shape, .omit_empty = true,
     .is_raw = true},
    {FIELD(device_report, calls, FIELD_LIST), .shape = &call_table_shape, .omit_empty = true,
     .is_raw = true},
    {FIELD(device_report, findings, FIELD_LIST), .shape = &finding_shape},
    {FIELD(device_report, workload, FIELD_OBJECT), .shape = &workload_shape, .omit_empty = true},
};
const struct shape device_report_shape = SHAPE(device_report, device_report_fields);

static const struct field report_fields[] = {
    {FIELD(report, format, FIELD_TEXT), .required = true},
    {FIELD(report, format_version, FIELD_COUNT), .required = true},
    {FIELD(report, tool, FIELD_PROPERTIES)},
    {FIELD(report, created, FIELD_TEXT)},
    {FIELD(report, label, FIELD_TEXT)},
    {FIELD(report, pairing, FIELD_NULLABLE_TEXT), .omit_empty = true},
    {FIELD(report, side, FIELD_NULLABLE_TEXT), .omit_empty = true},
    {FIELD(report, complete, FIELD_FLAG), .required = true},
    {FIELD(report, host, FIELD_OBJECT), .shape = &machine_shape},
    {FIELD(report, plan, FIELD_OBJECT), .shape = &plan_shape},
    {FIELD(report, platforms, FIELD_LIST), .shape = &platform_shape},
    {FIELD(report, devices, FIELD_LIST), .shape = &device_report_shape, .required = true},
};
const struct shape report_shape = SHAPE(report, report_fields);

void report_begin(struct arena *arena, struct report *report)
{
    shape_clear(&report_shape, report);
    report->format = REPORT_FORMAT;
    report->format_version = REPORT_FORMAT_VERSION;
    properties_set_text(arena, &report->tool, "name", "cllatency");
    properties_set_text(arena, &report->tool, "version", CLLATENCY_VERSION);
    report->created = utc_now(arena);
    report->complete = true;
    report->host = machine_describe(arena);
}

bool device_is_trace(const struct device_report *device)
{
    const struct results *results = &device->results;
    return results->count > 0 && string_equal(results->items[0].experiment, TRACE_EXPERIMENT);
}

const char *device_source(const struct device_report *device)
{
    if (!device_is_trace(device))
        return NULL;
    return string_or(properties_text(&device->results.items[0].parameters, TRACE_SOURCE_KEY), "");
}

struct finding *findings_find(const struct findings *findings, const char *id)
{
    FOR_EACH (struct finding, finding, findings)
        if (string_equal(finding->id, id))
            return finding;
    return NULL;
}

bool device_has_figures(const struct device_report *device)
{
    FOR_EACH (const struct result, result, &device->results)
        if (result->status == RESULT_OK)
            return true;
    return false;
}

bool report_has_figures(const struct report *report)
{
    FOR_EACH (const struct device_report, device, &report->devices)
        if (device_has_figures(device))
            return true;
    return false;
}

static uint64_t hash_device(uint64_t hash, const struct device_report *device)
{
    hash = string_hash(hash, device->identity.id);
    hash = string_hash(hash, device->identity.driver_version);
    FOR_EACH (const struct result, result, &device->results) {
        hash = string_hash(hash, number_exact((double)result->count).text);
        FOR_EACH (const double, median, &result->process_medians)
            hash = string_hash(hash, number_exact(round(*median * 1000)).text);
    }
    return hash;
}

uint64_t report_fingerprint(const struct report *report)
{
    uint64_t hash = string_hash(STRING_HASH_SEED, string_or(report->host.name, ""));
    hash = string_hash(hash, report->created);
    FOR_EACH (const struct device_report, device, &report->devices)
        hash = hash_device(hash, device);
    return hash;
}

void report_drop_raw(struct report *report)
{
    FOR_EACH (struct device_report, device, &report->devices) {
        device->events = (struct event_tables){0};
        device->calls = (struct call_tables){0};
        FOR_EACH (struct result, result, &device->results)
            result->samples = (struct number_lists){0};
    }
}

size_t event_table_row_count(const struct event_table *table)
{
    size_t rows = table->fault.count;
    for (size_t i = 0; i < COUNT_OF(event_table_fields); i++) {
        if (event_table_fields[i].type != FIELD_NUMBERS)
            continue;
        const struct numbers *column = field_value(&event_table_fields[i], table);
        rows = column->count > rows ? column->count : rows;
    }
    return rows;
}
