#include "model/recording.h"

#include "base/string.h"

static const char *const sample_source_names[] = {"experiment", "span",        "outside_stamps",
                                                  "idle_share", "idle_before", "fit_fixed",
                                                  "fit_slope",  NULL};

static const struct shape command_row_shape = {.size = sizeof(struct command_row)};

static const struct field command_table_fields[] = {
    {FIELD(command_table, variant, FIELD_TEXT)},
    {FIELD(command_table, names, FIELD_STRINGS)},
    {FIELD(command_table, rows, FIELD_PLAIN_LIST), .shape = &command_row_shape},
};
static const struct shape command_table_shape = SHAPE(command_table, command_table_fields);

static const struct field derivation_fields[] = {
    {FIELD(derivation, source, FIELD_CHOICE), .names = sample_source_names},
    {FIELD(derivation, input, FIELD_TEXT)},
    {FIELD(derivation, from_stamp, FIELD_COUNT)},
    {FIELD(derivation, to_stamp, FIELD_COUNT)},
    {FIELD(derivation, period, FIELD_COUNT)},
    {FIELD(derivation, first, FIELD_COUNT)},
    {FIELD(derivation, rows, FIELD_COUNT)},
    {FIELD(derivation, reach, FIELD_COUNT)},
    {FIELD(derivation, name, FIELD_COUNT)},
};
static const struct shape derivation_shape = SHAPE(derivation, derivation_fields);

static const struct field measurement_fields[] = {
    {FIELD(measurement, result, FIELD_OBJECT), .shape = &result_shape},
    {FIELD(measurement, derivation, FIELD_OBJECT), .shape = &derivation_shape},
    {FIELD(measurement, samples, FIELD_NUMBERS)},
    {FIELD(measurement, least_ns, FIELD_NUMBER)},
    {FIELD(measurement, controls, FIELD_NUMBERS)},
};
const struct shape measurement_shape = SHAPE(measurement, measurement_fields);

static const struct field recording_fields[] = {
    {FIELD(recording, experiment, FIELD_TEXT)},
    {FIELD(recording, process, FIELD_COUNT)},
    {FIELD(recording, failure, FIELD_NULLABLE_TEXT)},
    {FIELD(recording, measurements, FIELD_LIST), .shape = &measurement_shape},
    {FIELD(recording, tables, FIELD_LIST), .shape = &command_table_shape},
};
const struct shape recording_shape = SHAPE(recording, recording_fields);

struct measurement *recording_find(const struct recording *recording, const char *id)
{
    FOR_EACH (struct measurement, measurement, &recording->measurements)
        if (string_equal(measurement->result.id, id))
            return measurement;
    return NULL;
}

struct command_table *recording_find_table(const struct recording *recording, const char *variant)
{
    FOR_EACH (struct command_table, table, &recording->tables)
        if (string_equal(table->variant, variant))
            return table;
    return NULL;
}
