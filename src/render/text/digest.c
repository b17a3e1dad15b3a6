#include "render/text/digest.h"

#include <string.h>

#include "base/utf8.h"
#include "render/text/layout.h"
#include "render/wording/digest.h"
#include "render/wording/subjects.h"

enum { MOST_COLUMNS = 8, COLUMN_GAP = 2, ROW_INDENT = 4, NARROWEST_NAME = 12 };

static void add_lines(const struct rendering *rendering, const char *margin, enum style style,
                      const struct strings *lines)
{
    FOR_EACH (const char *, line, lines) {
        layout_styled(rendering, style, margin);
        layout_paragraph(rendering, strlen(margin), style, *line);
    }
}

/* The names get what the figures leave. */
static void measure_columns(const struct digest_table *table, size_t widths[MOST_COLUMNS])
{
    FOR_EACH (const struct strings, row, table) {
        for (size_t i = 0; i < row->count && row->count > 1; i++) {
            const size_t width = utf8_width(row->items[i]) + (i > 0 ? COLUMN_GAP : 0);
            if (width > widths[i])
                widths[i] = width;
        }
    }

    size_t used = ROW_INDENT;
    for (size_t i = 1; i < MOST_COLUMNS; i++)
        used += widths[i];
    widths[0] = at_most(widths[0], LAYOUT_COLUMNS - at_most(used, LAYOUT_COLUMNS - NARROWEST_NAME));
}

static void add_row(const struct rendering *rendering, const struct strings *row,
                    const size_t widths[MOST_COLUMNS], bool may_cut_name)
{
    const char *name = row->items[0];
    text_repeat(rendering->out, " ", ROW_INDENT);

    if (!may_cut_name && utf8_width(name) > widths[0]) {
        layout_paragraph(rendering, ROW_INDENT, STYLE_PLAIN, name);
        text_repeat(rendering->out, " ", ROW_INDENT);
        name = "";
    }

    layout_left(rendering, widths[0], name);
    for (size_t i = 1; i < row->count; i++)
        layout_right(rendering, widths[i], row->items[i]);
    layout_end_line(rendering);
}

static void add_table(const struct rendering *rendering, const struct digest_section *section)
{
    size_t widths[MOST_COLUMNS] = {0};
    measure_columns(&section->table, widths);

    text_add(rendering->out, "\n");
    FOR_EACH (const struct strings, row, &section->table) {
        if (row->count == 1)
            add_lines(rendering, "  ", STYLE_BOLD, row);
        else
            add_row(rendering, row, widths, section->has_numbered_rows);
    }
}

static void add_section(const struct rendering *rendering, const struct digest_section *section)
{
    text_add(rendering->out, "\n");
    layout_paragraph(rendering, 0, STYLE_BOLD, section->title);
    add_lines(rendering, "  ! ", STYLE_WARNING, &section->warnings);

    FOR_EACH (const struct digest_point, point, &section->points) {
        text_add(rendering->out, "  ");
        layout_paragraph(rendering, 2, STYLE_PLAIN, point->words);
        add_lines(rendering, "      ", STYLE_PLAIN, &point->details);
    }

    if (section->table.count > 1)
        add_table(rendering, section);
    if (section->notes.count > 0)
        text_add(rendering->out, "\n");
    add_lines(rendering, "  ", STYLE_DIM, &section->notes);
}

bool text_digest(const struct rendering *rendering, const struct collection *collection)
{
    const struct digest digest = digest_of(rendering->arena, collection);
    if (digest.sections.count == 0)
        return false;

    layout_paragraph(rendering, 0, STYLE_PLAIN, digest.contents);
    add_lines(rendering, "  ! ", STYLE_WARNING, &digest.warnings);
    FOR_EACH (const struct digest_section, section, &digest.sections)
        add_section(rendering, section);

    text_add(rendering->out, "\n");
    if (!rendering->verbose)
        layout_paragraph(rendering, 0, STYLE_DIM,
                         "--verbose adds every report with its findings; -o page.html draws them.");
    return true;
}
