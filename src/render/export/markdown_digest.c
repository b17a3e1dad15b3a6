#include "render/export/markdown_digest.h"

#include "render/export/markdown_syntax.h"

/* A word goes first, since other people's text could begin a list or a rule. */
static void add_warnings(struct text *out, const struct strings *warnings)
{
    FOR_EACH (const char *, warning, warnings)
        markdown_add(out, "\n> **Warning:** ", *warning, "\n");
}

static void add_points(struct text *out, const struct digest_points *points)
{
    if (points->count > 0)
        text_add(out, "\n");

    FOR_EACH (const struct digest_point, point, points) {
        markdown_add_line(out, "- ", point->words);
        FOR_EACH (const char *, detail, &point->details)
            markdown_add_line(out, "  - ", *detail);
    }
}

static void add_table(struct text *out, const struct digest_table *table)
{
    const struct strings *heading = &table->items[0];
    text_add(out, "\n");
    markdown_add_row(out, heading->items, heading->count);
    text_add(out, "|---|");
    text_repeat(out, "--:|", heading->count - 1);
    text_add(out, "\n");

    for (const struct strings *row = heading + 1; row < table->items + table->count; row++) {
        if (row->count == 1)
            markdown_add(out, "| **", row->items[0], "** |\n");
        else
            markdown_add_row(out, row->items, row->count);
    }
}

void markdown_digest_sections(struct text *out, const struct digest *digest)
{
    FOR_EACH (const struct digest_section, section, &digest->sections) {
        markdown_add(out, "\n## ", section->title, "\n");
        add_warnings(out, &section->warnings);
        add_points(out, &section->points);

        if (section->table.count > 1)
            add_table(out, &section->table);
        FOR_EACH (const char *, note, &section->notes)
            markdown_add_line(out, "\n", *note);
    }
}

void markdown_digest(struct text *out, const struct digest *digest)
{
    markdown_add_line(out, "\n", digest->contents);
    add_warnings(out, &digest->warnings);
    markdown_digest_sections(out, digest);
}
