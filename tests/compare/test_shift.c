/* The expected values are SciPy's, from the calls named. */
#include "support.h"

#include "compare/statistics/student.h"
#include "compare/verdicts/judge.h"

#define NUMBERS(array) ((struct numbers){array, COUNT_OF(array), COUNT_OF(array)})

enum { MOST_PROCESSES = 24 };

static struct shift shift_of(void **state, struct numbers base, struct numbers new,
                             double run_effect)
{
    return shift_unpaired(arena_of(state), &(struct number_lists){&base, 1, 1},
                          &(struct number_lists){&new, 1, 1}, run_effect);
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
    const struct shift shift = shift_of(state, NUMBERS(base), NUMBERS(new), 0);
    assert_int_equal(shift.scale, LOG_SCALE);
    assert_near(shift.base, 3.0659841181224508, 1e-12);
    assert_near(shift.new, 3.232296992141002, 1e-12);
    assert_near((shift.new - shift.base) / shift.standard_error, 4.805702211988081, 1e-9);
    assert_near(shift_p_value(&shift, 0, 1), 0.00017976768007635775, 1e-12);
    assert_near(shift_p_value(&shift, 0, -1), 1 - 0.00017976768007635775, 1e-12);
    assert_near(shift_margin_of_error(&shift), 0.061365814915127104, 1e-8);
}

static void other_values_get_it_as_they_are(void **state)
{
    double base[] = {-3, 0, NAN, 4, 1.5, -1};
    double new[] = {2, 9, 5.5, 3, 14, 6, 4};
    const struct shift shift = shift_of(state, NUMBERS(base), NUMBERS(new), 0);
    assert_int_equal(shift.scale, LINEAR_SCALE);
    assert_near(shift.base, 1.0 / 6, 1e-12);
    assert_near(shift.new, 5.5, 1e-12);
    assert_near((shift.new - shift.base) / shift.standard_error, 3.0700778558145156, 1e-9);
    assert_near(shift_p_value(&shift, 0, 1), 0.010983378785561942, 1e-11);
    assert_near(shift_margin_of_error(&shift), 3.376268679237686, 1e-6);
}

static void one_process_has_no_interval(void **state)
{
    double base[] = {10};
    double new[] = {90, 91, 92, 93, 94};
    const struct shift shift = shift_of(state, NUMBERS(base), NUMBERS(new), 0);
    assert_exactly(shift_margin_of_error(&shift), NAN);
    assert_exactly(shift_p_value(&shift, 0, 1), 1);
}

static double uniform(uint64_t *seed)
{
    return ((double)random_below(seed, 1000000) + 0.5) / 1e6;
}

static double normal(uint64_t *seed)
{
    const double radius = sqrt(-2 * log(uniform(seed)));
    return radius * cos(2 * acos(-1) * uniform(seed));
}

static struct numbers draw(void **state, uint64_t *seed, double centre, double spread)
{
    struct numbers values = {0};
    for (size_t left = FEWEST_REPLICATES + random_below(seed, MOST_PROCESSES); left > 0; left--)
        LIST_PUSH(arena_of(state), &values, centre + spread * normal(seed));
    return values;
}

static struct compared_result judged(void **state, struct numbers base, struct numbers new,
                                     struct allowance allowance)
{
    const struct hypothesis_test test = {.shift = shift_of(state, base, new, allowance.run_effect),
                                         .allowance = allowance,
                                         .threshold = 0.1,
                                         .floor = 100,
                                         .alpha = PRIMARY_ERROR_RATE,
                                         .replicates = FEWEST_REPLICATES,
                                         .replicate_name = "processes a side"};
    struct compared_result result;
    shape_clear(&compared_result_shape, &result);
    judge(arena_of(state), &test, &result);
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
        const double centre = round % 3 ? 10000 : 300 * normal(&seed);
        const double spread = 1000 * pow(uniform(&seed), 2);
        const double drift = 0.1 * normal(&seed);
        const struct numbers left = draw(state, &seed, centre, spread);
        const struct numbers right = draw(state, &seed, centre + 2000 * normal(&seed), spread);
        const struct compared_result forth = judged(
            state, left, right, (struct allowance){fmax(0, drift), fmin(0, drift), drift, 0.5});
        const struct compared_result back = judged(
            state, right, left, (struct allowance){fmax(0, -drift), fmin(0, -drift), -drift, 0.5});
        assert_int_equal(back.verdict, mirrored(forth.verdict));
        assert_near(back.delta, -forth.delta, 1e-5);
        assert_true(forth.delta_low <= forth.delta && forth.delta <= forth.delta_high);
        seen[forth.verdict]++;
    }
    for (int verdict = VERDICT_REGRESSED; verdict <= VERDICT_INCONCLUSIVE; verdict++)
        assert_true(seen[verdict] > 50);
}

static void the_order_of_processes_changes_nothing(void **state)
{
    uint64_t seed = 2;
    for (int round = 0; round < 200; round++) {
        const struct numbers base = draw(state, &seed, 10000, 900);
        const struct numbers new = draw(state, &seed, 11000, 900);
        const struct shift before = shift_of(state, base, new, 1);
        for (size_t left = new.count; left > 1; left--) {
            double *chosen = &new.items[random_below(&seed, left)];
            const double value = *chosen;
            *chosen = new.items[left - 1];
            new.items[left - 1] = value;
        }
        const struct shift after = shift_of(state, base, new, 1);
        assert_exactly(after.new, before.new);
        assert_exactly(after.standard_error, before.standard_error);
        assert_exactly(after.degrees_of_freedom, before.degrees_of_freedom);
    }
}

static void the_interval_holds_the_truth_nine_times_in_ten(void **state)
{
    uint64_t seed = 3;
    size_t held = 0;
    for (int round = 0; round < 2000; round++) {
        const struct numbers base = draw(state, &seed, 0, 300);
        const struct numbers new = draw(state, &seed, -500, 900);
        const struct compared_result result = judged(state, base, new, (struct allowance){0});
        held += result.delta_low <= -500 && -500 <= result.delta_high;
    }
    assert_in_range(held, 1740, 1860);
}

static void runs_that_disagree_widen_the_interval(void **state)
{
    double low[] = {100, 101, 102, 103, 104};
    double high[] = {130, 131, 132, 133, 134};
    double mixed[] = {100, 131, 102, 133, 104};
    double rest[] = {130, 101, 132, 103, 134};
    struct numbers apart[] = {NUMBERS(low), NUMBERS(high)};
    struct numbers alike[] = {NUMBERS(mixed), NUMBERS(rest)};
    const struct number_lists new = {apart, 1, 1};
    const struct shift wide =
        shift_unpaired(arena_of(state), &(struct number_lists){apart, 2, 2}, &new, 0);
    const struct shift narrow =
        shift_unpaired(arena_of(state), &(struct number_lists){alike, 2, 2}, &new, 0);
    assert_exactly(wide.base, narrow.base);
    assert_exactly(narrow.standard_error, narrow.standard_error_within);
    assert_true(wide.standard_error > 2 * narrow.standard_error);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(tails_are_students),
        TEST(critical_values_are_students),
        TEST(positive_values_get_yuens_test_on_their_logarithms),
        TEST(other_values_get_it_as_they_are),
        TEST(one_process_has_no_interval),
        TEST(swapping_the_sides_mirrors_the_verdict),
        TEST(the_order_of_processes_changes_nothing),
        TEST(the_interval_holds_the_truth_nine_times_in_ten),
        TEST(runs_that_disagree_widen_the_interval),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
