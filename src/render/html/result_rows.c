#include "render/html/result_rows.h"

#include "render/html/distribution.h"
#include "render/html/plot.h"
#include "render/wording/facts.h"
#include "render/wording/report.h"

const char *result_anchor(struct page *page, const struct subject *subject,
                          const struct result *result)
{
    return arena_format(page->arena, "d%zu-r%zu", subject->number,
                        (size_t)(result - subject->device->results.items));
}

/* A slope is a time per something, far below the others, and would crush the common axis. */
static bool is_on_common_axis(const struct result *result)
{
    return result->status == RESULT_OK && result->unit == UNIT_NS &&
           !properties_find(&result->observed, FIT_KEY);
}

static struct scale common_scale(const struct result_group *group)
{
    struct extent extent = NO_EXTENT;
    double smallest_median = NAN;

    FOR_EACH (const struct result *, result, group) {
        if (is_on_common_axis(*result)) {
            extent_include(&extent, (*result)->median);
            extent_include_both(&extent, (*result)->min, (*result)->max);
            smallest_median = fmin(smallest_median, fabs((*result)->median));
        }
    }
    return scale_around(extent, smallest_median, QUANTITY_TIME);
}

/* A thin line for the range, a thick one from the median to p99, and a dot at the median. */
static void add_strip(struct page *page, const struct scale *scale, const struct result *result)
{
    const int median = plot_x(scale, result->median);

    page_write(page,
               "<svg class=\"strip\" viewBox=\"0 0 %d 2\" preserveAspectRatio=\"none\">"
               "<path d=\"M%d 1H%d\"/><path d=\"M%d 1H%d\"/><path d=\"M%d 1h0\"/></svg>",
               PLOT_WIDTH, plot_x(scale, fmin(result->min, result->median)),
               plot_x(scale, fmax(result->max, result->median)), median,
               plot_x(scale, fmax(result->p99, result->median)), median);
}

/* Ends the summary of a row, and then the row. */
static void add_details(struct page *page, const struct result *result)
{
    page_write(page, "</summary><p class=\"dim\">%s%s%zu samples from %s to %s; mean %s, p90 %s.",
               result->description, *result->description ? ". " : "", result->count,
               wording_value(result->unit, result->min).text,
               wording_value(result->unit, result->max).text,
               wording_value(result->unit, result->mean).text,
               wording_value(result->unit, result->p90).text);
    if (result->excluded > 0)
        page_write(page, " Left out as faulty: %zu (%s).", result->excluded,
                   facts_in_a_line(page->arena, &result->excluded_by));
    page_write(page, "</p>");

    if (page_spend(&page->folded_charts_left))
        distribution_figures(page, result, CHART_SMALL);
    page_write(page, "</details>\n");
}

static void add_row(struct page *page, const struct subject *subject, const struct scale *scale,
                    const struct result *result)
{
    const char *anchor = result_anchor(page, subject, result);
    const char *clock = result_clock_names[result->clock];

    if (result->status != RESULT_OK) {
        page_write(page,
                   "<div class=\"row\" id=\"%s\"><code>%s</code><span>%s</span><i>%s</i></div>\n",
                   anchor, result->id, clock, result_status_names[result->status]);
        return;
    }

    page_write(page,
               "<details class=\"row %s\" id=\"%s\"><summary><code>%s</code><span>%s</span>"
               "<b>%s</b><span>%s</span><span>%s</span>",
               clock, anchor, result->id, clock, wording_median(result).text,
               wording_interval(page->arena, result),
               wording_value(result->unit, result->p99).text);
    if (is_on_common_axis(result))
        add_strip(page, scale, result);
    add_details(page, result);
}

void result_rows(struct page *page, const struct subject *subject, const struct result_group *group,
                 bool is_open)
{
    const struct scale scale = common_scale(group);

    page_write(page,
               "<details class=\"all\"%s><summary>%zu result%s, each with its distribution"
               "</summary>"
               "<p class=\"dim\">A line runs from fastest to slowest, and is thick from the median "
               "to p99%s. <code>%s</code></p><div class=\"row head\"><div>result</div>"
               "<span>clock</span><span>median</span><span>95%%</span><span>p99</span>",
               is_open ? " open" : "", group->count, wording_plural(group->count),
               scale_remark(&scale), facts_in_a_line(page->arena, &group->items[0]->parameters));
    plot_axis(page, &scale);
    page_write(page, "</div>\n");

    size_t shown = 0;
    for (; shown < group->count && page_spend(&page->rows_left); shown++)
        add_row(page, subject, &scale, group->items[shown]);
    page_note_omitted(page, group->count - shown, "csv");
    page_write(page, "</details>\n");
}
