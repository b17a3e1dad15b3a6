#include "reporter/json/parse.h"

#include <string.h>

#include "base/string.h"
#include "base/utf8.h"
#include "model/report.h"

#define WHITESPACE " \t\r\n"
#define UTF8_BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define UTF8_REPLACEMENT_BYTES "\xEF\xBF\xBD"

/* Each kind of UTF-16 surrogate carries ten bits of a character. */
#define SURROGATE_BITS 0x3FFU
#define HIGH_SURROGATE 0xD800U
#define LOW_SURROGATE 0xDC00U

/* The text as code units, so that limits are checked before a second copy is made. */
struct code_units {
    const unsigned char *bytes;
    size_t count;
    bool is_utf16;
    bool is_big_endian;
};

static uint32_t unit_at(const struct code_units *units, size_t index)
{
    if (!units->is_utf16)
        return units->bytes[index];

    const unsigned char *pair = units->bytes + 2 * index;
    if (units->is_big_endian)
        return (uint32_t)pair[0] << 8 | pair[1];
    return (uint32_t)pair[1] << 8 | pair[0];
}

static struct code_units detect_encoding(const struct text *text)
{
    const unsigned char *bytes = (const unsigned char *)text_string(text);

    if (text->length >= 2) {
        if (memcmp(bytes, "\xFF\xFE", 2) == 0 || memcmp(bytes, "\xFE\xFF", 2) == 0)
            return (struct code_units){bytes + 2, text->length / 2 - 1, true, bytes[0] == 0xFE};

        /* Without a byte order mark: JSON begins in ASCII, so half of its first unit is zero. */
        if ((bytes[0] == 0) != (bytes[1] == 0))
            return (struct code_units){bytes, text->length / 2, true, bytes[0] == 0};
    }

    return (struct code_units){.bytes = bytes, .count = text->length};
}

/* `is_open` tells whether the text ends inside a string, an array or an object. */
static MUST_CHECK bool check_limits(const struct code_units *units, bool *is_open,
                                    struct error *error)
{
    size_t values = 1;
    size_t depth = 0;
    bool in_string = false;

    for (size_t i = 0; i < units->count; i++) {
        const uint32_t unit = unit_at(units, i);
        if (unit == '"') {
            in_string = !in_string;
        } else if (in_string) {
            if (unit == '\\')
                i++;
        } else if (unit == ']' || unit == '}') {
            if (depth > 0)
                depth--;
        } else if (unit == ',' || unit == '[' || unit == '{') {
            values++;
            if (values > REPORT_MAX_VALUES)
                return FAIL(error, ERROR_FILE, "more than the limit of %d million values",
                            REPORT_MAX_VALUES / 1000000);

            if (unit != ',')
                depth++;
            if (depth > REPORT_MAX_DEPTH)
                return FAIL(error, ERROR_FILE, "nested deeper than the limit of %d",
                            REPORT_MAX_DEPTH);
        }
    }

    *is_open = in_string || depth > 0;
    return true;
}

static bool is_surrogate(uint32_t unit, uint32_t kind)
{
    return (unit & ~SURROGATE_BITS) == kind;
}

/* Running out of memory shows in the text. */
static void convert_to_utf8(struct text *text, const struct code_units *units)
{
    if (!units->is_utf16)
        return;

    struct text converted = {0};
    for (size_t i = 0; i < units->count; i++) {
        const uint32_t unit = unit_at(units, i);
        if (is_surrogate(unit, HIGH_SURROGATE) && i + 1 < units->count &&
            is_surrogate(unit_at(units, i + 1), LOW_SURROGATE)) {
            i++;
            utf8_add(&converted, 0x10000 + ((unit & SURROGATE_BITS) << 10) +
                                     (unit_at(units, i) & SURROGATE_BITS));
        } else if (is_surrogate(unit, HIGH_SURROGATE) || is_surrogate(unit, LOW_SURROGATE)) {
            utf8_add(&converted, UTF8_REPLACEMENT);
        } else {
            utf8_add(&converted, unit);
        }
    }

    text_release(text);
    *text = converted;
}

static MUST_CHECK bool fail_at(const char *begin, const char *place, const char *cause,
                               struct error *error)
{
    size_t line = 1;
    const char *line_begin = begin;
    for (const char *cursor = begin; cursor < place; cursor++) {
        if (*cursor == '\n') {
            line++;
            line_begin = cursor + 1;
        }
    }

    return FAIL(error, ERROR_FILE, "line %zu, column %zu: %s", line,
                (size_t)(place - line_begin) + 1, cause);
}

static MUST_CHECK bool check_encoding(const char *begin, const char *end, struct error *error)
{
    for (const char *cursor = begin; cursor < end;) {
        const char *place = cursor;
        if (*cursor == '\0')
            return fail_at(begin, place, "a zero byte; this is not a JSON text", error);

        if ((unsigned char)*cursor < 0x80)
            cursor++;
        else if (utf8_next(&cursor) == UTF8_REPLACEMENT &&
                 !string_starts_with(place, UTF8_REPLACEMENT_BYTES))
            return fail_at(begin, place,
                           "not UTF-8 text; if this is a report, unpack it or save it as UTF-8",
                           error);
    }

    return true;
}

static MUST_CHECK bool parse_object(const char *begin, const char *end, bool is_open, cJSON **tree,
                                    struct error *error)
{
    const char *first = begin + strspn(begin, WHITESPACE);
    if (first == end)
        return FAIL(error, ERROR_FILE, "the file is empty");
    if (*first != '{')
        return fail_at(begin, first, "not a cllatency report, which is a JSON object", error);

    const char *stop = begin;
    *tree = cJSON_ParseWithLengthOpts(begin, (size_t)(end - begin), &stop, false);
    if (*tree) {
        stop += strspn(stop, WHITESPACE);
        if (stop != end)
            return fail_at(begin, stop, "more text after the end of the JSON", error);
        return true;
    }

    if (is_open && !strchr(stop, '}'))
        return fail_at(begin, end, "the JSON ends too early; the file is truncated", error);

    /* Python writes these by default. */
    if (string_starts_with(stop, "NaN") || string_starts_with(stop, "Infinity") ||
        string_starts_with(stop, "-Infinity"))
        return fail_at(begin, stop, "not valid JSON, which has no NaN or Infinity; write null",
                       error);
    return fail_at(begin, stop, "not valid JSON", error);
}

bool json_parse(struct text *bytes, cJSON **tree, struct error *error)
{
    const struct code_units units = detect_encoding(bytes);
    bool is_open = false;
    TRY(check_limits(&units, &is_open, error));

    convert_to_utf8(bytes, &units);
    TRY(text_check(bytes, error));

    const char *begin = text_string(bytes);
    const char *end = begin + bytes->length;
    if (string_starts_with(begin, UTF8_BYTE_ORDER_MARK))
        begin += strlen(UTF8_BYTE_ORDER_MARK);
    TRY(check_encoding(begin, end, error));

    return parse_object(begin, end, is_open, tree, error);
}

/* Inside a string the quotes would be escaped, so only a member can match. */
bool json_claims_format(struct text *bytes, const char *format)
{
    const struct code_units units = detect_encoding(bytes);
    convert_to_utf8(bytes, &units);

    const char *text = text_string(bytes);
    if (bytes->failed || text[strspn(text, UTF8_BYTE_ORDER_MARK WHITESPACE)] != '{')
        return false;

    const char key[] = "\"format\"";
    char value[64];
    string_format(value, sizeof value, "\"%s\"", format);

    for (const char *at = strstr(text, key); at; at = strstr(at, key)) {
        at += strlen(key);
        if (string_starts_with(at + strspn(at, ":" WHITESPACE), value))
            return true;
    }

    return false;
}
