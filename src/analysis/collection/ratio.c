#include "analysis/collection/ratio.h"

#include "analysis/statistics/shift.h"
#include "base/string.h"

enum { FEWEST_SAMPLES_FOR_A_TAIL = 200 };

#define DRIFT_OF_TAILS ((struct run_noise){.factor = 2, .floor = 0.015})

/* On one side of a 95% interval. */
#define TAIL_PROBABILITY 0.025

/* How far the host's own speed moved between two runs, as a share. 0 where that is unknown. */
static double host_drift(struct arena *arena, struct observation base, struct observation new)
{
    if (!string_equal(base.run.report->host.name, new.run.report->host.name))
        return 0;

    const double before = trimmed_mean_of(arena, &base.result->process_controls, LOG_SCALE).mean;
    const double after = trimmed_mean_of(arena, &new.result->process_controls, LOG_SCALE).mean;
    return isfinite(after - before) ? fabs(after - before) : 0;
}

static struct shift estimate(struct arena *arena, struct observation base, struct observation new,
                             struct numbers values[2], struct run_noise drift)
{
    if (runs_took_turns(&base.run, &new.run) && values[0].count == values[1].count)
        return shift_paired(arena, &values[0], &values[1]);

    const struct number_lists before = {&values[0], 1, 1};
    const struct number_lists after = {&values[1], 1, 1};

    /* A sweep goes round its devices, so they all meet the same host. */
    if (base.run.report == new.run.report)
        return shift_unpaired(arena, &before, &after, (struct run_noise){0});

    struct shift shift = shift_unpaired(arena, &before, &after, drift);
    shift_add_error(&shift, host_drift(arena, base, new));
    return shift;
}

/* The ratio is that of the figures shown. The processes' interval is widened to hold it. */
static struct ratio ratio_with_interval(double base, double new, const struct shift *shift)
{
    struct ratio ratio = {new / base, NAN, NAN};
    if (!(base > 0 && new > 0 && isfinite(ratio.value)))
        return NO_RATIO;

    const double margin = shift_margin_of_error(shift, TAIL_PROBABILITY);
    if (shift->scale == LOG_SCALE && isfinite(exp(shift->change + margin))) {
        ratio.low = fmin(ratio.value, exp(shift->change - margin));
        ratio.high = fmax(ratio.value, exp(shift->change + margin));
    }
    return ratio;
}

struct ratio ratio_of_medians(struct arena *arena, struct observation base, struct observation new)
{
    struct numbers values[] = {base.result->process_medians, new.result->process_medians};
    const struct shift shift = estimate(arena, base, new, values, DRIFT_BETWEEN_RUNS);
    return ratio_with_interval(base.result->median, new.result->median, &shift);
}

static bool has_tails(const struct result *result)
{
    const size_t processes = result->process_p99s.count;
    return processes > 0 && result->count >= processes * FEWEST_SAMPLES_FOR_A_TAIL;
}

struct ratio ratio_of_tails(struct arena *arena, struct observation base, struct observation new)
{
    struct numbers values[] = {base.result->process_p99s, new.result->process_p99s};
    struct shift shift = {.variance = NAN};
    if (has_tails(base.result) && has_tails(new.result))
        shift = estimate(arena, base, new, values, DRIFT_OF_TAILS);
    return ratio_with_interval(base.result->p99, new.result->p99, &shift);
}

bool results_are_alike(const struct result *left, const struct result *right)
{
    return left->method_version == right->method_version && left->clock == right->clock &&
           left->unit == right->unit;
}
