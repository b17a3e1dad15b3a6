#include "reporter/json/read.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "base/string.h"
#include "base/utf8.h"

enum { MOST_PROPERTIES = 1000, MOST_OBJECTS = 1000000 };

/* Exact in a double, and safe to add to another in a size_t. */
#define LARGEST_COUNT fmin(0x1p53, (double)(SIZE_MAX / 2))

/* Where the reader is: a key, or without one an index, inside `outer`. */
struct place {
    const struct place *outer;
    const char *key;
    size_t index;
};

struct reader {
    struct arena *arena;
    struct error *error;
    enum other_keys other_keys;
    size_t objects; /* "{}," is three bytes in a file, and hundreds in memory. */
};

static void describe_place(struct text *text, const struct place *place)
{
    if (!place)
        return;

    describe_place(text, place->outer);
    if (place->key) {
        text_add(text, place->outer ? "." : "");
        utf8_add_printable(text, place->key);
    } else {
        text_format(text, "[%zu]", place->index);
    }
}

static MUST_CHECK bool refuse(const struct reader *reader, const struct place *place,
                              const char *cause)
{
    struct text where = {0};
    describe_place(&where, place);
    return FAIL(reader->error, ERROR_FILE, "%.200s: %s", text_move_to_arena(&where, reader->arena),
                cause);
}

static MUST_CHECK bool read_number(const struct reader *reader, const cJSON *node,
                                   const struct place *place, double *number)
{
    *number = cJSON_IsNumber(node) ? node->valuedouble : (double)NAN;
    if (!cJSON_IsNumber(node) && !cJSON_IsNull(node))
        return refuse(reader, place, "expected a number");
    if (isinf(*number))
        return refuse(reader, place, "the number is too large");
    return true;
}

static MUST_CHECK bool read_count(const struct reader *reader, const cJSON *node,
                                  const struct place *place, enum notation notation, size_t *count)
{
    const char *text = cJSON_GetStringValue(node);
    double number = cJSON_GetNumberValue(node);
    if (notation == NOTATION_DURATION && !(text && number_parse_duration(text, &number)))
        return refuse(reader, place, "expected a duration with its unit, as in \"20us\"");
    if (notation == NOTATION_SIZE && text && !number_parse_size(text, &number))
        return refuse(reader, place, "expected a size, as in 4096 or \"4KiB\"");

    if (isnan(number) || number < 0 || number > LARGEST_COUNT || number != floor(number))
        return refuse(reader, place, "expected a whole number, zero or more");

    *count = (size_t)number;
    return true;
}

static MUST_CHECK bool read_text(const struct reader *reader, const cJSON *node,
                                 const struct place *place, const struct field *field,
                                 const char **text)
{
    if (field->notation == NOTATION_TEXT_OR_NUMBER && cJSON_IsNumber(node)) {
        /* Past 2^53 the parser may have rounded a whole number. */
        if (fabs(node->valuedouble) >= 0x1p53)
            return refuse(reader, place, "write so large a number as a string");
        *text = arena_copy(reader->arena, number_exact(node->valuedouble).text);
        return true;
    }

    const bool may_be_null = field->type == FIELD_NULLABLE_TEXT;
    if (!cJSON_IsString(node) && !(may_be_null && cJSON_IsNull(node)))
        return refuse(reader, place, "expected a string");

    *text = arena_copy(reader->arena, cJSON_GetStringValue(node));
    return true;
}

static MUST_CHECK bool read_choice(const struct reader *reader, const cJSON *node,
                                   const struct place *place, const char *const *names, int *choice)
{
    for (int i = 0; names[i]; i++) {
        if (string_equal(names[i], cJSON_GetStringValue(node))) {
            *choice = i;
            return true;
        }
    }

    const char *cause = arena_format(reader->arena, "expected one of %s", names[0]);
    for (size_t i = 1; names[i]; i++)
        cause = arena_format(reader->arena, "%s, %s", cause, names[i]);
    return refuse(reader, place, cause);
}

/* A nested value is passed over, like any key that a later version may add. */
static MUST_CHECK bool read_property(const struct reader *reader, const cJSON *node,
                                     const struct place *place, struct properties *properties)
{
    const char *key = arena_copy(reader->arena, node->string);
    if (properties_find(properties, key))
        return refuse(reader, place, "the key is given twice");

    if (cJSON_IsString(node)) {
        properties_set_text(reader->arena, properties, key,
                            arena_copy(reader->arena, node->valuestring));
    } else if (cJSON_IsBool(node)) {
        properties_set_flag(reader->arena, properties, key, cJSON_IsTrue(node));
    } else if (!cJSON_IsArray(node) && !cJSON_IsObject(node)) {
        double number = 0;
        TRY(read_number(reader, node, place, &number));
        properties_set_number(reader->arena, properties, key, number);
    }

    return true;
}

static MUST_CHECK bool read_properties(const struct reader *reader, const cJSON *node,
                                       const struct place *outer, struct properties *properties)
{
    if (!cJSON_IsObject(node))
        return refuse(reader, outer, "expected an object");
    if (cJSON_GetArraySize(node) > MOST_PROPERTIES)
        return refuse(reader, outer, "more than the limit of 1000 keys");

    LIST_RESERVE(reader->arena, properties, (size_t)cJSON_GetArraySize(node));
    for (const cJSON *child = node->child; child; child = child->next)
        TRY(read_property(reader, child, &(struct place){outer, child->string}, properties));

    return true;
}

static MUST_CHECK bool read_value(struct reader *reader, const cJSON *node,
                                  const struct place *place, const struct field *field,
                                  void *value);

static MUST_CHECK bool read_named(struct reader *reader, const cJSON *node,
                                  const struct place *outer, const struct field *list, void *item)
{
    struct shape rest;
    const struct field field = field_under_name(list, &rest);
    const struct place place = {outer, node->string};
    TRY(read_value(reader, node, &place, &field, field_place(&field, item)));

    *(const char **)item = arena_copy(reader->arena, node->string);
    return true;
}

static MUST_CHECK bool read_list(struct reader *reader, const cJSON *node,
                                 const struct place *outer, const struct field *field, void *list)
{
    const bool is_by_name = field->notation == NOTATION_BY_NAME;
    if (is_by_name ? !cJSON_IsObject(node) : !cJSON_IsArray(node))
        return refuse(reader, outer, is_by_name ? "expected an object" : "expected an array");

    const size_t count = (size_t)cJSON_GetArraySize(node);
    if (field->type == FIELD_LIST)
        reader->objects += count;
    if (reader->objects > MOST_OBJECTS)
        return refuse(reader, outer, "more than the limit of a million objects");

    const struct field item_field = field_item(field);
    if (!list_reserve(reader->arena, list, item_field.size, count))
        return FAIL_MEMORY(reader->error);

    struct place place = {.outer = outer};
    for (const cJSON *child = node->child; child; child = child->next, place.index++) {
        void *item = list_add(reader->arena, list, item_field.size);
        if (is_by_name)
            TRY(read_named(reader, child, outer, field, item));
        else
            TRY(read_value(reader, child, &place, &item_field, item));
    }

    return true;
}

static MUST_CHECK bool read_field(struct reader *reader, const cJSON *owner,
                                  const struct place *outer, const struct field *field, void *value)
{
    if (field->type == FIELD_INLINE)
        return read_value(reader, owner, outer, field, value);

    /* cJSON's own look-up would not notice a key that is given twice. */
    const struct place place = {outer, field->name};
    const cJSON *node = NULL;
    for (const cJSON *child = owner->child; child; child = child->next) {
        if (child->string[0] == field->name[0] && strcmp(child->string, field->name) == 0) {
            if (node)
                return refuse(reader, &place, "the key is given twice");
            node = child;
        }
    }

    if (node && !cJSON_IsNull(node))
        return read_value(reader, node, &place, field, value);
    if (field->required)
        return refuse(reader, &place, "missing");
    return true;
}

static MUST_CHECK bool check_key(const struct reader *reader, const struct place *place,
                                 const struct shape *shape)
{
    FOR_EACH_FIELD (field, shape)
        if (string_equal(field->name, place->key))
            return true;

    const char *cause =
        arena_format(reader->arena, "no such key; choose from %s", shape->fields->name);
    for (size_t i = 1; i < shape->field_count; i++)
        cause = arena_format(reader->arena, "%s, %s", cause, shape->fields[i].name);
    return refuse(reader, place, cause);
}

static MUST_CHECK bool read_object(struct reader *reader, const cJSON *node,
                                   const struct place *place, const struct shape *shape,
                                   void *object)
{
    shape_clear(shape, object);
    if (cJSON_IsString(node) && reader->other_keys == IGNORE_OTHER_KEYS)
        return refuse(
            reader, place,
            "expected an object, not a string (PowerShell's ConvertTo-Json needs -Depth 10)");
    if (!cJSON_IsObject(node))
        return refuse(reader, place, "expected an object");

    if (reader->other_keys == REFUSE_OTHER_KEYS)
        for (const cJSON *child = node->child; child; child = child->next)
            TRY(check_key(reader, &(struct place){place, child->string}, shape));

    FOR_EACH_FIELD (field, shape)
        TRY(read_field(reader, node, place, field, field_place(field, object)));

    return true;
}

static bool read_value(struct reader *reader, const cJSON *node, const struct place *place,
                       const struct field *field, void *value)
{
    switch (field->type) {
    case FIELD_TEXT:
    case FIELD_NULLABLE_TEXT:
        return read_text(reader, node, place, field, value);
    case FIELD_NUMBER:
        if (!field->is_flag)
            return read_number(reader, node, place, value);
        *(double *)value = cJSON_IsTrue(node);
        return cJSON_IsBool(node) || refuse(reader, place, "expected true, false or null");
    case FIELD_COUNT:
        return read_count(reader, node, place, field->notation, value);
    case FIELD_FLAG:
        if (!cJSON_IsBool(node))
            return refuse(reader, place, "expected true or false");
        *(bool *)value = cJSON_IsTrue(node);
        return true;
    case FIELD_CHOICE:
        return read_choice(reader, node, place, field->names, value);
    case FIELD_PROPERTIES:
        return read_properties(reader, node, place, value);
    case FIELD_OBJECT:
    case FIELD_INLINE:
        return read_object(reader, node, place, field->shape, value);
    default:
        return read_list(reader, node, place, field, value);
    }
}

bool json_read(struct arena *arena, const cJSON *tree, const struct shape *shape,
               enum other_keys other_keys, void *object, struct error *error)
{
    TRY(read_object(&(struct reader){arena, error, other_keys}, tree, NULL, shape, object));
    return arena_check(arena, error);
}
