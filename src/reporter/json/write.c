#include "reporter/json/write.h"

#include <math.h>

#include "base/number.h"
#include "base/utf8.h"

struct writer {
    struct text *out;
    size_t depth;
    bool is_first; /* Nothing is in the open object or array yet. */
};

void json_write_string(struct text *out, const char *string)
{
    if (!string) {
        text_add(out, "null");
        return;
    }

    text_add(out, "\"");
    while (*string) {
        const uint32_t character = utf8_next(&string);
        const char plain = (char)character;
        if (character == '"' || character == '\\')
            text_format(out, "\\%c", plain);
        else if (character >= ' ' && character <= '~')
            text_add_bytes(out, &plain, 1);
        else if (character < 0x10000)
            text_format(out, "\\u%04x", (unsigned)character);
        else /* As a pair of UTF-16 surrogates. */
            text_format(out, "\\u%04x\\u%04x", (unsigned)(0xD7C0 + (character >> 10)),
                        (unsigned)(0xDC00 + (character & 0x3FF)));
    }
    text_add(out, "\"");
}

static void write_number(struct text *out, double number)
{
    text_add(out, isfinite(number) ? number_exact(number).text : "null");
}

static void open_with(struct writer *writer, const char *bracket)
{
    text_add(writer->out, bracket);
    writer->depth++;
    writer->is_first = true;
}

static void next_line(struct writer *writer, const char *key)
{
    text_add(writer->out, writer->is_first ? "\n" : ",\n");
    text_repeat(writer->out, " ", writer->depth);
    writer->is_first = false;

    if (key) {
        json_write_string(writer->out, key);
        text_add(writer->out, ": ");
    }
}

static void close_with(struct writer *writer, const char *bracket)
{
    writer->depth--;
    if (!writer->is_first) {
        text_add(writer->out, "\n");
        text_repeat(writer->out, " ", writer->depth);
    }

    text_add(writer->out, bracket);
    writer->is_first = false;
}

static void write_single(struct text *out, const struct property *value)
{
    if (value->kind == PROPERTY_TEXT)
        json_write_string(out, value->text);
    else if (value->kind == PROPERTY_FLAG)
        text_add(out, value->number != 0 ? "true" : "false");
    else
        write_number(out, value->number);
}

/* On one line, for there may be a million items. */
static void write_row(struct text *out, enum field_type type, const void *list)
{
    const struct any_list view = list_view(list);

    text_add(out, "[");
    for (size_t i = 0; i < view.count; i++) {
        if (i > 0)
            text_add_bytes(out, ",", 1);
        if (type == FIELD_STRINGS)
            json_write_string(out, ((const char *const *)view.items)[i]);
        else
            write_number(out, ((const double *)view.items)[i]);
    }
    text_add(out, "]");
}

static void write_properties(struct writer *writer, const struct properties *properties)
{
    open_with(writer, "{");
    FOR_EACH (const struct property, property, properties) {
        next_line(writer, property->key);
        write_single(writer->out, property);
    }
    close_with(writer, "}");
}

static void write_value(struct writer *writer, const struct field *field, const void *value);

static void write_list(struct writer *writer, const struct field *field, const void *list)
{
    const struct any_list view = list_view(list);
    const struct field item_field = field_item(field);

    open_with(writer, "[");
    for (size_t i = 0; i < view.count; i++) {
        next_line(writer, NULL);
        write_value(writer, &item_field, (const char *)view.items + i * item_field.size);
    }
    close_with(writer, "]");
}

static bool is_empty(const struct field *field, const void *value)
{
    struct property single;
    if (!field_single_value(field, value, &single))
        return field->type != FIELD_OBJECT && list_view(value).count == 0;

    /* Zero is a figure like any other; a count of zero, or false, says nothing. */
    if (field->type == FIELD_NUMBER)
        return isnan(single.number);
    return !single.text && (isnan(single.number) || single.number == 0);
}

static void write_fields(struct writer *writer, const struct shape *shape, const void *object)
{
    FOR_EACH_FIELD (field, shape) {
        const void *value = field_value(field, object);
        if (field->type == FIELD_INLINE) {
            write_fields(writer, field->shape, value);
        } else if (!field->omit_empty || !is_empty(field, value)) {
            next_line(writer, field->name);
            write_value(writer, field, value);
        }
    }
}

static void write_object(struct writer *writer, const struct shape *shape, const void *object)
{
    open_with(writer, "{");
    write_fields(writer, shape, object);
    close_with(writer, "}");
}

static void write_value(struct writer *writer, const struct field *field, const void *value)
{
    struct property single;
    if (field_single_value(field, value, &single))
        write_single(writer->out, &single);
    else if (field->type == FIELD_OBJECT)
        write_object(writer, field->shape, value);
    else if (field->type == FIELD_PROPERTIES)
        write_properties(writer, value);
    else if (field->type == FIELD_NUMBERS || field->type == FIELD_STRINGS)
        write_row(writer->out, field->type, value);
    else
        write_list(writer, field, value);
}

void json_write(struct text *out, const struct shape *shape, const void *object)
{
    write_object(&(struct writer){.out = out}, shape, object);
    text_add(out, "\n");
}
