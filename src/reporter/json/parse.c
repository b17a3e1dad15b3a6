#include "reporter/json/parse.h"

#include <string.h>

#include "base/string.h"
#include "base/utf8.h"
#include "model/report.h"

/* The text as code units, so that limits are checked before a second copy is made. */
struct units {
    const unsigned char *bytes;
    size_t count;
    bool is_wide;
    bool is_big_endian;
};

static uint32_t unit_at(const struct units *units, size_t index)
{
    if (!units->is_wide)
        return units->bytes[index];
    const unsigned char *pair = units->bytes + 2 * index;
    return (uint32_t)pair[units->is_big_endian ? 1 : 0] |
           (uint32_t)pair[units->is_big_endian ? 0 : 1] << 8;
}

static struct units find_units(const struct text *text)
{
    const unsigned char *bytes = (const unsigned char *)text_string(text);
    if (text->length >= 2 &&
        ((bytes[0] == 0xFF && bytes[1] == 0xFE) || (bytes[0] == 0xFE && bytes[1] == 0xFF)))
        return (struct units){bytes + 2, text->length / 2 - 1, true, bytes[0] == 0xFE};
    if (text->length >= 2 && (bytes[0] == 0) != (bytes[1] == 0))
        return (struct units){bytes, text->length / 2, true, bytes[0] == 0};
    return (struct units){bytes, text->length, false, false};
}

/* `is_open` tells whether the text ends inside a string, an array or an object. */
static MUST_CHECK bool check_limits(const struct units *units, bool *is_open, struct error *error)
{
    size_t values = 1;
    size_t depth = 0;
    bool in_string = false;
    for (size_t i = 0; i < units->count; i++) {
        const uint32_t unit = unit_at(units, i);
        if (unit == '"') {
            in_string = !in_string;
        } else if (in_string) {
            i += unit == '\\';
        } else if (unit == ']' || unit == '}') {
            depth -= depth > 0;
        } else if (unit == ',' || unit == '[' || unit == '{') {
            depth += unit != ',';
            if (++values > REPORT_MAX_VALUES)
                return FAIL(error, ERROR_FILE, "more than the limit of %d million values",
                            REPORT_MAX_VALUES / 1000000);
            if (depth > REPORT_MAX_DEPTH)
                return FAIL(error, ERROR_FILE, "nested deeper than the limit of %d",
                            REPORT_MAX_DEPTH);
        }
    }
    *is_open = in_string || depth > 0;
    return true;
}

static MUST_CHECK bool narrow(struct text *text, const struct units *units, struct error *error)
{
    struct text narrowed = {0};
    for (size_t i = 0; i < units->count; i++) {
        uint32_t character = unit_at(units, i);
        if (character >> 10 == 0x36 && i + 1 < units->count && unit_at(units, i + 1) >> 10 == 0x37)
            character = 0x10000 + ((character & 0x3FF) << 10 | (unit_at(units, ++i) & 0x3FF));
        utf8_add(&narrowed, character >> 11 == 0x1B ? UTF8_REPLACEMENT : character);
    }
    text_release(text);
    *text = narrowed;
    return text_check(text, error);
}

static MUST_CHECK bool fail_at(const char *begin, const char *place, const char *cause,
                               struct error *error)
{
    size_t line = 1;
    const char *line_begin = begin;
    for (const char *cursor = begin; cursor < place; cursor++) {
        line += *cursor == '\n';
        line_begin = *cursor == '\n' ? cursor + 1 : line_begin;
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
        else if (utf8_next(&cursor) == UTF8_REPLACEMENT && strncmp(place, "\xEF\xBF\xBD", 3) != 0)
            return fail_at(begin, place,
                           "not UTF-8 text; if this is a report, unpack it or save it as UTF-8",
                           error);
    }
    return true;
}

/* Python writes these by default. */
static const char *syntax_fault(const char *place)
{
    if (string_starts_with(place, "NaN") || string_starts_with(place, "Infinity") ||
        string_starts_with(place, "-Infinity"))
        return "not valid JSON, which has no NaN or Infinity; write null";
    return "not valid JSON";
}

bool json_parse(struct text *bytes, cJSON **tree, struct error *error)
{
    const struct units units = find_units(bytes);
    bool is_open = false;
    TRY(check_limits(&units, &is_open, error));
    TRY(!units.is_wide || narrow(bytes, &units, error));
    const char *begin = text_string(bytes);
    const char *end = begin + bytes->length;
    begin += strncmp(begin, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    TRY(check_encoding(begin, end, error));
    const char *first = begin + strspn(begin, " \t\r\n");
    if (first == end)
        return FAIL(error, ERROR_FILE, "the file is empty");
    if (*first != '{')
        return fail_at(begin, first, "not a cllatency report, which is a JSON object", error);
    const char *stop = begin;
    *tree = cJSON_ParseWithLengthOpts(begin, (size_t)(end - begin), &stop, false);
    if (!*tree)
        return is_open && !strchr(stop, '}')
                   ? fail_at(begin, end, "the JSON ends too early; the file is truncated", error)
                   : fail_at(begin, stop, syntax_fault(stop), error);
    stop += strspn(stop, " \t\r\n");
    return stop == end || fail_at(begin, stop, "more text after the end of the JSON", error);
}

/* Inside a string the quotes would be escaped, so only a member can match. */
bool json_claims_format(struct text *bytes, const char *format)
{
    const struct units units = find_units(bytes);
    struct error out_of_memory;
    if (units.is_wide && !narrow(bytes, &units, &out_of_memory))
        return false;

    const char *text = text_string(bytes);
    if (text[strspn(text, "\xEF\xBB\xBF \t\r\n")] != '{')
        return false;

    const char key[] = "\"format\"";
    char value[64];
    string_format(value, sizeof value, "\"%s\"", format);
    for (const char *at = strstr(text, key); at; at = strstr(at, key)) {
        at += strlen(key);
        if (string_starts_with(at + strspn(at, ": \t\r\n"), value))
            return true;
    }
    return false;
}
