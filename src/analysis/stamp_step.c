#include "analysis/stamp_step.h"

#include <math.h>

#include "analysis/audit.h"
#include "base/quantile.h"

#define ROUNDING_NS 2.0
enum { FEWEST_ROWS = 8, MOST_DURATIONS = 20000 };

struct evidence {
    uint64_t divisor;
    size_t rows;
    struct numbers durations;
};

static uint64_t common_divisor(uint64_t left, uint64_t right)
{
    while (right != 0) {
        const uint64_t rest = left % right;
        left = right;
        right = rest;
    }
    return left;
}

static bool looks_sound(const struct command_row *row)
{
    for (size_t stamp = 1; stamp < STAMP_COUNT; stamp++)
        TRY(row->stamps[stamp] >= row->stamps[stamp - 1]);
    return row->stamps[STAMP_QUEUED] != 0;
}

static void gather(struct arena *arena, const struct command_table *table,
                   struct evidence *evidence)
{
    uint64_t previous = 0;
    FOR_EACH (const struct command_row, row, &table->rows) {
        if (!looks_sound(row))
            continue;
        for (size_t stamp = 0; stamp < STAMP_COUNT; stamp++) {
            if (previous != 0 && row->stamps[stamp] > previous)
                evidence->divisor =
                    common_divisor(row->stamps[stamp] - previous, evidence->divisor);
            previous = row->stamps[stamp];
        }
        evidence->rows++;
        if (evidence->durations.count < MOST_DURATIONS)
            LIST_PUSH(arena, &evidence->durations,
                      stamp_difference(row->stamps[STAMP_START], row->stamps[STAMP_END]));
    }
}

/* A tick such as 83.3 ns has no whole divisor, but durations still huddle at its multiples. */
static double lattice_step_ns(struct arena *arena, const struct numbers *durations)
{
    const struct numbers sorted = numbers_sorted(arena, durations);
    struct numbers distances = {0};
    for (size_t i = 1, huddle = 0; i < sorted.count; i++) {
        if (sorted.items[i] - sorted.items[huddle] <= ROUNDING_NS)
            continue;
        LIST_PUSH(arena, &distances, sorted.items[i] - sorted.items[huddle]);
        huddle = i;
    }
    sort_ascending(distances.items, distances.count);
    double sum_ns = 0;
    size_t neighbours = 0;
    for (; neighbours < distances.count &&
           distances.items[neighbours] <= distances.items[0] + ROUNDING_NS;
         neighbours++)
        sum_ns += distances.items[neighbours];
    if (neighbours < 3 || distances.count * 4 > sorted.count ||
        distances.items[0] < 4 * ROUNDING_NS)
        return NAN;
    const double step_ns = sum_ns / (double)neighbours;
    FOR_EACH (const double, distance, &distances)
        if (fabs(remainder(*distance, step_ns)) > ROUNDING_NS + *distance / step_ns)
            return NAN;
    return round(step_ns * 10) / 10;
}

double stamp_step_ns(struct arena *arena, const struct recordings *recordings)
{
    struct evidence evidence = {0};
    FOR_EACH (const struct recording, recording, recordings)
        FOR_EACH (const struct command_table, table, &recording->tables)
            gather(arena, table, &evidence);
    if (evidence.rows < FEWEST_ROWS || evidence.divisor == 0)
        return NAN;
    const double divisor_ns = (double)evidence.divisor;
    return divisor_ns > ROUNDING_NS ? divisor_ns
                                    : fmax(divisor_ns, lattice_step_ns(arena, &evidence.durations));
}
