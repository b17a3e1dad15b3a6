#include "reporter/json/report_check.h"

#include <math.h>

#include "base/string.h"
#include "base/utf8.h"

enum { MOST_RESULTS = 10000, DEEPEST_PART = 8 };

static MUST_CHECK bool check_unique(struct arena *arena, struct strings *ids, const char *list,
                                    struct error *error)
{
    TRY(arena_check(arena, error));

    strings_sort(ids);
    for (size_t i = 1; i < ids->count; i++)
        if (string_equal(ids->items[i - 1], ids->items[i]))
            return FAIL(error, ERROR_FILE, "%s: the id '%s' is used twice", list,
                        utf8_clean(arena, ids->items[i]));

    return true;
}

static MUST_CHECK bool check_result(const struct device_report *device, const struct result *result,
                                    struct error *error)
{
    if (result->status == RESULT_OK && isnan(result->median))
        return FAIL(error, ERROR_FILE, "its status is ok, but it has no median");

    const struct result *whole = result;
    for (size_t depth = 0; whole && whole->part_of; depth++) {
        if (depth == DEEPEST_PART)
            return FAIL(error, ERROR_FILE, "part_of goes round in a circle, or more than %d deep",
                        DEEPEST_PART);
        whole = results_find(&device->results, whole->part_of);
    }

    return true;
}

static MUST_CHECK bool check_names(const struct numbers *column, const struct strings *names,
                                   struct error *error)
{
    FOR_EACH (const double, name, column)
        if (!(*name >= 0 && *name < (double)names->count && *name == floor(*name)))
            return FAIL(error, ERROR_FILE, "name[%zu] is no index into names",
                        (size_t)(name - column->items));

    return true;
}

static MUST_CHECK bool check_calls(const struct call_table *table, struct error *error)
{
    FOR_EACH_FIELD (field, &call_table_shape) {
        if (field->type != FIELD_NUMBERS)
            continue;

        const size_t length = list_view(field_value(field, table)).count;
        if (length != table->name.count)
            return FAIL(error, ERROR_FILE, "the column %s has %zu rows, and another has %zu",
                        field->name, length, table->name.count);
    }

    return check_names(&table->name, &table->names, error);
}

static MUST_CHECK bool check_events(const struct event_table *table, struct error *error)
{
    const size_t rows = event_table_row_count(table);

    /* The columns are the fields that may be left out. */
    FOR_EACH_FIELD (field, &event_table_shape) {
        if (!field->omit_empty)
            continue;

        const size_t length = list_view(field_value(field, table)).count;
        if (length != 0 && length != rows)
            return FAIL(error, ERROR_FILE, "the column %s has %zu rows, and another has %zu",
                        field->name, length, rows);
    }

    return check_names(&table->name, &table->names, error);
}

static MUST_CHECK bool check_device(struct arena *arena, const struct device_report *device,
                                    struct error *error)
{
    if (device->results.count > MOST_RESULTS)
        return FAIL(error, ERROR_FILE, "more than the limit of %d results", MOST_RESULTS);

    struct strings ids = {0};
    for (size_t i = 0; i < device->results.count; i++) {
        if (!check_result(device, &device->results.items[i], error))
            return FAIL_IN(error, "results[%zu]", i);
        LIST_PUSH(arena, &ids, device->results.items[i].id);
    }

    for (size_t i = 0; i < device->events.count; i++)
        if (!check_events(&device->events.items[i], error))
            return FAIL_IN(error, "events[%zu]", i);

    for (size_t i = 0; i < device->calls.count; i++)
        if (!check_calls(&device->calls.items[i], error))
            return FAIL_IN(error, "calls[%zu]", i);

    return check_unique(arena, &ids, "results", error);
}

bool report_check(struct arena *arena, const struct report *report, struct error *error)
{
    struct strings ids = {0};
    for (size_t i = 0; i < report->devices.count; i++) {
        if (!check_device(arena, &report->devices.items[i], error))
            return FAIL_IN(error, "devices[%zu]", i);
        LIST_PUSH(arena, &ids, report->devices.items[i].identity.id);
    }

    return check_unique(arena, &ids, "devices", error);
}
