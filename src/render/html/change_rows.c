#include "render/html/change_rows.h"

#include "base/quantile.h"
#include "render/html/bars.h"
#include "render/html/plot.h"
#include "render/html/ticks.h"
#include "render/wording/comparison.h"
#include "render/wording/report.h"

enum { MOST_DOTS = 60, MOST_NOTABLE_ROWS = 24 };

/* Intervals may run off the axis, so that one wild result does not crush the others. */
static struct scale ratio_scale(const struct compared_results *rows, double threshold)
{
    /* However little changed, the threshold's band leaves room on both sides. */
    const double least = pow(1 + fmax(threshold, 0.02), 2.5);
    struct extent extent = {1 / least, least};

    FOR_EACH (const struct compared_result, row, rows) {
        if (row->judged_ratio > 0) {
            extent_include(&extent, fmax(row->judged_low, row->judged_ratio / 1.5) / 1.03);
            extent_include(&extent, fmin(row->judged_high, row->judged_ratio * 1.5) * 1.03);
        }
    }

    return (struct scale){fmax(extent.low, 1e-6), fmin(extent.high, 1e6), QUANTITY_COUNT,
                          SPACING_LOG};
}

/* "×1" first, and then the roundest factors that have room beside those already chosen. */
static void add_ratio_axis(struct page *page, const struct scale *scale)
{
    static const double factors[] = {1,   10,  0.1, 2,   0.5,  100, 0.01, 5,
                                     0.2, 1.5, 1.2, 0.8, 1000, 3,   1.05, 0.95};
    struct numbers taken = {0};

    page_write(page, "<svg class=\"axis\">");
    for (size_t i = 0; i < COUNT_OF(factors); i++) {
        const double place = scale_place(scale, factors[i]);

        bool has_room = place > 0 && place < 1;
        FOR_EACH (const double, other, &taken)
            has_room &= fabs(place - *other) > 0.13;

        if (has_room) {
            LIST_PUSH(page->arena, &taken, place);
            page_write(page, "<text x=\"%s\" y=\"13\">×%s</text>", plot_percent(place).text,
                       tick_label(scale, factors[i]).text);
        }
    }
    page_write(page, "</svg>");
}

static void add_ratio(struct page *page, const struct scale *scale, double threshold,
                      const struct compared_result *result)
{
    const double from = scale_place(scale, 1 / (1 + threshold));
    const double to = scale_place(scale, 1 + threshold);
    const struct number_text one = plot_x_percent(scale, 1);

    page_write(page,
               "<svg class=\"ratio\" data-chart=\"ratio\">"
               "<rect class=\"band\" x=\"%s\" width=\"%s\" height=\"100%%\"/>"
               "<line class=\"mark\" x1=\"%s\" x2=\"%s\" y2=\"100%%\"/>",
               plot_percent(from).text, plot_percent(to - from).text, one.text, one.text);

    if (result->judged_ratio > 0) {
        bars_interval(page, scale, (struct extent){result->judged_low, result->judged_high},
                      "line");
        page_write(page, "<circle cx=\"%s\" cy=\"50%%\" r=\"5\"><title>%s</title></circle>",
                   plot_x_percent(scale, result->judged_ratio).text,
                   comparison_result_account(page->arena, result));
    }
    page_write(page, "</svg>");
}

/* Too many values are shown by evenly spaced ranks. Dots go in turn to five heights, so that equal
 * values do not hide one another. */
static void add_side(struct page *page, const struct scale *scale, const char *side,
                     const struct numbers *values, double centre)
{
    const enum result_unit unit = (enum result_unit)scale->quantity;
    const struct numbers sorted = numbers_sorted(page->arena, values);
    const size_t dots = sorted.count < MOST_DOTS ? sorted.count : MOST_DOTS;

    page_write(page, "<span>%s</span><svg class=\"%s\">", side, side);
    for (size_t i = 0; i < dots; i++) {
        const size_t rank = dots > 1 ? i * (sorted.count - 1) / (dots - 1) : 0;
        const size_t level = i * 2 % 5;

        page_write(page, "<circle cx=\"%s\" cy=\"%zu\" r=\"4\"><title>%s</title></circle>",
                   plot_x_percent(scale, sorted.items[rank]).text, 5 + 4 * level,
                   wording_value(unit, sorted.items[rank]).text);
    }

    const struct number_text at = plot_x_percent(scale, centre);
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

    const struct caption caption = {
        .title = title,
        .words = arena_format(page->arena, "The %s of each process; %s clock%s.",
                              statistic_names[result->statistic], result_clock_names[result->clock],
                              scale_remark(&scale)),
    };
    figure_open(page, caption);

    bars_open(page, "bars sides", "before-after");
    add_side(page, &scale, "base", &result->base_values, result->base);
    add_side(page, &scale, "new", &result->new_values, result->new);
    bars_close(page, &scale);
}

static void add_row(struct page *page, const struct scale *scale, double threshold,
                    const struct compared_result *result)
{
    struct arena *arena = page->arena;

    page_write(page,
               "<details class=\"row change-row %s\"><summary><code>%s</code><span>%s</span>"
               "<span>%s</span><span>%s</span><b>%s</b><span class=\"verdict\">%s</span>",
               verdict_names[result->verdict], comparison_result_name(arena, result),
               wording_value(result->unit, result->base).text,
               wording_value(result->unit, result->new).text,
               comparison_result_change(arena, result), comparison_result_judged(arena, result),
               comparison_result_verdict(arena, result));
    add_ratio(page, scale, threshold, result);

    page_write(page, "</summary><p class=\"dim\">");
    if (!isnan(result->delta))
        page_write(page, "%s. ", comparison_result_account(arena, result));
    page_write(page, "%s</p>", result->reason);

    if (has_sides(result) && page_spend(&page->folded_charts_left)) {
        page_write(page, "<div class=\"grid\">");
        add_before_after(page, result, NULL);
        page_write(page, "</div>");
    }
    page_write(page, "</details>\n");
}

static void add_table(struct page *page, const struct compared_results *rows, double threshold)
{
    const struct scale scale = ratio_scale(rows, threshold);

    page_write(page, "<div class=\"changes\"><div class=\"row change-row head\"><div>result</div>"
                     "<span>base</span><span>new</span><span>measured</span><span>driver</span>"
                     "<span>verdict</span>");
    add_ratio_axis(page, &scale);
    page_write(page, "</div>\n");

    size_t shown = 0;
    for (; shown < rows->count && page_spend(&page->rows_left); shown++)
        add_row(page, &scale, threshold, &rows->items[shown]);
    page_note_omitted(page, rows->count - shown, "json");
    page_write(page, "</div>");
}

static void add_folded_table(struct page *page, const struct compared_results *rows,
                             double threshold, bool is_open)
{
    size_t failures = 0;
    FOR_EACH (const struct compared_result, row, rows)
        failures += compared_result_fails(row);

    page_write(page, "<details class=\"all\"%s><summary>%zu other result%s", is_open ? " open" : "",
               rows->count, wording_plural(rows->count));
    if (failures > 0)
        page_write(page, ", of which %zu got worse", failures);
    page_write(page, "</summary>");

    add_table(page, rows, threshold);
    page_write(page, "</details>");
}

void change_rows(struct page *page, const struct compared_results *results, double threshold,
                 bool unfolds)
{
    struct compared_results shown = {0};
    struct compared_results folded = {0};

    /* Primary medians come first, however many they are. The rest get the room that is left. */
    FOR_EACH (const struct compared_result, result, results)
        if (comparison_result_is_notable(result) && comparison_result_is_primary_median(result))
            LIST_PUSH(page->arena, &shown, *result);

    FOR_EACH (const struct compared_result, result, results) {
        const bool is_notable = comparison_result_is_notable(result);
        if (is_notable && comparison_result_is_primary_median(result))
            continue;

        if (is_notable && shown.count < MOST_NOTABLE_ROWS)
            LIST_PUSH(page->arena, &shown, *result);
        else
            LIST_PUSH(page->arena, &folded, *result);
    }

    if (shown.count > 0)
        add_table(page, &shown, threshold);
    if (folded.count > 0)
        add_folded_table(page, &folded, threshold, unfolds);

    page_write(page, "<div class=\"grid thirds\">");
    FOR_EACH (const struct compared_result, row, &shown)
        if (comparison_result_is_primary_median(row) && has_sides(row) &&
            page_spend(&page->figures_left))
            add_before_after(page, row, row->id);
    page_write(page, "</div>");
}
