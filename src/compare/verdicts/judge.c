#include "compare/verdicts/judge.h"

#include <math.h>

#include "base/number.h"

enum { SLOWER = 1, FASTER = -1 };

/* A change and what it is held against, on the shift's scale. Swapping the sides changes only the
 * sign of `change`. */
struct effect {
    double change;
    double margin_of_error;
    double smallest;      /* The least change that matters. */
    double per_log_ratio; /* Brings an allowance to that scale. */
};

static double in_unit(const struct shift *shift, double value)
{
    return shift->scale == LOG_SCALE ? exp(value) : value;
}

static struct effect effect_of(const struct hypothesis_test *test)
{
    const struct shift *shift = &test->shift;
    const double base = fabs(in_unit(shift, shift->base));
    const double new = fabs(in_unit(shift, shift->new));

    double smallest = fmax(test->threshold * fmin(base, new), test->floor);
    if (shift->scale == LOG_SCALE)
        smallest = log1p(smallest / fmin(base, new));

    return (struct effect){
        .change = shift->new - shift->base,
        .margin_of_error = shift_margin_of_error(shift),
        /* The nudge keeps a change of exactly the threshold from passing it by rounding. */
        .smallest = (1 + 1e-9) * smallest,
        .per_log_ratio = shift->scale == LOG_SCALE ? 1 : fmax(base, new),
    };
}

/* To six decimals. Adding zero turns -0 into 0. */
static double rounded(double value)
{
    return round(value * 1e6) / 1e6 + 0.0;
}

static void set_estimates(const struct shift *shift, double margin_of_error,
                          struct compared_result *result)
{
    const double base = in_unit(shift, shift->base);
    const double new = in_unit(shift, shift->new);
    const double low = in_unit(shift, shift->new - margin_of_error);
    const double high = in_unit(shift, shift->new + margin_of_error);

    result->base = rounded(base);
    result->new = rounded(new);
    result->delta = rounded(new - base);
    result->delta_low = rounded(low - base);
    result->delta_high = rounded(high - base);

    if (base > 0 && new > 0) {
        result->ratio = rounded(new / base);
        result->ratio_low = rounded(low / base);
        result->ratio_high = rounded(high / base);
    }
}

/* Whether the change exceeds what is `allowed` both by enough to matter and beyond chance. */
static bool is_significant(const struct hypothesis_test *test, const struct effect *effect,
                           double allowed, double direction)
{
    const double null_shift = allowed * effect->per_log_ratio;
    const bool matters = direction * (effect->change - null_shift) > effect->smallest;
    return matters && shift_p_value(&test->shift, null_shift, direction) < test->alpha;
}

/* The test of equivalence: whether the interval, widened by what drift may hide, holds only changes
 * that do not matter. */
static bool is_equivalent(const struct effect *effect, double masking)
{
    const double hidden = masking * effect->per_log_ratio;
    const double low = effect->change - effect->margin_of_error - fmax(0, hidden);
    const double high = effect->change + effect->margin_of_error - fmin(0, hidden);
    return low >= -effect->smallest && high <= effect->smallest;
}

/* A standard error shrinks with the root of the count, but only its part within runs does. */
static const char *advise_on_noise(struct arena *arena, const struct hypothesis_test *test,
                                   const struct effect *effect)
{
    const double distance = fabs(fabs(effect->change) - effect->smallest);
    const double factor = fmax(2, pow(1.5 * effect->margin_of_error / distance, 2));
    const bool runs_differ = test->shift.standard_error > 1.5 * test->shift.standard_error_within;
    if (factor > 10 || runs_differ)
        return test->took_turns
                   ? "too noisy to tell; more --processes, --pin or a quieter machine would help"
                   : "too noisy to tell; several runs a side, or `cllatency ab`, would help";

    const double needed = 5 * ceil(factor * (double)test->replicates / 5);
    return arena_format(arena, "about %s %s would settle it", number_fixed(needed, 0).text,
                        test->replicate_name);
}

static const char *why_inconclusive(struct arena *arena, const struct hypothesis_test *test,
                                    const struct effect *effect)
{
    const double direction = effect->change < 0 ? FASTER : SLOWER;
    const double allowed = effect->change < 0 ? test->allowance.faster : test->allowance.slower;
    if (isinf(allowed))
        return "the host changed too much to judge a tail; `cllatency ab` would settle it";

    const bool is_clear = fabs(effect->change) > fmax(effect->smallest, effect->margin_of_error);
    const bool is_allowed = fabs(effect->change) <= fabs(allowed) * effect->per_log_ratio;
    if (is_clear && allowed != 0 && (is_allowed || is_significant(test, effect, 0, direction)))
        return arena_format(arena, "%s could explain it (up to ×%s); %s",
                            test->took_turns ? "the delay kernel's calibration"
                                             : "the host's own drift",
                            number_fixed(exp(allowed), 2).text,
                            test->took_turns ? "run it again" : "`cllatency ab` would settle it");

    if (is_equivalent(effect, 0))
        return "the host's own drift could hide a change; `cllatency ab` would settle it";
    return advise_on_noise(arena, test, effect);
}

void judge(struct arena *arena, const struct hypothesis_test *test, struct compared_result *result)
{
    const struct effect effect = effect_of(test);
    set_estimates(&test->shift, effect.margin_of_error, result);
    result->host_drift = test->allowance.masking;
    result->floor = test->floor;

    result->verdict = VERDICT_INCONCLUSIVE;
    if (test->replicates < FEWEST_REPLICATES)
        result->reason = arena_format(arena, "it takes five %s", test->replicate_name);
    else if (is_significant(test, &effect, test->allowance.slower, SLOWER))
        result->verdict = VERDICT_REGRESSED;
    else if (is_significant(test, &effect, test->allowance.faster, FASTER))
        result->verdict = VERDICT_IMPROVED;
    else if (is_equivalent(&effect, test->allowance.masking))
        result->verdict = VERDICT_UNCHANGED;
    else
        result->reason = why_inconclusive(arena, test, &effect);
}
