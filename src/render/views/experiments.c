/* A section for each experiment, with its charts. Which charts those are follows from what its
 * results say of themselves, so an experiment of a later release is drawn too. */
#include "render/views/charts.h"

enum { MOST_OF_A_KIND = 16, MOST_EVENT_TABLES = 4, MOST_SECTIONS = 64 };

/* A series is not drawn to the axis of one that is more than this many times as long. */
#define WIDEST_SHARED_RATIO 6

LIST_TYPE(result_groups, struct result_group);

/* The results of one experiment, by the chart that they belong in. */
struct sorted_results {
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

static void classify(struct arena *arena, struct sorted_results *sorted,
                     const struct result *result)
{
    result_group_add(arena, &sorted->all, result);
    if (result->status != RESULT_OK)
        add_to_groups(arena, &sorted->absent, result, share_reason);

    /* A part is drawn with its whole. */
    if (result->part_of)
        return;

    if (sorted->wholes.count < MOST_OF_A_KIND &&
        result_parts(arena, &sorted->device->results, result).count > 0)
        result_group_add(arena, &sorted->wholes, result);

    if (result->series)
        add_to_groups(arena, &sorted->series, result, share_series);
    else
        result_group_add(arena, &sorted->loose[result->unit], result);
}

static void add_wholes(struct block *gallery, const struct sorted_results *sorted,
                       const struct result_group *beside)
{
    const struct results *results = &sorted->device->results;

    /* Timelines share an axis. */
    struct extent shared = NO_EXTENT;
    FOR_EACH (const struct result *, whole, &sorted->wholes) {
        const struct extent own = phases_extent(gallery->arena, results, *whole);
        extent_include_both(&shared, own.low, own.high);
    }

    FOR_EACH (const struct result *, whole, &sorted->wholes)
        chart_parts(gallery, results, *whole, beside, shared);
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

/* Series that invite comparison share an axis, if they are of like size. */
static struct extent shared_extent(const struct sorted_results *sorted,
                                   const struct result_group *series)
{
    const struct extent own = medians_extent(series);
    struct extent shared = own;

    FOR_EACH (const struct result_group, other, &sorted->series) {
        const struct extent extent = medians_extent(other);

        if (extent.high <= WIDEST_SHARED_RATIO * own.high &&
            invite_comparison(series->items[0], other->items[0]))
            extent_include_both(&shared, extent.low, extent.high);
    }
    return shared;
}

/* An `info` result that is alone in its series has nothing to be held against. So its samples are
 * drawn in order, which shows how it developed. */
static bool is_course(const struct sorted_results *sorted, const struct result_group *series)
{
    const struct result *first = series->items[0];
    return sorted->is_in_catalog && series->count == 1 && first->role == ROLE_INFO &&
           first->status == RESULT_OK && first->count > 1;
}

/* A lone result beside a curve is the level to compare it with. If no curve takes it, it gets a
 * bar of its own. */
static void add_series(struct block *gallery, const struct sorted_results *sorted,
                       const struct result *lone)
{
    bool is_lone_drawn = false;

    FOR_EACH (const struct result_group, series, &sorted->series) {
        if (series->count == 0)
            continue;

        const struct result *first = series->items[0];
        if (is_curve(series)) {
            const bool is_alike = lone && lone->clock == first->clock && lone->unit == first->unit;
            chart_curve(gallery, series, shared_extent(sorted, series), is_alike ? lone : NULL);
            is_lone_drawn |= is_alike;
        } else if (is_course(sorted, series)) {
            chart_course(gallery, first);
        } else {
            chart_bars(gallery, series_title(gallery->arena, first), series, NULL,
                       shared_extent(sorted, series));
        }
    }

    if (lone && !is_lone_drawn)
        chart_bars(gallery, NULL, &sorted->loose[UNIT_NS], NULL,
                   medians_extent(&sorted->loose[UNIT_NS]));
}

static void add_charts(struct block *gallery, const struct sorted_results *sorted)
{
    const struct result_group *times = &sorted->loose[UNIT_NS];
    const struct result_group *shares = &sorted->loose[UNIT_RATIO];
    const struct result_group *sizes = &sorted->loose[UNIT_BYTES];

    /* Loose times go under the only whole, or in a chart of their own, or beside a curve. */
    struct result_group beside = {0};
    const struct result *lone = NULL;
    if (sorted->wholes.count == 1 && times->count <= MOST_OF_A_KIND) {
        FOR_EACH (const struct result *, result, times)
            if (*result != sorted->wholes.items[0])
                result_group_add(gallery->arena, &beside, *result);
    } else if (times->count > 1) {
        chart_bars(gallery, NULL, times, NULL, medians_extent(times));
    } else if (times->count == 1 && times->items[0]->status == RESULT_OK) {
        lone = times->items[0];
    }

    add_wholes(gallery, sorted, &beside);
    chart_bars(gallery, "shares", shares, NULL, medians_extent(shares));
    chart_bars(gallery, "sizes", sizes, NULL, medians_extent(sizes));
    add_series(gallery, sorted, lone);
}

/* The first primary result; in an experiment that the catalog lacks, failing that, any first. */
static const struct result *choose_featured(const struct sorted_results *sorted)
{
    const struct result *fallback = NULL;

    FOR_EACH (const struct result *, result, &sorted->all) {
        if ((*result)->status != RESULT_OK || (*result)->count < 2)
            continue;

        if ((*result)->role == ROLE_PRIMARY)
            return *result;
        if (!fallback && !sorted->is_in_catalog)
            fallback = *result;
    }
    return fallback;
}

static void add_event_lanes(struct block *gallery, const struct device_report *device,
                            const char *experiment)
{
    size_t tables = 0;

    FOR_EACH (const struct event_table, table, &device->events) {
        if (string_equal(table->experiment, experiment) && tables < MOST_EVENT_TABLES) {
            chart_events(gallery, device, table);
            tables++;
        }
    }
}

/* Many results share a reason, so each is given once. */
static void add_absences(struct block *section, const struct result_groups *absent)
{
    FOR_EACH (const struct result_group, group, absent)
        if (group->count > 0)
            doc_say(section, BLOCK_NOTE, TONE_DIM, "`%s`%s, %s: %s.", group->items[0]->id,
                    wording_and_more(section->arena, group->count - 1),
                    result_status_names[group->items[0]->status],
                    string_or(group->items[0]->reason, "no reason is given"));
}

static void add_experiment(struct block *parent, const struct subject *subject,
                           const struct experiment_summary *experiment)
{
    struct sorted_results sorted = {subject->device, .is_in_catalog = experiment->question != NULL};
    FOR_EACH (const struct result, result, &subject->device->results)
        if (string_equal(result->experiment, experiment->name))
            classify(parent->arena, &sorted, result);

    struct block *section = doc_section(parent, string_or(experiment->name, "Other results"));
    struct block *gallery = doc_gallery(section, GALLERY_FILLED);
    if (sorted.is_in_catalog) {
        section->text = experiment->question;
        section->aside = experiment->name;
    } else {
        add_event_lanes(gallery, subject->device, experiment->name);
    }
    add_charts(gallery, &sorted);

    const struct result *featured = choose_featured(&sorted);
    if (featured && doc_spend(section, ALLOW_LARGE_CHARTS))
        chart_distribution(section, featured, CHART_LARGE);

    add_absences(section, &sorted.absent);
    if (sorted.all.count > 0) {
        struct block *fold = view_all_results(section, &sorted.all, subject);
        fold->is_open = !sorted.is_in_catalog;
    }
}

void view_experiments(struct block *parent, const struct subject *subject)
{
    const struct experiment_summaries *experiments = &subject->summary->experiments;

    if (subject->device->timestamps.trust == TRUST_UNUSABLE)
        doc_say(parent, BLOCK_WARNING, TONE_WARNING,
                "The driver's stamps are unusable, so nothing is given by the event clock.");

    for (size_t i = 0; i < at_most(experiments->count, MOST_SECTIONS); i++)
        add_experiment(parent, subject, &experiments->items[i]);

    if (experiments->count > MOST_SECTIONS)
        doc_say(parent, BLOCK_NOTE, TONE_DIM,
                "And %zu more experiments: `--format csv` has them all.",
                experiments->count - MOST_SECTIONS);
}
