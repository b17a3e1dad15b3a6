#include "render/html/scan.h"

#include "render/html/bars.h"
#include "render/html/lineup_table.h"
#include "render/html/plot.h"
#include "render/html/scan_curve.h"
#include "render/wording/lineup.h"
#include "render/wording/report.h"
#include "render/wording/subjects.h"

static void add_bar(struct page *page, const struct scale *scale, const char *name,
                    const struct ratio_cell *cell)
{
    const struct number_text median = wording_marked_median(cell->result, cell->caveat);
    page_write(page, "<span>%s</span>", name);
    if (!ratio_cell_has_figures(cell)) {
        page_write(page, "<i>%s</i>", median.text);
        return;
    }

    bars_median(page, scale, cell->result);
    page_write(page, "<b>%s <small class=\"%s\">%s</small></b>", median.text,
               ratio_class(&cell->median), wording_ratio(page->arena, cell->median));
}

static void add_bars(struct page *page, const struct strings *names, const struct ratio_row *row)
{
    struct result_group results = {0};
    FOR_EACH (const struct ratio_cell, cell, &row->cells)
        if (cell->result)
            result_group_add(page->arena, &results, cell->result);
    const struct scale scale = scale_from_zero(bars_extent(&results), quantity_of(row->kind));

    figure_open(page, caption_of_result(page, row->kind));
    bars_open(page, "bars choices", "scan-bars");
    for (size_t i = 0; i < row->cells.count; i++)
        add_bar(page, &scale, names->items[i], &row->cells.items[i]);
    bars_close(page, &scale);
}

void scan_card(struct page *page, const struct subject *subject, bool is_one_of_several)
{
    struct arena *arena = page->arena;
    const char *device = JOIN_KNOWN(arena, " · ", subject->name, subject->distinction);
    page_write(page, "<section class=\"card\"><h3>%s <small>%s</small></h3>",
               wording_factors(arena, &subject->factors), is_one_of_several ? device : NULL);

    const struct strings warnings = wording_scan_warnings(arena, subject);
    FOR_EACH (const char *, warning, &warnings)
        page_warn(page, *warning);

    const struct ratio_table lineup = subject->scan;
    const struct strings names = wording_variant_names(arena, subject);
    const struct scan_axis axis = scan_axis_of(arena, subject);
    if (axis.factor)
        scan_legend(page, &axis);
    else
        lineup_standings(page, &lineup, &names);

    page_write(page, "<div class=\"grid %s\">", axis.factor ? "thirds" : "even");
    FOR_EACH (const struct ratio_row, row, &lineup.rows) {
        if (!page_spend(&page->figures_left))
            break;

        if (axis.factor)
            scan_curve(page, &axis, row);
        else
            add_bars(page, &names, row);
    }
    page_write(page, "</div>");

    lineup_table(page, &lineup, &(struct subjects){(struct subject *)subject, 1});
    page_write(page, "</section>\n");
}
