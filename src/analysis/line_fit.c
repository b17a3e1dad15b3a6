#include "analysis/line_fit.h"

#include <math.h>

#include "base/quantile.h"
#include "base/string.h"

enum { FEWEST_POINTS = 3 };

static void judge_line(const struct numbers *x, const struct numbers *y, struct line *line)
{
    double mean = 0;
    FOR_EACH (const double, value, y)
        mean += *value / (double)y->count;
    double unexplained = 0;
    double total = 0;
    for (size_t i = 0; i < y->count; i++) {
        const double residual = y->items[i] - line->intercept - line->slope * x->items[i];
        unexplained += residual * residual;
        total += (y->items[i] - mean) * (y->items[i] - mean);
        line->worst_error = fmax(line->worst_error, fabs(residual) / fmax(fabs(y->items[i]), 1));
    }
    line->r_squared = total > 1e-6 ? fmax(0, 1 - unexplained / total) : 1;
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
    judge_line(x, y, &line);
    return line;
}

/* Through one process's medians, or with SIZE_MAX through the overall ones. */
static bool fit_series(struct arena *arena, const struct results *points, const char *series,
                       size_t process, struct line *line)
{
    struct numbers x = {0};
    struct numbers y = {0};
    FOR_EACH (const struct result, point, points) {
        if (point->status != RESULT_OK || isnan(point->x) || !string_equal(point->series, series))
            continue;
        const double median = process < point->process_medians.count
                                  ? point->process_medians.items[process]
                                  : point->median;
        if (!isnan(median)) {
            LIST_PUSH(arena, &x, point->x);
            LIST_PUSH(arena, &y, median);
        }
    }
    TRY(x.count >= FEWEST_POINTS && x.count == y.count);
    *line = line_through(arena, &x, &y);
    return true;
}

bool line_fit_samples(struct arena *arena, const struct results *points,
                      const struct derivation *derivation, struct result *fitted)
{
    struct line line;
    bool has_samples = false;
    for (size_t process = 0; process < fitted->samples.count; process++) {
        if (fit_series(arena, points, derivation->input, process, &line)) {
            LIST_PUSH(arena, &fitted->samples.items[process],
                      derivation->source == FROM_FIT_SLOPE ? line.slope : line.intercept);
            has_samples = true;
        }
    }
    TRY(has_samples && fit_series(arena, points, derivation->input, SIZE_MAX, &line));
    properties_set_text(arena, &fitted->observed, FIT_KEY,
                        derivation->source == FROM_FIT_SLOPE ? "slope" : "intercept");
    properties_set_number(arena, &fitted->observed, "fit_r_squared",
                          round(line.r_squared * 1e4) / 1e4);
    properties_set_number(arena, &fitted->observed, "fit_worst_error",
                          round(line.worst_error * 1e4) / 1e4);
    return true;
}
