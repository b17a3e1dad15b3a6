#include "analysis/event_rows.h"

#include <math.h>

#include "analysis/audit.h"
#include "base/string.h"

static double cell(const struct numbers *column, size_t index)
{
    return index < column->count ? column->items[index] : (double)NAN;
}

bool event_row_next(const struct event_table *table, struct event_row *row)
{
    const size_t index = row->number;

    *row = (struct event_row){
        .number = index + 1,
        .name = index < table->name.count ? (size_t)table->name.items[index] : 0,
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

const char *event_row_name(const struct event_table *table, const struct event_row *row)
{
    return row->name < table->names.count ? table->names.items[row->name] : "command";
}

static bool spares_the_run(const char *fault)
{
    return string_equal(fault, stamp_fault_names[FAULT_REWRITTEN]) ||
           string_equal(fault, stamp_fault_names[FAULT_TWO_CLOCKS]) ||
           string_equal(fault, stamp_fault_names[FAULT_AFTER_ARRIVAL]);
}

bool event_row_has_run(const struct device_report *device, const struct event_row *row)
{
    if (row->fault && !spares_the_run(row->fault))
        return false;
    return device->timestamps.trust != TRUST_UNUSABLE && row->start <= row->end;
}

const char *event_table_title(struct arena *arena, const struct event_table *table)
{
    return arena_format(arena, "%s%s%s", table->experiment, *table->variant ? " " : "",
                        table->variant);
}
