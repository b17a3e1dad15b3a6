/* A shape lists a struct's fields under their JSON names. The JSON reader and writer, the wire
 * and the library's accessors all walk shapes, so a new field is added in one place. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "model/properties.h"

enum field_type {
    FIELD_TEXT,          /* const char *, never NULL */
    FIELD_NULLABLE_TEXT, /* const char * */
    FIELD_NUMBER,        /* double; NaN is null */
    FIELD_COUNT,         /* size_t */
    FIELD_FLAG,          /* bool */
    FIELD_CHOICE,        /* an enum, by .names */
    FIELD_PROPERTIES,    /* struct properties */
    FIELD_NUMBERS,       /* struct numbers */
    FIELD_NUMBER_LISTS,  /* struct number_lists */
    FIELD_STRINGS,       /* struct strings; items may be NULL */
    FIELD_OBJECT,        /* a struct of .shape */
    FIELD_INLINE,        /* a struct of .shape, whose fields stand among its owner's */
    FIELD_LIST,          /* a list of structs of .shape */
    FIELD_PLAIN_LIST,    /* a list of pointer-free structs of .shape->size; not for JSON */

    FIELD_LAST_SINGLE = FIELD_CHOICE, /* The types up to here hold one value. */
};

/* How a field is written in JSON, where that is made to suit people. */
enum notation {
    NOTATION_PLAIN,
    NOTATION_SIZE,           /* A count of bytes, which may be given as "4KiB". */
    NOTATION_DURATION,       /* A count of nanoseconds, as in "12.5us". */
    NOTATION_TEXT_OR_NUMBER, /* A text, which may be given as a number. */
    /* A list as an object, whose keys are the items' first fields. Under each key stands the second
     * field if there are only two, and else an object of the others. */
    NOTATION_BY_NAME,
};

struct field {
    const char *name;
    enum field_type type;
    size_t offset;
    const struct shape *shape;
    const char *const *names; /* Ends with NULL. */
    size_t size;              /* Of an item: only field_item sets it. */
    bool required;            /* A file without it is refused. */
    bool omit_empty;          /* Not written while it holds nothing. */
    bool is_raw;              /* Samples or events, which --no-raw leaves out. */
    bool is_flag;             /* FIELD_NUMBER: it is 1, 0 or NaN, for true, false or null. */
    bool null_items;          /* FIELD_STRINGS: a file may hold nulls here. */
    enum notation notation;
    bool has_short_items; /* Each is written on one line. */
};

struct shape {
    size_t size;
    const struct field *fields;
    size_t field_count;
};

#define FIELD(owner, member, field_type) \
    .name = #member, .type = (field_type), .offset = offsetof(struct owner, member)
#define SHAPE(owner, field_table)                                \
    {                                                            \
        sizeof(struct owner), field_table, COUNT_OF(field_table) \
    }

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define FOR_EACH_FIELD(each, of_shape)                  \
    for (const struct field *each = (of_shape)->fields; \
         each < (of_shape)->fields + (of_shape)->field_count; each++)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline void *field_place(const struct field *field, void *object)
{
    return (char *)object + field->offset;
}

static inline const void *field_value(const struct field *field, const void *object)
{
    return (const char *)object + field->offset;
}

/* Describes an item of a field that is a list, as if the item were a field of its own. */
struct field field_item(const struct field *field);

/* False for a field that holds more than one value. */
bool field_single_value(const struct field *field, const void *value, struct property *out);

/* Whether it is as shape_clear leaves it. An object is, if its first field is. */
bool field_is_empty(const struct field *field, const void *value);

/* For NOTATION_BY_NAME: describes what stands under the key of an item. */
struct field field_under_name(const struct field *list, struct shape *rest);

/* Makes an object empty: zero, with "" for texts and NaN for numbers. */
void shape_clear(const struct shape *shape, void *object);

/* Appends an empty object to a list of them and returns it, or NULL. */
void *shape_add(struct arena *arena, const struct shape *shape, void *list);

/* A deep copy, without the raw fields. Where `like`, an earlier such copy or NULL, has the same
 * text or properties, they are shared. */
void shape_copy_without_raw(struct arena *arena, const struct shape *shape, const void *object,
                            const void *like, void *copy);

/* Finds a field by name, with dots for nested objects, and a property by its key after the dot.
 * Gives its value as a property; false for what is absent or is no single value. */
bool shape_lookup(const struct shape *shape, const void *object, const char *path,
                  struct property *value);
