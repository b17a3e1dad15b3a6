/* Bars of medians, and the small things that all charts of results share. */
#include "base/text.h"
#include "render/views/charts.h"

enum { MOST_BARS = 24, MOST_DESCRIPTIONS = 3 };

enum quantity unit_quantity(enum result_unit unit)
{
    if (unit == UNIT_NS)
        return QUANTITY_TIME;
    return unit == UNIT_RATIO ? QUANTITY_SHARE : QUANTITY_SIZE;
}

enum colour clock_colour(enum result_clock clock)
{
    if (clock == ON_HOST_CLOCK)
        return COLOUR_BLUE;
    return clock == ON_EVENT_CLOCK ? COLOUR_GREEN : COLOUR_PINK;
}

struct chart chart_of_result(struct arena *arena, enum chart_layout layout, const char *kind,
                             const struct result *result)
{
    const char *caption =
        arena_format(arena, "%s, %s clock", result->id, result_clock_names[result->clock]);
    return (struct chart){layout, kind, wording_label(result), caption,
                          clock_colour(result->clock)};
}

const char *result_tip(struct arena *arena, const struct result *result)
{
    const char *interval = "";
    if (!isnan(result->median_low))
        interval = arena_format(arena, " (%s)", wording_interval(arena, result));

    return arena_format(arena, "%s: median %s%s, p99 %s, %s clock", wording_label(result),
                        wording_median(result).text, interval,
                        wording_value(result->unit, result->p99).text,
                        result_clock_names[result->clock]);
}

const char *series_title(struct arena *arena, const struct result *result)
{
    if (!result->series || string_equal(result->series, result->experiment))
        return NULL;

    struct text words = {0};
    for (const char *at = result->series; *at; at++) {
        if (*at == '.' || *at == '_')
            text_add(&words, *at == '.' ? ": " : " ");
        else
            text_add_bytes(&words, at, 1);
    }
    return text_move_to_arena(&words, arena);
}

void mark_result(struct block *row, const struct result *result, struct extent span,
                 enum colour colour)
{
    doc_mark(row, (struct mark){MARK_BAR, span.low, span.high, .colour = colour,
                                .tip = result_tip(row->arena, result)});
}

void add_median_row(struct block *chart, const char *label, const struct result *result,
                    struct cell value)
{
    struct block *row = DOC_ROW(chart, label);
    doc_cell(row, value);
    if (!result || result->status != RESULT_OK)
        return;

    mark_result(row, result, (struct extent){0, result->median}, clock_colour(result->clock));
    doc_mark(row, (struct mark){MARK_INTERVAL, result->median_low, result->median_high,
                                .stroke = STROKE_INK});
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

struct extent medians_extent(const struct result_group *group)
{
    struct extent extent = NO_EXTENT;

    FOR_EACH (const struct result *, result, group)
        if ((*result)->status == RESULT_OK && !properties_find(&(*result)->observed, FIT_KEY))
            include_result(&extent, *result);
    return extent;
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

void chart_bars(struct block *gallery, const char *title, const struct result_group *group,
                const struct strings *labels, struct extent extent)
{
    struct arena *arena = gallery->arena;
    if (isnan(medians_extent(group).high) || arena->failed || !doc_spend(gallery, ALLOW_CHARTS))
        return;

    bool has_clock[ON_KERNEL_CLOCK + 1] = {false};
    bool has_caveat[CAVEAT_COUNT] = {false};
    FOR_EACH (const struct result *, result, group) {
        has_clock[(*result)->clock] |= (*result)->unit != UNIT_BYTES;
        has_caveat[result_caveat(*result)] = true;
    }

    /* One per cent must not fill a row. */
    if (group->items[0]->unit == UNIT_RATIO)
        extent_include(&extent, 1);

    const struct strings footnotes = wording_footnotes(arena, has_caveat);
    const char *caption =
        arena_format(arena, "%s. %s", describe(arena, group), strings_join(arena, &footnotes, " "));
    const struct scale scale = scale_from_zero(extent, unit_quantity(group->items[0]->unit));
    struct block *chart =
        doc_chart(gallery, (struct chart){CHART_ROWS, "bars", title, caption, .x = scale});

    for (enum result_clock clock = 0; clock < COUNT_OF(has_clock); clock++)
        if (has_clock[clock])
            doc_key(chart, clock_colour(clock),
                    arena_format(arena, "%s clock", result_clock_names[clock]));

    for (size_t i = 0; i < at_most(group->count, MOST_BARS); i++) {
        const struct result *result = group->items[i];
        const struct number_text median = wording_marked_median(result, result_caveat(result));
        add_median_row(chart, labels ? labels->items[i] : wording_label(result), result,
                       (struct cell){median.text});
    }
    if (group->count > MOST_BARS)
        DOC_ROW(chart, arena_format(arena, "and %zu more", group->count - MOST_BARS));
}
