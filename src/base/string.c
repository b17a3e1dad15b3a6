#include "base/string.h"

#include <stdio.h>
#include <string.h>

#define SPACES " \t\n\v\f\r"

char letter_to_lower(char letter)
{
    return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

void string_vformat(char *buffer, size_t size, const char *format, va_list arguments)
{
    if (vsnprintf(buffer, size, format, arguments) < 0)
        buffer[0] = '\0';
}

void string_format(char *buffer, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    string_vformat(buffer, size, format, arguments);
    va_end(arguments);
}

bool string_equal(const char *left, const char *right)
{
    return left == right || (left && right && strcmp(left, right) == 0);
}

static bool starts_with_any_case(const char *string, const char *prefix)
{
    for (; *prefix; string++, prefix++)
        if (letter_to_lower(*string) != letter_to_lower(*prefix))
            return false;
    return true;
}

bool string_equal_any_case(const char *left, const char *right)
{
    return left && right && strlen(left) == strlen(right) && starts_with_any_case(left, right);
}

bool string_contains_any_case(const char *haystack, const char *needle)
{
    for (; haystack && *haystack; haystack++)
        if (starts_with_any_case(haystack, needle))
            return true;
    return false;
}

bool string_starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

/* As many of its last letters as `suffix` has, or all of a shorter string. */
static const char *ending_for(const char *string, const char *suffix)
{
    return string + strlen(string) - at_most(strlen(suffix), strlen(string));
}

bool string_ends_with(const char *string, const char *suffix)
{
    return string_equal(ending_for(string, suffix), suffix);
}

bool string_ends_with_any_case(const char *string, const char *suffix)
{
    return string_equal_any_case(ending_for(string, suffix), suffix);
}

bool string_list_has(const char *list, char separator, const char *word)
{
    char item[256];
    while (string_next_item(&list, separator, item, sizeof item))
        if (strcmp(item, word) == 0)
            return true;
    return false;
}

bool string_next_item(const char **cursor, char separator, char *item, size_t size)
{
    if (!*cursor)
        return false;
    const char *end = strchr(*cursor, separator);
    const size_t length = end ? (size_t)(end - *cursor) : strlen(*cursor);
    string_format(item, size, "%.*s", (int)length, *cursor);
    const char *trimmed = string_trim(item);
    memmove(item, trimmed, strlen(trimmed) + 1);
    *cursor = end ? end + 1 : NULL;
    return true;
}

bool string_matches_glob(const char *string, const char *pattern)
{
    const char *after_star = NULL;
    const char *star_took_until = NULL;
    while (*string) {
        if (*pattern == '*') {
            after_star = ++pattern;
            star_took_until = string;
        } else if (*pattern == '?' || *pattern == *string) {
            pattern++;
            string++;
        } else if (after_star) {
            pattern = after_star;
            string = ++star_took_until;
        } else {
            return false;
        }
    }
    return pattern[strspn(pattern, "*")] == '\0';
}

char *string_trim(char *string)
{
    string += strspn(string, SPACES);

    size_t length = strlen(string);
    while (length > 0 && strchr(SPACES, string[length - 1]))
        string[--length] = '\0';
    return string;
}

void string_slug(char *slug, size_t size, const char *string)
{
    size_t length = 0;
    for (; *string && length + 1 < size; string++) {
        const char letter = letter_to_lower(*string);
        if ((letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9'))
            slug[length++] = letter;
        else if (length > 0 && slug[length - 1] != '-')
            slug[length++] = '-';
    }
    if (length > 0 && slug[length - 1] == '-')
        length--;
    slug[length] = '\0';
}

uint64_t string_hash(uint64_t seed, const char *string)
{
    const uint64_t prime = UINT64_C(0x100000001b3);
    for (; *string; string++)
        seed = (seed ^ (unsigned char)*string) * prime;
    return seed * prime; /* The terminator counts, so that "ab","c" differs from "a","bc". */
}
