/* What several reports show together, as sentences and tables for the text and the Markdown. The
 * text is not escaped yet. */
#pragma once

#include "model/collection.h"

/* A sentence, and some that belong under it. */
struct digest_point {
    const char *words;
    struct strings details;
};

LIST_TYPE(digest_points, struct digest_point);

/* The first is the heading. A row of one cell names those below it. */
LIST_TYPE(digest_table, struct strings);

struct digest_section {
    const char *title;
    struct strings warnings;
    struct digest_points points;
    struct digest_table table;
    bool has_numbered_rows; /* Their names stand whole among the points, and so may be cut. */
    struct strings notes;
};

LIST_TYPE(digest_sections, struct digest_section);

struct digest {
    const char *contents;
    struct strings warnings;
    struct digest_sections sections;
};

struct digest digest_of(struct arena *arena, const struct collection *collection);
