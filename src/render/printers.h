/* The three printers of a document. Each does all of its own escaping, and knows no report. */
#pragma once

#include "render/document.h"
#include "render/formats.h"

struct printer {
    void (*print)(const struct rendering *rendering, const struct document *document);
    bool has_folds;
    bool has_pictures;
};

extern const struct printer text_printer;
extern const struct printer markdown_printer;
extern const struct printer html_printer;

/* What to write for the byte at `at`, or NULL to keep it. */
typedef const char *substitution(const char *begin, const char *at);

/* Adds other people's text so that it stays text. Control characters are always replaced. */
void escape_with(struct text *out, const char *string, substitution *substitute);

/* For HTML and XML, between tags or in a quoted attribute. */
void escape_markup(struct text *out, const char *string);

/* ASCII only, whatever the locale. */
bool is_ascii_alphanumeric(char letter);
