/* What is shown to people, before it has a format.
 *
 * A view (views/) builds a tree of blocks: headings, sentences, lists, tables and charts. A printer
 * (printers.h) then walks the tree. Views hold plain text and no markup, and printers know nothing
 * of reports. A view that only adds blocks works in every format.
 *
 * Formats differ in their room, and three general notions deal with that. A fold holds what a
 * reader may open; a terminal shows it only with --verbose. A gallery holds pictures, and a printer
 * without pictures passes over it. A stand-in says in words or tables what pictures elsewhere show,
 * and a printer with pictures passes over that.
 *
 * Nothing here fails: when memory runs out the arena remembers it, and nothing is printed. Blocks
 * keep the strings that they are given, except that cells and formatted sentences are copied. */
#pragma once

#include "render/chart/chart.h"

enum tone { TONE_PLAIN, TONE_STRONG, TONE_DIM, TONE_GOOD, TONE_WARNING, TONE_BAD };

enum block_kind {
    /* These hold other blocks. */
    BLOCK_GROUP,   /* Indents them. */
    BLOCK_CHAPTER, /* A heading with an `anchor`, for finding one's way on a long page. */
    BLOCK_SECTION, /* A heading. Its `badge`, in its tone, says how it came out. */
    BLOCK_FOLD,    /* `text` names it. A terminal that leaves it out says `aside` instead. */
    BLOCK_GALLERY, /* Its `layout` arranges them. */
    BLOCK_STAND_IN,
    BLOCK_TABLE, /* Its children are rows, and its `text` is a title or NULL. */
    BLOCK_CHART, /* It has rows, each a label and a value around its marks; or marks of its own. */

    /* These say something. Their children belong under them. */
    BLOCK_SENTENCE, /* Its marks, if any, are the keys of a legend. */
    BLOCK_ITEM,     /* Of a list. */
    BLOCK_WARNING,
    BLOCK_NOTE,
    BLOCK_BYLINE,  /* Short `items` in a row. */
    BLOCK_FACT,    /* A `name` with its `text`, or with its `items`. */
    BLOCK_ADVICE,  /* `text` is what was found, and `aside` what to do. `cells` are its evidence. */
    BLOCK_FIGURE,  /* `name` is a number, drawn large, which `text` explains. */
    BLOCK_COMMAND, /* A line for a shell, which is never broken. */
    BLOCK_BREAK,   /* Begins a new paragraph where a terminal would run on. */

    BLOCK_ROW, /* `text` is a remark on its `cells`. On a page it unfolds to its children. */
    BLOCK_ROW_HEADING, /* Its `text` and `aside` name the rows below it. */
    BLOCK_KIND_COUNT,
};

enum gallery_layout { GALLERY_STACKED, GALLERY_FILLED, GALLERY_HALVES, GALLERY_THIRDS };

struct cell {
    const char *text;
    enum tone tone;
    const char *aside; /* Small print, for which only a page has room. */
    const char *link;  /* The anchor of another block. */
};

LIST_TYPE(cells, struct cell);

/* What a terminal does with a cell that is too long for a column on the left. */
enum overflow { OVERFLOW_CUTS_END, OVERFLOW_CUTS_MIDDLE, OVERFLOW_PUSHES, OVERFLOW_TAKES_LINE };

struct column {
    const char *heading;
    size_t width; /* On a terminal. 0 is as wide as its cells need. */
    bool is_left;
    size_t gap; /* The blanks before a column on the left. */
    enum overflow overflow;
    bool shrinks;       /* It is narrower than `width` if its cells allow. */
    bool hides_heading; /* On a terminal, where its cells speak for themselves. */
    bool is_code;
    bool is_main;     /* A page sets it in bold. */
    bool is_minor;    /* A page shows it only on request. */
    bool is_labelled; /* In a matrix, its heading stands before each cell. */
};

LIST_TYPE(columns, struct column);

#define COLUMNS(array) ((struct columns){(struct column *)(array), COUNT_OF(array)})

struct table {
    struct columns columns;
    const char *remark_heading; /* If its rows may have remarks. */
    struct scale scale;         /* For the marks of its rows. */

    /* Every heading has the same rows under it, so a page can put those side by side. */
    bool is_matrix;

    /* For a terminal, in characters. Without a width for bars it draws no marks. */
    size_t indent;
    size_t remark_indent;
    size_t bar_width;
};

struct block {
    enum block_kind kind;
    const char *text;
    enum tone tone;
    const char *aside;
    const char *name;
    const char *badge;
    const char *anchor; /* What links call it. A figure links to it instead. */
    struct strings items;
    bool is_open; /* A fold that is shown unasked. */
    bool hangs;   /* An item whose further lines are indented. */
    enum gallery_layout layout;

    size_t depth; /* Of a row, among a whole and its parts. */
    struct cells cells;
    struct marks marks;
    enum colour colour; /* Of the marks that have none. */
    const struct table *table;
    const struct chart *chart;

    /* doc_add sets the rest. */
    struct document *document;
    struct arena *arena;
    struct block *first;
    struct block *last;
    struct block *next;
};

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define FOR_EACH_CHILD(child, parent) \
    for (const struct block *child = (parent)->first; child; child = child->next)
/* NOLINTEND(bugprone-macro-parentheses) */

/* What the reader will get. A view asks only to spare work, or to choose how much it says. */
struct medium {
    bool has_folds; /* So it has room for more than one screen. */
    bool has_pictures;
    bool is_verbose;
};

/* These keep a page small however large its reports are. */
enum allowance {
    ALLOW_CHARTS,
    ALLOW_FOLDED_CHARTS,
    ALLOW_LARGE_CHARTS,
    ALLOW_ROWS,
    ALLOWANCE_COUNT,
};

struct document {
    struct medium medium;
    const char *kind;  /* As in "comparison". */
    const char *title; /* A page begins with this and the subtitle, which may be NULL. */
    const char *subtitle;
    const char *headline; /* Other formats begin with this, if it is not NULL. */
    enum tone tone;       /* Of the headline. */
    struct block body;
    struct block footer; /* Of a page. */

    size_t spent[ALLOWANCE_COUNT];
    size_t small_chart_dots; /* The most samples that one small chart draws. */
    struct block discarded;  /* Takes the place of a block for which there was no memory. */
};

/* Its blocks point to the document, so it must not be moved afterwards. */
void document_init(struct document *document, struct arena *arena, struct medium medium);

/* Each of these appends a block to `parent`, and returns it. None returns NULL. */
struct block *doc_add(struct block *parent, struct block block);
struct block *doc_say(struct block *parent, enum block_kind kind, enum tone tone,
                      const char *format, ...) PRINTF_LIKE(4, 5);
struct block *doc_chapter(struct block *parent, const char *title, const char *anchor);
struct block *doc_section(struct block *parent, const char *title);
struct block *doc_gallery(struct block *parent, enum gallery_layout layout);
struct block *doc_table(struct block *parent, const char *title, struct table table);
struct block *doc_chart(struct block *parent, struct chart chart);
struct block *doc_row(struct block *parent, struct strings texts);

#define DOC_ROW(parent, ...) doc_row(parent, STRINGS(__VA_ARGS__))

/* A block like `model` for each of the texts. */
void doc_add_each(struct block *parent, struct block model, struct strings texts);

void doc_break(struct block *parent);
void doc_cell(struct block *row, struct cell cell);
void doc_mark(struct block *block, struct mark mark);
void doc_key(struct block *block, enum colour colour, const char *label);

/* Takes one from an allowance. False if none is left, or if there are no pictures anyway. */
bool doc_spend(const struct block *block, enum allowance allowance);

static inline const struct medium *doc_medium(const struct block *block)
{
    return &block->document->medium;
}

/* For printers: the characters that the longest of a column's heading and cells takes. */
size_t table_measure(const struct block *table, size_t column);

/* For printers without small print: the text of a heading, with its aside in brackets. */
const char *block_heading(const struct block *block);
