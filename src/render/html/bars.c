#include "render/html/bars.h"

#include "base/string.h"
#include "render/html/plot.h"
#include "render/wording/lineup.h"
#include "render/wording/report.h"

enum { MOST_BARS = 24, MOST_DESCRIPTIONS = 3 };

/* As a share of the axis. Anything narrower could not be seen or hovered over. */
#define NARROWEST_SPAN 0.003

void bars_open(struct page *page, const char *classes, const char *kind)
{
    page_write(page, "</figcaption><div class=\"%s\" data-chart=\"%s\">", classes, kind);
}

void bars_close(struct page *page, const struct scale *scale)
{
    plot_axis(page, scale);
    page_write(page, "</div></figure>\n");
}

void bars_span(struct page *page, const struct scale *scale, struct extent span, const char *colour,
               const char *tip)
{
    const double from = scale_place(scale, fmin(span.low, span.high));
    const double to = scale_place(scale, fmax(span.low, span.high));

    page_write(
        page, "<rect class=\"%s\" x=\"%s\" width=\"%s\" height=\"100%%\"><title>%s</title></rect>",
        colour, plot_percent(from).text, plot_percent(fmax(to - from, NARROWEST_SPAN)).text, tip);
}

void bars_interval(struct page *page, const struct scale *scale, struct extent interval,
                   const char *classes)
{
    /* Negated, so that NaN draws nothing. */
    if (!(interval.high > interval.low))
        return;

    page_write(page, "<line class=\"%s\" x1=\"%s\" x2=\"%s\" y1=\"50%%\" y2=\"50%%\"/>", classes,
               plot_x_percent(scale, interval.low).text, plot_x_percent(scale, interval.high).text);

    if (interval.low < scale->low)
        page_write(page, "<text class=\"arrow\" y=\"50%%\">‹</text>");
    if (interval.high > scale->high)
        page_write(page, "<text class=\"arrow\" x=\"100%%\" y=\"50%%\">›</text>");
}

const char *bars_tip(struct page *page, const struct result *result)
{
    const char *interval = "";
    if (!isnan(result->median_low))
        interval = arena_format(page->arena, " (%s)", wording_interval(page->arena, result));

    return arena_format(page->arena, "%s: median %s%s, p99 %s, %s clock", wording_label(result),
                        wording_median(result).text, interval,
                        wording_value(result->unit, result->p99).text,
                        result_clock_names[result->clock]);
}

const char *bars_title(struct page *page, const struct result *result)
{
    if (string_equal(result->series, result->experiment))
        return NULL;
    return page_in_words(page, result->series);
}

void bars_absent(struct page *page, const struct result *result, size_t depth)
{
    page_write(page, "<span class=\"depth%zu\">%s</span><i>%s</i>", depth, wording_label(result),
               result_status_names[result->status]);
}

/* One wild interval must not shrink every bar. */
static void include_result(struct extent *extent, const struct result *result)
{
    const double reach = fabs(result->median) / 2;
    extent_include(extent, result->median);

    if (result->median_high > result->median_low)
        extent_include_both(extent, fmax(result->median_low, result->median - reach),
                            fmin(result->median_high, result->median + reach));
}

struct extent bars_extent(const struct result_group *group)
{
    struct extent extent = NO_EXTENT;

    FOR_EACH (const struct result *, result, group)
        if ((*result)->status == RESULT_OK && !properties_find(&(*result)->observed, FIT_KEY))
            include_result(&extent, *result);
    return extent;
}

void bars_median(struct page *page, const struct scale *scale, const struct result *result)
{
    page_write(page, "<svg>");
    bars_span(page, scale, (struct extent){0, result->median}, result_clock_names[result->clock],
              bars_tip(page, result));
    bars_interval(page, scale, (struct extent){result->median_low, result->median_high}, "ink");
    page_write(page, "</svg>");
}

static void add_bar(struct page *page, const struct scale *scale, const struct result *result)
{
    page_write(page, "<span>%s</span>", wording_label(result));
    bars_median(page, scale, result);
    page_write(page, "<b>%s</b>", wording_marked_median(result, result_caveat(result)).text);
}

/* Their common description, or if there are only a few, each one's. */
static const char *describe(struct arena *arena, const struct result_group *group)
{
    struct strings distinct = {0};
    struct strings labelled = {0};

    for (size_t i = 0; i < group->count && i < MOST_BARS; i++) {
        const struct result *result = group->items[i];

        if (!strings_has(&distinct, result->description))
            LIST_PUSH(arena, &distinct, result->description);
        LIST_PUSH(arena, &labelled,
                  arena_format(arena, "%s (%s)", result->description, wording_label(result)));
    }

    if (distinct.count == 1 && *distinct.items[0])
        return distinct.items[0];
    if (group->count <= MOST_DESCRIPTIONS && !strings_has(&distinct, ""))
        return strings_join(arena, &labelled, ". ");
    return "Medians, with their intervals";
}

static void add_caption(struct page *page, const char *title, const struct result_group *group)
{
    bool has_clock[ON_KERNEL_CLOCK + 1] = {false};
    bool has_caveat[CAVEAT_COUNT] = {false};
    FOR_EACH (const struct result *, result, group) {
        has_clock[(*result)->clock] |= (*result)->unit != UNIT_BYTES;
        has_caveat[result_caveat(*result)] = true;
    }

    const struct strings footnotes = wording_footnotes(page->arena, has_caveat);
    const char *words = arena_format(page->arena, "%s. %s", describe(page->arena, group),
                                     strings_join(page->arena, &footnotes, " "));
    figure_open(page, (struct caption){.title = title, .words = words});

    for (size_t clock = 0; clock < COUNT_OF(has_clock); clock++)
        if (has_clock[clock])
            figure_key(page, result_clock_names[clock],
                       arena_format(page->arena, "%s clock", result_clock_names[clock]));
}

void bars_figure(struct page *page, const char *title, const struct result_group *group,
                 struct extent extent)
{
    if (isnan(bars_extent(group).high) || !page_spend(&page->figures_left))
        return;

    /* One per cent must not fill a row. */
    if (group->items[0]->unit == UNIT_RATIO)
        extent_include(&extent, 1);

    const struct scale scale = scale_from_zero(extent, quantity_of(group->items[0]));
    add_caption(page, title, group);
    bars_open(page, "bars", "bars");

    for (size_t i = 0; i < group->count && i < MOST_BARS; i++) {
        if (group->items[i]->status == RESULT_OK)
            add_bar(page, &scale, group->items[i]);
        else
            bars_absent(page, group->items[i], 0);
    }

    if (group->count > MOST_BARS)
        page_write(page, "<span class=\"dim\">and %zu more</span>", group->count - MOST_BARS);
    bars_close(page, &scale);
}
