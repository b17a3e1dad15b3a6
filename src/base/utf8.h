/* UTF-8, and making text from drivers and files safe to show. */
#pragma once

#include <stdint.h>

#include "base/text.h"

enum { UTF8_REPLACEMENT = 0xFFFD };

/* Decodes one character and moves the cursor on. A malformed byte gives UTF8_REPLACEMENT. */
uint32_t utf8_next(const char **cursor);
void utf8_add(struct text *text, uint32_t character);

/* Converts text that begins with UTF-16's byte order mark. False if it is not valid UTF-16, or if
 * `utf8` has run out of memory. It may change `utf16`. */
bool utf8_from_utf16(struct text *utf16, struct text *utf8);

/* Takes a file's byte order mark off, and converts it if that is UTF-16's. */
MUST_CHECK bool utf8_decode(struct text *bytes, struct error *error);

/* Adds somebody else's text so that it cannot steer a terminal or break a line. */
void utf8_add_printable(struct text *text, const char *string);

/* A trimmed, printable, valid copy. */
const char *utf8_clean(struct arena *arena, const char *string);

/* In characters, which is near enough to columns for the names of devices. */
size_t utf8_width(const char *string);
