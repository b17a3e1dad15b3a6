/* The results of a series against their x, such as a time against the size of a transfer. */
#include "render/views/charts.h"

enum { MOST_POINTS = 64, MOST_LABELLED_POINTS = 5, FIT_SEGMENTS = 40 };

struct curve {
    struct placed_results points;
    const struct result *intercept;
    const struct result *slope;
    struct numbers x_values;
    struct extent x;
};

void mark_intervals(struct block *plot, const struct placed_results *points, enum colour colour)
{
    struct mark path = {MARK_PATH, .stroke = STROKE_RANGE, .colour = colour};

    FOR_EACH (const struct placed_result, point, points) {
        if (point->result->median_high > point->result->median_low) {
            points_add(plot->arena, &path.points, point->x, point->result->median_low, false);
            points_add(plot->arena, &path.points, point->x, point->result->median_high, true);
        }
    }
    doc_mark(plot, path);
}

void mark_medians(struct block *plot, const struct placed_results *points, enum colour colour)
{
    struct mark path = {MARK_PATH, .stroke = STROKE_LINE, .colour = colour};

    FOR_EACH (const struct placed_result, point, points)
        points_add(plot->arena, &path.points, point->x, point->result->median, true);
    doc_mark(plot, path);
}

static int compare_x(const void *left, const void *right)
{
    const double left_x = ((const struct placed_result *)left)->x;
    const double right_x = ((const struct placed_result *)right)->x;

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
        LIST_PUSH(arena, &curve->points, ((struct placed_result){result->x, result}));
        LIST_PUSH(arena, &curve->x_values, result->x);
        extent_include(&curve->x, result->x);
    }
}

/* On logarithmic axes a straight line bends. Where it leaves the chart it is not drawn. */
static void mark_fit(struct block *plot, const struct chart *chart, const struct curve *curve)
{
    struct mark path = {MARK_PATH, .stroke = STROKE_FIT};
    bool was_inside = false;

    for (int i = 0; i <= FIT_SEGMENTS; i++) {
        const double x = scale_value_at(&chart->x, (double)i / FIT_SEGMENTS);
        const double y = curve->intercept->median + curve->slope->median * x;
        const bool is_inside = y >= chart->y.low && y <= chart->y.high;

        if (is_inside)
            points_add(plot->arena, &path.points, x, y, was_inside);
        was_inside = is_inside;
    }
    doc_mark(plot, path);
}

static void mark_level(struct block *plot, const struct scale *x, double y)
{
    struct mark path = {MARK_PATH, .stroke = STROKE_GUIDE};
    points_add(plot->arena, &path.points, x->low, y, false);
    points_add(plot->arena, &path.points, x->high, y, true);
    doc_mark(plot, path);
}

static void mark_dots(struct block *plot, const struct placed_results *points)
{
    FOR_EACH (const struct placed_result, point, points) {
        struct mark dot = {MARK_DOT, point->x, .y = point->result->median,
                           .tip = result_tip(plot->arena, point->result)};
        if (points->count <= MOST_LABELLED_POINTS)
            dot.label = arena_copy(plot->arena, wording_median(point->result).text);
        doc_mark(plot, dot);
    }
}

static const char *caption_of(struct arena *arena, const struct curve *curve,
                              const struct result *reference)
{
    const struct result *first = curve->points.items[0].result;
    const char *words = arena_format(arena, "%s.", string_or(first->description, "Medians"));

    if (curve->intercept && curve->slope)
        words = arena_format(arena, "%s Dashed fit: %s %s, %s %s.", words,
                             wording_label(curve->intercept), wording_median(curve->intercept).text,
                             wording_label(curve->slope), wording_median(curve->slope).text);
    if (reference)
        words = arena_format(arena, "%s Dashed level: %s, %s.", words, wording_label(reference),
                             wording_median(reference).text);

    return words;
}

static enum quantity x_quantity_of(const struct result *result)
{
    if (string_equal(result->x_unit, "ns"))
        return QUANTITY_TIME;
    if (string_equal(result->x_unit, "bytes"))
        return QUANTITY_SIZE;
    return QUANTITY_COUNT;
}

static struct chart lay_out(struct arena *arena, const struct curve *curve, struct extent y,
                            const struct result *reference)
{
    const struct result *first = curve->points.items[0].result;
    struct chart chart = {
        .kind = "curve",
        .title = series_title(arena, first),
        .caption = caption_of(arena, curve, reference),
        .colour = clock_colour(first->clock),
        .x = scale_around(curve->x, curve->x.low, x_quantity_of(first)),
        .y = scale_of_curve(y, first->median, unit_quantity(first->unit)),
        .height = 160,
        .x_title = string_or(first->x_unit, "x"),
        .y_title = arena_format(arena, "%s clock", result_clock_names[first->clock]),
        .x_values = curve->x_values,
    };

    if (chart.x.quantity == QUANTITY_TIME)
        chart.x_title = arena_format(arena, "%s time", first->experiment);
    if (chart.x.quantity == QUANTITY_SIZE)
        chart.x_title = "size";
    return chart;
}

void chart_curve(struct block *gallery, const struct result_group *series, struct extent extent,
                 const struct result *reference)
{
    struct curve curve = {.x = NO_EXTENT};
    FOR_EACH (const struct result *, result, series)
        if ((*result)->status == RESULT_OK)
            add_result(gallery->arena, &curve, *result);
    if (curve.points.count == 0 || !doc_spend(gallery, ALLOW_CHARTS))
        return;

    LIST_SORT(&curve.points, compare_x);
    if (reference)
        extent_include(&extent, reference->median);

    const struct chart chart = lay_out(gallery->arena, &curve, extent, reference);
    struct block *plot = doc_chart(gallery, chart);
    if (reference)
        mark_level(plot, &chart.x, reference->median);

    mark_intervals(plot, &curve.points, COLOUR_NONE);
    if (curve.intercept && curve.slope)
        mark_fit(plot, &chart, &curve);
    else
        mark_medians(plot, &curve.points, COLOUR_NONE);
    mark_dots(plot, &curve.points);
}
