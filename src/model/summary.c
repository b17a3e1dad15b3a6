#include "model/summary.h"

#include <math.h>

#include "base/string.h"

/* No chart has room for more. */
enum { MOST_PARTS = 64 };

/* These faults spoil QUEUED and SUBMIT, or the way from them to START, and leave the run sound. */
#define FAULTS_BEFORE_START "rewritten,two_clocks,after_arrival"

void result_group_add(struct arena *arena, struct result_group *group, const struct result *result)
{
    if (list_reserve(arena, group, sizeof(const struct result *), 1))
        group->items[group->count++] = result;
}

struct result_group result_parts(struct arena *arena, const struct results *results,
                                 const struct result *whole)
{
    struct result_group parts = {0};

    FOR_EACH (const struct result, part, results)
        if (part->part_of && string_equal(part->part_of, whole->id) && parts.count < MOST_PARTS)
            result_group_add(arena, &parts, part);
    return parts;
}

struct result_group result_leaves(struct arena *arena, const struct results *results,
                                  const struct result *whole)
{
    const struct result_group parts = result_parts(arena, results, whole);
    struct result_group leaves = {0};

    FOR_EACH (const struct result *, part, &parts) {
        if ((*part)->status != RESULT_OK)
            return (struct result_group){0};

        const struct result_group finer = result_leaves(arena, results, *part);
        if (finer.count == 0)
            result_group_add(arena, &leaves, *part);
        FOR_EACH (const struct result *, leaf, &finer)
            result_group_add(arena, &leaves, *leaf);
    }
    return leaves;
}

enum caveat result_caveat(const struct result *result)
{
    if (!result || result->status != RESULT_OK)
        return CAVEAT_NONE;
    if (result_has_caveat(result))
        return CAVEAT_STAMPS;
    return result_host_was_late(result) ? CAVEAT_LATE_HOST : CAVEAT_NONE;
}

enum caveat event_table_caveat(const struct device_report *device, const struct event_table *table)
{
    enum caveat worst = CAVEAT_NONE;

    FOR_EACH (const struct result, result, &device->results)
        if (string_equal(result->experiment, table->experiment) && result_caveat(result) > worst)
            worst = result_caveat(result);
    return worst;
}

static double cell(const struct numbers *column, size_t index)
{
    return index < column->count ? column->items[index] : (double)NAN;
}

bool event_table_next(const struct event_table *table, struct event_row *row)
{
    const size_t index = row->number;
    const size_t name = index < table->name.count ? (size_t)table->name.items[index] : 0;

    *row = (struct event_row){
        .number = index + 1,
        .name = name < table->names.count ? table->names.items[name] : "command",
        .queue = fmax(cell(&table->queue, index), 0),
        .queued = cell(&table->queued, index),
        .submit = cell(&table->submit, index),
        .start = cell(&table->start, index),
        .end = cell(&table->end, index),
        .host_begin = cell(&table->host_begin, index),
        .host_enqueued = cell(&table->host_enqueued, index),
        .host_done = cell(&table->host_done, index),
        .fault = index < table->fault.count ? table->fault.items[index] : NULL,
    };
    return index < event_table_row_count(table);
}

bool event_row_is_drawable(const struct device_report *device, const struct event_row *row)
{
    if (row->fault && !string_list_has(FAULTS_BEFORE_START, ',', row->fault))
        return false;
    return device->timestamps.trust != TRUST_UNUSABLE && row->start <= row->end;
}
