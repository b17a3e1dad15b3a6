/* Stalls that keep time, among stalls that come by chance. */
#include "support.h"

#include <math.h>

#include "base/quantile.h"
#include "experiments/soak/soak.h"

#define DURATION_NS (30 * NS_PER_S)

struct stalls {
    double period_ns; /* 0 for none. */
    double jitter;
    size_t by_chance;
};

static double uniform(uint64_t *seed)
{
    *seed = *seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return ldexp((double)(*seed >> 11), -53);
}

static struct periodic_run find_among(struct arena *arena, struct stalls stalls, uint64_t *seed)
{
    struct numbers at_ns = {0};
    for (size_t i = 1; stalls.period_ns > 0 && (double)i * stalls.period_ns < DURATION_NS; i++)
        LIST_PUSH(arena, &at_ns, stalls.period_ns * ((double)i + stalls.jitter * uniform(seed)));
    for (size_t i = 0; i < stalls.by_chance; i++)
        LIST_PUSH(arena, &at_ns, DURATION_NS * uniform(seed));
    sort_ascending(at_ns.items, at_ns.count);

    struct numbers lengths_ns = {0};
    struct numbers between_ns = {0};
    for (size_t i = 0; i < at_most(at_ns.count, MOST_STALLS); i++) {
        LIST_PUSH(arena, &lengths_ns, 2 * NS_PER_MS);
        if (i > 0)
            LIST_PUSH(arena, &between_ns, at_ns.items[i] - at_ns.items[i - 1]);
    }
    return period_find(&lengths_ns, &between_ns, DURATION_NS);
}

static void a_period_is_found_among_other_stalls(void **state)
{
    static const struct stalls cases[] = {
        {5 * NS_PER_S}, {NS_PER_S, 0.02, 30}, {NS_PER_S, 0.02, 100}, {10 * NS_PER_MS, 0.02, 500}};

    uint64_t seed = 1;
    for (const struct stalls *stalls = cases; stalls < cases + COUNT_OF(cases); stalls++) {
        const struct periodic_run run = find_among(arena_of(state), *stalls, &seed);
        assert_true(fabs(run.period_ns / stalls->period_ns - 1) < 0.02);
    }
}

static void chance_passes_for_a_period_at_most_once_in_200_times(void **state)
{
    enum { TRIALS = 600 };
    static const size_t counts[] = {5, 8, 15, 40, 100, 300};

    uint64_t seed = 2;
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        const struct stalls stalls = {.by_chance = counts[i]};
        size_t alarms = 0;
        for (size_t trial = 0; trial < TRIALS; trial++)
            alarms += find_among(arena_of(state), stalls, &seed).count > 0;
        assert_in_range(alarms, 0, TRIALS / 200);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_period_is_found_among_other_stalls),
        TEST(chance_passes_for_a_period_at_most_once_in_200_times),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
