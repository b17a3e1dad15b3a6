/* Three tables that join on `report` and `device_id`: results, samples and events. */
#include <math.h>

#include "analysis/event_rows.h"
#include "base/number.h"
#include "reporter/formats.h"
#include "reporter/wording/escape.h"

#define KEY_COLUMNS "report,device_id,simulated"

struct source {
    const struct rendering *rendering;
    const struct report *report;
    const struct device_report *device;
    const char *key; /* The KEY_COLUMNS of its rows. */
};

static void add_text(struct text *out, const char *string)
{
    text_add_bytes(out, ",", 1);
    escape_csv(out, string);
}

static void add_number(struct text *out, double number)
{
    text_add_bytes(out, ",", 1);
    if (isfinite(number))
        text_add(out, number_exact(number).text);
}

static void for_each_device(const struct rendering *rendering, const struct reports *reports,
                            void (*add_rows)(const struct source *))
{
    FOR_EACH (const struct report, report, reports) {
        FOR_EACH (const struct device_report, device, &report->devices) {
            struct text key = {0};
            text_format(&key, "%zu", (size_t)(report - reports->items));
            add_text(&key, device->identity.id);
            add_text(&key, device->identity.simulated ? "true" : "false");
            add_rows(&(struct source){rendering, report, device,
                                      text_move_to_arena(&key, rendering->arena)});
        }
    }
}

/* These are the fields of a result under their JSON names. */
static const char *const result_columns[] = {
    "id",   "experiment", "label",  "clock",  "unit",       "role",       "part_of", "series",
    "x",    "x_unit",     "status", "reason", "count",      "excluded",   "min",     "median",
    "mean", "p90",        "p99",    "max",    "median_low", "median_high"};

static void add_result_row(const struct source *source, const struct result *result)
{
    struct text *out = source->rendering->out;
    const struct identity *identity = &source->device->identity;
    const char *context[] = {source->report->host.name, source->report->created,
                             source->report->label,     identity->name,
                             identity->platform,        identity->driver_version};
    text_add(out, source->key);
    for (size_t i = 0; i < COUNT_OF(context); i++)
        add_text(out, context[i]);
    for (size_t i = 0; i < COUNT_OF(result_columns); i++) {
        struct property value;
        if (shape_lookup(&result_shape, result, result_columns[i], &value) && !value.text)
            add_number(out, value.number);
        else
            add_text(out, value.text);
    }
    text_add(out, "\n");
}

static void add_result_rows(const struct source *source)
{
    FOR_EACH (const struct result, result, &source->device->results)
        add_result_row(source, result);
}

void render_csv(const struct rendering *rendering, const struct reports *reports)
{
    text_add(rendering->out,
             KEY_COLUMNS ",host,created,report_label,device,platform,driver_version");
    for (size_t i = 0; i < COUNT_OF(result_columns); i++)
        add_text(rendering->out, result_columns[i]);
    text_add(rendering->out, "\n");
    for_each_device(rendering, reports, add_result_rows);
}

static void add_samples_of(const struct source *source, const struct result *result)
{
    struct text *out = source->rendering->out;
    struct text prefix = {0};
    text_add(&prefix, source->key);
    add_text(&prefix, result->id);
    add_text(&prefix, result_clock_names[result->clock]);
    add_text(&prefix, result_unit_names[result->unit]);
    for (size_t process = 0; process < result->samples.count; process++) {
        const struct numbers *samples = &result->samples.items[process];
        for (size_t i = 0; i < samples->count; i++) {
            text_add_bytes(out, prefix.bytes, prefix.length);
            add_number(out, (double)process);
            add_number(out, (double)i);
            add_number(out, samples->items[i]);
            text_add_bytes(out, "\n", 1);
        }
    }
    out->failed |= prefix.failed;
    text_release(&prefix);
}

static void add_sample_rows(const struct source *source)
{
    FOR_EACH (const struct result, result, &source->device->results)
        add_samples_of(source, result);
}

void render_samples_csv(const struct rendering *rendering, const struct reports *reports)
{
    text_add(rendering->out, KEY_COLUMNS ",id,clock,unit,process,index,value\n");
    for_each_device(rendering, reports, add_sample_rows);
}

static void add_events_of(const struct source *source, const struct event_table *table)
{
    struct text *out = source->rendering->out;
    struct text prefix = {0};
    text_add(&prefix, source->key);
    add_text(&prefix, stamp_trust_names[source->device->timestamps.trust]);
    add_text(&prefix, table->experiment);
    add_text(&prefix, table->variant);
    add_number(&prefix, (double)table->process);
    add_text(&prefix, table->origin);
    add_text(&prefix, table->host_origin);
    const size_t count = event_table_row_count(table);
    for (size_t i = 0; i < count; i++) {
        const struct event_row row = event_row_at(table, i);
        const double numbers[] = {row.queue, row.queued,     row.submit,        row.start,
                                  row.end,   row.host_begin, row.host_enqueued, row.host_done};
        text_add_bytes(out, prefix.bytes, prefix.length);
        add_number(out, (double)i);
        add_text(out, event_row_name(table, &row));
        for (size_t column = 0; column < COUNT_OF(numbers); column++)
            add_number(out, numbers[column]);
        add_text(out, row.fault);
        text_add_bytes(out, "\n", 1);
    }
    out->failed |= prefix.failed;
    text_release(&prefix);
}

static void add_event_rows(const struct source *source)
{
    FOR_EACH (const struct event_table, table, &source->device->events)
        add_events_of(source, table);
}

void render_events_csv(const struct rendering *rendering, const struct reports *reports)
{
    text_add(rendering->out,
             KEY_COLUMNS ",trust,experiment,variant,process,origin,host_origin,index,name,queue,"
                         "queued,submit,start,end,host_begin,host_enqueued,host_done,fault\n");
    for_each_device(rendering, reports, add_event_rows);
}
