/* The frame of an HTML page, and the one way to write into it. */
#pragma once

#include "base/number.h"
#include "render/formats.h"

struct page {
    struct arena *arena;
    struct text *out;

    /* These keep a page small however large the report is. */
    size_t folded_charts_left;
    size_t rows_left;
    size_t figures_left;
    size_t features_left;
    size_t small_chart_dots;
};

/* Begins the document, and its header up to the main heading. */
struct page page_open(const struct rendering *rendering, const char *kind, const char *title);

/* Ends the footer, which the caller has begun, and the document. */
void page_close(struct page *page);

/* Knows %s, %d, %zu and %%. Every %s is escaped, so markup can only come from the pattern. */
void page_write(struct page *page, const char *pattern, ...) PRINTF_LIKE(2, 3);

void page_warn(struct page *page, const char *words);
void page_remarks(struct page *page, const struct strings *remarks);
void page_facts(struct page *page, struct properties facts);

/* A copy of `string` with `replacement` for every `letter`. */
const char *page_replace(struct page *page, const char *string, char letter,
                         const char *replacement);

/* Ids and series as people would write them: "gap.one_queue" is "gap: one queue". */
const char *page_in_words(struct page *page, const char *name);

/* Takes one from an allowance, unless none is left. */
bool page_spend(size_t *left);

/* Says which format has the rows that were left out, if any were. */
void page_note_omitted(struct page *page, size_t rows, const char *format);
