#include "analysis/stamp_step.h"

#include <math.h>

#include "analysis/audit.h"
#include "base/quantile.h"

#define ROUNDING_NS 2.0
enum { FEWEST_ROWS = 8, MOST_DURATIONS = 20000 };

struct observations {
    uint64_t divisor; /* Of all the steps from one stamp to the next. */
    struct numbers durations;
};

static uint64_t greatest_common_divisor(uint64_t left, uint64_t right)
{
    if (right == 0)
        return left;
    return greatest_common_divisor(right, left % right);
}

static bool looks_sound(const struct command_row *row)
{
    const uint64_t *stamps = row->stamps;
    return stamps[STAMP_QUEUED] != 0 && stamps[STAMP_QUEUED] <= stamps[STAMP_SUBMIT] &&
           stamps[STAMP_START] != 0 && stamps[STAMP_START] <= stamps[STAMP_END];
}

/* QUEUED and SUBMIT may be on another clock than START and END, so each pair is followed alone. */
static void observe_table(struct arena *arena, const struct command_table *table,
                          struct observations *observations)
{
    uint64_t latest_of_pair[2] = {0};
    FOR_EACH (const struct command_row, row, &table->rows) {
        if (!looks_sound(row))
            continue;

        for (size_t stamp = 0; stamp < STAMP_COUNT; stamp++) {
            uint64_t *latest = &latest_of_pair[stamp >= STAMP_START];
            if (*latest != 0 && row->stamps[stamp] > *latest)
                observations->divisor =
                    greatest_common_divisor(row->stamps[stamp] - *latest, observations->divisor);
            *latest = row->stamps[stamp];
        }

        if (observations->durations.count < MOST_DURATIONS)
            LIST_PUSH(arena, &observations->durations,
                      stamp_difference(row->stamps[STAMP_START], row->stamps[STAMP_END]));
    }
}

/* From each cluster of nearly equal durations to the next, the shortest distance first. */
static struct numbers cluster_distances(struct arena *arena, const struct numbers *durations)
{
    const struct numbers sorted = numbers_sorted(arena, durations);
    struct numbers distances = {0};
    for (size_t i = 1, cluster = 0; i < sorted.count; i++) {
        if (sorted.items[i] - sorted.items[cluster] > ROUNDING_NS) {
            LIST_PUSH(arena, &distances, sorted.items[i] - sorted.items[cluster]);
            cluster = i;
        }
    }

    sort_ascending(distances.items, distances.count);
    return distances;
}

/* A tick such as 83.3 ns has no whole divisor, but durations still cluster at its multiples. */
static double fractional_step_ns(struct arena *arena, const struct numbers *durations)
{
    const struct numbers distances = cluster_distances(arena, durations);

    /* The shortest distances are those of one tick. */
    double sum_ns = 0;
    size_t single_ticks = 0;
    FOR_EACH (const double, distance, &distances) {
        if (*distance <= distances.items[0] + ROUNDING_NS) {
            sum_ns += *distance;
            single_ticks++;
        }
    }

    /* Clusters that are few, thin or close together may be chance. */
    if (single_ticks < 3 || distances.count * 4 > durations->count ||
        distances.items[0] < 4 * ROUNDING_NS)
        return NAN;

    const double step_ns = sum_ns / (double)single_ticks;
    FOR_EACH (const double, distance, &distances)
        if (fabs(remainder(*distance, step_ns)) > ROUNDING_NS + *distance / step_ns)
            return NAN;

    return round(step_ns * 10) / 10;
}

double stamp_step_ns(struct arena *arena, const struct recordings *recordings)
{
    struct observations observations = {0};
    FOR_EACH (const struct recording, recording, recordings)
        FOR_EACH (const struct command_table, table, &recording->tables)
            observe_table(arena, table, &observations);

    if (observations.durations.count < FEWEST_ROWS || observations.divisor == 0)
        return NAN;

    const double divisor_ns = (double)observations.divisor;
    if (divisor_ns > ROUNDING_NS)
        return divisor_ns;
    return fmax(divisor_ns, fractional_step_ns(arena, &observations.durations));
}
