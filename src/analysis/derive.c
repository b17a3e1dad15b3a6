/* Derives the samples that experiments do not take themselves: spans between stamps, and the
 * intercept and slope of a line through other results. */
#include "analysis/results.h"

#include <math.h>

#include "base/quantile.h"
#include "base/string.h"

static double idle_share(const struct audited_table *audited, size_t first, size_t rows,
                         enum stamp_fault *fault)
{
    const size_t last = first + rows - 1;
    const double whole_ns = audit_span(audited, (struct stamp_place){first, STAMP_START},
                                       (struct stamp_place){last, STAMP_END}, fault);

    double idle_ns = 0;
    for (size_t row = first; row < last && !*fault; row++)
        idle_ns += fmax(0, audit_span(audited, (struct stamp_place){row, STAMP_END},
                                      (struct stamp_place){row + 1, STAMP_START}, fault));

    if (*fault)
        return NAN;
    return whole_ns > 0 ? idle_ns / whole_ns : 0;
}

/* Rows that were awaited together lie side by side. NaN for the first of them to start. */
static double idle_before(const struct audited_table *audited, size_t row, enum stamp_fault *fault)
{
    const struct command_rows *rows = &audited->table->rows;
    const struct stamp_place start = {row, STAMP_START};
    const int64_t done_ns = rows->items[row].host_done;
    size_t other = row;
    while (other > 0 && rows->items[other - 1].host_done == done_ns)
        other--;

    double idle_ns = NAN;
    for (; other < rows->count && rows->items[other].host_done == done_ns; other++) {
        const double lead_ns = stamp_difference(rows->items[other].stamps[STAMP_START],
                                                rows->items[row].stamps[STAMP_START]);
        enum stamp_fault own = FAULT_NONE;
        if (lead_ns > 0 || (lead_ns == 0 && other < row) || other + 1 == row)
            idle_ns = fmin(
                idle_ns, audit_span(audited, (struct stamp_place){other, STAMP_END}, start, &own));

        /* A faulty row long before it cannot have been the last to end. */
        if (own && other + 1 == row) {
            *fault = own;
            return NAN;
        }
    }
    return isnan(idle_ns) ? idle_ns : fmax(0, idle_ns);
}

static double sample_at(const struct audited_table *audited, const struct derivation *derivation,
                        size_t row, enum stamp_fault *fault)
{
    if (derivation->source == FROM_IDLE_SHARE)
        return idle_share(audited, row, derivation->period, fault);
    if (derivation->source == FROM_IDLE_BEFORE)
        return idle_before(audited, row, fault);

    const double span_ns =
        audit_span(audited, (struct stamp_place){row, derivation->from_stamp},
                   (struct stamp_place){row + derivation->reach, derivation->to_stamp}, fault);
    if (derivation->source != FROM_OUTSIDE_STAMPS)
        return span_ns;

    const struct command_row *command = &audited->table->rows.items[row];
    return (double)(command->host_done - command->host_begin) - span_ns;
}

void derive_samples(struct arena *arena, const struct audited_table *audited,
                    const struct derivation *derivation, struct result *result,
                    struct numbers *samples)
{
    const size_t period = derivation->period;
    const size_t rows = derivation->source == FROM_IDLE_SHARE ? 1 : derivation->rows;
    if (derivation->first + rows + derivation->reach > period || period == 0)
        return;

    if (!derivation->name)
        LIST_RESERVE(arena, samples, audited->table->rows.count / period * rows);
    for (size_t begin = 0; begin + period <= audited->table->rows.count; begin += period) {
        for (size_t i = 0; i < rows; i++) {
            const size_t row = begin + derivation->first + i;
            if (derivation->name && audited->table->rows.items[row].name + 1 != derivation->name)
                continue;

            enum stamp_fault fault = FAULT_NONE;
            const double sample = sample_at(audited, derivation, row, &fault);
            if (fault || !isnan(sample))
                LIST_PUSH(arena, samples, sample);
            if (fault)
                summary_exclude(arena, result, stamp_fault_names[fault]);
        }
    }
}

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

/* Fits a line through the medians of one process, or of ALL_PROCESSES. False if there are too
 * few. */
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
