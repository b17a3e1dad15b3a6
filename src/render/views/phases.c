/* A whole and the parts that add up to it, each beginning where the one before ends. */
#include "render/views/charts.h"

enum { MOST_ROWS = 64 };

enum colour part_colour(size_t position)
{
    static const enum colour colours[] = {COLOUR_SKY,   COLOUR_BLUE, COLOUR_GREEN,
                                          COLOUR_AMBER, COLOUR_PINK, COLOUR_GREY};
    return colours[position % COUNT_OF(colours)];
}

/* A part that is not there, or has no statistics, takes no room. A negative one leads back. */
static double length_of(const struct result *part)
{
    return part && part->status == RESULT_OK ? part->median : 0;
}

/* Where each of its parts ends, and each of their parts, if the first begins at `offset`. */
static void include_ends(struct arena *arena, const struct results *results,
                         const struct result *whole, double offset, struct extent *extent)
{
    const struct result_group parts = result_parts(arena, results, whole);

    FOR_EACH (const struct result *, part, &parts) {
        include_ends(arena, results, *part, offset, extent);
        offset += length_of(*part);
        extent_include(extent, offset);
    }
}

struct extent phases_extent(struct arena *arena, const struct results *results,
                            const struct result *whole)
{
    struct extent extent = {0, 0};
    include_ends(arena, results, whole, 0, &extent);
    return extent;
}

struct waterfall {
    struct block *chart;
    const struct results *results;
    size_t colours_used;
    size_t rows;
};

/* The row of a result, and under it those of its parts. */
static void add_rows(struct waterfall *waterfall, const struct result *result, size_t depth,
                     double offset)
{
    if (waterfall->rows == MOST_ROWS)
        return;
    waterfall->rows++;

    struct block *row = DOC_ROW(waterfall->chart, wording_label(result));
    row->depth = depth;
    doc_cell(row, (struct cell){wording_median(result).text,
                                .aside = result_clock_names[result->clock]});

    const struct result_group parts = result_parts(row->arena, waterfall->results, result);
    enum colour colour = COLOUR_GREY;
    if (depth > 0 && parts.count == 0)
        colour = part_colour(waterfall->colours_used++);
    if (result->status == RESULT_OK)
        mark_result(row, result, (struct extent){offset, offset + result->median}, colour);

    FOR_EACH (const struct result *, part, &parts) {
        add_rows(waterfall, *part, depth + 1, offset);
        offset += length_of(*part);
    }
}

static void chart_phases(struct block *gallery, const struct results *results,
                         const struct result *whole, const struct result_group *beside)
{
    struct extent extent = phases_extent(gallery->arena, results, whole);
    if (extent.low == extent.high && beside->count == 0)
        return;

    const struct extent of_others = medians_extent(beside);
    extent_include_both(&extent, of_others.low, of_others.high);
    extent_include(&extent, length_of(whole));
    if (extent.low == extent.high || !doc_spend(gallery, ALLOW_CHARTS))
        return;

    const struct chart chart = {
        .layout = CHART_ROWS,
        .kind = "phases",
        .title = beside->count > 0 ? NULL : wording_label(whole),
        .caption =
            arena_format(gallery->arena, "%s. Medians, so the parts need not add up exactly.",
                         string_or(whole->description, "The whole and its parts")),
        .x = scale_from_zero(extent, unit_quantity(whole->unit)),
    };

    struct waterfall waterfall = {doc_chart(gallery, chart), results};
    add_rows(&waterfall, whole, 0, 0);
    FOR_EACH (const struct result *, result, beside)
        add_rows(&waterfall, *result, 0, 0);
}

/* `idle` is the time that follows the step, or NULL. */
static void add_step(struct block *chart, double begin_ns, const struct result *step,
                     const struct result *idle)
{
    const double end_ns = begin_ns + length_of(step);
    const char *aside = NULL;
    if (idle)
        aside = arena_format(chart->arena, "+ %s idle", wording_median(idle).text);

    struct block *row = DOC_ROW(chart, wording_label(step));
    doc_cell(row, (struct cell){wording_median(step).text, .aside = aside});
    if (step->status != RESULT_OK)
        return;

    if (idle && length_of(idle) != 0)
        mark_result(row, idle, (struct extent){end_ns, end_ns + length_of(idle)}, COLOUR_HATCHED);
    mark_result(row, step, (struct extent){begin_ns, end_ns},
                step->idle_after ? COLOUR_HATCHED : clock_colour(step->clock));
}

static void chart_timeline(struct block *gallery, const struct result_group *parts,
                           struct extent extent)
{
    if (isnan(medians_extent(parts).high) || !doc_spend(gallery, ALLOW_CHARTS))
        return;

    const struct result *first = parts->items[0];
    const char *title = string_or(series_title(gallery->arena, first), first->experiment);
    const char *caption = arena_format(gallery->arena, "A timeline of medians, by the %s clock.",
                                       result_clock_names[first->clock]);
    struct block *chart =
        doc_chart(gallery, (struct chart){CHART_ROWS, "timeline", title, caption,
                                          .x = scale_from_zero(extent, QUANTITY_TIME)});
    doc_key(chart, clock_colour(first->clock), "running");
    doc_key(chart, COLOUR_HATCHED, "idle");

    double begin_ns = 0;
    for (size_t i = 0; i < parts->count; i++) {
        const struct result *step = parts->items[i];

        /* Idle time shares the row of the step before it. */
        const struct result *idle = NULL;
        if (i + 1 < parts->count && parts->items[i + 1]->idle_after) {
            idle = parts->items[i + 1];
            i++;
        }

        add_step(chart, begin_ns, step, idle);
        begin_ns += length_of(step) + length_of(idle);
    }
}

void chart_parts(struct block *gallery, const struct results *results, const struct result *whole,
                 const struct result_group *beside, struct extent shared)
{
    const struct result_group parts = result_parts(gallery->arena, results, whole);

    bool is_timeline = false;
    FOR_EACH (const struct result *, part, &parts)
        is_timeline |= (*part)->series && (*part)->idle_after;

    if (is_timeline)
        chart_timeline(gallery, &parts, shared);
    else
        chart_phases(gallery, results, whole, beside);
}
