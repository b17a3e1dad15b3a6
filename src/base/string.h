/* Helpers for C strings. None depends on the locale. */
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/macros.h"

/* Like snprintf, for text that may be cut short without harm. */
void string_format(char *buffer, size_t size, const char *format, ...) PRINTF_LIKE(3, 4);
void string_vformat(char *buffer, size_t size, const char *format, va_list arguments)
    PRINTF_LIKE(3, 0);

char letter_to_lower(char letter);

/* NULL equals only NULL. */
bool string_equal(const char *left, const char *right);
bool string_equal_any_case(const char *left, const char *right);
bool string_contains_any_case(const char *haystack, const char *needle);
bool string_starts_with(const char *string, const char *prefix);
bool string_ends_with(const char *string, const char *suffix);
bool string_ends_with_any_case(const char *string, const char *suffix);

/* Whether `word` is a whole item of `list`. */
bool string_list_has(const char *list, char separator, const char *word);

/* Copies the next item of a list, trimmed, and moves the cursor on; false after the last. */
bool string_next_item(const char **cursor, char separator, char *item, size_t size);

/* `*` stands for any run of characters and `?` for one. */
bool string_matches_glob(const char *string, const char *pattern);

/* Cuts the end in place and returns the new beginning. */
char *string_trim(char *string);

/* Lower-case letters, digits and single hyphens: safe in ids and file names. */
void string_slug(char *slug, size_t size, const char *string);

/* FNV-1a. Device ids are made of it, so it must never change. */
#define STRING_HASH_SEED UINT64_C(0xcbf29ce484222325)
uint64_t string_hash(uint64_t seed, const char *string);

static inline const char *string_or(const char *string, const char *fallback)
{
    return string && *string ? string : fallback;
}
