#include "model/shape.h"

#include <math.h>
#include <string.h>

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
    for (const struct field *field = shape->fields; field < shape->fields + shape->field_count;
         field++) {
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
    const struct property *property =
        field->type == FIELD_PROPERTIES ? properties_find(value, path) : NULL;
    if (property)
        *out = *property;
    return property != NULL;
}

bool shape_lookup(const struct shape *shape, const void *object, const char *path,
                  struct property *value)
{
    const size_t length = strcspn(path, ".");
    for (const struct field *field = shape->fields; field < shape->fields + shape->field_count;
         field++) {
        const void *member = field_value(field, object);
        if (field->type == FIELD_INLINE) {
            if (shape_lookup(field->shape, member, path, value))
                return true;
        } else if (strncmp(field->name, path, length) == 0 && field->name[length] == '\0') {
            return path[length] ? nested_value(field, member, path + length + 1, value)
                                : field_single_value(field, member, value);
        }
    }
    return false;
}
