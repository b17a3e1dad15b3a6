/* Text for a terminal of 100 columns. Whatever goes through here cannot steer it. */
#pragma once

#include "render/formats.h"

enum { LAYOUT_COLUMNS = 100 };

enum style { STYLE_PLAIN, STYLE_BOLD, STYLE_DIM, STYLE_GOOD, STYLE_WARNING, STYLE_BAD };

void layout_styled(const struct rendering *rendering, enum style style, const char *string);

/* Padded to `width`. On the left, what is longer loses its end. */
void layout_left(const struct rendering *rendering, size_t width, const char *string);
void layout_right(const struct rendering *rendering, size_t width, const char *string);

/* On the left, but whole: what is longer pushes the rest of its line along. */
void layout_left_whole(const struct rendering *rendering, size_t width, const char *string);

/* Goes on from column `indent`, breaks between words, and ends the line. */
void layout_paragraph(const struct rendering *rendering, size_t indent, enum style style,
                      const char *string);

/* The same for items, which are kept whole and set apart by dots. */
void layout_items(const struct rendering *rendering, size_t indent, const struct strings *items);

/* Ends the line without trailing blanks. */
void layout_end_line(const struct rendering *rendering);
