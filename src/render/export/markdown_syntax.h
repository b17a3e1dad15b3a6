/* The pieces of Markdown that reports and comparisons share. */
#pragma once

#include "base/list.h"
#include "base/text.h"

/* Escapes `words`, and puts markup around them. */
void markdown_add(struct text *out, const char *before, const char *words, const char *after);

/* The same where they begin a block, as after "- ". It ends the line. */
void markdown_add_line(struct text *out, const char *before, const char *words);

void markdown_add_row(struct text *out, const char *const *cells, size_t count);

/* A list in a paragraph of its own, or nothing for no items. */
void markdown_add_bullets(struct text *out, struct strings items);
