/* How one run's result stands to another's, as measured. */
#include "analysis/statistics/statistics.h"
#include "base/string.h"
#include "compare/collection/internal.h"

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

/* The ratio is that of the figures shown, which the processes' own estimate may miss. So the
 * interval is the narrowest around that ratio to hold theirs. */
static struct ratio ratio_with_interval(double base, double new, const struct shift *shift)
{
    struct ratio ratio = {new / base, NAN, NAN};
    if (!(base > 0 && new > 0 && isfinite(ratio.value)))
        return NO_RATIO;

    const double miss = fabs(log(ratio.value) - shift->change);
    const double factor = exp(miss + shift_margin_of_error(shift, TAIL_PROBABILITY));
    if (shift->scale == LOG_SCALE && isfinite(ratio.value * factor)) {
        ratio.low = ratio.value / factor;
        ratio.high = ratio.value * factor;
        ratio.t_statistic = shift->change / sqrt(shift->variance);
        ratio.degrees_of_freedom = shift_degrees_of_freedom(shift);
    }
    return ratio;
}

enum direction ratio_direction(const struct ratio *ratio, size_t among)
{
    if (!(ratio->low > 1 || ratio->high < 1))
        return DIRECTION_UNCLEAR;

    /* Bonferroni's correction. Without any noise there are no degrees of freedom. */
    const double tail = TAIL_PROBABILITY / (double)among;
    if (isfinite(ratio->degrees_of_freedom) &&
        fabs(ratio->t_statistic) <= student_critical_value(tail, ratio->degrees_of_freedom))
        return DIRECTION_UNCLEAR;
    return ratio->value > 1 ? DIRECTION_HIGHER : DIRECTION_LOWER;
}

struct ratio ratio_of_medians(struct arena *arena, struct observation base, struct observation new)
{
    struct numbers values[] = {base.result->process_medians, new.result->process_medians};
    const struct shift shift = estimate(arena, base, new, values, DRIFT_BETWEEN_RUNS);
    return ratio_with_interval(base.result->median, new.result->median, &shift);
}

struct ratio ratio_of_tails(struct arena *arena, struct observation base, struct observation new)
{
    struct numbers values[] = {base.result->process_p99s, new.result->process_p99s};
    struct shift shift = {.variance = NAN};
    if (result_has_tails(base.result) && result_has_tails(new.result))
        shift = estimate(arena, base, new, values, DRIFT_OF_TAILS);
    return ratio_with_interval(base.result->p99, new.result->p99, &shift);
}
