#include "model/shape.h"

#include <math.h>
#include <string.h>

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
        return (struct field){.type = FIELD_OBJECT, .shape = &property_shape};
    case FIELD_NUMBERS:
        return (struct field){.type = FIELD_NUMBER};
    case FIELD_NUMBER_LISTS:
        return (struct field){.type = FIELD_NUMBERS};
    case FIELD_STRINGS:
        return (struct field){.type = field->null_items ? FIELD_NULLABLE_TEXT : FIELD_TEXT};
    default:
        return (struct field){.type = FIELD_OBJECT, .shape = field->shape};
    }
}

size_t field_item_size(const struct field *field)
{
    switch (field->type) {
    case FIELD_PROPERTIES:
        return sizeof(struct property);
    case FIELD_NUMBERS:
        return sizeof(double);
    case FIELD_NUMBER_LISTS:
        return sizeof(struct numbers);
    case FIELD_STRINGS:
        return sizeof(const char *);
    default:
        return field->shape->size;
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

bool field_single_value(const struct field *field, const void *value, struct property *out)
{
    *out = (struct property){field->name, PROPERTY_NUMBER, NULL, NAN};

    switch (field->type) {
    case FIELD_TEXT:
    case FIELD_NULLABLE_TEXT:
        out->text = *(const char *const *)value;
        break;
    case FIELD_CHOICE:
        out->text = field->names[*(const int *)value];
        break;
    case FIELD_NUMBER:
        out->number = *(const double *)value;
        break;
    case FIELD_COUNT:
        out->number = (double)*(const size_t *)value;
        break;
    case FIELD_FLAG:
        out->kind = PROPERTY_FLAG;
        out->number = *(const bool *)value ? 1 : 0;
        break;
    default:
        return false;
    }

    if (out->text)
        out->kind = PROPERTY_TEXT;
    return true;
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
