#include "support.h"

#include "analysis/results.h"
#include "rows.h"

enum { ROWS = 100 };

static struct recording record(void **state, size_t process, size_t rows)
{
    struct arena *arena = arena_of(state);
    struct recording recording = {.experiment = "launch", .process = process};
    struct measurement *duration = shape_add(arena, &measurement_shape, &recording.measurements);
    require(duration);
    duration->result.id = "launch.start_to_end";
    duration->result.experiment = "launch";
    duration->result.clock = ON_EVENT_CLOCK;
    duration->derivation =
        (struct derivation){FROM_SPAN, "", STAMP_START, STAMP_END, .period = 1, .rows = 1};
    LIST_PUSH(arena, &recording.tables, sound_table(arena, rows));
    require(recording.tables.items);
    return recording;
}

static struct device_report assemble(void **state, struct recording *recordings, size_t count)
{
    const char *name = "launch";
    struct device_report device;
    shape_clear(&device_report_shape, &device);
    for (size_t i = 0; i < count; i++)
        shape_add(arena_of(state), &process_shape, &device.processes);
    require(assemble_device(arena_of(state), &(struct strings){&name, 1, 1},
                            &(struct recordings){recordings, count, count}, 1, &device,
                            error_of(state)));
    require(device.results.count == 1);
    return device;
}

static struct device_report with_zero_ends(void **state, size_t zeros)
{
    struct recording recording = record(state, 0, ROWS);
    for (size_t i = 0; i < zeros; i++)
        recording.tables.items->rows.items[2 * i + 1].stamps[STAMP_END] = 0;
    return assemble(state, &recording, 1);
}

static void a_faulty_sample_keeps_its_place_and_is_counted(void **state)
{
    const struct result *result = with_zero_ends(state, 5).results.items;
    require(result->status == RESULT_OK);
    assert_int_equal(result->count, ROWS - 5);
    assert_exactly(properties_number(&result->excluded_by, "zero"), 5);
    assert_exactly(result->samples.items[0].items[1], NAN);
    assert_exactly(result->min, 5000);
    assert_exactly(result->max, 5000);
}

static void past_five_percent_a_result_is_untrusted(void **state)
{
    const struct result *result = with_zero_ends(state, 6).results.items;
    assert_int_equal(result->status, RESULT_UNTRUSTED);
    assert_contains(result->reason, "6 of 100");
    assert_exactly(result->median, NAN);
}

static void events_are_exact_offsets_from_their_origin(void **state)
{
    const struct event_table *events = with_zero_ends(state, 1).events.items;
    require(events && events->fault.count == ROWS);
    assert_string_equal(events->origin, "1798196349792855713");
    assert_exactly(events->start.items[1], 107001);
    assert_exactly(events->end.items[1], NAN);
    assert_null(events->fault.items[0]);
    assert_string_equal(events->fault.items[1], "zero");
}

static void a_failed_process_leaves_a_hole(void **state)
{
    struct recording recordings[] = {record(state, 0, 0), record(state, 1, ROWS)};
    recordings[0].failure = "crashed";
    const struct result *result = assemble(state, recordings, 2).results.items;
    require(result->process_medians.count == 2);
    assert_exactly(result->process_medians.items[0], NAN);
    assert_exactly(result->process_medians.items[1], 5000);

    result = assemble(state, recordings, 1).results.items;
    assert_int_equal(result->status, RESULT_FAILED);
    assert_string_equal(result->reason, "crashed");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_faulty_sample_keeps_its_place_and_is_counted),
        TEST(past_five_percent_a_result_is_untrusted),
        TEST(events_are_exact_offsets_from_their_origin),
        TEST(a_failed_process_leaves_a_hole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
