/* The commands of a traced program: a lane for each queue, running or idle. */
#include "render/views/charts.h"

/* A few commands are drawn one by one; many, as the share of each slice in which they ran. */
enum { MOST_LANES = 8, MOST_SINGLE_COMMANDS = 100, SLICES = 250, LEVELS = 20 };

struct lane {
    double queue;
    size_t commands;
    struct extent span;
    double busy[SLICES];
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

/* `from` and `to` are in slices. Even a command that took no time leaves a mark. */
static void fill_slices(struct lane *lane, double from, double to)
{
    for (size_t slice = (size_t)from; slice < SLICES && (double)slice <= to; slice++) {
        const double overlap = fmin(to, (double)slice + 1) - fmax(from, (double)slice);
        lane->busy[slice] += fmax(1e-9, overlap);
    }
}

static void mark_slices(struct block *row, const struct lane *lane, const struct scale *scale)
{
    struct mark path = {MARK_PATH, .stroke = STROKE_AREA, .colour = COLOUR_GREEN};
    points_add(row->arena, &path.points, scale->low, 0, false);

    for (size_t i = 0; i < SLICES; i++) {
        const double height = ceil(fmin(lane->busy[i], 1) * LEVELS) / LEVELS;
        for (size_t edge = i; edge <= i + 1; edge++)
            points_add(row->arena, &path.points, scale_value_at(scale, (double)edge / SLICES),
                       height, true);
    }

    points_add(row->arena, &path.points, scale->high, 0, true);
    doc_mark(row, path);
}

static void add_lane(struct block *chart, struct lanes *lanes, struct lane *lane,
                     const struct scale *scale)
{
    struct arena *arena = chart->arena;
    const double zero_ns = lanes->span.low;
    const bool one_by_one = lanes->commands <= MOST_SINGLE_COMMANDS;

    struct block *row =
        DOC_ROW(chart, arena_format(arena, "queue %s", number_exact(lane->queue).text));
    doc_cell(row, (struct cell){arena_format(arena, "%zu", lane->commands), .aside = "commands"});

    /* The lane is idle wherever no command is drawn over this. */
    const char *tip = arena_format(arena, "idle, within %s from first START to last END",
                                   number_duration(lane->span.high - lane->span.low).text);
    doc_mark(row, (struct mark){MARK_BAR, lane->span.low - zero_ns, lane->span.high - zero_ns,
                                .colour = COLOUR_HATCHED, .tip = tip});

    for (struct event_row event = {0}; event_table_next(lanes->table, &event);) {
        if (lane_of(lanes, &event) != lane)
            continue;

        struct mark run = {MARK_BAR, event.start - zero_ns, event.end - zero_ns,
                           .colour = COLOUR_GREEN};
        if (one_by_one) {
            run.tip =
                arena_format(arena, "%s: %s", event.name, number_duration(run.to - run.x).text);
            doc_mark(row, run);
        } else {
            fill_slices(lane, scale_place(scale, run.x) * SLICES,
                        scale_place(scale, run.to) * SLICES);
        }
    }

    if (!one_by_one)
        mark_slices(row, lane, scale);
}

static const char *caption_of(struct arena *arena, const struct lanes *lanes)
{
    const size_t left_out = event_table_row_count(lanes->table) - lanes->commands;
    const char *words = lanes->commands <= MOST_SINGLE_COMMANDS
                            ? "Every command, by the event clock."
                            : "The share of the time in which commands ran, by the event clock.";
    if (left_out == 0)
        return words;
    return arena_format(arena, "%s Not drawn: %zu with faulty stamps or on further queues.", words,
                        left_out);
}

void chart_events(struct block *gallery, const struct device_report *device,
                  const struct event_table *table)
{
    struct arena *arena = gallery->arena;
    struct lanes lanes = {device, table, .span = NO_EXTENT};
    assign_lanes(&lanes);
    if (lanes.commands == 0 || !doc_spend(gallery, ALLOW_CHARTS))
        return;

    const char *title = wording_event_table(arena, table);
    if (device->processes.count > 1)
        title = arena_format(arena, "%s, process %zu", title, table->process);

    const struct scale scale =
        scale_from_zero((struct extent){0, lanes.span.high - lanes.span.low}, QUANTITY_TIME);
    struct block *chart =
        doc_chart(gallery, (struct chart){CHART_TALL_ROWS, "events", title,
                                          caption_of(arena, &lanes), .is_wide = true, .x = scale});
    doc_key(chart, COLOUR_GREEN, "running");
    doc_key(chart, COLOUR_HATCHED, "idle");

    for (size_t i = 0; i < lanes.count; i++)
        add_lane(chart, &lanes, &lanes.items[i], &scale);
}
