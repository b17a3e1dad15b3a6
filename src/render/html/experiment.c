/* Chooses an experiment's charts by what its results say of themselves, never by their ids. */
#include "render/html/experiment.h"

#include "base/string.h"
#include "model/collection.h"
#include "render/html/curve.h"
#include "render/html/distribution.h"
#include "render/html/event_lanes.h"
#include "render/html/result_rows.h"
#include "render/html/stack.h"
#include "render/wording/report.h"

enum { MOST_OF_A_KIND = 16, MOST_EVENT_TABLES = 4, MOST_CARDS = 64 };

/* A series is not drawn to the axis of one that is more than this many times as long. */
#define WIDEST_SHARED_RATIO 6

LIST_TYPE(result_groups, struct result_group);

/* The results of one experiment, by the chart that they belong in. */
struct card {
    const struct device_report *device;
    bool is_in_catalog;
    struct result_group all;
    struct result_group wholes;
    struct result_group loose[UNIT_BYTES + 1]; /* In no series and part of nothing, by unit. */
    struct result_groups series;
    struct result_groups absent; /* Without statistics, by reason. */
};

typedef bool result_relation(const struct result *left, const struct result *right);

/* Opens a group where none matches, unless they are too many already. */
static void add_to_groups(struct arena *arena, struct result_groups *groups,
                          const struct result *result, result_relation *matches)
{
    struct result_group *found = NULL;
    FOR_EACH (struct result_group, group, groups)
        if (group->count > 0 && matches(group->items[0], result))
            found = group;

    if (!found && groups->count < MOST_OF_A_KIND)
        found = LIST_ADD(arena, groups);
    if (found)
        result_group_add(arena, found, result);
}

static bool share_series(const struct result *left, const struct result *right)
{
    return string_equal(left->series, right->series) && left->unit == right->unit;
}

static bool share_reason(const struct result *left, const struct result *right)
{
    return left->status == right->status &&
           string_equal(string_or(left->reason, ""), string_or(right->reason, ""));
}

static void classify(struct arena *arena, struct card *card, const struct result *result)
{
    result_group_add(arena, &card->all, result);
    if (result->status != RESULT_OK)
        add_to_groups(arena, &card->absent, result, share_reason);

    /* A part is drawn with its whole. */
    if (result->part_of)
        return;

    if (card->wholes.count < MOST_OF_A_KIND &&
        result_parts(arena, &card->device->results, result).count > 0)
        result_group_add(arena, &card->wholes, result);

    if (result->series)
        add_to_groups(arena, &card->series, result, share_series);
    else
        result_group_add(arena, &card->loose[result->unit], result);
}

static void add_stacks(struct page *page, const struct card *card,
                       const struct result_group *beside)
{
    const struct results *results = &card->device->results;

    /* Timelines share an axis. */
    struct extent shared = NO_EXTENT;
    FOR_EACH (const struct result *, whole, &card->wholes) {
        const struct result_group parts = result_parts(page->arena, results, *whole);
        const struct extent own = stack_extent(page->arena, results, &parts);
        extent_include_both(&shared, own.low, own.high);
    }

    FOR_EACH (const struct result *, whole, &card->wholes) {
        const struct result_group parts = result_parts(page->arena, results, *whole);

        if (stack_is_timeline(&parts))
            stack_timeline(page, &parts, shared);
        else
            stack_figure(page, results, *whole, beside);
    }
}

static bool is_curve(const struct result_group *series)
{
    FOR_EACH (const struct result *, result, series)
        if (!isnan((*result)->x))
            return true;
    return false;
}

/* Curves over the same x by the same clock, or bars that begin with the same row. */
static bool invite_comparison(const struct result *left, const struct result *right)
{
    if (left->unit != right->unit)
        return false;
    if (isnan(left->x))
        return string_equal(wording_label(left), wording_label(right));
    return left->x == right->x && left->clock == right->clock;
}

/* Such series share an axis, if they are of like size. */
static struct extent shared_extent(const struct card *card, const struct result_group *series)
{
    const struct extent own = bars_extent(series);
    struct extent shared = own;

    FOR_EACH (const struct result_group, other, &card->series) {
        const struct extent extent = bars_extent(other);

        if (extent.high <= WIDEST_SHARED_RATIO * own.high &&
            invite_comparison(series->items[0], other->items[0]))
            extent_include_both(&shared, extent.low, extent.high);
    }
    return shared;
}

/* What an experiment notes on the side, with nothing to hold it against, is told by its course. */
static bool is_course(const struct card *card, const struct result_group *series)
{
    const struct result *first = series->items[0];
    return card->is_in_catalog && series->count == 1 && first->role == ROLE_INFO &&
           first->status == RESULT_OK && first->count > 1;
}

/* A lone result beside a curve is the level to compare it with. If no curve takes it, it gets a
 * bar of its own. */
static void add_series(struct page *page, const struct card *card, const struct result *lone)
{
    bool is_lone_drawn = false;

    FOR_EACH (const struct result_group, series, &card->series) {
        if (series->count == 0)
            continue;

        const struct result *first = series->items[0];
        if (is_curve(series)) {
            const bool is_alike = lone && lone->clock == first->clock && lone->unit == first->unit;
            curve_figure(page, series, shared_extent(card, series), is_alike ? lone : NULL);
            is_lone_drawn |= is_alike;
        } else if (is_course(card, series)) {
            distribution_course(page, first);
        } else {
            bars_figure(page, bars_title(page, first), series, shared_extent(card, series));
        }
    }

    if (lone && !is_lone_drawn)
        bars_figure(page, NULL, &card->loose[UNIT_NS], bars_extent(&card->loose[UNIT_NS]));
}

static void add_summaries(struct page *page, const struct card *card)
{
    const struct result_group *times = &card->loose[UNIT_NS];
    const struct result_group *shares = &card->loose[UNIT_RATIO];
    const struct result_group *sizes = &card->loose[UNIT_BYTES];

    /* Loose times go under the only stack, or in a chart of their own, or beside a curve. */
    struct result_group beside = {0};
    const struct result *lone = NULL;
    if (card->wholes.count == 1 && times->count <= MOST_OF_A_KIND) {
        FOR_EACH (const struct result *, result, times)
            if (*result != card->wholes.items[0])
                result_group_add(page->arena, &beside, *result);
    } else if (times->count > 1) {
        bars_figure(page, NULL, times, bars_extent(times));
    } else if (times->count == 1 && times->items[0]->status == RESULT_OK) {
        lone = times->items[0];
    }

    add_stacks(page, card, &beside);
    bars_figure(page, "shares", shares, bars_extent(shares));
    bars_figure(page, "sizes", sizes, bars_extent(sizes));
    add_series(page, card, lone);
}

/* The first primary result; in an experiment that the catalog lacks, failing that, any first. */
static const struct result *choose_featured(const struct card *card)
{
    const struct result *fallback = NULL;

    FOR_EACH (const struct result *, result, &card->all) {
        if ((*result)->status != RESULT_OK || (*result)->count < 2)
            continue;

        if ((*result)->role == ROLE_PRIMARY)
            return *result;
        if (!fallback && !card->is_in_catalog)
            fallback = *result;
    }
    return fallback;
}

static void add_event_lanes(struct page *page, const struct card *card, const char *experiment)
{
    size_t tables_left = MOST_EVENT_TABLES;

    FOR_EACH (const struct event_table, table, &card->device->events)
        if (string_equal(table->experiment, experiment) && page_spend(&tables_left))
            event_lanes_figure(page, card->device, table);
}

/* Many results share a reason, so each is given once. */
static void add_absences(struct page *page, const struct card *card)
{
    FOR_EACH (const struct result_group, group, &card->absent)
        if (group->count > 0)
            page_write(page, "<p class=\"dim remark\"><code>%s</code>%s, %s.</p>",
                       group->items[0]->id, wording_and_more(page->arena, group->count - 1),
                       wording_absence(page->arena, group->items[0]));
}

static void add_card(struct page *page, const struct subject *subject,
                     const struct experiment_summary *summary)
{
    const char *experiment = summary->name;
    const struct experiment_summary *entry = summary->question ? summary : NULL;
    struct card card = {subject->device, .is_in_catalog = entry != NULL};
    FOR_EACH (const struct result, result, &subject->device->results)
        if (string_equal(result->experiment, experiment))
            classify(page->arena, &card, result);

    page_write(page, "<section class=\"card\"><h3>%s <small>%s</small></h3><div class=\"grid\">\n",
               entry ? entry->question : string_or(experiment, "Other results"),
               entry ? experiment : "");
    if (!entry)
        add_event_lanes(page, &card, experiment);
    add_summaries(page, &card);
    page_write(page, "</div>");

    const struct result *featured = choose_featured(&card);
    if (featured && page_spend(&page->features_left))
        distribution_figures(page, featured, CHART_LARGE);

    add_absences(page, &card);
    if (card.all.count > 0)
        result_rows(page, subject, &card.all, !entry);
    page_write(page, "</section>\n");
}

void experiment_cards(struct page *page, const struct subject *subject)
{
    const struct experiment_summaries experiments = subject->summary->experiments;
    for (size_t i = 0; i < experiments.count && i < MOST_CARDS; i++)
        add_card(page, subject, &experiments.items[i]);

    if (experiments.count > MOST_CARDS)
        page_write(page,
                   "<p class=\"dim\">And %zu more experiments: <code>--format csv</code> has them "
                   "all.</p>",
                   experiments.count - MOST_CARDS);
}
