/* What a median hides: two modes. */
#include <math.h>

#include "base/quantile.h"
#include "findings/inquiry.h"

#define SMALLEST_MODE_SHARE 0.15
#define MODE_RATIO 1.5
enum { FEWEST_SAMPLES_FOR_A_SHAPE = 200 };

struct modes {
    double fast_ns;
    double slow_ns;
    double slow_share;
};

static struct numbers sorted_logarithms(struct arena *arena, const struct result *result)
{
    struct numbers logarithms = {0};
    FOR_EACH (const struct numbers, samples, &result->samples)
        FOR_EACH (const double, sample, samples)
            if (*sample > 0 && *sample <= result->p99)
                LIST_PUSH(arena, &logarithms, log(*sample));

    sort_ascending(logarithms.items, logarithms.count);
    return logarithms;
}

/* Otsu's threshold: the split with most variance between its two sides. */
static size_t otsu_split(const struct numbers *sorted)
{
    double total = 0;
    FOR_EACH (const double, value, sorted)
        total += *value;

    size_t best = 1;
    double best_variance = 0;
    double below = 0;
    for (size_t split = 1; split < sorted->count; split++) {
        below += sorted->items[split - 1];
        const double above_count = (double)(sorted->count - split);
        const double distance = (total - below) / above_count - below / (double)split;
        const double variance = (double)split * above_count * distance * distance;
        if (variance > best_variance) {
            best = split;
            best_variance = variance;
        }
    }
    return best;
}

static double count_near(const struct numbers *values, double centre, double radius)
{
    double count = 0;
    FOR_EACH (const double, value, values)
        if (fabs(*value - centre) <= radius)
            count++;
    return count;
}

static bool is_bimodal(const struct numbers *sorted, struct modes *modes)
{
    if (sorted->count < FEWEST_SAMPLES_FOR_A_SHAPE)
        return false;

    const size_t split = otsu_split(sorted);
    const double fast = quantile_of_sorted(sorted->items, split, 0.5);
    const double slow = quantile_of_sorted(sorted->items + split, sorted->count - split, 0.5);
    *modes = (struct modes){round(exp(fast)), round(exp(slow)),
                            1 - (double)split / (double)sorted->count};

    /* One wide mode splits too, but has no valley. */
    const double radius = (slow - fast) / 6;
    const double lower_peak =
        fmin(count_near(sorted, fast, radius), count_near(sorted, slow, radius));
    const bool has_valley = 4 * count_near(sorted, (fast + slow) / 2, radius) < lower_peak;
    return has_valley && modes->slow_ns >= MODE_RATIO * modes->fast_ns &&
           fmin(modes->slow_share, 1 - modes->slow_share) >= SMALLEST_MODE_SHARE;
}

void find_two_modes(const struct inquiry *inquiry, const struct result *result)
{
    struct arena scratch = {0};
    struct modes modes;
    const struct numbers sorted = sorted_logarithms(&scratch, result);
    const bool has_two = is_bimodal(&sorted, &modes);
    arena_release_scratch(&scratch, inquiry->arena);
    if (!has_two)
        return;

    const struct finding finding = {
        .id = "two_modes",
        .summary = say(inquiry,
                       "Launches come in two kinds: %s take about %s, the rest about %s. One "
                       "median describes them badly.",
                       number_percent(modes.slow_share).text, DURATION(modes.slow_ns),
                       DURATION(modes.fast_ns)),
        .advice = "Check whether it depends on which cores the threads get: run again with --pin "
                  "and one or two CPUs.",
        .time_lost_ns = RANKING_LAUNCHES * modes.slow_share * (modes.slow_ns - modes.fast_ns),
    };
    add_finding(inquiry, finding, result->id);
}
