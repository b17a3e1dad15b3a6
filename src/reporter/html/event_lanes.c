#include "reporter/html/event_lanes.h"

#include "analysis/event_rows.h"
#include "reporter/html/bars.h"
#include "reporter/html/plot.h"

/* A few commands are drawn one by one; many, as the share of each column in which they ran. */
enum { MOST_LANES = 8, MOST_SINGLE_COMMANDS = 100, COLUMNS = 250, LEVELS = 20 };

struct lane {
    double queue;
    size_t commands;
    struct extent span;
    double busy[COLUMNS];
};

struct lanes {
    struct page *page;
    const struct device_report *device;
    const struct event_table *table;
    struct lane items[MOST_LANES];
    size_t count;
    size_t commands;
    size_t unshown;
    struct extent span;
};

static struct lane *lane_of(struct lanes *lanes, const struct event_row *row)
{
    if (!event_row_has_run(lanes->device, row))
        return NULL;
    for (size_t i = 0; i < lanes->count; i++)
        if (lanes->items[i].queue == row->queue)
            return &lanes->items[i];
    if (lanes->count == MOST_LANES)
        return NULL;
    lanes->items[lanes->count] = (struct lane){row->queue, .span = NO_EXTENT};
    return &lanes->items[lanes->count++];
}

static void survey(struct lanes *lanes, size_t rows)
{
    for (size_t i = 0; i < rows; i++) {
        const struct event_row row = event_row_at(lanes->table, i);
        struct lane *lane = lane_of(lanes, &row);
        lanes->unshown += lane ? 0 : 1;
        if (!lane)
            continue;
        lane->commands++;
        lanes->commands++;
        extent_include(&lane->span, row.start);
        extent_include(&lane->span, row.end);
        extent_include(&lanes->span, row.start);
        extent_include(&lanes->span, row.end);
    }
}

static void fill_columns(struct lane *lane, double from, double to)
{
    for (size_t column = (size_t)from; column < COLUMNS && (double)column <= to; column++)
        lane->busy[column] += fmax(1e-9, fmin(to, (double)column + 1) - fmax(from, (double)column));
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

static void draw_lane(struct lanes *lanes, struct lane *lane, const struct scale *scale,
                      size_t rows)
{
    struct page *page = lanes->page;
    const double zero_ns = lanes->span.low;
    const bool one_by_one = lanes->commands <= MOST_SINGLE_COMMANDS;
    page_write(page, "<span>queue %s</span><svg>", number_exact(lane->queue).text);
    bars_span(page, scale, (struct extent){lane->span.low - zero_ns, lane->span.high - zero_ns},
              "idle",
              arena_format(page->arena, "idle, within %s from first START to last END",
                           number_duration(lane->span.high - lane->span.low).text));
    for (size_t i = 0; i < rows; i++) {
        const struct event_row row = event_row_at(lanes->table, i);
        const struct extent run = {row.start - zero_ns, row.end - zero_ns};
        if (lane_of(lanes, &row) != lane)
            continue;
        if (one_by_one)
            bars_span(page, scale, run, "event",
                      arena_format(page->arena, "%s: %s", event_row_name(lanes->table, &row),
                                   number_duration(row.end - row.start).text));
        else
            fill_columns(lane, scale_place(scale, run.low) * COLUMNS,
                         scale_place(scale, run.high) * COLUMNS);
    }
    if (!one_by_one)
        draw_columns(page, lane);
    page_write(page, "</svg><b>%zu <small>commands</small></b>", lane->commands);
}

void event_lanes_figure(struct page *page, const struct device_report *device,
                        const struct event_table *table)
{
    struct lanes lanes = {page, device, table, .span = NO_EXTENT};
    const size_t rows = event_table_row_count(table);
    survey(&lanes, rows);
    if (lanes.commands == 0 || !page_spend(&page->figures_left))
        return;
    const struct scale scale =
        scale_from_zero((struct extent){0, lanes.span.high - lanes.span.low}, QUANTITY_TIME);
    const char *title = event_table_title(page->arena, table);
    figure_open(page, "wide",
                device->processes.count > 1
                    ? arena_format(page->arena, "%s, process %zu", title, table->process)
                    : title,
                lanes.commands <= MOST_SINGLE_COMMANDS
                    ? "Every command, by the event clock."
                    : "The share of the time in which commands ran, by the event clock.");
    if (lanes.unshown > 0)
        page_write(page, "Not drawn: %zu with faulty stamps or on further queues. ", lanes.unshown);
    figure_key(page, "event", "running");
    figure_key(page, "idle", "idle");
    figure_end_caption(page);
    page_write(page, "<div class=\"bars tall\" data-chart=\"events\">");
    for (size_t i = 0; i < lanes.count; i++)
        draw_lane(&lanes, &lanes.items[i], &scale, rows);
    bars_close(page, &scale);
}
