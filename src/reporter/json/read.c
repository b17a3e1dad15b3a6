#include "reporter/json/read.h"

#include <math.h>
#include <string.h>

#include "base/string.h"
#include "base/utf8.h"

enum { MOST_PROPERTIES = 1000, MOST_OBJECTS = 1000000 };

/* Where the reader is: a key, or without one an index, inside `outer`. */
struct place {
    const struct place *outer;
    const char *key;
    size_t index;
};

struct reader {
    struct arena *arena;
    struct error *error;
    size_t objects; /* "{}," is three bytes in a file, and hundreds in memory. */
};

static void spell_place(struct text *text, const struct place *place)
{
    if (!place)
        return;
    spell_place(text, place->outer);
    if (!place->key) {
        text_format(text, "[%zu]", place->index);
        return;
    }
    text_add(text, place->outer ? "." : "");
    utf8_add_printable(text, place->key);
}

static MUST_CHECK bool refuse(const struct reader *reader, const struct place *place,
                              const char *cause)
{
    struct text text = {0};
    spell_place(&text, place);
    error_set(reader->error, ERROR_FILE, "%.200s: %s", text_string(&text), cause);
    text_release(&text);
    return false;
}

static bool read_number(const struct reader *reader, const cJSON *node, const struct place *place,
                        double *number)
{
    *number = cJSON_IsNumber(node) ? node->valuedouble : (double)NAN;
    if (!cJSON_IsNumber(node) && !cJSON_IsNull(node))
        return refuse(reader, place, "expected a number");
    return !isinf(*number) || refuse(reader, place, "the number is too large");
}

static bool read_count(const struct reader *reader, const cJSON *node, const struct place *place,
                       size_t *count)
{
    const double number = cJSON_GetNumberValue(node);
    if (!(number >= 0 && number <= fmin(0x1p53, (double)(SIZE_MAX / 2)) && number == floor(number)))
        return refuse(reader, place, "expected a whole number, zero or more");
    *count = (size_t)number;
    return true;
}

static bool read_text(const struct reader *reader, const cJSON *node, const struct place *place,
                      bool may_be_null, const char **text)
{
    if (!cJSON_IsString(node) && !(may_be_null && cJSON_IsNull(node)))
        return refuse(reader, place, "expected a string");
    *text = arena_copy(reader->arena, cJSON_GetStringValue(node));
    return true;
}

static bool read_choice(const struct reader *reader, const cJSON *node, const struct place *place,
                        const char *const *names, int *choice)
{
    struct strings choices = {0};
    for (*choice = 0; names[*choice]; ++*choice)
        if (string_equal(names[*choice], cJSON_GetStringValue(node)))
            return true;
    for (*choice = 0; *names; names++)
        LIST_PUSH(reader->arena, &choices, *names);
    return refuse(reader, place,
                  arena_format(reader->arena, "expected one of %s",
                               strings_join(reader->arena, &choices, ", ")));
}

static bool read_properties(const struct reader *reader, const cJSON *node,
                            const struct place *outer, struct properties *properties)
{
    if (!cJSON_IsObject(node))
        return refuse(reader, outer, "expected an object");
    if (cJSON_GetArraySize(node) > MOST_PROPERTIES)
        return refuse(reader, outer, "more than the limit of 1000 keys");
    LIST_RESERVE(reader->arena, properties, (size_t)cJSON_GetArraySize(node));
    for (const cJSON *child = node->child; child; child = child->next) {
        const struct place place = {outer, child->string, 0};
        const char *key = arena_copy(reader->arena, child->string);
        double number = 0;
        if (properties_find(properties, key))
            return refuse(reader, &place, "the key is given twice");
        if (cJSON_IsString(child)) {
            properties_set_text(reader->arena, properties, key,
                                arena_copy(reader->arena, child->valuestring));
        } else if (cJSON_IsBool(child)) {
            properties_set_flag(reader->arena, properties, key, cJSON_IsTrue(child));
        } else if (!cJSON_IsArray(child) && !cJSON_IsObject(child)) {
            TRY(read_number(reader, child, &place, &number));
            properties_set_number(reader->arena, properties, key, number);
        }
    }
    return true;
}

static bool read_object(struct reader *reader, const cJSON *node, const struct place *place,
                        const struct shape *shape, void *object);

static MUST_CHECK bool read_list(struct reader *reader, const cJSON *node,
                                 const struct place *outer, const struct field *field, void *list)
{
    if (!cJSON_IsArray(node))
        return refuse(reader, outer, "expected an array");
    const size_t count = (size_t)cJSON_GetArraySize(node);
    const size_t item_size = field_item_size(field);
    reader->objects += field->type == FIELD_LIST ? count : 0;
    if (reader->objects > MOST_OBJECTS)
        return refuse(reader, outer, "more than the limit of a million objects");
    TRY(list_reserve(reader->arena, list, item_size, count) || FAIL_MEMORY(reader->error));
    struct place place = {.outer = outer};
    for (const cJSON *child = node->child; child; child = child->next, place.index++) {
        void *item = list_add(reader->arena, list, item_size);
        if (field->type == FIELD_NUMBERS)
            TRY(read_number(reader, child, &place, item));
        else if (field->type == FIELD_STRINGS)
            TRY(read_text(reader, child, &place, field->null_items, item));
        else if (field->type == FIELD_NUMBER_LISTS)
            TRY(read_list(reader, child, &place, &(struct field){.type = FIELD_NUMBERS}, item));
        else
            TRY(read_object(reader, child, &place, field->shape, item));
    }
    return true;
}

static bool read_value(struct reader *reader, const cJSON *node, const struct place *place,
                       const struct field *field, void *value)
{
    switch (field->type) {
    case FIELD_TEXT:
    case FIELD_NULLABLE_TEXT:
        return read_text(reader, node, place, field->type == FIELD_NULLABLE_TEXT, value);
    case FIELD_NUMBER:
        return read_number(reader, node, place, value);
    case FIELD_COUNT:
        return read_count(reader, node, place, value);
    case FIELD_FLAG:
        *(bool *)value = cJSON_IsTrue(node);
        return cJSON_IsBool(node) || refuse(reader, place, "expected true or false");
    case FIELD_CHOICE:
        return read_choice(reader, node, place, field->names, value);
    case FIELD_PROPERTIES:
        return read_properties(reader, node, place, value);
    case FIELD_OBJECT:
        return read_object(reader, node, place, field->shape, value);
    default:
        return read_list(reader, node, place, field, value);
    }
}

static bool read_field(struct reader *reader, const cJSON *owner, const struct place *outer,
                       const struct field *field, void *value)
{
    if (field->type == FIELD_INLINE)
        return read_object(reader, owner, outer, field->shape, value);
    const struct place place = {outer, field->name, 0};
    const cJSON *node = NULL;
    for (const cJSON *child = owner->child; child; child = child->next) {
        if (child->string[0] != field->name[0] || strcmp(child->string, field->name) != 0)
            continue;
        if (node)
            return refuse(reader, &place, "the key is given twice");
        node = child;
    }
    if (!node || cJSON_IsNull(node))
        return !field->required || refuse(reader, &place, "missing");
    return read_value(reader, node, &place, field, value);
}

static bool read_object(struct reader *reader, const cJSON *node, const struct place *place,
                        const struct shape *shape, void *object)
{
    shape_clear(shape, object);
    if (!cJSON_IsObject(node))
        return refuse(
            reader, place,
            cJSON_IsString(node)
                ? "expected an object, not a string (PowerShell's ConvertTo-Json needs -Depth 10)"
                : "expected an object");
    for (size_t i = 0; i < shape->field_count; i++)
        TRY(read_field(reader, node, place, &shape->fields[i],
                       field_place(&shape->fields[i], object)));
    return true;
}

bool json_read(struct arena *arena, const cJSON *tree, const struct shape *shape, void *object,
               struct error *error)
{
    return read_object(&(struct reader){arena, error, 0}, tree, NULL, shape, object) &&
           arena_check(arena, error);
}
