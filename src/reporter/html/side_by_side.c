#include "reporter/html/side_by_side.h"

#include "base/string.h"
#include "reporter/html/plot.h"
#include "reporter/html/stack.h"
#include "reporter/wording/report.h"

/* Beyond this ratio between devices, the faster one's phases could not be seen on a common axis. */
#define WIDEST_COMMON_RATIO 12

enum { MOST_TABLE_ROWS = 24 };

struct overview {
    const struct subjects *subjects;
    const struct result *lead;
    const struct result *headline;
    struct result_group phases; /* Of all devices, by id; a phase's position gives its colour. */
    struct extent lengths;
    bool has_unsplit_launch;
};

static size_t position_of(const struct result_group *group, const struct result *result)
{
    size_t position = 0;

    while (position < group->count && !string_equal(group->items[position]->id, result->id))
        position++;
    return position;
}

static void add_once(struct arena *arena, struct result_group *group, const struct result *result)
{
    if (position_of(group, result) == group->count && group->count < MOST_TABLE_ROWS)
        result_group_add(arena, group, result);
}

static void gather_launches(struct arena *arena, struct overview *overview)
{
    FOR_EACH (const struct subject, subject, overview->subjects) {
        const struct results *results = &subject->device->results;
        const struct result *whole = results_find_ok(results, overview->headline->id);
        if (!whole)
            continue;

        const struct result_group leaves = stack_leaves(arena, results, whole);
        extent_include(&overview->lengths, fmax(whole->median, stack_length(&leaves)));
        overview->has_unsplit_launch |= leaves.count == 0;
        FOR_EACH (const struct result *, leaf, &leaves)
            add_once(arena, &overview->phases, *leaf);
    }
}

/* Without a common scale, the bar fills its row. */
static void add_launch(struct page *page, const struct overview *overview,
                       const struct subject *subject, const struct scale *common)
{
    const struct results *results = &subject->device->results;
    const struct result *whole = results_find(results, overview->headline->id);

    page_write(page, "<span><a href=\"#d%zu\">%s</a><small>%s</small></span>", subject->number,
               subject->name, subject->distinction);
    if (!whole || whole->status != RESULT_OK) {
        page_write(page, "<i>%s</i>", whole ? result_status_names[whole->status] : "not measured");
        return;
    }

    const struct result_group leaves = stack_leaves(page->arena, results, whole);
    const double length = leaves.count > 0 ? stack_length(&leaves) : whole->median;
    const struct scale own = scale_from_zero((struct extent){0, length}, QUANTITY_TIME);
    const struct scale *scale = common ? common : &own;

    page_write(page, "<svg>");
    if (leaves.count == 0)
        bars_span(page, scale, (struct extent){0, length}, "whole", bars_tip(page, whole));

    double offset = 0;
    FOR_EACH (const struct result *, leaf, &leaves) {
        const struct extent span = {offset, offset + fmax((*leaf)->median, 0)};
        bars_span(page, scale, span, stack_colour(position_of(&overview->phases, *leaf)),
                  bars_tip(page, *leaf));
        offset = span.high;
    }

    page_write(page, "</svg><b>%s</b>", wording_median(whole).text);
}

static void add_caption(struct page *page, const struct overview *overview, bool has_common_axis)
{
    figure_open(
        page,
        (struct caption){
            .title = arena_format(page->arena, "%s, profiled, by phase",
                                  wording_label(overview->headline)),
            .words = has_common_axis
                         ? "Medians."
                         : "Medians. The devices differ too much for one axis, so each bar shows "
                           "shares of its own total.",
        });

    bool split_varies = false;
    FOR_EACH (const struct result *, phase, &overview->phases)
        split_varies |= (*phase)->split_varies;
    page_write(page, "%s<br>", split_varies ? "Drivers differ in what they call submit." : "");

    for (size_t i = 0; i < overview->phases.count; i++)
        figure_key(page, stack_colour(i), wording_label(overview->phases.items[i]));
    if (overview->has_unsplit_launch)
        figure_key(page, "whole", "no trustworthy stamps");
}

static void add_launches(struct page *page, const struct overview *overview)
{
    const bool has_common_axis =
        overview->lengths.high <= WIDEST_COMMON_RATIO * overview->lengths.low;
    const struct scale times = scale_from_zero(overview->lengths, QUANTITY_TIME);
    const struct scale shares = {0, 1, QUANTITY_SHARE};

    add_caption(page, overview, has_common_axis);
    bars_open(page, "bars tall", "devices");
    FOR_EACH (const struct subject, subject, overview->subjects)
        add_launch(page, overview, subject, has_common_axis ? &times : NULL);
    bars_close(page, has_common_axis ? &times : &shares);
}

static void add_leads(struct page *page, const struct overview *overview)
{
    struct results named = {0};
    FOR_EACH (const struct subject, subject, overview->subjects) {
        const struct result *lead = results_find(&subject->device->results, overview->lead->id);
        if (lead) {
            struct result row = *lead;
            row.label = subject->unique_name;
            LIST_PUSH(page->arena, &named, row);
        }
    }

    struct result_group rows = {0};
    FOR_EACH (const struct result, row, &named)
        result_group_add(page->arena, &rows, row);
    bars_figure(page, "until the kernel runs, without profiling", &rows, bars_extent(&rows));
}

/* Returns whether a figure in it needs the footnote. */
static bool add_table_row(struct page *page, const struct overview *overview,
                          const struct result *row)
{
    bool was_late = false;

    page_write(page, "<tr><th><b>%s</b> <small>%s, %s clock</small></th>", wording_label(row),
               row->id, result_clock_names[row->clock]);

    FOR_EACH (const struct subject, subject, overview->subjects) {
        const struct result *result = results_find(&subject->device->results, row->id);
        const bool is_ok = result && result->status == RESULT_OK;
        const bool is_late = is_ok && result_host_was_late(result);

        page_write(page, "<td class=\"%s\">%s%s</td>", is_ok ? "" : "dim",
                   result ? wording_median(result).text : "-", is_late ? "*" : "");
        was_late |= is_late;
    }

    page_write(page, "</tr>\n");
    return was_late;
}

static void add_table(struct page *page, const struct overview *overview)
{
    struct result_group rows = {0};
    if (overview->lead)
        add_once(page->arena, &rows, overview->lead);
    if (overview->headline)
        add_once(page->arena, &rows, overview->headline);
    FOR_EACH (const struct result *, phase, &overview->phases)
        add_once(page->arena, &rows, *phase);
    FOR_EACH (const struct subject, subject, overview->subjects)
        FOR_EACH (const struct result, result, &subject->device->results)
            if (result->role == ROLE_PRIMARY && result->status == RESULT_OK)
                add_once(page->arena, &rows, result);

    page_write(page, "<div class=\"scroll\"><table><thead><tr><th>Medians</th>");
    FOR_EACH (const struct subject, subject, overview->subjects)
        page_write(page, "<th>%s</th>", subject->unique_name);
    page_write(page, "</tr></thead>\n");

    bool was_late = false;
    FOR_EACH (const struct result *, row, &rows)
        was_late |= add_table_row(page, overview, *row);
    page_write(page, "</table></div>");

    if (was_late)
        page_write(page, "<p class=\"dim\">" LATE_HOST_FOOTNOTE "</p>");
}

void side_by_side(struct page *page, const struct subjects *subjects)
{
    struct overview overview = {.subjects = subjects, .lengths = NO_EXTENT};
    FOR_EACH (const struct subject, subject, subjects) {
        if (!overview.lead)
            overview.lead = wording_lead(subject->device);
        if (!overview.headline)
            overview.headline = wording_headline(subject->device);
    }

    page_write(page, "<h2 id=\"devices\">Side by side</h2><section class=\"card\">");
    if (overview.lead)
        add_leads(page, &overview);
    if (overview.headline) {
        gather_launches(page->arena, &overview);
        add_launches(page, &overview);
    }
    add_table(page, &overview);
    page_write(page, "</section>\n");
}
