#include "render/html/curve.h"

#include "base/string.h"
#include "render/html/plot.h"
#include "render/wording/report.h"

enum { MOST_POINTS = 64, MOST_LABELLED_POINTS = 5, FIT_SEGMENTS = 40 };

struct curve {
    struct result_group points;
    const struct result *intercept;
    const struct result *slope;
    struct numbers x_values;
    struct extent x;
    struct extent y;
};

static int compare_x(const void *left, const void *right)
{
    const double left_x = (*(const struct result *const *)left)->x;
    const double right_x = (*(const struct result *const *)right)->x;

    return (left_x > right_x) - (left_x < right_x);
}

static void add_result(struct arena *arena, struct curve *curve, const struct result *result)
{
    const char *fit = properties_text(&result->observed, FIT_KEY);
    if (string_equal(fit, "intercept"))
        curve->intercept = result;
    if (string_equal(fit, "slope"))
        curve->slope = result;

    if (!isnan(result->x) && curve->points.count < MOST_POINTS) {
        result_group_add(arena, &curve->points, result);
        LIST_PUSH(arena, &curve->x_values, result->x);
        extent_include(&curve->x, result->x);
    }
}

static void draw_error_bars(const struct plot *plot, const struct result_group *points)
{
    plot_path(plot, "range");
    FOR_EACH (const struct result *, point, points)
        plot_error_bar(plot, (*point)->x, *point);
}

/* On logarithmic axes a straight line bends. Where it leaves the chart it is not drawn. */
static void draw_fit(const struct plot *plot, const struct curve *curve)
{
    bool is_drawing = false;

    plot_path(plot, "fit");
    for (int i = 0; i <= FIT_SEGMENTS; i++) {
        const double x = scale_value_at(&plot->x, (double)i / FIT_SEGMENTS);
        const double y = curve->intercept->median + curve->slope->median * x;
        const bool is_inside = y >= plot->y.low && y <= plot->y.high;

        if (is_inside)
            page_write(plot->page, "%s%d %s", is_drawing ? "L" : "M", plot_x(&plot->x, x),
                       number_fixed((1 - scale_place(&plot->y, y)) * plot->height, 1).text);
        is_drawing = is_inside;
    }
}

static void draw_polyline(const struct plot *plot, const struct result_group *points)
{
    plot_path(plot, "line");
    FOR_EACH (const struct result *, point, points)
        plot_vertex(plot, (*point)->x, (*point)->median, point > points->items);
}

static void draw_points(const struct plot *plot, const struct result_group *points)
{
    FOR_EACH (const struct result *, point, points) {
        const struct number_text x = plot_x_percent(&plot->x, (*point)->x);
        const int y = plot_y(plot, (*point)->median);

        page_write(plot->page, "<circle cx=\"%s\" cy=\"%d\" r=\"5\"><title>%s</title></circle>",
                   x.text, y, bars_tip(plot->page, *point));
        if (points->count <= MOST_LABELLED_POINTS)
            plot_value(plot, (*point)->x, (*point)->median, wording_median(*point).text);
    }
}

static struct caption caption_of(struct page *page, const struct curve *curve,
                                 const struct result *reference)
{
    const struct result *first = curve->points.items[0];
    const char *words = arena_format(page->arena, "%s.", string_or(first->description, "Medians"));

    if (curve->intercept && curve->slope)
        words = arena_format(page->arena, "%s Dashed fit: %s %s, %s %s.", words,
                             wording_label(curve->intercept), wording_median(curve->intercept).text,
                             wording_label(curve->slope), wording_median(curve->slope).text);
    if (reference)
        words = arena_format(page->arena, "%s Dashed level: %s, %s.", words,
                             wording_label(reference), wording_median(reference).text);

    return (struct caption){result_clock_names[first->clock], bars_title(page, first), words};
}

static enum quantity x_quantity_of(const struct result *result)
{
    if (string_equal(result->x_unit, "ns"))
        return QUANTITY_TIME;
    if (string_equal(result->x_unit, "bytes"))
        return QUANTITY_SIZE;
    return QUANTITY_COUNT;
}

static struct plot lay_out(struct page *page, const struct curve *curve,
                           const struct result *reference)
{
    const struct result *first = curve->points.items[0];
    struct plot plot = {
        .page = page,
        .caption = caption_of(page, curve, reference),
        .x = scale_around(curve->x, curve->x.low, x_quantity_of(first)),
        .y = scale_of_curve(curve->y, first->median, quantity_of(first)),
        .height = 160,
        .kind = "curve",
        .x_title = string_or(first->x_unit, "x"),
        .y_title = arena_format(page->arena, "%s clock", result_clock_names[first->clock]),
        .x_values = &curve->x_values,
    };

    if (plot.x.quantity == QUANTITY_TIME)
        plot.x_title = arena_format(page->arena, "%s time", first->experiment);
    if (plot.x.quantity == QUANTITY_SIZE)
        plot.x_title = "size";
    return plot;
}

void curve_figure(struct page *page, const struct result_group *series, struct extent extent,
                  const struct result *reference)
{
    struct curve curve = {.x = NO_EXTENT, .y = extent};
    FOR_EACH (const struct result *, result, series)
        if ((*result)->status == RESULT_OK)
            add_result(page->arena, &curve, *result);
    if (curve.points.count == 0 || !page_spend(&page->figures_left))
        return;

    list_sort(&curve.points, sizeof(const struct result *), compare_x);
    if (reference)
        extent_include(&curve.y, reference->median);

    const struct plot plot = lay_out(page, &curve, reference);
    plot_open(&plot);
    if (reference) {
        plot_path(&plot, "mark");
        page_write(page, "M0 %dh%d", plot_y(&plot, reference->median), PLOT_WIDTH);
    }
    draw_error_bars(&plot, &curve.points);
    if (curve.intercept && curve.slope)
        draw_fit(&plot, &curve);
    else
        draw_polyline(&plot, &curve.points);
    plot_end_paths(&plot);

    draw_points(&plot, &curve.points);
    plot_close(&plot);
}
