/* The sender shares its memory with a driver, so every length and choice is checked. */
#include "wire/wire.h"

#include <string.h>

struct decoder {
    struct arena *arena;
    const char *next;
    size_t left;
};

static bool take_object(struct decoder *decoder, const struct shape *shape, void *object);

static bool take(struct decoder *decoder, void *bytes, size_t length)
{
    TRY(length <= decoder->left);
    if (length > 0)
        memcpy(bytes, decoder->next, length);
    decoder->next += length;
    decoder->left -= length;
    return true;
}

static bool take_count(struct decoder *decoder, size_t most, size_t *count)
{
    uint64_t value = 0;
    TRY(take(decoder, &value, sizeof value) && value <= most);
    *count = (size_t)value;
    return true;
}

static bool take_string(struct decoder *decoder, const char **string)
{
    size_t size = 0;
    TRY(take_count(decoder, decoder->left, &size));
    char *bytes = size ? arena_alloc(decoder->arena, size, 1) : NULL;
    *string = bytes;
    return size == 0 || (bytes && take(decoder, bytes, size) && bytes[size - 1] == '\0');
}

static bool take_plain_list(struct decoder *decoder, void *list, size_t item_size)
{
    struct any_list view = {0};
    TRY(take_count(decoder, decoder->left / item_size, &view.count));
    view.capacity = view.count;
    view.items = arena_alloc(decoder->arena, view.count, item_size);
    TRY(view.items && take(decoder, view.items, view.count * item_size));
    memcpy(list, &view, sizeof view);
    return true;
}

static bool take_property(struct decoder *decoder, struct property *property)
{
    size_t kind = 0;
    TRY(take_string(decoder, &property->key) && property->key);
    TRY(take_count(decoder, PROPERTY_FLAG, &kind));
    property->kind = (enum property_kind)kind;
    TRY(take_string(decoder, &property->text) && (property->text || kind != PROPERTY_TEXT));
    return take(decoder, &property->number, sizeof property->number);
}

static bool take_item(struct decoder *decoder, const struct field *field, void *item)
{
    if (field->type == FIELD_PROPERTIES)
        return take_property(decoder, item);
    if (field->type == FIELD_STRINGS)
        return take_string(decoder, item) && (field->null_items || *(const char **)item);
    if (field->type == FIELD_NUMBER_LISTS)
        return take_plain_list(decoder, item, sizeof(double));
    return take_object(decoder, field->shape, item);
}

static bool take_list(struct decoder *decoder, const struct field *field, void *list)
{
    const size_t item_size = field_item_size(field);
    size_t count = 0;
    TRY(take_count(decoder, decoder->left / sizeof(uint64_t), &count));
    TRY(list_reserve(decoder->arena, list, item_size, count));
    for (size_t i = 0; i < count; i++) {
        void *item = list_add(decoder->arena, list, item_size);
        TRY(item && take_item(decoder, field, item));
    }
    return true;
}

static size_t last_choice(const struct field *field)
{
    size_t last = 0;
    while (field->names[last + 1])
        last++;
    return last;
}

static bool take_field(struct decoder *decoder, const struct field *field, void *place)
{
    size_t value = 0;
    switch (field->type) {
    case FIELD_TEXT:
        return take_string(decoder, place) && *(const char **)place;
    case FIELD_NULLABLE_TEXT:
        return take_string(decoder, place);
    case FIELD_NUMBER:
        return take(decoder, place, sizeof(double));
    case FIELD_COUNT:
        return take_count(decoder, SIZE_MAX, place);
    case FIELD_FLAG:
        TRY(take_count(decoder, 1, &value));
        *(bool *)place = value == 1;
        return true;
    case FIELD_CHOICE:
        TRY(take_count(decoder, last_choice(field), &value));
        *(int *)place = (int)value;
        return true;
    case FIELD_NUMBERS:
        return take_plain_list(decoder, place, sizeof(double));
    case FIELD_PLAIN_LIST:
        return take_plain_list(decoder, place, field->shape->size);
    case FIELD_OBJECT:
    case FIELD_INLINE:
        return take_object(decoder, field->shape, place);
    default:
        return take_list(decoder, field, place);
    }
}

static bool take_object(struct decoder *decoder, const struct shape *shape, void *object)
{
    shape_clear(shape, object);
    for (size_t i = 0; i < shape->field_count; i++)
        TRY(take_field(decoder, &shape->fields[i], field_place(&shape->fields[i], object)));
    return true;
}

bool wire_next(const struct text *stream, size_t *offset, struct wire_record *record)
{
    struct decoder decoder = {NULL, text_string(stream) + *offset, stream->length - *offset};
    uint64_t header[2];
    TRY(take(&decoder, header, sizeof header) && header[1] <= decoder.left);
    *record = (struct wire_record){(uint32_t)header[0], decoder.next, (size_t)header[1]};
    *offset += sizeof header + record->length;
    return true;
}

bool wire_decode(struct arena *arena, const struct wire_record *record, const struct shape *shape,
                 void *object, struct error *error)
{
    struct decoder decoder = {arena, record->bytes, record->length};
    const bool whole = take_object(&decoder, shape, object) && decoder.left == 0;
    TRY(arena_check(arena, error));
    return whole ||
           FAIL(error, ERROR_DRIVER, "a damaged record, or one from another version of cllatency");
}
