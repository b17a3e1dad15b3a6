/* The expected values are NumPy's and SciPy's, from the calls named. */
#include "support.h"

#include "analysis/results.h"
#include "base/quantile.h"

#define NUMBERS(array) ((struct numbers){array, COUNT_OF(array), COUNT_OF(array)})

static struct result summarize(void **state, struct numbers *processes, size_t count)
{
    struct result result;
    shape_clear(&result_shape, &result);
    result.samples = (struct number_lists){processes, count, count};
    summary_compute(arena_of(state), &(struct timestamps){.step_ns = 1}, &result);
    return result;
}

/* numpy.quantile and numpy.mean */
static void statistics_pool_all_samples_and_drop_no_outlier(void **state)
{
    double first[] = {12, 7, 3, 9000};
    double second[] = {-4, 18, 2, 54, 21, 5};
    struct numbers processes[] = {NUMBERS(first), NUMBERS(second)};
    const struct result result = summarize(state, processes, 2);
    assert_int_equal(result.count, 10);
    assert_exactly(result.min, -4);
    assert_exactly(result.median, 9.5);
    assert_near(result.mean, 911.8, 1e-9);
    assert_near(result.p90, 948.6, 1e-9);
    assert_near(result.p99, 8194.86, 1e-9);
    assert_exactly(result.max, 9000);
    assert_exactly(result.process_medians.items[1], 11.5);
    assert_exactly(result.median_low, NAN);
    assert_exactly(first[0], 12);
}

static void missing_values_have_no_part_in_a_median(void **state)
{
    double values[] = {(double)NAN, 3, (double)NAN, 1};
    assert_exactly(numbers_median(arena_of(state), &NUMBERS(values)), 2);
    assert_exactly(numbers_median(arena_of(state), &(struct numbers){0}), NAN);
}

/* scipy.stats.binom.ppf(0.025, count, 0.5) - 1 */
static void the_intervals_ranks_are_the_binomials(void **state)
{
    (void)state;
    static const size_t ranks[][2] = {{6, 0},  {8, 0},    {9, 1},      {10, 1},
                                      {20, 5}, {100, 39}, {1000, 468}, {2000, 955}};
    size_t trimmed = 0;
    assert_false(summary_interval_rank(5, &trimmed));
    for (size_t i = 0; i < COUNT_OF(ranks); i++) {
        assert_true(summary_interval_rank(ranks[i][0], &trimmed));
        assert_int_equal(trimmed, ranks[i][1]);
    }
}

static void the_interval_covers_the_truth_though_processes_differ(void **state)
{
    enum { TRIALS = 500, PROCESSES = 10, SAMPLES = 9 };
    uint64_t seed = 3;
    int covered = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        double samples[PROCESSES][SAMPLES];
        struct numbers processes[PROCESSES];
        for (size_t process = 0; process < PROCESSES; process++) {
            const size_t level = 9000 + random_below(&seed, 2001);
            for (size_t i = 0; i < SAMPLES; i++)
                samples[process][i] = (double)(level - 10 + random_below(&seed, 21));
            processes[process] = NUMBERS(samples[process]);
        }
        const struct result result = summarize(state, processes, PROCESSES);
        covered += result.median_low <= 10000 && 10000 <= result.median_high;
    }
    assert_in_range(covered, TRIALS * 95 / 100, TRIALS - 1);
}

/* scipy.stats.theilslopes(y, x, method="joint") */
static void the_line_is_theil_and_sens(void **state)
{
    double x[] = {1, 2, 4, 8, 16};
    double y[] = {11, 15, 17, 30, 41};
    const struct line line = line_through(arena_of(state), &NUMBERS(x), &NUMBERS(y));
    assert_near(line.slope, 2, 1e-12);
    assert_near(line.intercept, 9, 1e-12);
}

static void an_outlier_shows_in_the_fit_but_does_not_move_it(void **state)
{
    double x[] = {1, 8, 64, 512, 4096};
    double y[] = {5000.5, 5004, 90000, 5256, 7048};
    const struct line line = line_through(arena_of(state), &NUMBERS(x), &NUMBERS(y));
    assert_exactly(line.slope, 0.5);
    assert_exactly(line.intercept, 5000);
    assert_true(line.r_squared < 0.5 && line.worst_error > 0.9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(statistics_pool_all_samples_and_drop_no_outlier),
        TEST(missing_values_have_no_part_in_a_median),
        TEST(the_intervals_ranks_are_the_binomials),
        TEST(the_interval_covers_the_truth_though_processes_differ),
        TEST(the_line_is_theil_and_sens),
        TEST(an_outlier_shows_in_the_fit_but_does_not_move_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
