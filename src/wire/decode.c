/* Reads records. The sender shares its memory with a driver that may have damaged it, so every
 * length and every choice is checked. */
#include "wire/wire.h"

#include <string.h>

/* It remembers a failure, so that one check at the end is enough. After one, all counts are 0. */
struct decoder {
    struct arena *arena;
    const char *next;
    size_t left;
    bool failed;
};

static void take_value(struct decoder *decoder, const struct field *field, void *value);

static void require(struct decoder *decoder, bool condition)
{
    if (!condition)
        decoder->failed = true;
}

static void take_bytes(struct decoder *decoder, void *bytes, size_t length)
{
    if (decoder->failed || !bytes || length > decoder->left) {
        decoder->failed = true;
        return;
    }

    memcpy(bytes, decoder->next, length);
    decoder->next += length;
    decoder->left -= length;
}

static size_t take_count(struct decoder *decoder, size_t most)
{
    uint64_t count = 0;
    take_bytes(decoder, &count, sizeof count);
    require(decoder, count <= most);
    return decoder->failed ? 0 : (size_t)count;
}

static const char *take_string(struct decoder *decoder, bool may_be_null)
{
    const size_t size = take_count(decoder, decoder->left);
    if (size == 0 && may_be_null)
        return NULL;

    char *string = arena_alloc(decoder->arena, size, 1);
    take_bytes(decoder, string, size);
    require(decoder, string && size > 0 && string[size - 1] == '\0');
    return decoder->failed ? "" : string;
}

static void take_plain_list(struct decoder *decoder, void *list, size_t item_size)
{
    const size_t count = take_count(decoder, decoder->left / item_size);
    void *items = arena_alloc(decoder->arena, count, item_size);
    take_bytes(decoder, items, count * item_size);

    if (!decoder->failed)
        memcpy(list, &(struct any_list){items, count, count}, sizeof(struct any_list));
}

static void take_list(struct decoder *decoder, const struct field *field, void *list)
{
    const struct field item_field = field_item(field);

    /* No item takes less room in a record than a count does. */
    const size_t count = take_count(decoder, decoder->left / sizeof(uint64_t));
    require(decoder, list_reserve(decoder->arena, list, item_field.size, count));

    for (size_t i = 0; i < count && !decoder->failed; i++)
        take_value(decoder, &item_field, list_add(decoder->arena, list, item_field.size));
}

static void take_object(struct decoder *decoder, const struct shape *shape, void *object)
{
    shape_clear(shape, object);
    FOR_EACH_FIELD (field, shape)
        if (!decoder->failed)
            take_value(decoder, field, field_place(field, object));
}

static size_t last_choice(const struct field *field)
{
    size_t last = 0;
    while (field->names[last + 1])
        last++;
    return last;
}

static void take_value(struct decoder *decoder, const struct field *field, void *value)
{
    switch (field->type) {
    case FIELD_TEXT:
    case FIELD_NULLABLE_TEXT:
        *(const char **)value = take_string(decoder, field->type == FIELD_NULLABLE_TEXT);
        break;
    case FIELD_NUMBER:
        take_bytes(decoder, value, sizeof(double));
        break;
    case FIELD_COUNT:
        *(size_t *)value = take_count(decoder, SIZE_MAX);
        break;
    case FIELD_FLAG:
        *(bool *)value = take_count(decoder, 1) == 1;
        break;
    case FIELD_CHOICE:
        *(int *)value = (int)take_count(decoder, last_choice(field));
        break;
    case FIELD_NUMBERS:
    case FIELD_PLAIN_LIST:
        take_plain_list(decoder, value, field_item(field).size);
        break;
    case FIELD_OBJECT:
    case FIELD_INLINE:
        take_object(decoder, field->shape, value);
        break;
    case FIELD_PROPERTIES:
        take_list(decoder, field, value);
        FOR_EACH (const struct property, property, (const struct properties *)value)
            require(decoder, property->text || property->kind != PROPERTY_TEXT);
        break;
    default:
        take_list(decoder, field, value);
    }
}

bool wire_next(const struct text *stream, size_t *offset, struct wire_record *record)
{
    struct decoder decoder = {NULL, text_string(stream) + *offset, stream->length - *offset};
    uint64_t kind = 0;
    take_bytes(&decoder, &kind, sizeof kind);

    const size_t length = take_count(&decoder, SIZE_MAX);
    if (decoder.failed || length > decoder.left)
        return false;

    *record = (struct wire_record){(uint32_t)kind, decoder.next, length};
    *offset = stream->length - decoder.left + length;
    return true;
}

bool wire_decode(struct arena *arena, const struct wire_record *record, const struct shape *shape,
                 void *object, struct error *error)
{
    struct decoder decoder = {arena, record->bytes, record->length};
    take_object(&decoder, shape, object);

    TRY(arena_check(arena, error));
    if (decoder.failed || decoder.left > 0)
        return FAIL(error, ERROR_DRIVER,
                    "a damaged record, or one from another version of cllatency");
    return true;
}
