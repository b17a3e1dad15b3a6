#include "reporter/html/change_rows.h"

#include "base/quantile.h"
#include "reporter/html/bars.h"
#include "reporter/html/plot.h"
#include "reporter/wording/comparison.h"
#include "reporter/wording/report.h"

enum { MOST_DOTS = 60, MOST_NOTABLE_ROWS = 24 };

struct table {
    struct page *page;
    double threshold;
    struct scale scale;
};

LIST_TYPE(selection, const struct compared_result *);

static void select_row(struct page *page, struct selection *rows,
                       const struct compared_result *result)
{
    if (list_reserve(page->arena, rows, sizeof(const struct compared_result *), 1))
        rows->items[rows->count++] = result;
}

/* Intervals may run off the axis, so that one wild result does not crush the others. */
static struct scale ratio_scale(const struct selection *rows, double threshold)
{
    const double least = pow(1 + fmax(threshold, 0.02), 2.5);
    struct extent extent = {1 / least, least};
    FOR_EACH (const struct compared_result *, row, rows) {
        const double ratio = (*row)->ratio;
        if (ratio > 0) {
            extent_include(&extent, fmax((*row)->ratio_low, ratio / 1.5) / 1.03);
            extent_include(&extent, fmin((*row)->ratio_high, ratio * 1.5) * 1.03);
        }
    }
    return (struct scale){fmax(extent.low, 1e-6), fmin(extent.high, 1e6), QUANTITY_COUNT,
                          SPACING_LOG};
}

/* "×1" first, and then the roundest factors that have room beside those already chosen. */
static void add_ratio_axis(const struct table *table)
{
    static const double factors[] = {1,   10,  0.1, 2,   0.5,  100, 0.01, 5,
                                     0.2, 1.5, 1.2, 0.8, 1000, 3,   1.05, 0.95};
    double taken[COUNT_OF(factors)];
    size_t count = 0;
    page_write(table->page, "<svg class=\"axis\">");
    for (size_t i = 0; i < COUNT_OF(factors); i++) {
        const double place = scale_place(&table->scale, factors[i]);
        bool has_room = place > 0 && place < 1;
        for (size_t other = 0; other < count; other++)
            has_room &= fabs(place - taken[other]) > 0.13;
        if (!has_room)
            continue;
        taken[count++] = place;
        page_write(table->page, "<text x=\"%s\" y=\"13\">×%s</text>", plot_percent(place).text,
                   scale_label(&table->scale, factors[i]).text);
    }
    page_write(table->page, "</svg>");
}

static void add_ratio(const struct table *table, const struct compared_result *result)
{
    struct page *page = table->page;
    const struct scale *scale = &table->scale;
    const double from = scale_place(scale, 1 / (1 + table->threshold));
    const double to = scale_place(scale, 1 + table->threshold);
    const struct number_text one = plot_percent(scale_place(scale, 1));
    page_write(page,
               "<svg class=\"ratio\" data-chart=\"ratio\">"
               "<rect class=\"band\" x=\"%s\" width=\"%s\" height=\"100%%\"/>"
               "<line class=\"mark\" x1=\"%s\" x2=\"%s\" y2=\"100%%\"/>",
               plot_percent(from).text, plot_percent(to - from).text, one.text, one.text);
    if (result->ratio > 0) {
        bars_interval(page, scale, (struct extent){result->ratio_low, result->ratio_high}, "line");
        page_write(
            page,
            "<circle cx=\"%s\" cy=\"50%%\" r=\"5\"><title>%s; 90%% interval %s</title></circle>",
            plot_percent(scale_place(scale, result->ratio)).text,
            comparison_result_figures(page->arena, result),
            comparison_result_interval(page->arena, result));
    }
    page_write(page, "</svg>");
}

/* Dots go in turn to five heights, so that equal values do not hide one another. */
static void add_side(struct page *page, const struct scale *scale, const char *side,
                     const struct numbers *values, double centre)
{
    const enum result_unit unit = (enum result_unit)scale->quantity;
    const struct number_text at = plot_percent(scale_place(scale, centre));
    const struct numbers sorted = numbers_sorted(page->arena, values);
    const size_t dots = sorted.count < MOST_DOTS ? sorted.count : MOST_DOTS;
    page_write(page, "<span>%s</span><svg class=\"%s\">", side, side);
    for (size_t i = 0; i < dots; i++) {
        const double value = sorted.items[dots > 1 ? i * (sorted.count - 1) / (dots - 1) : 0];
        page_write(page, "<circle cx=\"%s\" cy=\"%zu\" r=\"4\"><title>%s</title></circle>",
                   plot_percent(scale_place(scale, value)).text, 5 + i * 2 % 5 * 4,
                   wording_value(unit, value).text);
    }
    if (!isnan(centre))
        page_write(page, "<line class=\"ink\" x1=\"%s\" x2=\"%s\" y2=\"100%%\"/>", at.text,
                   at.text);
    page_write(page, "</svg><b>%s</b>", wording_value(unit, centre).text);
}

static bool has_sides(const struct compared_result *result)
{
    return result->base_values.count > 0 && result->new_values.count > 0;
}

static void add_before_after(struct page *page, const struct compared_result *result,
                             const char *title)
{
    struct extent extent = NO_EXTENT;
    FOR_EACH (const double, value, &result->base_values)
        extent_include(&extent, *value);
    FOR_EACH (const double, value, &result->new_values)
        extent_include(&extent, *value);
    const struct scale scale = scale_around(extent, result->base, (enum quantity)result->unit);
    figure_open(page, "", title,
                arena_format(page->arena, "The %s of each process; %s clock%s.",
                             statistic_names[result->statistic], result_clock_names[result->clock],
                             scale_remark(&scale)));
    figure_end_caption(page);
    page_write(page, "<div class=\"bars sides\" data-chart=\"before-after\">");
    add_side(page, &scale, "base", &result->base_values, result->base);
    add_side(page, &scale, "new", &result->new_values, result->new);
    bars_close(page, &scale);
}

static void add_row(const struct table *table, const struct compared_result *result)
{
    struct page *page = table->page;
    struct arena *arena = page->arena;
    page_write(page,
               "<details class=\"row change-row %s\"><summary><code>%s</code><span>%s</span>"
               "<span>%s</span><b>%s</b><span class=\"verdict\">%s</span>",
               verdict_names[result->verdict], comparison_result_name(arena, result),
               wording_value(result->unit, result->base).text,
               wording_value(result->unit, result->new).text,
               comparison_result_change(arena, result), comparison_result_verdict(arena, result));
    add_ratio(table, result);
    page_write(page, "</summary><p class=\"dim\">");
    if (!isnan(result->delta))
        page_write(page, "%s; 90%% interval %s. ", comparison_result_figures(arena, result),
                   comparison_result_interval(arena, result));
    page_write(page, "%s</p>", result->reason);
    if (has_sides(result) && page_spend(&page->folded_charts_left)) {
        page_write(page, "<div class=\"grid\">");
        add_before_after(page, result, NULL);
        page_write(page, "</div>");
    }
    page_write(page, "</details>\n");
}

static void add_table(struct page *page, const struct selection *rows, double threshold)
{
    const struct table table = {page, threshold, ratio_scale(rows, threshold)};
    page_write(page, "<div class=\"changes\"><div class=\"row change-row head\"><div>result</div>"
                     "<span>base</span><span>new</span><span>change</span><span>verdict</span>");
    add_ratio_axis(&table);
    page_write(page, "</div>\n");
    size_t shown = 0;
    while (shown < rows->count && page_spend(&page->rows_left))
        add_row(&table, rows->items[shown++]);
    if (shown < rows->count)
        page_write(page,
                   "<p class=\"dim\">And %zu more: <code>--format json</code> has them all.</p>",
                   rows->count - shown);
    page_write(page, "</div>");
}

static bool is_primary_median(const struct compared_result *result)
{
    return result->role == ROLE_PRIMARY && result->statistic == STATISTIC_MEDIAN;
}

static void add_primary_figures(struct page *page, const struct selection *rows)
{
    page_write(page, "<div class=\"grid thirds\">");
    FOR_EACH (const struct compared_result *, row, rows)
        if (is_primary_median(*row) && has_sides(*row) && page_spend(&page->figures_left))
            add_before_after(page, *row, (*row)->id);
    page_write(page, "</div>");
}

void change_rows(struct page *page, const struct compared_results *results, double threshold,
                 bool unfolds)
{
    struct selection first = {0};
    struct selection folded = {0};
    size_t folded_failures = 0;
    FOR_EACH (const struct compared_result, result, results)
        if (is_primary_median(result) && comparison_result_is_notable(result))
            select_row(page, &first, result);
    FOR_EACH (const struct compared_result, result, results) {
        const bool is_notable = comparison_result_is_notable(result);
        if (is_notable && is_primary_median(result))
            continue;
        const bool is_first = is_notable && first.count < MOST_NOTABLE_ROWS;
        select_row(page, is_first ? &first : &folded, result);
        folded_failures += !is_first && compared_result_fails(result);
    }
    if (first.count > 0)
        add_table(page, &first, threshold);
    if (folded.count > 0) {
        page_write(page, "<details class=\"all\"%s><summary>%zu other result%s",
                   unfolds ? " open" : "", folded.count, folded.count == 1 ? "" : "s");
        if (folded_failures > 0)
            page_write(page, ", of which %zu got worse", folded_failures);
        page_write(page, "</summary>");
        add_table(page, &folded, threshold);
        page_write(page, "</details>");
    }
    add_primary_figures(page, &first);
}
