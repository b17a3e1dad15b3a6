/* Turns audited rows into the columns that a report keeps. */
#include "analysis/audit.h"

#include <inttypes.h>
#include <math.h>

/* Integers up to this are exact in a double, and cJSON prints them correctly. */
#define LARGEST_OFFSET_NS 0x1p51

/* The origin is the first sound stamp, or else the first of all. Where there are two clocks it is a
 * START or an END, so that those stay within LARGEST_OFFSET_NS. */
static uint64_t choose_origin(const struct audited_table *audited)
{
    const struct command_rows *rows = &audited->table->rows;
    const size_t first_stamp = audited->clock.crossing ? STAMP_START : STAMP_QUEUED;
    for (size_t row = 0; row < rows->count; row++)
        for (size_t stamp = first_stamp; stamp < STAMP_COUNT; stamp++)
            if (audited->faults[row].of_stamp[stamp] == FAULT_NONE)
                return rows->items[row].stamps[stamp];

    return rows->count > 0 ? rows->items[0].stamps[STAMP_QUEUED] : 0;
}

static double stamp_offset(const struct command_row *row, size_t stamp, uint64_t origin)
{
    const double offset_ns = stamp_difference(origin, row->stamps[stamp]);
    if (!stamp_was_given(row, stamp) || fabs(offset_ns) > LARGEST_OFFSET_NS)
        return NAN;
    return offset_ns;
}

static double host_offset(int64_t time_ns, int64_t origin_ns)
{
    return time_ns ? (double)(time_ns - origin_ns) : (double)NAN;
}

/* The column stays empty unless a row has a fault. */
static void add_faults(struct arena *arena, const struct audited_table *audited,
                       struct strings *column)
{
    const size_t rows = audited->table->rows.count;
    size_t first_faulty = 0;
    while (first_faulty < rows && !audit_row_fault(audited, first_faulty))
        first_faulty++;
    if (first_faulty == rows || !LIST_RESERVE(arena, column, rows))
        return;

    for (size_t row = 0; row < rows; row++) {
        const enum stamp_fault fault = audit_row_fault(audited, row);
        column->items[column->count++] = fault ? stamp_fault_names[fault] : NULL;
    }
}

struct event_table event_columns(struct arena *arena, const struct recording *recording,
                                 const struct audited_table *audited)
{
    const struct command_table *table = audited->table;
    const uint64_t origin = choose_origin(audited);
    const int64_t host_origin = table->rows.count > 0 ? table->rows.items[0].host_begin : 0;

    struct event_table events = {
        .experiment = recording->experiment,
        .variant = table->variant,
        .process = recording->process,
        .origin = arena_format(arena, "%" PRIu64, origin),
        .host_origin = arena_format(arena, "%" PRId64, host_origin),
        .names = table->names,
    };

    struct numbers *columns[] = {&events.name,       &events.queue,         &events.queued,
                                 &events.submit,     &events.start,         &events.end,
                                 &events.host_begin, &events.host_enqueued, &events.host_done};
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        if (!LIST_RESERVE(arena, columns[i], table->rows.count))
            return events;

    FOR_EACH (const struct command_row, row, &table->rows) {
        const double values[COUNT_OF(columns)] = {
            row->name,
            row->queue,
            stamp_offset(row, STAMP_QUEUED, origin),
            stamp_offset(row, STAMP_SUBMIT, origin),
            stamp_offset(row, STAMP_START, origin),
            stamp_offset(row, STAMP_END, origin),
            host_offset(row->host_begin, host_origin),
            host_offset(row->host_enqueued, host_origin),
            host_offset(row->host_done, host_origin),
        };
        for (size_t i = 0; i < COUNT_OF(columns); i++)
            columns[i]->items[columns[i]->count++] = values[i];
    }

    add_faults(arena, audited, &events.fault);
    return events;
}
