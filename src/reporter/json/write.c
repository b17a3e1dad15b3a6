#include "reporter/json/write.h"

#include <math.h>

#include "base/number.h"
#include "base/utf8.h"

struct writer {
    struct text *out;
    size_t depth;
    bool is_on_one_line;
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
    if (writer->is_on_one_line) {
        text_add(writer->out, writer->is_first ? "" : ", ");
    } else {
        text_add(writer->out, writer->is_first ? "\n" : ",\n");
        text_repeat(writer->out, " ", writer->depth);
    }
    writer->is_first = false;

    if (key) {
        json_write_string(writer->out, key);
        text_add(writer->out, ": ");
    }
}

static void close_with(struct writer *writer, const char *bracket)
{
    writer->depth--;
    if (!writer->is_first && !writer->is_on_one_line) {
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
    const size_t item_size = field_item(field).size;
    const bool is_by_name = field->notation == NOTATION_BY_NAME;
    const bool was_on_one_line = writer->is_on_one_line;
    struct shape rest;
    const struct field item_field = is_by_name ? field_under_name(field, &rest) : field_item(field);

    /* Even within a line, as the steps of a group are. */
    if (field->has_short_items)
        writer->is_on_one_line = false;

    open_with(writer, is_by_name ? "{" : "[");
    for (size_t i = 0; i < view.count; i++) {
        const void *item = (const char *)view.items + i * item_size;
        next_line(writer, is_by_name ? *(const char *const *)item : NULL);

        struct writer inner = *writer;
        inner.is_on_one_line |= field->has_short_items;
        write_value(&inner, &item_field, field_value(&item_field, item));
    }
    close_with(writer, is_by_name ? "}" : "]");
    writer->is_on_one_line = was_on_one_line;
}

static void write_fields(struct writer *writer, const struct shape *shape, const void *object)
{
    FOR_EACH_FIELD (field, shape) {
        const void *value = field_value(field, object);
        if (field->type == FIELD_INLINE) {
            write_fields(writer, field->shape, value);
        } else if (!field->omit_empty || !field_is_empty(field, value)) {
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
    if (field->notation == NOTATION_DURATION)
        text_format(writer->out, "\"%sus\"",
                    number_exact((double)*(const size_t *)value / NS_PER_US).text);
    else if (field_single_value(field, value, &single))
        write_single(writer->out, &single);
    else if (field->type == FIELD_OBJECT)
        write_object(writer, field->shape, value);
    else if (field->type == FIELD_PROPERTIES)
        write_properties(writer, value);
    else if (field->type == FIELD_NUMBERS ||
             (field->type == FIELD_STRINGS && !field->has_short_items))
        write_row(writer->out, field->type, value);
    else
        write_list(writer, field, value);
}

void json_write(struct text *out, const struct shape *shape, const void *object)
{
    write_object(&(struct writer){.out = out}, shape, object);
    text_add(out, "\n");
}
