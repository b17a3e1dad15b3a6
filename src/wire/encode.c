#include "wire/wire.h"

#include <string.h>

static void put_object(struct text *stream, const struct shape *shape, const void *object);

static void put_count(struct text *stream, uint64_t count)
{
    text_add_bytes(stream, &count, sizeof count);
}

/* With its terminator, so that a length of 0 can stand for NULL. */
static void put_string(struct text *stream, const char *string)
{
    const size_t size = string ? strlen(string) + 1 : 0;
    put_count(stream, size);
    text_add_bytes(stream, string, size);
}

static void put_plain_list(struct text *stream, const void *list, size_t item_size)
{
    const struct any_list view = list_view(list);
    put_count(stream, view.count);
    text_add_bytes(stream, view.items, view.count * item_size);
}

static void put_property(struct text *stream, const struct property *property)
{
    put_string(stream, property->key);
    put_count(stream, property->kind);
    put_string(stream, property->text);
    text_add_bytes(stream, &property->number, sizeof property->number);
}

static void put_list(struct text *stream, const struct field *field, const void *list)
{
    const struct any_list view = list_view(list);
    put_count(stream, view.count);
    for (size_t i = 0; i < view.count; i++) {
        if (field->type == FIELD_PROPERTIES)
            put_property(stream, (const struct property *)view.items + i);
        else if (field->type == FIELD_STRINGS)
            put_string(stream, ((const char *const *)view.items)[i]);
        else if (field->type == FIELD_NUMBER_LISTS)
            put_plain_list(stream, (const struct numbers *)view.items + i, sizeof(double));
        else
            put_object(stream, field->shape, (const char *)view.items + i * field->shape->size);
    }
}

static void put_field(struct text *stream, const struct field *field, const void *value)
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
    case FIELD_NUMBERS:
        put_plain_list(stream, value, sizeof(double));
        break;
    case FIELD_PLAIN_LIST:
        put_plain_list(stream, value, field->shape->size);
        break;
    case FIELD_OBJECT:
    case FIELD_INLINE:
        put_object(stream, field->shape, value);
        break;
    default:
        put_list(stream, field, value);
    }
}

static void put_object(struct text *stream, const struct shape *shape, const void *object)
{
    for (size_t i = 0; i < shape->field_count; i++)
        put_field(stream, &shape->fields[i], field_value(&shape->fields[i], object));
}

void wire_append(struct text *stream, uint32_t kind, const struct shape *shape, const void *object)
{
    put_count(stream, kind);
    put_count(stream, 0);
    const size_t start = stream->length;
    put_object(stream, shape, object);
    const uint64_t length = stream->length - start;
    if (!stream->failed)
        memcpy(stream->bytes + start - sizeof length, &length, sizeof length);
}
