#include "reporter/html/stack.h"

#include "base/string.h"
#include "reporter/html/plot.h"
#include "reporter/wording/report.h"

enum { MOST_PARTS = 64 };

struct result_group stack_parts(struct arena *arena, const struct results *results,
                                const struct result *whole)
{
    struct result_group parts = {0};
    FOR_EACH (const struct result, part, results)
        if (part->part_of && string_equal(part->part_of, whole->id) && parts.count < MOST_PARTS)
            result_group_add(arena, &parts, part);
    return parts;
}

struct result_group stack_leaves(struct arena *arena, const struct results *results,
                                 const struct result *whole)
{
    const struct result_group parts = stack_parts(arena, results, whole);
    struct result_group leaves = {0};
    FOR_EACH (const struct result *, part, &parts) {
        if ((*part)->status != RESULT_OK)
            return (struct result_group){0};
        const struct result_group finer = stack_leaves(arena, results, *part);
        FOR_EACH (const struct result *, leaf, &finer)
            result_group_add(arena, &leaves, *leaf);
        if (finer.count == 0)
            result_group_add(arena, &leaves, *part);
    }
    return leaves;
}

static double length_of(const struct result *part)
{
    return part->status == RESULT_OK ? fmax(part->median, 0) : 0;
}

double stack_length(const struct result_group *parts)
{
    double sum = 0;
    FOR_EACH (const struct result *, part, parts)
        sum += length_of(*part);
    return sum;
}

const char *stack_colour(size_t position)
{
    static const char *const colours[] = {"part0", "part1", "part2", "part3", "part4", "part5"};
    return colours[position % COUNT_OF(colours)];
}

struct waterfall {
    struct page *page;
    const struct results *results;
    struct scale scale;
    size_t leaves;
    size_t rows_left;
};

static void add_step(struct waterfall *fall, const struct result *result, size_t depth,
                     double offset)
{
    struct page *page = fall->page;
    const struct result_group parts = stack_parts(page->arena, fall->results, result);
    const char *colour = parts.count > 0 || depth == 0 ? "whole" : stack_colour(fall->leaves++);
    if (!page_spend(&fall->rows_left))
        return;
    if (result->status == RESULT_OK) {
        page_write(page, "<span class=\"depth%zu\">%s</span><svg>", depth, wording_label(result));
        bars_span(page, &fall->scale, (struct extent){offset, offset + length_of(result)}, colour,
                  bars_tip(page, result));
        page_write(page, "</svg><b>%s <small>%s</small></b>", wording_median(result).text,
                   result_clock_names[result->clock]);
    } else {
        bars_absent(page, result, depth);
    }
    FOR_EACH (const struct result *, part, &parts) {
        add_step(fall, *part, depth + 1, offset);
        offset += length_of(*part);
    }
}

void stack_figure(struct page *page, const struct results *results, const struct result *whole,
                  const struct result_group *beside)
{
    const struct result_group parts = stack_parts(page->arena, results, whole);
    struct extent extent = {0, fmax(stack_length(&parts), length_of(whole))};
    extent_include(&extent, bars_extent(beside).high);
    if ((stack_length(&parts) == 0 && beside->count == 0) || extent.high == 0 ||
        !page_spend(&page->figures_left))
        return;
    struct waterfall fall = {page, results, scale_from_zero(extent, (enum quantity)whole->unit),
                             .rows_left = MOST_PARTS};
    figure_open(page, "", beside->count > 0 ? NULL : wording_label(whole),
                arena_format(page->arena, "%s. Medians, so the parts need not add up exactly.",
                             string_or(whole->description, "The whole and its parts")));
    figure_end_caption(page);
    bars_open(page, "phases");
    add_step(&fall, whole, 0, 0);
    FOR_EACH (const struct result *, result, beside)
        add_step(&fall, *result, 0, 0);
    bars_close(page, &fall.scale);
}

static bool is_idle(const struct result *part)
{
    return string_starts_with(part->label, "idle");
}

bool stack_is_timeline(const struct result_group *parts)
{
    FOR_EACH (const struct result *, part, parts)
        if ((*part)->series && is_idle(*part))
            return true;
    return false;
}

static void add_timed_step(struct page *page, const struct scale *scale, double begin_ns,
                           const struct result *step, const struct result *idle)
{
    if (step->status != RESULT_OK) {
        bars_absent(page, step, 0);
        return;
    }
    const double end_ns = begin_ns + length_of(step);
    page_write(page, "<span>%s</span><svg>", wording_label(step));
    if (idle && length_of(idle) > 0)
        bars_span(page, scale, (struct extent){end_ns, end_ns + length_of(idle)}, "idle",
                  bars_tip(page, idle));
    bars_span(page, scale, (struct extent){begin_ns, end_ns},
              is_idle(step) ? "idle" : result_clock_names[step->clock], bars_tip(page, step));
    page_write(page, "</svg><b>%s", wording_median(step).text);
    if (idle)
        page_write(page, " <small>+ %s idle</small>", wording_median(idle).text);
    page_write(page, "</b>");
}

void stack_timeline(struct page *page, const struct result_group *parts, double longest_ns)
{
    if (stack_length(parts) == 0 || !page_spend(&page->figures_left))
        return;
    const struct result *first = parts->items[0];
    const struct scale scale = scale_from_zero((struct extent){0, longest_ns}, QUANTITY_TIME);
    figure_open(page, "", page_in_words(page, string_or(first->series, first->experiment)),
                arena_format(page->arena, "A timeline of medians, by the %s clock.",
                             result_clock_names[first->clock]));
    figure_key(page, result_clock_names[first->clock], "running");
    figure_key(page, "idle", "idle");
    figure_end_caption(page);
    bars_open(page, "timeline");
    double begin_ns = 0;
    for (size_t i = 0; i < parts->count; i++) {
        const struct result *step = parts->items[i];
        const struct result *idle =
            i + 1 < parts->count && is_idle(parts->items[i + 1]) ? parts->items[++i] : NULL;
        add_timed_step(page, &scale, begin_ns, step, idle);
        begin_ns += length_of(step) + (idle ? length_of(idle) : 0);
    }
    bars_close(page, &scale);
}
