/* Open-ended facts under string keys: a flat JSON object. */
#pragma once

#include "base/list.h"

enum property_kind { PROPERTY_NUMBER, PROPERTY_TEXT, PROPERTY_FLAG };

struct property {
    const char *key;
    enum property_kind kind;
    const char *text;
    double number; /* NaN is null. A flag is 0 or 1. */
};

LIST_TYPE(properties, struct property);

struct property *properties_find(const struct properties *properties, const char *key);

/* NaN, NULL or false where the key is absent or of another kind. */
double properties_number(const struct properties *properties, const char *key);
const char *properties_text(const struct properties *properties, const char *key);
bool properties_flag(const struct properties *properties, const char *key);

/* These replace an earlier value, and keep the strings without copying them. */
void properties_set(struct arena *arena, struct properties *properties, struct property property);
void properties_set_number(struct arena *arena, struct properties *properties, const char *key,
                           double number);
void properties_set_text(struct arena *arena, struct properties *properties, const char *key,
                         const char *text);
void properties_set_flag(struct arena *arena, struct properties *properties, const char *key,
                         bool flag);
void properties_set_all(struct arena *arena, struct properties *properties,
                        const struct properties *from);

/* The value as text; NULL for null or for no property. */
const char *property_as_text(struct arena *arena, const struct property *property);

/* Either may be NULL. */
bool property_values_equal(const struct property *left, const struct property *right);

/* In any order. */
bool properties_equal(const struct properties *left, const struct properties *right);
