/* Three tables that join on `report` and `device_id`: results, samples and events. */
#include <math.h>
#include <string.h>

#include "base/number.h"
#include "base/string.h"
#include "render/export/export.h"

#define KEY_COLUMNS "report,device_id,simulated"
#define LAST_COLUMN "fleet_ratio"

/* The rows of one device. */
struct sheet {
    struct arena *arena;
    struct text *out;
    const struct report *report;
    const struct device_report *device;
    const struct device_summary *summary;
    struct text prefix; /* The cells that many rows share, escaped once; the KEY_COLUMNS first. */
};

static const char *for_csv(const char *begin, const char *at)
{
    (void)begin;
    return *at == '"' ? "\"\"" : NULL;
}

/* One field, quoted if need be. What a spreadsheet would compute gets an apostrophe in front. */
static void escape_csv(struct text *out, const char *string)
{
    if (!string || !*string)
        return;

    const char first = string[strspn(string, " \t\n\v\f\r")];
    const char *quote = strpbrk(string, ",;\"") ? "\"" : "";

    text_add(out, quote);
    if (first && strchr("=+-@", first))
        text_add(out, "'");
    escape_with(out, string, for_csv);
    text_add(out, quote);
}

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

static void add_table(const struct rendering *rendering, const struct collection *collection,
                      const char *heading, void (*add_rows)(struct sheet *))
{
    text_format(rendering->out, KEY_COLUMNS ",%s\n", heading);

    FOR_EACH (const struct report_summary, whole, &collection->reports) {
        FOR_EACH (const struct device_summary, summary, &whole->devices) {
            struct sheet sheet = {rendering->arena, rendering->out, whole->report, summary->device,
                                  summary};

            text_format(&sheet.prefix, "%zu", (size_t)(whole - collection->reports.items));
            add_text(&sheet.prefix, sheet.device->identity.id);
            add_text(&sheet.prefix, sheet.device->identity.simulated ? "true" : "false");

            add_rows(&sheet);

            sheet.out->failed |= sheet.prefix.failed;
            text_release(&sheet.prefix);
        }
    }
}

/* These are the fields of a result under their JSON names. */
static const char *const result_columns[] = {
    "id",   "experiment", "label",  "clock",  "unit",       "role",       "part_of", "series",
    "x",    "x_unit",     "status", "reason", "count",      "excluded",   "min",     "median",
    "mean", "p90",        "p99",    "max",    "median_low", "median_high"};

static void add_result_cell(struct text *out, const struct result *result, const char *column)
{
    const enum caveat caveat = result_caveat(result);
    struct property value;

    if (string_equal(column, "status"))
        add_text(out, wording_status(result->status, caveat));
    else if (string_equal(column, "reason") && caveat != CAVEAT_NONE)
        add_text(out, wording_caveat(caveat));
    else if (shape_lookup(&result_shape, result, column, &value) && !value.text)
        add_number(out, value.number);
    else
        add_text(out, value.text);
}

/* The device's key and the factors. A negative number must not be escaped as a formula. */
static const char *last_cells(const struct sheet *sheet)
{
    struct text cells = {0};
    add_text(&cells, sheet->device->identity.key);

    FOR_EACH (const char *, value, &sheet->summary->factor_values) {
        double number = 0;
        if (*value && number_parse(*value, &number))
            text_format(&cells, ",%s", *value);
        else
            add_text(&cells, *value);
    }
    return text_move_to_arena(&cells, sheet->arena);
}

static void add_result_rows(struct sheet *sheet)
{
    const char *context[] = {
        sheet->report->host.name,
        sheet->report->created,
        sheet->report->label,
        sheet->device->identity.name,
        sheet->device->identity.platform,
        sheet->device->identity.driver_version,
    };
    for (size_t i = 0; i < COUNT_OF(context); i++)
        add_text(&sheet->prefix, context[i]);

    const char *ending = last_cells(sheet);
    FOR_EACH (const struct result, result, &sheet->device->results) {
        text_add_bytes(sheet->out, sheet->prefix.bytes, sheet->prefix.length);
        for (size_t i = 0; i < COUNT_OF(result_columns); i++)
            add_result_cell(sheet->out, result, result_columns[i]);
        text_add(sheet->out, ending);

        const struct peer_ratio *in_fleet = standing_find(&sheet->summary->in_fleet, result);
        add_number(sheet->out, in_fleet ? in_fleet->ratio : (double)NAN);
        text_add(sheet->out, "\n");
    }
}

static const char *results_heading(struct arena *arena, const struct factors *factors)
{
    const struct strings columns = {(const char **)result_columns, COUNT_OF(result_columns)};
    const char *fixed = arena_format(
        arena, "host,created,report_label,device,platform,driver_version,%s,device_key",
        strings_join(arena, &columns, ","));

    struct text heading = {0};
    text_add(&heading, fixed);
    FOR_EACH (const struct factor, factor, factors) {
        /* A variable may be named like a fixed column, which a script would then miss. */
        const bool is_taken = string_list_has(KEY_COLUMNS "," LAST_COLUMN, ',', factor->key) ||
                              string_list_has(fixed, ',', factor->key);
        add_text(&heading, arena_format(arena, "%s%s", is_taken ? "settings." : "", factor->key));
    }
    add_text(&heading, LAST_COLUMN);
    return text_move_to_arena(&heading, arena);
}

void export_results_csv(const struct rendering *rendering, const struct collection *collection)
{
    add_table(rendering, collection, results_heading(rendering->arena, &collection->factors),
              add_result_rows);
}

static void add_samples_of(const struct sheet *sheet, const struct result *result)
{
    const char *status = wording_status(result->status, result_caveat(result));

    for (size_t process = 0; process < result->samples.count; process++) {
        const struct numbers *samples = &result->samples.items[process];
        for (size_t i = 0; i < samples->count; i++) {
            text_add_bytes(sheet->out, sheet->prefix.bytes, sheet->prefix.length);
            add_number(sheet->out, (double)process);
            add_number(sheet->out, (double)i);
            add_number(sheet->out, samples->items[i]);
            add_text(sheet->out, status);
            text_add_bytes(sheet->out, "\n", 1);
        }
    }
}

static void add_sample_rows(struct sheet *sheet)
{
    const size_t key_length = sheet->prefix.length;

    FOR_EACH (const struct result, result, &sheet->device->results) {
        text_truncate(&sheet->prefix, key_length);
        add_text(&sheet->prefix, result->id);
        add_text(&sheet->prefix, result_clock_names[result->clock]);
        add_text(&sheet->prefix, result_unit_names[result->unit]);

        add_samples_of(sheet, result);
    }
}

void export_samples_csv(const struct rendering *rendering, const struct collection *collection)
{
    add_table(rendering, collection, "id,clock,unit,process,index,value,status", add_sample_rows);
}

static void add_events_of(const struct sheet *sheet, const struct event_table *table)
{
    const bool are_unusable = sheet->device->timestamps.trust == TRUST_UNUSABLE;
    const enum caveat caveat = event_table_caveat(sheet->device, table);

    for (struct event_row row = {0}; event_table_next(table, &row);) {
        const double numbers[] = {row.queue, row.queued,     row.submit,        row.start,
                                  row.end,   row.host_begin, row.host_enqueued, row.host_done};

        text_add_bytes(sheet->out, sheet->prefix.bytes, sheet->prefix.length);
        add_number(sheet->out, (double)(row.number - 1));
        add_text(sheet->out, row.name);
        for (size_t column = 0; column < COUNT_OF(numbers); column++)
            add_number(sheet->out, numbers[column]);
        add_text(sheet->out, row.fault);
        add_text(sheet->out,
                 wording_status(row.fault || are_unusable ? RESULT_UNTRUSTED : RESULT_OK, caveat));
        text_add_bytes(sheet->out, "\n", 1);
    }
}

static void add_event_rows(struct sheet *sheet)
{
    const size_t key_length = sheet->prefix.length;

    FOR_EACH (const struct event_table, table, &sheet->device->events) {
        text_truncate(&sheet->prefix, key_length);
        add_text(&sheet->prefix, stamp_trust_names[sheet->device->timestamps.trust]);
        add_text(&sheet->prefix, table->experiment);
        add_text(&sheet->prefix, table->variant);
        add_number(&sheet->prefix, (double)table->process);
        add_text(&sheet->prefix, table->origin);
        add_text(&sheet->prefix, table->host_origin);

        add_events_of(sheet, table);
    }
}

void export_events_csv(const struct rendering *rendering, const struct collection *collection)
{
    add_table(rendering, collection,
              "trust,experiment,variant,process,origin,host_origin,index,name,queue,"
              "queued,submit,start,end,host_begin,host_enqueued,host_done,fault,status",
              add_event_rows);
}
