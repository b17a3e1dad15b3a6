#include "render/html/side_by_side.h"

#include "base/string.h"
#include "model/collection.h"
#include "render/html/lineup_table.h"
#include "render/html/plot.h"
#include "render/html/stack.h"
#include "render/wording/lineup.h"
#include "render/wording/report.h"

/* Beyond this ratio between devices, the faster one's phases could not be seen on a common axis. */
#define WIDEST_COMMON_RATIO 12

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
    if (position_of(group, result) == group->count)
        result_group_add(arena, group, result);
}

static void gather_launches(struct arena *arena, struct overview *overview)
{
    FOR_EACH (const struct subject, subject, overview->subjects) {
        const struct results *results = &subject->device->results;
        const struct result *whole = results_find_ok(results, overview->headline->id);
        if (!whole)
            continue;

        const struct result_group leaves = result_leaves(arena, results, whole);
        extent_include(&overview->lengths, whole->median);
        overview->has_unsplit_launch |= leaves.count == 0;
        FOR_EACH (const struct result *, leaf, &leaves)
            add_once(arena, &overview->phases, *leaf);
    }
}

/* Medians need not add up, so the phases share the whole in their own proportions. */
static void add_phases(struct page *page, const struct overview *overview,
                       const struct scale *scale, const struct result *whole,
                       const struct result_group *leaves)
{
    double sum = 0;
    FOR_EACH (const struct result *, leaf, leaves)
        sum += fmax((*leaf)->median, 0);
    if (sum == 0) {
        bars_span(page, scale, (struct extent){0, whole->median}, "whole", bars_tip(page, whole));
        return;
    }

    double offset = 0;
    FOR_EACH (const struct result *, leaf, leaves) {
        const double length = whole->median * (fmax((*leaf)->median, 0) / sum);
        bars_span(page, scale, (struct extent){offset, offset + length},
                  stack_colour(position_of(&overview->phases, *leaf)), bars_tip(page, *leaf));
        offset += length;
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

    const struct result_group leaves = result_leaves(page->arena, results, whole);
    const struct scale own = scale_from_zero((struct extent){0, whole->median}, QUANTITY_TIME);

    page_write(page, "<svg>");
    add_phases(page, overview, common ? common : &own, whole, &leaves);
    page_write(page, "</svg><b>%s</b>", wording_median(whole).text);
}

static void add_caption(struct page *page, const struct overview *overview, bool has_common_axis)
{
    figure_open(
        page,
        (struct caption){
            .title = arena_format(page->arena, "%s, profiled, by phase",
                                  wording_label(overview->headline)),
            .words =
                has_common_axis
                    ? "Each bar is as long as its median, and divided as its phases' medians are."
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

void side_by_side(struct page *page, const struct collection *collection)
{
    const struct subjects *subjects = &collection->subjects;
    struct strings names = {0};
    struct overview overview = {.subjects = subjects, .lengths = NO_EXTENT};
    FOR_EACH (const struct subject, subject, subjects) {
        LIST_PUSH(page->arena, &names, subject->unique_name);
        if (!overview.lead)
            overview.lead = subject->summary->lead;
        if (!overview.headline)
            overview.headline = subject->summary->headline;
    }

    if (overview.headline)
        gather_launches(page->arena, &overview);
    const struct ratio_table lineup = collection->primary_results;

    page_write(page, "<h2 id=\"devices\">Side by side</h2><section class=\"card\">");
    lineup_standings(page, &lineup, &names);
    if (overview.lead)
        add_leads(page, &overview);
    if (overview.headline)
        add_launches(page, &overview);
    lineup_table(page, &lineup, subjects);

    const struct strings stand_ins = wording_stand_ins(page->arena, subjects);
    page_remarks(page, &stand_ins);
    if (collection->other_results.rows.count > 0) {
        page_write(page, "<details class=\"all\"><summary>The phases, and what the other "
                         "experiments found</summary>");
        lineup_table(page, &collection->other_results, subjects);
        page_write(page, "</details>");
    }
    page_write(page, "</section>\n");
}
