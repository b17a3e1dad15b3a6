#include "render/html/stack.h"

#include "base/string.h"
#include "render/html/plot.h"
#include "render/wording/report.h"

enum { MOST_PARTS = 64 };

/* A part that is not there, or has no statistics, takes no room. A negative one leads back. */
static double length_of(const struct result *part)
{
    return part && part->status == RESULT_OK ? part->median : 0;
}

const char *stack_colour(size_t position)
{
    static const char *const colours[] = {"part0", "part1", "part2", "part3", "part4", "part5"};

    return colours[position % COUNT_OF(colours)];
}

/* Where each of the parts ends, and each of their parts, if the first begins at `offset`. */
static void include_ends(struct arena *arena, const struct results *results,
                         const struct result_group *parts, double offset, struct extent *extent)
{
    FOR_EACH (const struct result *, part, parts) {
        const struct result_group finer = result_parts(arena, results, *part);
        include_ends(arena, results, &finer, offset, extent);

        offset += length_of(*part);
        extent_include(extent, offset);
    }
}

struct extent stack_extent(struct arena *arena, const struct results *results,
                           const struct result_group *parts)
{
    struct extent extent = {0, 0};
    include_ends(arena, results, parts, 0, &extent);
    return extent;
}

struct waterfall {
    const struct results *results;
    struct scale scale;
    size_t colours_used;
    size_t rows_left;
};

/* The row of a result, and under it those of its parts. */
static void add_rows(struct page *page, struct waterfall *waterfall, const struct result *result,
                     size_t depth, double offset)
{
    if (!page_spend(&waterfall->rows_left))
        return;

    const struct result_group parts = result_parts(page->arena, waterfall->results, result);
    const char *colour = "whole";
    if (depth > 0 && parts.count == 0) {
        colour = stack_colour(waterfall->colours_used);
        waterfall->colours_used++;
    }

    if (result->status == RESULT_OK) {
        page_write(page, "<span class=\"depth%zu\">%s</span><svg>", depth, wording_label(result));
        bars_span(page, &waterfall->scale, (struct extent){offset, offset + length_of(result)},
                  colour, bars_tip(page, result));
        page_write(page, "</svg><b>%s <small>%s</small></b>", wording_median(result).text,
                   result_clock_names[result->clock]);
    } else {
        bars_absent(page, result, depth);
    }

    FOR_EACH (const struct result *, part, &parts) {
        add_rows(page, waterfall, *part, depth + 1, offset);
        offset += length_of(*part);
    }
}

void stack_figure(struct page *page, const struct results *results, const struct result *whole,
                  const struct result_group *beside)
{
    const struct result_group parts = result_parts(page->arena, results, whole);
    struct extent extent = stack_extent(page->arena, results, &parts);
    if (extent.low == extent.high && beside->count == 0)
        return;

    const struct extent of_others = bars_extent(beside);
    extent_include_both(&extent, of_others.low, of_others.high);
    extent_include(&extent, length_of(whole));
    if (extent.low == extent.high || !page_spend(&page->figures_left))
        return;

    figure_open(page, (struct caption){
                          .title = beside->count > 0 ? NULL : wording_label(whole),
                          .words = arena_format(
                              page->arena, "%s. Medians, so the parts need not add up exactly.",
                              string_or(whole->description, "The whole and its parts")),
                      });

    struct waterfall waterfall = {
        .results = results,
        .scale = scale_from_zero(extent, quantity_of(whole)),
        .rows_left = MOST_PARTS,
    };
    bars_open(page, "bars", "phases");
    add_rows(page, &waterfall, whole, 0, 0);
    FOR_EACH (const struct result *, result, beside)
        add_rows(page, &waterfall, *result, 0, 0);
    bars_close(page, &waterfall.scale);
}

bool stack_is_timeline(const struct result_group *parts)
{
    FOR_EACH (const struct result *, part, parts)
        if ((*part)->series && (*part)->idle_after)
            return true;
    return false;
}

/* `idle` is the time that follows the step, or NULL. */
static void add_timed_step(struct page *page, const struct scale *scale, double begin_ns,
                           const struct result *step, const struct result *idle)
{
    const double end_ns = begin_ns + length_of(step);

    page_write(page, "<span>%s</span><svg>", wording_label(step));
    if (idle && length_of(idle) != 0)
        bars_span(page, scale, (struct extent){end_ns, end_ns + length_of(idle)}, "idle",
                  bars_tip(page, idle));
    bars_span(page, scale, (struct extent){begin_ns, end_ns},
              step->idle_after ? "idle" : result_clock_names[step->clock], bars_tip(page, step));

    page_write(page, "</svg><b>%s", wording_median(step).text);
    if (idle)
        page_write(page, " <small>+ %s idle</small>", wording_median(idle).text);
    page_write(page, "</b>");
}

void stack_timeline(struct page *page, const struct result_group *parts, struct extent extent)
{
    if (isnan(bars_extent(parts).high) || !page_spend(&page->figures_left))
        return;

    const struct result *first = parts->items[0];
    figure_open(page,
                (struct caption){
                    .title = page_in_words(page, string_or(first->series, first->experiment)),
                    .words = arena_format(page->arena, "A timeline of medians, by the %s clock.",
                                          result_clock_names[first->clock]),
                });
    figure_key(page, result_clock_names[first->clock], "running");
    figure_key(page, "idle", "idle");

    const struct scale scale = scale_from_zero(extent, QUANTITY_TIME);
    double begin_ns = 0;
    bars_open(page, "bars", "timeline");

    for (size_t i = 0; i < parts->count; i++) {
        const struct result *step = parts->items[i];

        /* Idle time shares the row of the step before it. */
        const struct result *idle = NULL;
        if (i + 1 < parts->count && parts->items[i + 1]->idle_after) {
            idle = parts->items[i + 1];
            i++;
        }

        if (step->status == RESULT_OK)
            add_timed_step(page, &scale, begin_ns, step, idle);
        else
            bars_absent(page, step, 0);
        begin_ns += length_of(step) + length_of(idle);
    }

    bars_close(page, &scale);
}
