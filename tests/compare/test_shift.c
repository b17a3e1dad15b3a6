/* The expected values are SciPy's, from the calls named. */
#include "support.h"

#include "analysis/statistics/statistics.h"
#include "compare/judge/judge.h"

#define NUMBERS(array) ((struct numbers){array, COUNT_OF(array), COUNT_OF(array)})

enum { MOST_PROCESSES = 24 };

static struct shift shift_of(void **state, struct numbers base, struct numbers new)
{
    return shift_unpaired(arena_of(state), &(struct number_lists){&base, 1, 1},
                          &(struct number_lists){&new, 1, 1}, (struct run_noise){0});
}

/* scipy.stats.t.sf */
static void tails_are_students(void **state)
{
    static const double rows[][3] = {
        {0, 5, 0.5},
        {0.3, 1, 0.4072264209222577},
        {-1.2, 2.5, 0.8342805811670615},
        {2.1, 7.31, 0.03609744845697854},
        {6, 4, 0.001941268523480256},
        {40, 9.5, 3.266681319110877e-12},
        {1.7, 238, 0.045218658817437626},
        {5.5, 1900, 2.1559650916474985e-08},
        {1e4, 2, 4.9999999250000005e-09},
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_near(student_survival(rows[i][0], rows[i][1]) / rows[i][2], 1, 1e-9);
    assert_exactly(student_survival(HUGE_VAL, 4), 0);
    assert_exactly(student_survival(-HUGE_VAL, 4), 1);
}

/* scipy.stats.t.isf */
static void critical_values_are_students(void **state)
{
    static const double rows[][3] = {
        {0.05, 1, 6.313751514800938},     {0.05, 2, 2.9199855803555175},
        {0.05, 4.37, 2.0810278905830595}, {0.05, 10, 1.8124611228107341},
        {0.05, 950, 1.6464591692544057},  {0.4, 3, 0.27667066230490933},
        {1e-6, 8, 12.109834665879768},
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_near(student_critical_value(rows[i][0], rows[i][1]) / rows[i][2], 1, 1e-7);
}

/* trim_mean(x, 0.2) and ttest_ind(new, base, trim=0.2, equal_var=False, alternative="greater").
 * The margin is the shift at which that test gives 0.05. */
static void positive_values_get_yuens_test_on_their_logarithms(void **state)
{
    double base[] = {21.3, 20.8, 22.9, 21.1, 48.0, 20.2, 21.7, 23.4, 19.6, 21.0};
    double new[] = {24.9, 27.2, 23.1, 25.5, 26.8, 22.4, 91.0, 25.0, 29.3, 24.1, 12.5, 26.0, 25.7};
    const struct shift shift = shift_of(state, NUMBERS(base), NUMBERS(new));
    assert_int_equal(shift.scale, LOG_SCALE);
    assert_near(shift.base, 3.0659841181224508, 1e-12);
    assert_near(shift.base + shift.change, 3.232296992141002, 1e-12);
    assert_near(shift.change / sqrt(shift.variance), 4.805702211988081, 1e-9);
    assert_near(shift_margin_of_error(&shift, 0.05), 0.061365814915127104, 1e-8);
    assert_near(shift_margin_of_error(&shift, 0.00017976768007635775), shift.change, 1e-7);
}

static void other_values_get_it_as_they_are(void **state)
{
    double base[] = {-3, 0, NAN, 4, 1.5, -1};
    double new[] = {2, 9, 5.5, 3, 14, 6, 4};
    const struct shift shift = shift_of(state, NUMBERS(base), NUMBERS(new));
    assert_int_equal(shift.scale, LINEAR_SCALE);
    assert_near(shift.base, 1.0 / 6, 1e-12);
    assert_near(shift.base + shift.change, 5.5, 1e-12);
    assert_near(shift.change / sqrt(shift.variance), 3.0700778558145156, 1e-9);
    assert_near(shift_margin_of_error(&shift, 0.05), 3.376268679237686, 1e-6);
}

static void one_process_has_no_interval(void **state)
{
    double base[] = {10};
    double new[] = {90, 91, 92, 93, 94};
    const struct shift shift = shift_of(state, NUMBERS(base), NUMBERS(new));
    assert_exactly(shift_margin_of_error(&shift, 0.05), NAN);
}

/* Four values are too few to trim, so this is ttest_rel on the logarithms. */
static void what_a_pair_shares_is_no_noise(void **state)
{
    double base[] = {10, 200, 35, 80};
    double new[] = {10.2, 210, 36.4, 82.4};
    const struct shift shift = shift_paired(arena_of(state), &NUMBERS(base), &NUMBERS(new));
    assert_near(shift.change, 0.0343430767151095, 1e-12);
    assert_near(shift.change / sqrt(shift.variance), 5.506218101395557, 1e-9);
    assert_near(shift_degrees_of_freedom(&shift), 3, 1e-9);
}

static void runs_that_disagree_count_as_runs_and_not_as_processes(void **state)
{
    double low[] = {100, 101, 102, 103, 104};
    double high[] = {130, 131, 132, 133, 134};
    struct numbers runs[] = {NUMBERS(low), NUMBERS(high)};
    const struct shift shift =
        shift_unpaired(arena_of(state), &(struct number_lists){runs, 2, 2},
                       &(struct number_lists){runs, 1, 1}, (struct run_noise){0});
    assert_near(shift_degrees_of_freedom(&shift), 1, 0.02);
    assert_true(shift_margin_of_error(&shift, 0.05) > fabs(shift.change));
}

static struct numbers draw(void **state, uint64_t *seed, double centre, double spread)
{
    struct numbers values = {0};
    for (size_t left = FEWEST_REPLICATES + random_below(seed, MOST_PROCESSES); left > 0; left--)
        LIST_PUSH(arena_of(state), &values, centre + spread * random_normal(seed));
    return values;
}

static struct compared_result judged(struct estimate estimate)
{
    const struct hypothesis_test test = {estimate, .threshold = 0.1, .floor = 100,
                                         .alpha = PRIMARY_ERROR_RATE, .analyses = 1};
    struct compared_result result;
    shape_clear(&compared_result_shape, &result);
    judge(&test, &result);
    return result;
}

static enum verdict mirrored(enum verdict verdict)
{
    if (verdict == VERDICT_REGRESSED)
        return VERDICT_IMPROVED;
    return verdict == VERDICT_IMPROVED ? VERDICT_REGRESSED : verdict;
}

static void swapping_the_sides_mirrors_the_verdict(void **state)
{
    uint64_t seed = 1;
    size_t seen[VERDICT_COUNT] = {0};
    for (int round = 0; round < 1500; round++) {
        /* Every third round is of gaps that may be negative. */
        const double centre = round % 3 ? 10000 : 300 * random_normal(&seed);
        const double spread = (double)random_below(&seed, 1000);
        const double delay = 0.1 * random_normal(&seed);
        const struct numbers left = draw(state, &seed, centre, spread);
        const struct numbers right =
            draw(state, &seed, centre + 2000 * random_normal(&seed), spread);

        const struct compared_result forth = judged((struct estimate){
            shift_of(state, left, right), FEWEST_REPLICATES, .allowance = fabs(delay)});
        const struct compared_result back = judged((struct estimate){
            shift_of(state, right, left), FEWEST_REPLICATES, .allowance = fabs(delay)});
        assert_int_equal(back.verdict, mirrored(forth.verdict));
        seen[forth.verdict]++;
    }

    for (int verdict = VERDICT_REGRESSED; verdict <= VERDICT_INCONCLUSIVE; verdict++)
        assert_true(seen[verdict] > 50);
}

static void the_interval_that_is_shown_gives_the_verdict(void **state)
{
    uint64_t seed = 4;
    for (int round = 0; round < 1500; round++) {
        const double spread = (double)random_below(&seed, 1200);
        const struct numbers base = draw(state, &seed, 10000, spread);
        const struct numbers new = draw(state, &seed, 10000 + 1000 * random_normal(&seed), spread);
        const struct compared_result result = judged((struct estimate){
            shift_of(state, base, new), FEWEST_REPLICATES, .allowance = round % 2 ? 0.1 : 0});

        assert_int_equal(result.verdict == VERDICT_REGRESSED,
                         result.judged_ratio > 1.1 && result.judged_low > 1);
        assert_int_equal(result.verdict == VERDICT_IMPROVED,
                         result.judged_ratio < 1 / 1.1 && result.judged_high < 1);
        assert_int_equal(result.verdict == VERDICT_UNCHANGED,
                         result.judged_low >= 1 / 1.1 && result.judged_high <= 1.1);
    }
}

static void the_order_of_processes_changes_nothing(void **state)
{
    uint64_t seed = 2;
    for (int round = 0; round < 200; round++) {
        const struct numbers base = draw(state, &seed, 10000, 900);
        const struct numbers new = draw(state, &seed, 11000, 900);
        const struct shift before = shift_of(state, base, new);

        for (size_t left = new.count; left > 1; left--) {
            double *chosen = &new.items[random_below(&seed, left)];
            const double value = *chosen;
            *chosen = new.items[left - 1];
            new.items[left - 1] = value;
        }

        const struct shift after = shift_of(state, base, new);
        assert_exactly(after.change, before.change);
        assert_exactly(after.variance, before.variance);
        assert_exactly(after.uncertainty, before.uncertainty);
    }
}

/* Two sets of points with a slope of 0.9, far apart in level. Each x has an error of 0.025. */
static struct slope slope_learnt(void **state, double x_spread)
{
    uint64_t seed = 5;
    struct scatter scatter = {0};
    for (int level = 0; level < 2; level++) {
        struct numbers x = {0};
        struct numbers y = {0};
        for (int point = 0; point < 500; point++) {
            const double true_x = level + x_spread * random_normal(&seed);
            LIST_PUSH(arena_of(state), &x, true_x + 0.025 * random_normal(&seed));
            LIST_PUSH(arena_of(state), &y, 0.9 * true_x - 5 * level);
        }
        scatter_add_set(&scatter, &x, &y);
    }
    return slope_update((struct slope){0.5, 1}, &scatter, 0.025, 0.01);
}

static void errors_in_x_do_not_flatten_a_slope(void **state)
{
    const struct slope slope = slope_learnt(state, 0.04);
    assert_near(slope.value, 0.9, 0.05);
    assert_true(slope.deviation < 0.05);
}

static void a_scatter_of_mere_errors_teaches_nothing(void **state)
{
    const struct slope slope = slope_learnt(state, 0);
    assert_exactly(slope.value, 0.5);
    assert_exactly(slope.deviation, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(tails_are_students),
        TEST(critical_values_are_students),
        TEST(positive_values_get_yuens_test_on_their_logarithms),
        TEST(other_values_get_it_as_they_are),
        TEST(one_process_has_no_interval),
        TEST(what_a_pair_shares_is_no_noise),
        TEST(runs_that_disagree_count_as_runs_and_not_as_processes),
        TEST(swapping_the_sides_mirrors_the_verdict),
        TEST(the_interval_that_is_shown_gives_the_verdict),
        TEST(the_order_of_processes_changes_nothing),
        TEST(errors_in_x_do_not_flatten_a_slope),
        TEST(a_scatter_of_mere_errors_teaches_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
