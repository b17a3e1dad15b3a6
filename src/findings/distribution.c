/* What a median hides: two modes, and stalls. */
#include <math.h>

#include "base/quantile.h"
#include "findings/inquiry.h"

#define SMALLEST_MODE_SHARE 0.15
#define MODE_RATIO 1.5
#define STALL_NS NS_PER_MS
#define STALL_RATIO 20.0
#define STALL_TIME_SHARE 0.1
#define LONG_STALL_NS (100 * NS_PER_MS)
enum { FEWEST_SAMPLES = 200 };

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

/* Otsu's split: the one with most variance between its two sides. */
static size_t best_split(const struct numbers *sorted)
{
    double total = 0;
    FOR_EACH (const double, value, sorted)
        total += *value;
    size_t best = 1;
    double best_score = 0;
    double below = 0;
    for (size_t split = 1; split < sorted->count; split++) {
        below += sorted->items[split - 1];
        const double distance =
            (total - below) / (double)(sorted->count - split) - below / (double)split;
        const double score = (double)split * (double)(sorted->count - split) * distance * distance;
        best = score > best_score ? split : best;
        best_score = fmax(score, best_score);
    }
    return best;
}

static double count_near(const struct numbers *values, double centre, double reach)
{
    double count = 0;
    FOR_EACH (const double, value, values)
        count += fabs(*value - centre) <= reach;
    return count;
}

struct modes {
    double fast_ns;
    double slow_ns;
    double slow_share;
};

static bool split_into_modes(const struct numbers *sorted, struct modes *modes)
{
    TRY(sorted->count >= FEWEST_SAMPLES);
    const size_t split = best_split(sorted);
    const double fast = quantile_of_sorted(sorted->items, split, 0.5);
    const double slow = quantile_of_sorted(sorted->items + split, sorted->count - split, 0.5);
    *modes = (struct modes){round(exp(fast)), round(exp(slow)),
                            1 - (double)split / (double)sorted->count};
    const double reach = (slow - fast) / 6;
    const bool has_valley = 4 * count_near(sorted, (fast + slow) / 2, reach) <
                            fmin(count_near(sorted, fast, reach), count_near(sorted, slow, reach));
    return has_valley && modes->slow_ns >= MODE_RATIO * modes->fast_ns &&
           fmin(modes->slow_share, 1 - modes->slow_share) >= SMALLEST_MODE_SHARE;
}

void find_two_modes(const struct inquiry *inquiry)
{
    const struct result *result = result_of(inquiry, "launch.round_trip");
    if (!result)
        return;
    struct arena scratch = {0};
    struct modes modes;
    const struct numbers sorted = sorted_logarithms(&scratch, result);
    const bool has_two = split_into_modes(&sorted, &modes);
    inquiry->arena->failed |= scratch.failed;
    arena_release(&scratch);
    if (!has_two)
        return;
    add_finding(
        inquiry,
        (struct finding){
            .id = "two_modes",
            .summary = say(inquiry,
                           "Launches come in two kinds: %s take about %s, the rest about %s. One "
                           "median describes them badly.",
                           number_percent(modes.slow_share).text, DURATION(modes.slow_ns),
                           DURATION(modes.fast_ns)),
            .advice = "Check whether it depends on which cores the threads get: run again with "
                      "--pin and one or two CPUs.",
            .time_lost_ns = RANKING_LAUNCHES * modes.slow_share * (modes.slow_ns - modes.fast_ns),
        },
        result->id);
}

struct stalls {
    const struct result *result;
    size_t count;
    double time_ns;
};

static struct stalls count_stalls(const struct result *result)
{
    struct stalls stalls = {.result = result};
    const double threshold_ns = fmax(STALL_NS, STALL_RATIO * result->median);
    FOR_EACH (const struct numbers, samples, &result->samples) {
        FOR_EACH (const double, sample, samples) {
            stalls.count += *sample > threshold_ns;
            stalls.time_ns += *sample > threshold_ns ? *sample : 0;
        }
    }
    return stalls;
}

void find_stalls(const struct inquiry *inquiry)
{
    /* In a program that runs ahead, a long enqueue is only the driver's queue being full. */
    if (device_is_trace(inquiry->device))
        return;
    struct stalls worst = {0};
    FOR_EACH (const struct result, result, &inquiry->device->results) {
        if (result->status != RESULT_OK || result->clock != ON_HOST_CLOCK ||
            result->role == ROLE_INFO || result->unit != UNIT_NS)
            continue;
        const struct stalls stalls = count_stalls(result);
        const bool weigh =
            result->role == ROLE_PRIMARY && result->count >= FEWEST_SAMPLES && stalls.count > 1 &&
            stalls.time_ns >= STALL_TIME_SHARE * result->mean * (double)result->count;
        if (stalls.time_ns > worst.time_ns && (weigh || result->max >= LONG_STALL_NS))
            worst = stalls;
    }
    if (!worst.result)
        return;
    add_finding(
        inquiry,
        (struct finding){
            .id = "stalls",
            .summary =
                say(inquiry, "%zu of %zu samples of %s stalled, for up to %s; the median is %s.",
                    worst.count, worst.result->count, worst.result->id, DURATION(worst.result->max),
                    DURATION(worst.result->median)),
            .advice = "Check for other work on the host or the device, and for driver messages in "
                      "the system log (`dmesg`). The HTML report shows when they happened.",
            .time_lost_ns = worst.time_ns * fmin(1, RANKING_LAUNCHES / (double)worst.result->count),
        },
        worst.result->id);
}
