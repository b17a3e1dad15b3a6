#include "render/html/event_lanes.h"

#include "model/collection.h"
#include "render/html/bars.h"
#include "render/html/plot.h"
#include "render/wording/report.h"

/* A few commands are drawn one by one; many, as the share of each column in which they ran. */
enum { MOST_LANES = 8, MOST_SINGLE_COMMANDS = 100, COLUMNS = 250, LEVELS = 20 };

struct lane {
    double queue;
    size_t commands;
    struct extent span;
    double busy[COLUMNS];
};

struct lanes {
    const struct device_report *device;
    const struct event_table *table;
    struct lane items[MOST_LANES];
    size_t count;
    size_t commands; /* The rows that have a lane. */
    struct extent span;
};

/* Opens a lane for a new queue. NULL for a command that cannot be drawn. */
static struct lane *lane_of(struct lanes *lanes, const struct event_row *row)
{
    if (!event_row_is_drawable(lanes->device, row))
        return NULL;

    for (size_t i = 0; i < lanes->count; i++)
        if (lanes->items[i].queue == row->queue)
            return &lanes->items[i];

    if (lanes->count == MOST_LANES)
        return NULL;

    lanes->items[lanes->count] = (struct lane){.queue = row->queue, .span = NO_EXTENT};
    return &lanes->items[lanes->count++];
}

static void assign_lanes(struct lanes *lanes)
{
    for (struct event_row row = {0}; event_table_next(lanes->table, &row);) {
        struct lane *lane = lane_of(lanes, &row);
        if (!lane)
            continue;

        lane->commands++;
        extent_include_both(&lane->span, row.start, row.end);

        lanes->commands++;
        extent_include_both(&lanes->span, row.start, row.end);
    }
}

/* `from` and `to` are in columns. Even a command that took no time leaves a mark. */
static void fill_columns(struct lane *lane, double from, double to)
{
    for (size_t column = (size_t)from; column < COLUMNS && (double)column <= to; column++) {
        const double overlap = fmin(to, (double)column + 1) - fmax(from, (double)column);
        lane->busy[column] += fmax(1e-9, overlap);
    }
}

static void draw_columns(struct page *page, const struct lane *lane)
{
    page_write(page,
               "<svg viewBox=\"0 0 %d %d\" preserveAspectRatio=\"none\">"
               "<path class=\"area event\" d=\"M0 %d",
               COLUMNS, LEVELS, LEVELS);
    for (size_t i = 0; i < COLUMNS; i++)
        page_write(page, "V%dh1", LEVELS - (int)ceil(fmin(lane->busy[i], 1) * LEVELS));
    page_write(page, "V%dz\"/></svg>", LEVELS);
}

static void draw_lane(struct page *page, struct lanes *lanes, struct lane *lane,
                      const struct scale *scale)
{
    const double zero_ns = lanes->span.low;
    const bool one_by_one = lanes->commands <= MOST_SINGLE_COMMANDS;

    /* The lane is idle wherever no command is drawn over this. */
    page_write(page, "<span>queue %s</span><svg>", number_exact(lane->queue).text);
    bars_span(page, scale, (struct extent){lane->span.low - zero_ns, lane->span.high - zero_ns},
              "idle",
              arena_format(page->arena, "idle, within %s from first START to last END",
                           number_duration(lane->span.high - lane->span.low).text));

    for (struct event_row row = {0}; event_table_next(lanes->table, &row);) {
        if (lane_of(lanes, &row) != lane)
            continue;

        const struct extent run = {row.start - zero_ns, row.end - zero_ns};
        if (one_by_one)
            bars_span(page, scale, run, "event",
                      arena_format(page->arena, "%s: %s", row.name,
                                   number_duration(row.end - row.start).text));
        else
            fill_columns(lane, scale_place(scale, run.low) * COLUMNS,
                         scale_place(scale, run.high) * COLUMNS);
    }

    if (!one_by_one)
        draw_columns(page, lane);
    page_write(page, "</svg><b>%zu <small>commands</small></b>", lane->commands);
}

static void add_caption(struct page *page, const struct lanes *lanes)
{
    const char *title = wording_event_table(page->arena, lanes->table);
    if (lanes->device->processes.count > 1)
        title = arena_format(page->arena, "%s, process %zu", title, lanes->table->process);

    const char *words = lanes->commands <= MOST_SINGLE_COMMANDS
                            ? "Every command, by the event clock."
                            : "The share of the time in which commands ran, by the event clock.";
    figure_open(page, (struct caption){"wide", title, words});
    if (lanes->commands < event_table_row_count(lanes->table))
        page_write(page, "Not drawn: %zu with faulty stamps or on further queues. ",
                   event_table_row_count(lanes->table) - lanes->commands);

    figure_key(page, "event", "running");
    figure_key(page, "idle", "idle");
}

void event_lanes_figure(struct page *page, const struct device_report *device,
                        const struct event_table *table)
{
    struct lanes lanes = {device, table, .span = NO_EXTENT};
    assign_lanes(&lanes);
    if (lanes.commands == 0 || !page_spend(&page->figures_left))
        return;

    const struct scale scale =
        scale_from_zero((struct extent){0, lanes.span.high - lanes.span.low}, QUANTITY_TIME);

    add_caption(page, &lanes);
    bars_open(page, "bars tall", "events");
    for (size_t i = 0; i < lanes.count; i++)
        draw_lane(page, &lanes, &lanes.items[i], &scale);
    bars_close(page, &scale);
}
