/* Writes records, and lists the fields of the messages that are not in model/. */
#include "wire/wire.h"

#include <string.h>

static void put_value(struct text *stream, const struct field *field, const void *value);

static void put_count(struct text *stream, uint64_t count)
{
    text_add_bytes(stream, &count, sizeof count);
}

/* It writes the terminator too, so that a length of 0 can stand for NULL. */
static void put_string(struct text *stream, const char *string)
{
    const size_t size = string ? strlen(string) + 1 : 0;
    put_count(stream, size);
    text_add_bytes(stream, string, size);
}

static void put_list(struct text *stream, const struct field *field, const void *list)
{
    const struct any_list view = list_view(list);
    const struct field item_field = field_item(field);

    put_count(stream, view.count);
    if (field->type == FIELD_NUMBERS || field->type == FIELD_PLAIN_LIST)
        text_add_bytes(stream, view.items, view.count * item_field.size);
    else
        for (size_t i = 0; i < view.count; i++)
            put_value(stream, &item_field, (const char *)view.items + i * item_field.size);
}

static void put_object(struct text *stream, const struct shape *shape, const void *object)
{
    FOR_EACH_FIELD (field, shape)
        put_value(stream, field, field_value(field, object));
}

static void put_value(struct text *stream, const struct field *field, const void *value)
{
    switch (field->type) {
    case FIELD_TEXT:
    case FIELD_NULLABLE_TEXT:
        put_string(stream, *(const char *const *)value);
        break;
    case FIELD_NUMBER:
        text_add_bytes(stream, value, sizeof(double));
        break;
    case FIELD_COUNT:
        put_count(stream, *(const size_t *)value);
        break;
    case FIELD_FLAG:
        put_count(stream, *(const bool *)value);
        break;
    case FIELD_CHOICE:
        put_count(stream, (uint64_t)(*(const int *)value));
        break;
    case FIELD_OBJECT:
    case FIELD_INLINE:
        put_object(stream, field->shape, value);
        break;
    default:
        put_list(stream, field, value);
    }
}

void wire_append(struct text *stream, uint32_t kind, const struct shape *shape, const void *object)
{
    put_count(stream, kind);
    put_count(stream, 0); /* Room for the length, which is known only afterwards. */

    const size_t start = stream->length;
    put_object(stream, shape, object);

    const uint64_t length = stream->length - start;
    if (!stream->failed)
        memcpy(stream->bytes + start - sizeof length, &length, sizeof length);
}

static const struct field note_fields[] = {
    {FIELD(note, text, FIELD_TEXT)},
};
const struct shape note_shape = SHAPE(note, note_fields);

static const struct field surroundings_fields[] = {
    {FIELD(surroundings, controls, FIELD_PROPERTIES)},
    {FIELD(surroundings, settings, FIELD_PROPERTIES)},
};
const struct shape surroundings_shape = SHAPE(surroundings, surroundings_fields);
