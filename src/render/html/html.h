/* The page's printer. A page is one static file that needs no network: page.css and page.js are
 * built into it. page.c prints the frame and the words, table.c the tables, and chart.c the SVG.
 * All three write through write.c. */
#pragma once

#include "render/printers.h"

/* The one way to write into a page. It knows %s, %d, %zu and %%. Every %s is escaped, and may be
 * NULL, so markup can only come from the pattern. */
void html_write(struct text *out, const char *pattern, ...) PRINTF_LIKE(2, 3);

/* A cell's text, with its link and its small print. */
void html_cell(struct text *out, const struct cell *cell);
void html_small_print(struct text *out, const char *aside);

/* Classes of the style sheet. */
const char *html_tone(enum tone tone);
const char *html_colour(enum colour colour);

/* Prints what a row unfolds to, which may be any blocks. */
typedef void children_printer(struct text *out, const struct block *parent);

void html_table(struct text *out, const struct block *block, children_printer *print_children);
void html_chart(struct text *out, const struct block *block);

/* The keys among the marks. */
void html_legend(struct text *out, const struct marks *marks);

/* The marks of a row, and the labels for the head or the foot of a column of those. */
void html_strip(struct text *out, const struct scale *scale, const struct marks *marks);
void html_axis(struct text *out, const struct scale *scale);
