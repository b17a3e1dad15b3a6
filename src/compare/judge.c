#include "compare/judge.h"

#include <math.h>

#include "base/number.h"

/* The trial's limits on the shift's own scale. Each is the same with the sides swapped. */
struct limits {
    double change;
    double margin;
    double smallest;  /* The least change that matters. */
    double per_ratio; /* Turns the logarithm of a ratio into that scale. */
};

static double tidy(double value)
{
    return round(value * 1e6) / 1e6 + 0.0;
}

static double in_unit(const struct shift *shift, double value)
{
    return shift->is_logarithmic ? exp(value) : value;
}

static struct limits limits_of(const struct trial *trial)
{
    const struct shift *shift = &trial->shift;
    const double base = fabs(in_unit(shift, shift->base));
    const double new = fabs(in_unit(shift, shift->new));
    const double smallest = fmax(trial->threshold * fmin(base, new), trial->floor);
    return (struct limits){
        .change = shift->new - shift->base,
        .margin = shift_margin(shift),
        /* The nudge keeps a change of exactly the threshold from passing it by rounding. */
        .smallest =
            (1 + 1e-9) * (shift->is_logarithmic ? log1p(smallest / fmin(base, new)) : smallest),
        .per_ratio = shift->is_logarithmic ? 1 : fmax(base, new),
    };
}

static void set_numbers(const struct shift *shift, const struct limits *limits,
                        struct compared_result *result)
{
    const double base = in_unit(shift, shift->base);
    const double low = in_unit(shift, shift->new - limits->margin);
    const double new = in_unit(shift, shift->new);
    const double high = in_unit(shift, shift->new + limits->margin);
    result->base = tidy(base);
    result->new = tidy(new);
    result->delta = tidy(new - base);
    result->delta_low = tidy(low - base);
    result->delta_high = tidy(high - base);
    if (base > 0 && new > 0) {
        result->ratio = tidy(new / base);
        result->ratio_low = tidy(low / base);
        result->ratio_high = tidy(high / base);
    }
}

static bool is_beyond(const struct trial *trial, const struct limits *limits, double allowed,
                      double direction)
{
    const double level = allowed * limits->per_ratio;
    return direction * (limits->change - level) > limits->smallest &&
           shift_chance(&trial->shift, level, direction) < trial->error_rate;
}

static bool is_ruled_out(const struct limits *limits, double masking)
{
    const double hidden = masking * limits->per_ratio;
    return limits->change + limits->margin - fmin(0, hidden) <= limits->smallest &&
           limits->change - limits->margin - fmax(0, hidden) >= -limits->smallest;
}

/* An error shrinks with the root of the count, but only its part within runs does. */
static const char *how_to_settle(struct arena *arena, const struct trial *trial,
                                 const struct limits *limits)
{
    const double distance = fabs(fabs(limits->change) - limits->smallest);
    const double factor = fmax(2, pow(1.5 * limits->margin / distance, 2));
    if (factor > 10 || trial->shift.error > 1.5 * trial->shift.error_within)
        return trial->took_turns
                   ? "too noisy to tell; more --processes, --pin or a quieter machine would help"
                   : "too noisy to tell; several runs a side, or `cllatency ab`, would help";
    return arena_format(arena, "about %s %s would settle it",
                        number_fixed(5 * ceil(factor * (double)trial->replicates / 5), 0).text,
                        trial->replicate_name);
}

static const char *why_inconclusive(struct arena *arena, const struct trial *trial,
                                    const struct limits *limits)
{
    const double direction = limits->change < 0 ? -1 : 1;
    const double allowed = direction > 0 ? trial->allowance.slower : trial->allowance.faster;
    if (isinf(allowed))
        return "the host changed too much to judge a tail; `cllatency ab` would settle it";
    const bool is_clear = fabs(limits->change) > fmax(limits->smallest, limits->margin);
    if (is_clear && allowed != 0 &&
        (is_beyond(trial, limits, 0, direction) ||
         fabs(limits->change) <= fabs(allowed) * limits->per_ratio))
        return arena_format(
            arena,
            trial->took_turns
                ? "the delay kernel's calibration could explain it (up to ×%s); run it again"
                : "the host's own drift could explain it (up to ×%s); `cllatency ab` would settle "
                  "it",
            number_fixed(exp(allowed), 2).text);
    if (is_ruled_out(limits, 0))
        return "the host's own drift could hide a change; `cllatency ab` would settle it";
    return how_to_settle(arena, trial, limits);
}

void judge(struct arena *arena, const struct trial *trial, struct compared_result *result)
{
    const struct limits limits = limits_of(trial);
    set_numbers(&trial->shift, &limits, result);
    result->host_drift = trial->allowance.masking;
    result->floor = trial->floor;
    result->verdict = VERDICT_INCONCLUSIVE;
    if (trial->replicates < FEWEST_REPLICATES)
        result->reason = arena_format(arena, "it takes five %s", trial->replicate_name);
    else if (is_beyond(trial, &limits, trial->allowance.slower, 1))
        result->verdict = VERDICT_REGRESSED;
    else if (is_beyond(trial, &limits, trial->allowance.faster, -1))
        result->verdict = VERDICT_IMPROVED;
    else if (is_ruled_out(&limits, trial->allowance.masking))
        result->verdict = VERDICT_UNCHANGED;
    else
        result->reason = why_inconclusive(arena, trial, &limits);
}
