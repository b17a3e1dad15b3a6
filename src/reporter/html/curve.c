#include "reporter/html/curve.h"

#include "base/string.h"
#include "reporter/html/plot.h"
#include "reporter/wording/report.h"

enum { MOST_POINTS = 64, FIT_SEGMENTS = 40 };

struct curve {
    struct result_group points;
    const struct result *intercept;
    const struct result *slope;
    struct extent x;
    struct extent y;
};

static int compare_x(const void *left, const void *right)
{
    const double left_x = (*(const struct result *const *)left)->x;
    const double right_x = (*(const struct result *const *)right)->x;
    return (left_x > right_x) - (left_x < right_x);
}

static struct curve gather(struct arena *arena, const struct result_group *series)
{
    struct curve curve = {.x = NO_EXTENT, .y = NO_EXTENT};
    for (size_t i = 0; i < series->count; i++) {
        const struct result *result = series->items[i];
        const char *fit = properties_text(&result->observed, FIT_KEY);
        if (result->status != RESULT_OK)
            continue;
        curve.intercept = string_equal(fit, "intercept") ? result : curve.intercept;
        curve.slope = string_equal(fit, "slope") ? result : curve.slope;
        if (isnan(result->x) || curve.points.count == MOST_POINTS)
            continue;
        result_group_add(arena, &curve.points, result);
        extent_include(&curve.x, result->x);
        extent_include(&curve.y, result->median);
        extent_include(&curve.y, result->median_low);
        extent_include(&curve.y, result->median_high);
    }
    list_sort(&curve.points, sizeof(const struct result *), compare_x);
    return curve;
}

/* On logarithmic axes a straight line bends. Where it leaves the chart it is not drawn. */
static void draw_fit(const struct plot *plot, const struct curve *curve)
{
    bool is_drawing = false;
    page_write(plot->page, "<path class=\"fit\" d=\"");
    for (int i = 0; i <= FIT_SEGMENTS; i++) {
        const double x = scale_value_at(&plot->x, (double)i / FIT_SEGMENTS);
        const double y = curve->intercept->median + curve->slope->median * x;
        const bool is_inside = y >= plot->y.low && y <= plot->y.high;
        if (is_inside)
            page_write(plot->page, "%s%d %s", is_drawing ? "L" : "M", plot_x(&plot->x, x),
                       number_fixed((1 - scale_place(&plot->y, y)) * plot->height, 1).text);
        is_drawing = is_inside;
    }
    page_write(plot->page, "\"/>");
}

static void draw_lines(const struct plot *plot, const struct curve *curve)
{
    page_write(plot->page, "<path class=\"range\" d=\"");
    FOR_EACH (const struct result *, point, &curve->points)
        if ((*point)->median_high > (*point)->median_low)
            page_write(plot->page, "M%d %dV%d", plot_x(&plot->x, (*point)->x),
                       plot_y(plot, (*point)->median_low), plot_y(plot, (*point)->median_high));
    page_write(plot->page, "\"/>");
    if (curve->intercept && curve->slope) {
        draw_fit(plot, curve);
        return;
    }
    page_write(plot->page, "<path class=\"line\" d=\"");
    FOR_EACH (const struct result *, point, &curve->points)
        page_write(plot->page, "%s%d %d", point == curve->points.items ? "M" : "L",
                   plot_x(&plot->x, (*point)->x), plot_y(plot, (*point)->median));
    page_write(plot->page, "\"/>");
}

static void draw_points(const struct plot *plot, const struct curve *curve)
{
    FOR_EACH (const struct result *, point, &curve->points) {
        const struct number_text x = plot_percent(scale_place(&plot->x, (*point)->x));
        const int y = plot_y(plot, (*point)->median);
        page_write(plot->page, "<circle cx=\"%s\" cy=\"%d\" r=\"5\"><title>%s</title></circle>",
                   x.text, y, bars_tip(plot->page, *point));
        if (curve->points.count <= 5)
            page_write(plot->page, "<text class=\"value\" x=\"%s\" y=\"%d\">%s</text>", x.text,
                       y - 10, wording_median(*point).text);
    }
}

static void add_caption(struct page *page, const struct curve *curve,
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
    figure_open(page, result_clock_names[first->clock], bars_title(page, first), words);
    figure_end_caption(page);
}

void curve_figure(struct page *page, const struct result_group *series,
                  const struct result *reference)
{
    struct curve curve = gather(page->arena, series);
    if (curve.points.count == 0 || !page_spend(&page->figures_left))
        return;
    const struct result *first = curve.points.items[0];
    const bool x_is_time = string_equal(first->x_unit, "ns");
    if (reference)
        extent_include(&curve.y, reference->median);
    struct plot plot = {
        page,
        scale_around(curve.x, curve.x.low, x_is_time ? QUANTITY_TIME : QUANTITY_COUNT),
        scale_around(curve.y, first->median, (enum quantity)first->unit),
        .height = 160,
        .kind = "curve",
        .x_title = x_is_time ? arena_format(page->arena, "%s time", first->experiment)
                             : string_or(first->x_unit, "x"),
        .y_title = arena_format(page->arena, "%s clock", result_clock_names[first->clock]),
    };
    if (plot.y.spacing == SPACING_LINEAR)
        plot.y = scale_from_zero((struct extent){curve.y.low, curve.y.high * 1.1}, plot.y.quantity);
    add_caption(page, &curve, reference);
    plot_open(&plot);
    if (reference)
        page_write(page, "<path class=\"mark\" d=\"M0 %dh%d\"/>", plot_y(&plot, reference->median),
                   PLOT_WIDTH);
    draw_lines(&plot, &curve);
    plot_end_paths(&plot);
    draw_points(&plot, &curve);
    plot_close(&plot);
}
