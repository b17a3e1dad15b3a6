#include "model/properties.h"

#include <math.h>

#include "base/number.h"
#include "base/string.h"

struct property *properties_find(const struct properties *properties, const char *key)
{
    FOR_EACH (struct property, property, properties)
        if (string_equal(property->key, key))
            return property;
    return NULL;
}

double properties_number(const struct properties *properties, const char *key)
{
    const struct property *property = properties_find(properties, key);
    return property && property->kind == PROPERTY_NUMBER ? property->number : (double)NAN;
}

const char *properties_text(const struct properties *properties, const char *key)
{
    const struct property *property = properties_find(properties, key);
    return property && property->kind == PROPERTY_TEXT ? property->text : NULL;
}

bool properties_flag(const struct properties *properties, const char *key)
{
    const struct property *property = properties_find(properties, key);
    return property && property->kind == PROPERTY_FLAG && property->number != 0;
}

void properties_set(struct arena *arena, struct properties *properties, struct property property)
{
    struct property *place = properties_find(properties, property.key);
    if (place)
        *place = property;
    else
        LIST_PUSH(arena, properties, property);
}

void properties_set_number(struct arena *arena, struct properties *properties, const char *key,
                           double number)
{
    properties_set(arena, properties, (struct property){key, PROPERTY_NUMBER, NULL, number});
}

void properties_set_text(struct arena *arena, struct properties *properties, const char *key,
                         const char *text)
{
    properties_set(arena, properties,
                   (struct property){key, text ? PROPERTY_TEXT : PROPERTY_NUMBER, text, NAN});
}

void properties_set_flag(struct arena *arena, struct properties *properties, const char *key,
                         bool flag)
{
    properties_set(arena, properties, (struct property){key, PROPERTY_FLAG, NULL, flag ? 1 : 0});
}

void properties_set_all(struct arena *arena, struct properties *properties,
                        const struct properties *from)
{
    FOR_EACH (const struct property, property, from)
        properties_set(arena, properties, *property);
}

const char *property_as_text(struct arena *arena, const struct property *property)
{
    if (!property || (property->kind == PROPERTY_NUMBER && !isfinite(property->number)))
        return NULL;

    if (property->kind == PROPERTY_TEXT)
        return property->text;
    if (property->kind == PROPERTY_FLAG)
        return property->number != 0 ? "true" : "false";
    return arena_copy(arena, number_exact(property->number).text);
}

bool property_values_equal(const struct property *left, const struct property *right)
{
    if (!left || !right)
        return left == right;
    if (left->kind != right->kind)
        return false;
    if (left->kind == PROPERTY_TEXT)
        return string_equal(left->text, right->text);
    return left->number == right->number || (isnan(left->number) && isnan(right->number));
}

bool properties_equal(const struct properties *left, const struct properties *right)
{
    FOR_EACH (const struct property, property, left)
        if (!property_values_equal(property, properties_find(right, property->key)))
            return false;
    return left->count == right->count;
}
