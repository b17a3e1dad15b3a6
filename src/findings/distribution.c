/* Finds what a median hides: two modes, and stalls. */
#include "findings/findings.h"

#include <math.h>

#include "base/quantile.h"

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

    /* Otsu's method splits one wide mode too. Two real modes have few samples between them. */
    const double radius = (slow - fast) / 6;
    const double lower_peak =
        fmin(count_near(sorted, fast, radius), count_near(sorted, slow, radius));
    const bool has_valley = 4 * count_near(sorted, (fast + slow) / 2, radius) < lower_peak;
    return has_valley && modes->slow_ns >= MODE_RATIO * modes->fast_ns &&
           fmin(modes->slow_share, 1 - modes->slow_share) >= SMALLEST_MODE_SHARE;
}

void find_two_modes(const struct finder *finder, const struct result *result)
{
    struct arena scratch = {0};
    struct modes modes;
    const struct numbers sorted = sorted_logarithms(&scratch, result);
    const bool has_two = is_bimodal(&sorted, &modes);
    arena_release_scratch(&scratch, finder->arena);
    if (!has_two)
        return;

    const struct finding finding = {
        .id = "two_modes",
        .summary = say(finder,
                       "Launches come in two kinds: %s take about %s, the rest about %s. One "
                       "median describes them badly.",
                       number_percent(modes.slow_share).text, DURATION(modes.slow_ns),
                       DURATION(modes.fast_ns)),
        .advice = "Check whether it depends on which cores the threads get: run again with --pin "
                  "and one or two CPUs.",
        .time_lost_ns = RANKING_LAUNCHES * modes.slow_share * (modes.slow_ns - modes.fast_ns),
    };
    add_finding(finder, finding, result->id);
}

#define STALL_NS NS_PER_MS
#define STALL_RATIO 20.0
#define STALL_TIME_SHARE 0.1
#define LONG_STALL_NS (100 * NS_PER_MS)

struct stalls {
    const struct result *result;
    size_t count;
    size_t processes; /* That had one. */
    double time_ns;
};

double stall_threshold_ns(double usual_ns)
{
    return fmax(STALL_NS, STALL_RATIO * usual_ns);
}

static struct stalls count_stalls(const struct result *result)
{
    struct stalls stalls = {.result = result};
    const double threshold_ns = stall_threshold_ns(result->median);

    FOR_EACH (const struct numbers, samples, &result->samples) {
        const size_t count_before = stalls.count;
        FOR_EACH (const double, sample, samples) {
            if (*sample > threshold_ns) {
                stalls.count++;
                stalls.time_ns += *sample;
            }
        }
        stalls.processes += stalls.count > count_before;
    }
    return stalls;
}

/* One very long stall, or several that weigh on the result. Among a hundred results some one is
 * always unlucky, so they must strike at least half of the processes. */
static bool are_worth_telling(const struct stalls *stalls)
{
    const struct result *result = stalls->result;
    if (result->max >= LONG_STALL_NS)
        return true;

    return stalls->count > 1 && 2 * stalls->processes >= numbers_known(&result->process_medians) &&
           stalls->time_ns >= STALL_TIME_SHARE * result->mean * (double)result->count;
}

static bool stalls_itself(const struct finder *finder, const struct result *result)
{
    if (properties_flag(&result->observed, CROWDED_KEY))
        return true;

    /* A workload's commands of one name need not be alike. */
    if (result->series && properties_find(&result->observed, COMMANDS_KEY))
        return true;

    /* A host that spins takes a core from a CPU device's kernel now and then. */
    return string_equal(finder->device->identity.type, "cpu") &&
           properties_find(&result->observed, HOST_MEMORY_KEY);
}

void find_stalls(const struct finder *finder)
{
    struct stalls worst = {0};
    FOR_EACH (const struct result, result, &finder->device->results) {
        if (result->status != RESULT_OK || result->role == ROLE_INFO || result->unit != UNIT_NS ||
            stalls_itself(finder, result))
            continue;
        const struct stalls stalls = count_stalls(result);
        if (stalls.time_ns > worst.time_ns && are_worth_telling(&stalls))
            worst = stalls;
    }
    if (!worst.result)
        return;

    const struct finding finding = {
        .id = "stalls",
        .summary = say(finder, "%zu of %zu samples of %s stalled, for up to %s; the median is %s.",
                       worst.count, worst.result->count, worst.result->id,
                       DURATION(worst.result->max), DURATION(worst.result->median)),
        .advice = "Check for other work on the host or the device, and for driver messages in "
                  "the system log (`dmesg`). The HTML report shows when they happened.",
        .time_lost_ns = worst.time_ns * fmin(1, RANKING_LAUNCHES / (double)worst.result->count),
    };
    add_finding(finder, finding, worst.result->id);
}
