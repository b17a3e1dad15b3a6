#include "support.h"

#include "model/recording.h"
#include "wire/wire.h"

static const struct command_row sample_row = {
    .stamps = {UINT64_MAX, 1, 2, 3}, .host_begin = -5, .queue = 1, .refused = 2};

static struct text sample_stream(void **state)
{
    struct arena *arena = arena_of(state);
    struct recording recording = {.experiment = "launch", .process = 7};
    struct measurement *measurement = shape_add(arena, &measurement_shape, &recording.measurements);
    struct command_table *table = LIST_ADD(arena, &recording.tables);
    require(measurement && table);
    measurement->result.id = "launch.round_trip";
    measurement->result.clock = ON_KERNEL_CLOCK;
    properties_set_text(arena, &measurement->result.parameters, "kernel", "copy");
    properties_set_flag(arena, &measurement->result.observed, "flag", true);
    LIST_PUSH(arena, &measurement->samples, -0.25);
    LIST_PUSH(arena, &measurement->samples, (double)NAN);
    table->variant = "";
    LIST_PUSH(arena, &table->names, "copy");
    LIST_PUSH(arena, &table->rows, sample_row);
    struct text stream = {0};
    wire_append(&stream, MESSAGE_RECORDING, &recording_shape, &recording);
    require(stream.bytes);
    return stream;
}

static struct wire_record first_record(const struct text *stream)
{
    struct wire_record record;
    size_t offset = 0;
    require(wire_next(stream, &offset, &record));
    return record;
}

static bool decode(void **state, const struct wire_record *record, struct recording *recording)
{
    return wire_decode(arena_of(state), record, &recording_shape, recording, error_of(state));
}

static void a_recording_arrives_whole(void **state)
{
    struct text stream = sample_stream(state);
    const struct wire_record record = first_record(&stream);
    struct recording recording;
    require(record.kind == MESSAGE_RECORDING && decode(state, &record, &recording));
    text_release(&stream);
    assert_int_equal(recording.process, 7);
    assert_null(recording.failure);
    const struct measurement *measurement = recording_find(&recording, "launch.round_trip");
    const struct command_table *table = recording_find_table(&recording, "");
    require(measurement && table && measurement->samples.count == 2 && table->rows.count == 1);
    assert_int_equal(measurement->result.clock, ON_KERNEL_CLOCK);
    assert_string_equal(properties_text(&measurement->result.parameters, "kernel"), "copy");
    assert_true(properties_flag(&measurement->result.observed, "flag"));
    assert_exactly(measurement->samples.items[0], -0.25);
    assert_exactly(measurement->samples.items[1], NAN);
    assert_memory_equal(table->rows.items, &sample_row, sizeof sample_row);
}

static void a_record_cut_short_is_never_seen(void **state)
{
    struct text stream = sample_stream(state);
    const size_t first_length = stream.length;
    wire_append(&stream, MESSAGE_STEP, &note_shape, &(struct note){"building"});
    for (size_t length = stream.length; length-- > 0;) {
        text_truncate(&stream, length);
        struct wire_record record;
        size_t offset = 0;
        assert_int_equal(wire_next(&stream, &offset, &record), length >= first_length);
        assert_false(wire_next(&stream, &offset, &record));
        assert_int_equal(offset, length >= first_length ? first_length : 0);
    }
    text_release(&stream);
}

static void a_record_of_another_length_is_refused(void **state)
{
    struct text stream = sample_stream(state);
    struct wire_record record = first_record(&stream);
    const size_t whole = record.length;
    struct recording recording;
    for (record.length = 0; record.length <= whole + 1; record.length++)
        assert_int_equal(decode(state, &record, &recording), record.length == whole);
    assert_contains(error_of(state)->message, "damaged");
    text_release(&stream);
}

/* Whatever is accepted must be fit to be walked, which encoding it again does. */
static void damage_is_refused_or_harmless(void **state)
{
    struct text stream = sample_stream(state);
    const struct wire_record record = first_record(&stream);
    size_t refused = 0;
    for (size_t i = stream.length - record.length; i < stream.length; i++) {
        stream.bytes[i] = (char)~stream.bytes[i];
        struct recording recording;
        struct text again = {0};
        if (decode(state, &record, &recording))
            wire_append(&again, MESSAGE_RECORDING, &recording_shape, &recording);
        else
            refused++;
        assert_true(again.length <= stream.length);
        text_release(&again);
        stream.bytes[i] = (char)~stream.bytes[i];
    }
    assert_true(refused > record.length / 3);
    assert_true(arena_check(arena_of(state), error_of(state)));
    text_release(&stream);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_recording_arrives_whole),
        TEST(a_record_cut_short_is_never_seen),
        TEST(a_record_of_another_length_is_refused),
        TEST(damage_is_refused_or_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
