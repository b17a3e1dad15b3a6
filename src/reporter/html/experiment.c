/* Chooses an experiment's charts by what its results say of themselves, never by their ids. */
#include "reporter/html/experiment.h"

#include "base/string.h"
#include "experiments/catalog.h"
#include "reporter/html/curve.h"
#include "reporter/html/distribution.h"
#include "reporter/html/event_lanes.h"
#include "reporter/html/result_rows.h"
#include "reporter/html/stack.h"
#include "reporter/wording/report.h"

enum { MOST_OF_A_KIND = 16, MOST_EVENT_TABLES = 4, MOST_CARDS = 64 };

LIST_TYPE(result_groups, struct result_group);

struct card {
    struct page *page;
    const struct device_report *device;
    struct result_group all;
    struct result_group wholes;
    struct result_group loose[UNIT_RATIO + 1]; /* In no series and part of nothing, by unit. */
    struct result_groups series;
};

static void add_to_series(struct card *card, const struct result *result)
{
    struct arena *arena = card->page->arena;
    struct result_group *found = NULL;
    FOR_EACH (struct result_group, series, &card->series)
        if (series->count > 0 && string_equal(series->items[0]->series, result->series) &&
            series->items[0]->unit == result->unit)
            found = series;
    if (!found && card->series.count < MOST_OF_A_KIND)
        found = LIST_ADD(arena, &card->series);
    if (found)
        result_group_add(arena, found, result);
}

static void sort_results(struct card *card, const char *experiment)
{
    struct arena *arena = card->page->arena;
    const struct results *results = &card->device->results;
    FOR_EACH (const struct result, result, results) {
        if (!string_equal(result->experiment, experiment))
            continue;
        result_group_add(arena, &card->all, result);
        if (result->part_of)
            continue;
        if (card->wholes.count < MOST_OF_A_KIND && stack_parts(arena, results, result).count > 0)
            result_group_add(arena, &card->wholes, result);
        if (result->series)
            add_to_series(card, result);
        else
            result_group_add(arena, &card->loose[result->unit], result);
    }
}

static void add_stacks(const struct card *card, const struct result_group *beside)
{
    struct page *page = card->page;
    const struct results *results = &card->device->results;
    double longest_ns = 0;
    FOR_EACH (const struct result *, whole, &card->wholes) {
        const struct result_group parts = stack_parts(page->arena, results, *whole);
        longest_ns = fmax(longest_ns, stack_length(&parts));
    }
    FOR_EACH (const struct result *, whole, &card->wholes) {
        const struct result_group parts = stack_parts(page->arena, results, *whole);
        if (stack_is_timeline(&parts))
            stack_timeline(page, &parts, longest_ns);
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

/* Series of like size share an axis, so that their bars can be compared. */
static struct extent shared_extent(const struct card *card, const struct result_group *series)
{
    const struct extent own = bars_extent(series);
    struct extent shared = own;
    FOR_EACH (const struct result_group, other, &card->series) {
        const double high = bars_extent(other).high;
        if (high <= 6 * own.high && other->items[0]->unit == series->items[0]->unit &&
            string_equal(wording_label(other->items[0]), wording_label(series->items[0])))
            extent_include(&shared, high);
    }
    return shared;
}

/* A lone result beside a curve is the level to compare it with. Returns whether it was used. */
static bool add_series(const struct card *card, const struct result *lone)
{
    bool has_curve = false;
    FOR_EACH (const struct result_group, series, &card->series) {
        if (series->count == 0)
            continue;
        const struct result *first = series->items[0];
        const bool is_alike = lone && lone->clock == first->clock && lone->unit == first->unit;
        if (is_curve(series))
            curve_figure(card->page, series, is_alike ? lone : NULL);
        else
            bars_figure(card->page, bars_title(card->page, first), series,
                        shared_extent(card, series));
        has_curve |= is_curve(series) && is_alike;
    }
    return has_curve;
}

static void add_summaries(const struct card *card)
{
    struct page *page = card->page;
    const struct result_group *times = &card->loose[UNIT_NS];
    const struct result_group *shares = &card->loose[UNIT_RATIO];
    const bool has_one_stack = card->wholes.count == 1 && times->count <= MOST_OF_A_KIND;
    struct result_group beside = {0};
    FOR_EACH (const struct result *, result, times)
        if (has_one_stack && *result != card->wholes.items[0])
            result_group_add(page->arena, &beside, *result);
    if (!has_one_stack && times->count > 1)
        bars_figure(page, NULL, times, bars_extent(times));
    add_stacks(card, &beside);
    if (shares->count > 0)
        bars_figure(page, "shares", shares, bars_extent(shares));
    const bool is_lone =
        times->count == 1 && !has_one_stack && times->items[0]->status == RESULT_OK;
    if (!add_series(card, is_lone ? times->items[0] : NULL) && is_lone)
        bars_figure(page, NULL, times, bars_extent(times));
}

/* The first primary result; in an experiment that the catalog lacks, the first of any role. */
static void add_featured(const struct card *card, bool is_known)
{
    const struct result *featured = NULL;
    for (size_t i = card->all.count; i-- > 0;) {
        const struct result *result = card->all.items[i];
        const bool has_primary = featured && featured->role == ROLE_PRIMARY;
        if (result->status == RESULT_OK && result->count > 1 &&
            (result->role == ROLE_PRIMARY || (!is_known && !has_primary)))
            featured = result;
    }
    if (!featured || !page_spend(&card->page->features_left))
        return;
    page_write(card->page, "<div class=\"grid\">");
    distribution_figures(card->page, featured, CHART_LARGE);
    page_write(card->page, "</div>");
}

static void add_event_lanes(const struct card *card, const char *experiment)
{
    size_t tables_left = MOST_EVENT_TABLES;
    FOR_EACH (const struct event_table, table, &card->device->events)
        if (string_equal(table->experiment, experiment) && page_spend(&tables_left))
            event_lanes_figure(card->page, card->device, table);
}

/* Many results share a reason, so each is given once. */
static void add_absences(const struct card *card)
{
    struct arena *arena = card->page->arena;
    struct strings reasons = {0};
    struct {
        const char *first;
        size_t count;
    } affected[MOST_OF_A_KIND] = {0};
    FOR_EACH (const struct result *, result, &card->all) {
        const char *reason =
            (*result)->status == RESULT_OK ? NULL : wording_absence(arena, *result);
        const size_t position = reason ? strings_find(&reasons, reason) : MOST_OF_A_KIND;
        if (position < MOST_OF_A_KIND && affected[position].count++ == 0) {
            affected[position].first = (*result)->id;
            LIST_PUSH(arena, &reasons, reason);
        }
    }
    for (size_t i = 0; i < reasons.count; i++)
        page_write(
            card->page, "<p class=\"dim remark\"><code>%s</code>%s, %s.</p>", affected[i].first,
            affected[i].count > 1 ? arena_format(arena, " and %zu more", affected[i].count - 1)
                                  : "",
            reasons.items[i]);
}

static void add_card(struct page *page, const struct subject *subject, const char *experiment)
{
    const struct experiment_spec *entry = catalog_find(experiment);
    struct card card = {page, subject->device};
    sort_results(&card, experiment);
    page_write(page, "<section class=\"card\"><h3>%s <small>%s</small></h3><div class=\"grid\">\n",
               entry ? entry->question : string_or(experiment, "Other results"),
               entry ? experiment : "");
    if (!entry)
        add_event_lanes(&card, experiment);
    add_summaries(&card);
    page_write(page, "</div>");
    add_featured(&card, entry != NULL);
    add_absences(&card);
    if (card.all.count > 0)
        result_rows(page, subject, &card.all, !entry);
    page_write(page, "</section>\n");
}

static void add_name(struct arena *arena, struct strings *names, const char *name)
{
    if (!strings_has(names, name))
        LIST_PUSH(arena, names, name);
}

void experiment_cards(struct page *page, const struct subject *subject)
{
    const struct device_report *device = subject->device;
    const struct result *headline = wording_headline(device);
    struct strings experiments = {0};
    if (headline)
        add_name(page->arena, &experiments, headline->experiment);
    FOR_EACH (const struct result, result, &device->results)
        add_name(page->arena, &experiments, result->experiment);
    FOR_EACH (const struct event_table, table, &device->events)
        add_name(page->arena, &experiments, table->experiment);
    for (size_t i = 0; i < experiments.count && i < MOST_CARDS; i++)
        add_card(page, subject, experiments.items[i]);
    if (experiments.count > MOST_CARDS)
        page_write(page,
                   "<p class=\"dim\">And %zu more experiments: <code>--format csv</code> has them "
                   "all.</p>",
                   experiments.count - MOST_CARDS);
}
