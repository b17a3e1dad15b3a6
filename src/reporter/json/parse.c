#include "reporter/json/parse.h"

#include <string.h>

#include "base/string.h"
#include "base/utf8.h"
#include "model/report.h"

#define WHITESPACE " \t\r\n"
#define UTF8_REPLACEMENT_BYTES "\xEF\xBF\xBD"

/* `is_open` tells whether the text ends inside a string, an array or an object. */
static MUST_CHECK bool check_limits(const struct text *json, bool *is_open, struct error *error)
{
    size_t values = 1;
    size_t depth = 0;
    bool in_string = false;

    for (size_t i = 0; i < json->length; i++) {
        const char letter = json->bytes[i];
        if (letter == '"') {
            in_string = !in_string;
        } else if (in_string) {
            if (letter == '\\')
                i++;
        } else if (letter == ']' || letter == '}') {
            if (depth > 0)
                depth--;
        } else if (letter == ',' || letter == '[' || letter == '{') {
            values++;
            if (values > REPORT_MAX_VALUES)
                return FAIL(error, ERROR_FILE, "more than the limit of %d million values",
                            REPORT_MAX_VALUES / 1000000);

            if (letter != ',')
                depth++;
            if (depth > REPORT_MAX_DEPTH)
                return FAIL(error, ERROR_FILE, "nested deeper than the limit of %d",
                            REPORT_MAX_DEPTH);
        }
    }

    *is_open = in_string || depth > 0;
    return true;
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
            return fail_at(begin, place, "a zero byte; if this is JSON, save it as UTF-8", error);

        if ((unsigned char)*cursor < 0x80)
            cursor++;
        else if (utf8_next(&cursor) == UTF8_REPLACEMENT &&
                 !string_starts_with(place, UTF8_REPLACEMENT_BYTES))
            return fail_at(begin, place,
                           "not UTF-8 text; if this is JSON, unpack it or save it as UTF-8", error);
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
        return fail_at(begin, first, "not a cllatency report or workload, which is a JSON object",
                       error);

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
    TRY(utf8_decode(bytes, error));

    bool is_open = false;
    TRY(check_limits(bytes, &is_open, error));

    const char *begin = text_string(bytes);
    const char *end = begin + bytes->length;
    TRY(check_encoding(begin, end, error));

    return parse_object(begin, end, is_open, tree, error);
}
