#include "render/html/scan_curve.h"

#include "base/string.h"
#include "render/html/bars.h"
#include "render/html/plot.h"
#include "render/html/stack.h"
#include "render/html/ticks.h"
#include "render/wording/lineup.h"
#include "render/wording/report.h"
#include "render/wording/subjects.h"

enum { MOST_LINES = 5 };

/* A setting with two values is a switch. */
enum { FEWEST_VALUES_OF_A_SETTING = 3 };

static struct scan_axis try_axis(struct arena *arena, const struct subject *subject, size_t factor)
{
    struct scan_axis axis = {subject, &subject->factors.items[factor]};
    struct strings values = {0};

    FOR_EACH (const struct variant, variant, &subject->variants) {
        const char *value = variant->values.items[factor];
        double x = 0;
        if (!value || !number_parse(value, &x))
            return (struct scan_axis){0};

        struct strings others = {0};
        for (size_t i = 0; i < variant->labels.count; i++)
            if (i != factor)
                LIST_PUSH(arena, &others, variant->labels.items[i]);
        const char *line = string_or(strings_join_known(arena, others, ", "), "default");
        LIST_PUSH(arena, &axis.x, x);
        LIST_PUSH(arena, &axis.line_names, line);
        if (!strings_has(&axis.lines, line))
            LIST_PUSH(arena, &axis.lines, line);
        if (!strings_has(&values, value))
            LIST_PUSH(arena, &values, value);
    }

    const bool is_switch =
        axis.factor->kind != FACTOR_PARAMETER && values.count < FEWEST_VALUES_OF_A_SETTING;
    const bool joins_points = axis.lines.count < axis.x.count && axis.lines.count <= MOST_LINES;
    return joins_points && !is_switch && !arena->failed ? axis : (struct scan_axis){0};
}

/* The factor that leaves the fewest lines. */
struct scan_axis scan_axis_of(struct arena *arena, const struct subject *subject)
{
    struct scan_axis best = {0};
    for (size_t factor = 0; factor < subject->factors.count; factor++) {
        const struct scan_axis axis = try_axis(arena, subject, factor);
        if (axis.factor && (!best.factor || axis.lines.count < best.lines.count))
            best = axis;
    }
    return best;
}

/* The palest colour is left for last. */
static const char *line_colour(size_t line)
{
    static const size_t order[MOST_LINES] = {1, 3, 2, 4, 0};
    return stack_colour(order[line]);
}

void scan_legend(struct page *page, const struct scan_axis *axis)
{
    page_write(page, "<p class=\"dim legend\">Medians, with their 95%% intervals. ");
    if (axis->lines.count == 1)
        page_write(page, "The dashed line is p99.");
    for (size_t i = 0; i < axis->lines.count && axis->lines.count > 1; i++)
        figure_key(page, line_colour(i), axis->lines.items[i]);
    page_write(page, "</p>");
}

struct point {
    double x;
    const char *name;
    const struct ratio_cell *cell;
};

LIST_TYPE(points, struct point);

/* The variants are sorted by their values, so along one line x rises. */
static struct points points_of(struct arena *arena, const struct scan_axis *axis,
                               const struct ratio_row *row, size_t line)
{
    struct points points = {0};
    for (size_t i = 0; i < row->cells.count; i++)
        if (ratio_cell_has_figures(&row->cells.items[i]) &&
            string_equal(axis->line_names.items[i], axis->lines.items[line]))
            LIST_PUSH(arena, &points,
                      ((struct point){axis->x.items[i], axis->subject->variants.items[i].name,
                                      &row->cells.items[i]}));
    return points;
}

static void draw_line(const struct plot *plot, const struct points *points, const char *colour)
{
    plot_path(plot, arena_format(plot->page->arena, "range %s", colour));
    FOR_EACH (const struct point, point, points)
        plot_error_bar(plot, point->x, point->cell->result);

    plot_path(plot, arena_format(plot->page->arena, "line %s", colour));
    FOR_EACH (const struct point, point, points)
        plot_vertex(plot, point->x, point->cell->result->median, point > points->items);
}

static void draw_tails(const struct plot *plot, const struct points *points)
{
    plot_path(plot, "fit tail");
    FOR_EACH (const struct point, point, points)
        plot_vertex(plot, point->x, fmax(point->cell->result->p99, point->cell->result->median),
                    point > points->items);
}

static void draw_points(const struct plot *plot, const struct points *points, const char *colour,
                        bool is_labelled)
{
    struct page *page = plot->page;
    FOR_EACH (const struct point, point, points) {
        const struct ratio_cell *cell = point->cell;
        const struct number_text x = plot_x_percent(&plot->x, point->x);

        page_write(page,
                   "<circle class=\"%s\" cx=\"%s\" cy=\"%d\" r=\"5\"><title>%s</title></circle>",
                   colour, x.text, plot_y(plot, cell->result->median),
                   JOIN_KNOWN(page->arena, " · ", point->name, bars_tip(page, cell->result),
                              wording_ratio_with_interval(page->arena, cell->median)));
        if (is_labelled)
            plot_value(plot, point->x, cell->result->median,
                       wording_marked_median(cell->result, cell->caveat).text);
    }
}

static struct plot lay_out(struct page *page, const struct scan_axis *axis,
                           const struct ratio_row *row)
{
    struct extent x = NO_EXTENT;
    struct extent y = NO_EXTENT;
    for (size_t i = 0; i < row->cells.count; i++) {
        const struct result *result = row->cells.items[i].result;
        extent_include(&x, axis->x.items[i]);
        if (!ratio_cell_has_figures(&row->cells.items[i]))
            continue;

        extent_include_both(&y, result->median_low, result->median_high);
        extent_include(&y, result->median);
        if (axis->lines.count == 1)
            extent_include(&y, result->p99);
    }

    const bool is_duration = axis->factor->is_duration;
    const struct scale scale = scale_around(x, x.low, is_duration ? QUANTITY_TIME : QUANTITY_COUNT);
    return (struct plot){
        .page = page,
        .caption = caption_of_result(page, row->kind),
        .x = scale,
        .y = scale_of_curve(y, row->kind->median, quantity_of(row->kind)),
        .height = 170,
        .kind = "scan",
        .x_title = axis->factor->key,
        .y_title = axis->lines.count == 1 ? "median and p99" : "median",
        .x_values = &axis->x,
    };
}

void scan_curve(struct page *page, const struct scan_axis *axis, const struct ratio_row *row)
{
    const struct plot plot = lay_out(page, axis, row);
    const size_t line_count = axis->lines.count;
    const bool is_alone = line_count == 1;
    struct points lines[MOST_LINES];
    const char *colours[MOST_LINES];

    plot_open(&plot);
    for (size_t i = 0; i < line_count; i++) {
        lines[i] = points_of(page->arena, axis, row, i);
        colours[i] = is_alone ? "" : line_colour(i);

        if (is_alone)
            draw_tails(&plot, &lines[i]);
        draw_line(&plot, &lines[i], colours[i]);
    }
    plot_end_paths(&plot);

    const bool has_room = is_alone && !ticks_at(&plot.x, &axis->x).overflowed;
    for (size_t i = 0; i < line_count; i++)
        draw_points(&plot, &lines[i], colours[i], has_room);
    plot_close(&plot);
}
