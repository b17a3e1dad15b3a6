#include "model/shape.h"

#include <math.h>
#include <string.h>

#include "base/string.h"

static const char *const property_kind_names[] = {"number", "text", "flag", NULL};

static const struct field property_fields[] = {
    {FIELD(property, key, FIELD_TEXT)},
    {FIELD(property, kind, FIELD_CHOICE), .names = property_kind_names},
    {FIELD(property, text, FIELD_NULLABLE_TEXT)},
    {FIELD(property, number, FIELD_NUMBER)},
};
static const struct shape property_shape = SHAPE(property, property_fields);

struct field field_item(const struct field *field)
{
    switch (field->type) {
    case FIELD_PROPERTIES:
        return (struct field){
            .type = FIELD_OBJECT, .shape = &property_shape, .size = property_shape.size};
    case FIELD_NUMBERS:
        return (struct field){.type = FIELD_NUMBER, .size = sizeof(double)};
    case FIELD_NUMBER_LISTS:
        return (struct field){.type = FIELD_NUMBERS, .size = sizeof(struct numbers)};
    case FIELD_STRINGS:
        return (struct field){.type = field->null_items ? FIELD_NULLABLE_TEXT : FIELD_TEXT,
                              .size = sizeof(const char *)};
    default:
        return (struct field){
            .type = FIELD_OBJECT, .shape = field->shape, .size = field->shape->size};
    }
}

void shape_clear(const struct shape *shape, void *object)
{
    memset(object, 0, shape->size);

    FOR_EACH_FIELD (field, shape) {
        void *place = field_place(field, object);
        if (field->type == FIELD_TEXT)
            *(const char **)place = "";
        else if (field->type == FIELD_NUMBER)
            *(double *)place = NAN;
        else if (field->type == FIELD_OBJECT || field->type == FIELD_INLINE)
            shape_clear(field->shape, place);
    }
}

void *shape_add(struct arena *arena, const struct shape *shape, void *list)
{
    void *object = list_add(arena, list, shape->size);
    if (object)
        shape_clear(shape, object);
    return object;
}

static struct property text_property(const char *key, const char *text)
{
    return (struct property){key, text ? PROPERTY_TEXT : PROPERTY_NUMBER, text, NAN};
}

static struct property as_property(const struct field *field, const void *value)
{
    switch (field->type) {
    case FIELD_TEXT:
    case FIELD_NULLABLE_TEXT:
        return text_property(field->name, *(const char *const *)value);
    case FIELD_CHOICE:
        return text_property(field->name, field->names[*(const int *)value]);
    case FIELD_NUMBER:
        if (field->is_flag && !isnan(*(const double *)value))
            return (struct property){field->name, PROPERTY_FLAG, NULL, *(const double *)value};
        return (struct property){field->name, PROPERTY_NUMBER, NULL, *(const double *)value};
    case FIELD_COUNT:
        return (struct property){field->name, PROPERTY_NUMBER, NULL,
                                 (double)*(const size_t *)value};
    case FIELD_FLAG:
        return (struct property){field->name, PROPERTY_FLAG, NULL, *(const bool *)value};
    default:
        return text_property(field->name, NULL);
    }
}

bool field_single_value(const struct field *field, const void *value, struct property *out)
{
    *out = as_property(field, value);
    return field->type <= FIELD_LAST_SINGLE;
}

bool field_is_empty(const struct field *field, const void *value)
{
    if (field->type == FIELD_OBJECT)
        return field_is_empty(field->shape->fields, field_value(field->shape->fields, value));
    if (field->type == FIELD_CHOICE)
        return *(const int *)value == 0;

    struct property single;
    if (!field_single_value(field, value, &single))
        return list_view(value).count == 0;

    /* Zero is a figure like any other; a count of zero, or false, says nothing. */
    if (field->type == FIELD_NUMBER)
        return isnan(single.number);
    return !single.text && (isnan(single.number) || single.number == 0);
}

struct field field_under_name(const struct field *list, struct shape *rest)
{
    *rest = *list->shape;
    rest->fields++;
    rest->field_count--;
    return rest->field_count == 1 ? *rest->fields
                                  : (struct field){.type = FIELD_OBJECT, .shape = rest};
}

static bool nested_value(const struct field *field, const void *value, const char *path,
                         struct property *out)
{
    if (field->type == FIELD_OBJECT)
        return shape_lookup(field->shape, value, path, out);
    if (field->type != FIELD_PROPERTIES)
        return false;

    const struct property *property = properties_find(value, path);
    if (property)
        *out = *property;
    return property != NULL;
}

bool shape_lookup(const struct shape *shape, const void *object, const char *path,
                  struct property *value)
{
    const size_t length = strcspn(path, ".");

    FOR_EACH_FIELD (field, shape) {
        const void *member = field_value(field, object);
        if (field->type == FIELD_INLINE) {
            if (shape_lookup(field->shape, member, path, value))
                return true;
        } else if (strncmp(field->name, path, length) == 0 && field->name[length] == '\0') {
            if (path[length] == '.')
                return nested_value(field, member, path + length + 1, value);
            return field_single_value(field, member, value);
        }
    }

    return false;
}

static void copy_fields(struct arena *arena, const struct shape *shape, const void *like,
                        void *object);

/* Gives `place`, which holds a shallow copy, memory of its own or that of `like`. */
static void copy_value(struct arena *arena, const struct field *field, const void *like,
                       void *place)
{
    if (field->type == FIELD_TEXT || field->type == FIELD_NULLABLE_TEXT) {
        const char **text = place;
        const char *known = like ? *(const char *const *)like : NULL;
        *text = string_equal(known, *text) ? known : arena_copy(arena, *text);
    } else if (field->type == FIELD_OBJECT || field->type == FIELD_INLINE) {
        copy_fields(arena, field->shape, like, place);
    } else if (field->is_raw) {
        memset(place, 0, sizeof(struct any_list));
    } else if (field->type == FIELD_PROPERTIES && like && properties_equal(like, place)) {
        memcpy(place, like, sizeof(struct properties));
    } else if (field->type > FIELD_LAST_SINGLE && list_view(place).items) {
        const struct field item = field_item(field);
        const struct any_list known = like ? list_view(like) : (struct any_list){0};
        const struct any_list original = list_view(place);
        char *items = arena_alloc(arena, original.count, item.size);
        if (!items)
            return;

        memcpy(items, original.items, original.count * item.size);
        for (size_t i = 0; i < original.count; i++)
            copy_value(arena, &item, i < known.count ? (char *)known.items + i * item.size : NULL,
                       items + i * item.size);
        memcpy(place, &(struct any_list){items, original.count, original.count}, sizeof original);
    }
}

static void copy_fields(struct arena *arena, const struct shape *shape, const void *like,
                        void *object)
{
    FOR_EACH_FIELD (field, shape)
        copy_value(arena, field, like ? field_value(field, like) : NULL,
                   field_place(field, object));
}

void shape_copy_without_raw(struct arena *arena, const struct shape *shape, const void *object,
                            const void *like, void *copy)
{
    memcpy(copy, object, shape->size);
    copy_fields(arena, shape, like, copy);
}
