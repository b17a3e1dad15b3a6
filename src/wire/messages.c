#include "wire/messages.h"

static const struct field note_fields[] = {
    {FIELD(note, text, FIELD_TEXT)},
};
const struct shape note_shape = SHAPE(note, note_fields);

static const struct field surroundings_fields[] = {
    {FIELD(surroundings, controls, FIELD_PROPERTIES)},
    {FIELD(surroundings, settings, FIELD_PROPERTIES)},
};
const struct shape surroundings_shape = SHAPE(surroundings, surroundings_fields);
