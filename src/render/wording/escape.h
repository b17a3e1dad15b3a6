/* Adds other people's text so that it stays text. All of these also replace control characters. */
#pragma once

#include "base/text.h"

/* For HTML and XML, between tags or in a quoted attribute. */
void escape_markup(struct text *out, const char *string);

/* For a paragraph or a table cell, anywhere but at the start of a line. */
void escape_markdown(struct text *out, const char *string);

/* One field, quoted if need be. What a spreadsheet would compute gets an apostrophe in front. */
void escape_csv(struct text *out, const char *string);

/* Between the quotes of a Prometheus label. */
void escape_label(struct text *out, const char *string);

/* ASCII only, whatever the locale. */
static inline bool escape_is_alphanumeric(char letter)
{
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
           (letter >= '0' && letter <= '9');
}
