#include "support.h"

#include "analysis/audit.h"
#include "rows.h"

static struct audited_table audit(void **state, const struct command_table *table, double step_ns)
{
    struct audited_table audited;
    require(audit_table(arena_of(state), table, (struct stamp_clock){step_ns, step_ns}, &audited,
                        error_of(state)));
    return audited;
}

/* The faults of the four stamps, as in ",zero,,". */
static const char *faults_of(void **state, struct command_row row, double step_ns)
{
    const struct command_table table = {.rows = {&row, 1, 1}};
    const uint8_t *faults = audit(state, &table, step_ns).faults->of_stamp;
    return arena_format(arena_of(state), "%s,%s,%s,%s", stamp_fault_names[faults[0]],
                        stamp_fault_names[faults[1]], stamp_fault_names[faults[2]],
                        stamp_fault_names[faults[3]]);
}

static struct command_row row_at(int64_t queued, int64_t submit, int64_t start, int64_t end)
{
    struct command_row row = sound_row(0);
    const int64_t offsets[] = {queued, submit, start, end};
    for (size_t i = 0; i < STAMP_COUNT; i++)
        row.stamps[i] = ROW_ORIGIN + (uint64_t)offsets[i];
    return row;
}

static void sound_and_equal_stamps_have_no_fault(void **state)
{
    assert_string_equal(faults_of(state, sound_row(0), 1), ",,,");
    assert_string_equal(faults_of(state, row_at(0, 0, 0, 0), 1), ",,,");
}

static void absent_stamps_are_told_apart(void **state)
{
    struct command_row row = sound_row(0);
    row.refused = STAMP_BIT(STAMP_QUEUED);
    row.unwritten = STAMP_BIT(STAMP_SUBMIT);
    row.stamps[STAMP_START] = 0;
    assert_string_equal(faults_of(state, row, 1), "refused,unwritten,zero,");
}

static void disorder_spoils_only_the_stamps_in_doubt(void **state)
{
    assert_string_equal(faults_of(state, row_at(0, 8000, 7000, 12000), 1), ",out_of_order,,");
    assert_string_equal(faults_of(state, row_at(0, 3000, 7000, 6000), 1),
                        ",,out_of_order,out_of_order");
    assert_string_equal(faults_of(state, row_at(0, 3000, 7000, 2000), 1), ",,,out_of_order");
}

static void a_wrap_spoils_the_row(void **state)
{
    const int64_t period = INT64_C(1) << 32;
    assert_string_equal(faults_of(state, row_at(0, 3000, 7000, 12000 - period), 1),
                        "wrapped,wrapped,wrapped,wrapped");
}

static void a_span_may_exceed_the_host_only_by_the_step(void **state)
{
    const struct command_row row = row_at(0, 0, 0, 1000000);
    assert_string_equal(faults_of(state, row, 1), ",,,exceeds_host");
    assert_string_equal(faults_of(state, row, 1e6), ",,,");
}

static void a_slow_launch_is_no_fault(void **state)
{
    struct command_row row = row_at(0, 3000, INT64_C(5000000000), INT64_C(5000005000));
    row.host_done += INT64_C(5000000000);
    assert_string_equal(faults_of(state, row, 1), ",,,");
}

static void rewritten_stamps_are_told_from_a_coarse_clock(void **state)
{
    assert_string_equal(faults_of(state, row_at(6833, 6917, 7000, 12000), 83.3),
                        "rewritten,rewritten,,");
    assert_string_equal(faults_of(state, row_at(5000, 6000, 7000, 12000), 1000), ",,,");
}

static void stamps_that_never_advance_are_stuck(void **state)
{
    struct command_table table = sound_table(arena_of(state), 3);
    FOR_EACH (struct command_row, row, &table.rows)
        for (size_t stamp = 0; stamp < STAMP_COUNT; stamp++)
            row->stamps[stamp] = stamp + 1;
    const struct audited_table audited = audit(state, &table, 1);
    for (size_t row = 0; row < 3; row++)
        assert_int_equal(audit_row_fault(&audited, row), FAULT_STUCK);
}

static void launches_within_one_coarse_step_are_not_stuck(void **state)
{
    struct command_table table = sound_table(arena_of(state), 50);
    FOR_EACH (struct command_row, row, &table.rows)
        for (size_t stamp = 0; stamp < STAMP_COUNT; stamp++)
            row->stamps[stamp] -= row->stamps[stamp] % 1000000;
    const struct audited_table audited = audit(state, &table, 1e6);
    for (size_t row = 0; row < 50; row++)
        assert_int_equal(audit_row_fault(&audited, row), FAULT_NONE);
}

static void an_overlap_stays_negative(void **state)
{
    struct command_row rows[] = {row_at(0, 1000, 2000, 7000), row_at(500, 1500, 6973, 12000)};
    const struct command_table table = {.rows = {rows, 2, 2}};
    const struct audited_table audited = audit(state, &table, 1);
    enum stamp_fault fault = FAULT_NONE;
    assert_exactly(audit_span(&audited, (struct stamp_place){0, STAMP_END},
                              (struct stamp_place){1, STAMP_START}, &fault),
                   -27);
}

static double step_found(void **state, double step_ns, size_t rows)
{
    struct command_table table = sound_table(arena_of(state), rows);
    uint64_t seed = 5;
    double ticks = 0;
    FOR_EACH (struct command_row, row, &table.rows) {
        for (size_t stamp = 0; stamp < STAMP_COUNT; stamp++) {
            ticks += (double)(40 + random_below(&seed, 20));
            row->stamps[stamp] = ROW_ORIGIN + (uint64_t)(ticks * step_ns);
        }
    }
    struct recording recording = {.tables = {&table, 1, 1}};
    return stamp_step_ns(arena_of(state), &(struct recordings){&recording, 1, 1});
}

static void the_real_step_is_measured(void **state)
{
    assert_exactly(step_found(state, 1, 500), 1);
    assert_exactly(step_found(state, 32, 500), 32);
    assert_near(step_found(state, 1000.0 / 12, 500), 83.3, 0.11);
    assert_exactly(step_found(state, 32, 3), NAN);
}

static enum stamp_trust trust_of(void **state, size_t zeros, double scale)
{
    const struct fault_tally tally = {
        10000, {[FAULT_NONE] = 10000 - zeros, [FAULT_ZERO] = zeros}, zeros};
    return trust_judge(arena_of(state), &tally, 1, scale).trust;
}

static void trust_follows_the_share_of_faults_and_the_scale(void **state)
{
    assert_int_equal(trust_of(state, 10, 1.04), TRUST_OK);
    assert_int_equal(trust_of(state, 0, (double)NAN), TRUST_OK);
    assert_int_equal(trust_of(state, 11, 1), TRUST_DEGRADED);
    assert_int_equal(trust_of(state, 5001, 1), TRUST_UNUSABLE);
    assert_int_equal(trust_of(state, 0, 0.024), TRUST_UNUSABLE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(sound_and_equal_stamps_have_no_fault),
        TEST(absent_stamps_are_told_apart),
        TEST(disorder_spoils_only_the_stamps_in_doubt),
        TEST(a_wrap_spoils_the_row),
        TEST(a_span_may_exceed_the_host_only_by_the_step),
        TEST(a_slow_launch_is_no_fault),
        TEST(rewritten_stamps_are_told_from_a_coarse_clock),
        TEST(stamps_that_never_advance_are_stuck),
        TEST(launches_within_one_coarse_step_are_not_stuck),
        TEST(an_overlap_stays_negative),
        TEST(the_real_step_is_measured),
        TEST(trust_follows_the_share_of_faults_and_the_scale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
