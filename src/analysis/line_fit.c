#include "analysis/line_fit.h"

#include <math.h>

#include "base/quantile.h"
#include "base/string.h"

enum { FEWEST_POINTS = 3 };

#define ALL_PROCESSES SIZE_MAX

static void measure_goodness_of_fit(const struct numbers *x, const struct numbers *y,
                                    struct line *line)
{
    double mean = 0;
    FOR_EACH (const double, value, y)
        mean += *value / (double)y->count;

    double residual_squares = 0;
    double total_squares = 0;
    for (size_t i = 0; i < y->count; i++) {
        const double residual = y->items[i] - line->intercept - line->slope * x->items[i];
        residual_squares += residual * residual;
        total_squares += (y->items[i] - mean) * (y->items[i] - mean);
        line->worst_error = fmax(line->worst_error, fabs(residual) / fmax(fabs(y->items[i]), 1));
    }

    /* Points that are all level leave nothing to explain. */
    line->r_squared = total_squares > 1e-6 ? fmax(0, 1 - residual_squares / total_squares) : 1;
}

struct line line_through(struct arena *arena, const struct numbers *x, const struct numbers *y)
{
    struct numbers slopes = {0};
    for (size_t i = 0; i < x->count; i++)
        for (size_t j = 0; j < i; j++)
            if (x->items[i] != x->items[j])
                LIST_PUSH(arena, &slopes,
                          (y->items[i] - y->items[j]) / (x->items[i] - x->items[j]));
    struct line line = {.slope = median_in_place(slopes.items, slopes.count)};

    struct numbers intercepts = {0};
    for (size_t i = 0; i < x->count; i++)
        LIST_PUSH(arena, &intercepts, y->items[i] - line.slope * x->items[i]);
    line.intercept = median_in_place(intercepts.items, intercepts.count);

    measure_goodness_of_fit(x, y, &line);
    return line;
}

/* Through the medians of one process or of ALL_PROCESSES. False if there are too few. */
static bool fit_series(struct arena *arena, const struct results *points, const char *series,
                       size_t process, struct line *line)
{
    struct numbers x = {0};
    struct numbers y = {0};
    FOR_EACH (const struct result, point, points) {
        if (point->status != RESULT_OK || isnan(point->x) || !string_equal(point->series, series))
            continue;

        double median = point->median;
        if (process < point->process_medians.count)
            median = point->process_medians.items[process];
        if (!isnan(median)) {
            LIST_PUSH(arena, &x, point->x);
            LIST_PUSH(arena, &y, median);
        }
    }

    if (x.count < FEWEST_POINTS || x.count != y.count)
        return false;
    *line = line_through(arena, &x, &y);
    return true;
}

bool line_fit_samples(struct arena *arena, const struct results *points,
                      const struct derivation *derivation, struct result *fitted)
{
    const bool is_slope = derivation->source == FROM_FIT_SLOPE;
    struct line line;
    bool has_samples = false;
    for (size_t process = 0; process < fitted->samples.count; process++) {
        if (fit_series(arena, points, derivation->input, process, &line)) {
            LIST_PUSH(arena, &fitted->samples.items[process],
                      is_slope ? line.slope : line.intercept);
            has_samples = true;
        }
    }

    if (!has_samples || !fit_series(arena, points, derivation->input, ALL_PROCESSES, &line))
        return false;

    properties_set_text(arena, &fitted->observed, FIT_KEY, is_slope ? "slope" : "intercept");
    properties_set_number(arena, &fitted->observed, "fit_r_squared",
                          round(line.r_squared * 1e4) / 1e4);
    properties_set_number(arena, &fitted->observed, "fit_worst_error",
                          round(line.worst_error * 1e4) / 1e4);
    return true;
}
