#include "render/html/lineup_table.h"

#include <string.h>

#include "render/wording/lineup.h"
#include "render/wording/report.h"
#include "render/wording/subjects.h"

enum { MOST_WIDE_COLUMNS = 4 };

const char *ratio_class(const struct ratio *ratio)
{
    static const char *const classes[DIRECTION_COUNT] = {
        [DIRECTION_UNCLEAR] = "",
        [DIRECTION_HIGHER] = "higher",
        [DIRECTION_LOWER] = "lower",
    };

    return classes[ratio->direction];
}

void lineup_standings(struct page *page, const struct ratio_table *lineup,
                      const struct strings *names)
{
    const struct strings standings = wording_standings(page->arena, lineup, names);
    FOR_EACH (const char *, standing, &standings)
        page_write(page, "<p class=\"standing\">%s</p>\n", *standing);
}

static void add_ratio(struct page *page, struct ratio ratio)
{
    page_write(page, "<span class=\"%s\">%s</span>", ratio_class(&ratio),
               wording_ratio_with_interval(page->arena, ratio));
}

/* The median and the tail, each followed by its ratio. */
static void add_cell(struct page *page, const struct ratio_cell *cell)
{
    const struct result *result = cell->result;
    const struct number_text median = wording_marked_median(result, cell->caveat);
    if (!ratio_cell_has_figures(cell)) {
        page_write(page, "<td><div><span>%s</span></div></td>", median.text);
        return;
    }

    page_write(page, "<td><div><b title=\"95%%: %s\">%s</b>", wording_interval(page->arena, result),
               median.text);
    if (cell->is_reference)
        page_write(page, "<span>reference</span>");
    else
        add_ratio(page, cell->median);

    page_write(page, "<span>p99 %s</span>", wording_value(result->unit, result->p99).text);
    add_ratio(page, cell->tail);
    page_write(page, "</div></td>");
}

static void add_devices_heading(struct page *page, const struct subjects *entrants)
{
    page_write(page, "<tr><th>Medians and tails</th>");
    FOR_EACH (const struct subject, entrant, entrants)
        page_write(page, "<th>%s<small>%s</small></th>", entrant->unique_name,
                   entrant->distinction);
    page_write(page, "</tr>");
}

/* A row for each factor. */
static void add_scan_heading(struct page *page, const struct subject *subject)
{
    for (size_t i = 0; i < subject->factors.count; i++) {
        const struct factor *factor = &subject->factors.items[i];
        page_write(page, "<tr><th>%s</th>", factor->key);

        FOR_EACH (const struct variant, variant, &subject->variants) {
            const char *label = variant->labels.items[i];
            page_write(page, "<th>%s</th>", label ? label + strlen(factor->key) + 1 : "not set");
        }
        page_write(page, "</tr>");
    }
}

void lineup_table(struct page *page, const struct ratio_table *lineup,
                  const struct subjects *subjects)
{
    page_write(page, "<div class=\"scroll\"><table class=\"lineup %s\"><thead>",
               lineup->runs.count > MOST_WIDE_COLUMNS ? "stacked" : "");
    if (lineup->is_scan)
        add_scan_heading(page, subjects->items);
    else
        add_devices_heading(page, subjects);
    page_write(page, "</thead>\n");

    FOR_EACH (const struct ratio_row, row, &lineup->rows) {
        page_write(page, "<tr><th><b>%s</b> <span>%s clock</span><small>%s</small></th>",
                   wording_label(row->kind), result_clock_names[row->kind->clock], row->kind->id);
        FOR_EACH (const struct ratio_cell, cell, &row->cells)
            add_cell(page, cell);
        page_write(page, "</tr>\n");
    }
    page_write(page, "</table></div>");

    const struct strings notes = wording_lineup_notes(page->arena, lineup);
    page_remarks(page, &notes);
}
