/* Many hosts in about a screen: the odd ones, the lasting steps, and each model's spread. */
#include "render/views/charts.h"

enum { MOST_LINES = 8, MOST_DRIVERS_NAMED = 3, MOST_DOTS = 200, MOST_LABELS = 3 };

static const char *host_of(const struct subject *subject)
{
    return string_or(subject->report->host.name, "a host without a name");
}

/* As in "node7 (NVIDIA H200, 0000:03:00.0, driver 580.178.04)". */
static const char *name_member(struct arena *arena, const struct subject *subject)
{
    const struct identity *identity = &subject->device->identity;
    const char *driver = arena_format(arena, "driver %s", identity->driver_version);
    return arena_format(arena, "%s (%s)", host_of(subject),
                        JOIN_KNOWN(arena, ", ", subject->name, identity->pci, driver));
}

/* All of them with --verbose. */
static void add_lines(struct block *parent, struct block model, struct strings lines)
{
    const size_t all = lines.count;
    if (!doc_medium(parent)->is_verbose)
        lines.count = at_most(all, MOST_LINES);

    doc_add_each(parent, model, lines);
    if (all > lines.count)
        doc_say(parent, BLOCK_SENTENCE, TONE_DIM, "--verbose shows %zu more.", all - lines.count);
}

static const char *state_outcome(struct arena *arena, const struct collection *collection)
{
    const struct fleet *fleet = &collection->fleet;
    struct strings odd = {0};
    FOR_EACH (const struct subject *, subject, &fleet->odd)
        if (!strings_has(&odd, host_of(*subject)))
            LIST_PUSH(arena, &odd, host_of(*subject));

    size_t judged = 0;
    FOR_EACH (const struct subject, subject, &collection->subjects)
        judged += subject->summary->in_fleet.judged > 0;
    if (judged == 0)
        return arena_format(arena, "None of %zu hosts can be judged: that takes five processes.",
                            fleet->hosts);

    const char *outcome = arena_format(arena, "None of %zu hosts is odd.", fleet->hosts);
    if (odd.count > 0)
        outcome =
            arena_format(arena, "%zu of %zu hosts %s odd: %s.", odd.count, fleet->hosts,
                         odd.count == 1 ? "is" : "are", list_first_few(arena, odd, MOST_LINES));

    const size_t left = collection->subjects.count - judged;
    if (left == 0)
        return outcome;
    return arena_format(arena, "%s %zu of %zu devices could not be held against others.", outcome,
                        left, collection->subjects.count);
}

void view_odd_hosts(struct block *parent, const struct collection *collection)
{
    struct arena *arena = parent->arena;
    const struct subject_group *odd = &collection->fleet.odd;
    struct block *outcome =
        doc_say(parent, BLOCK_SENTENCE, odd->count > 0 ? TONE_WARNING : TONE_PLAIN, "%s",
                state_outcome(arena, collection));

    struct strings lines = {0};
    FOR_EACH (const struct subject *, subject, odd)
        LIST_PUSH(arena, &lines,
                  arena_format(arena, "%s: %s.", name_member(arena, *subject),
                               describe_oddness(arena, &(*subject)->summary->in_fleet)));
    add_lines(outcome, (struct block){BLOCK_WARNING, .tone = TONE_WARNING}, lines);
}

/* The largest of its latest steps; NULL without any. */
static const char *describe_latest_step(struct arena *arena, const struct subject *subject,
                                        const struct history *history)
{
    const struct change_point *latest = NULL;
    FOR_EACH (const struct change_point, point, &history->change_points)
        latest = point->has_step ? point : latest;
    if (!latest)
        return NULL;

    const char *step = NULL;
    double largest = 0;
    FOR_EACH (const struct time_series, series, &history->series) {
        const struct lasting_step *own = time_series_step_at(series, latest->run);
        if (own && (!step || fabs(log(own->after / own->before)) > largest)) {
            largest = fabs(log(own->after / own->before));
            step = describe_step(arena, series->latest, own);
        }
    }

    const struct setup_change *cause = latest->changes.items;
    const char *change = NULL;
    if (cause)
        change =
            arena_format(arena, "%s changed: %s → %s", cause->what, cause->before, cause->after);
    return arena_format(arena, "%s since %s: %s.", name_member(arena, subject),
                        date_of(arena, history->runs.items[latest->run].report),
                        JOIN_KNOWN(arena, ". ", step, change));
}

static void add_steps(struct block *parent, const struct subjects *subjects)
{
    struct strings lines = {0};
    FOR_EACH (const struct subject, subject, subjects) {
        FOR_EACH (const struct variant, variant, &subject->variants) {
            const char *line = describe_latest_step(parent->arena, subject, &variant->history);
            if (line)
                LIST_PUSH(parent->arena, &lines, line);
        }
    }
    if (lines.count > 0)
        add_lines(doc_section(parent, "Lasting steps"), (struct block){BLOCK_ITEM, .hangs = true},
                  lines);
}

static void add_spread_table(struct block *section, const struct model *model)
{
    static const struct column columns[] = {
        {"medians", .is_left = true, .is_code = true},
        {"hosts"},
        {"lowest"},
        {"25%"},
        {"median", .is_main = true},
        {"75%"},
        {"highest"},
    };

    struct block *table = doc_table(section, NULL, (struct table){COLUMNS(columns)});
    FOR_EACH (const struct spread, spread, &model->spreads) {
        const struct numbers *all = &spread->figures;
        const double figures[] = {all->items[0], spread->lower_quartile, spread->median,
                                  spread->upper_quartile, all->items[all->count - 1]};

        struct block *row =
            DOC_ROW(table, spread->kind->id, arena_format(section->arena, "%zu", all->count));
        for (size_t i = 0; i < COUNT_OF(figures); i++)
            doc_cell(row, (struct cell){wording_value(spread->kind->unit, figures[i]).text});
    }
}

static struct marks mark_odd_members(struct arena *arena, const struct model *model,
                                     const struct spread *spread)
{
    struct marks marks = {0};
    FOR_EACH (const struct subject *, member, &model->members) {
        const struct result *own = results_find(&(*member)->device->results, spread->kind->id);
        const struct peer_ratio *ratio = standing_find(&(*member)->summary->in_fleet, own);
        if (!ratio || !ratio->is_odd || marks.count == MOST_DOTS)
            continue;

        /* Labels would collide at one height. */
        const double height = 0.1 + 0.3 * (double)(marks.count % MOST_LABELS);
        const char *label = marks.count < MOST_LABELS ? host_of(*member) : NULL;
        LIST_PUSH(arena, &marks,
                  ((struct mark){MARK_DOT, own->median, .y = height, .colour = COLOUR_RED,
                                 .label = label, .tip = name_member(arena, *member)}));
    }
    return marks;
}

static void chart_spread(struct block *gallery, const struct model *model,
                         const struct spread *spread)
{
    const struct numbers *figures = &spread->figures;
    const struct marks odd = mark_odd_members(gallery->arena, model, spread);
    struct extent extent = {figures->items[0], figures->items[figures->count - 1]};
    FOR_EACH (const struct mark, mark, &odd)
        extent_include(&extent, mark->x);

    struct chart chart = chart_of_result(gallery->arena, CHART_DOTTED_ROWS, "fleet", spread->kind);
    chart.x = scale_around(extent, spread->median, unit_quantity(spread->kind->unit));
    struct block *row = add_dot_row(doc_chart(gallery, chart), "hosts", COLOUR_GREY, figures,
                                    spread->kind->unit, spread->median);
    if (row->cells.count > 1)
        row->cells.items[1].aside = "median";
    FOR_EACH (const struct mark, mark, &odd)
        doc_mark(row, *mark);
}

/* A fleet that is slow throughout has no odd host, so references have their say too. */
static void add_against_references(struct block *section, const struct model *model)
{
    size_t judged = 0;
    size_t unusual = 0;
    const struct standing *example = NULL;
    FOR_EACH (const struct subject *, member, &model->members) {
        const struct standing *standing = &(*member)->summary->among_references.standing;
        judged += standing->judged > 0;
        unusual += standing->oddest != NULL;
        if (standing->judged > 0 && (!example || (standing->oddest && !example->oddest)))
            example = standing;
    }
    if (!example)
        return;

    const char *instance = "";
    if (example->oddest)
        instance = arena_format(section->arena, " In one that is not, %s.",
                                describe_oddness(section->arena, example));
    doc_say(section, BLOCK_SENTENCE, TONE_PLAIN, "Against %zu reference%s, %zu of %zu are usual.%s",
            example->hosts, wording_plural(example->hosts), judged - unusual, judged, instance);
}

/* A fault that every host has makes none of them odd. */
static void add_faults(struct block *section, const struct model *model)
{
    struct findings faults = {0};
    FOR_EACH (const struct subject *, member, &model->members)
        FOR_EACH (const struct finding, finding, &(*member)->device->findings)
            if (finding->fault && !findings_find(&faults, finding->id))
                LIST_PUSH(section->arena, &faults, *finding);

    FOR_EACH (const struct finding, fault, &faults) {
        struct strings hosts = {0};
        FOR_EACH (const struct subject *, member, &model->members)
            if (findings_find(&(*member)->device->findings, fault->id) &&
                !strings_has(&hosts, host_of(*member)))
                LIST_PUSH(section->arena, &hosts, host_of(*member));

        doc_say(section, BLOCK_WARNING, TONE_WARNING, "A fault on %s: %s [%s]",
                list_first_few(section->arena, hosts, 1), fault->summary, fault->id);
    }
}

static void add_model(struct block *parent, const struct model *model)
{
    struct arena *arena = parent->arena;
    struct block *section = doc_section(parent, model->name);
    const char *size = arena_format(arena, "%zu device%s on %zu host%s", model->members.count,
                                    wording_plural(model->members.count), model->hosts,
                                    wording_plural(model->hosts));
    const char *drivers =
        arena_format(arena, "driver %s", list_first_few(arena, model->drivers, MOST_DRIVERS_NAMED));
    const char *platform = model->members.items[0]->device->identity.platform;
    doc_add(section, (struct block){BLOCK_BYLINE, .items = strings_known(
                                                      arena, STRINGS(size, platform, drivers))});

    add_against_references(section, model);
    add_faults(section, model);
    if (model->spreads.count > 0)
        add_spread_table(section, model);

    struct block *gallery = doc_gallery(section, GALLERY_HALVES);
    FOR_EACH (const struct spread, spread, &model->spreads)
        if (doc_spend(gallery, ALLOW_CHARTS))
            chart_spread(gallery, model, spread);
}

void view_fleet(struct block *parent, const struct collection *collection)
{
    struct block *chapter = doc_chapter(parent, "Fleet", "fleet");
    add_steps(chapter, &collection->subjects);
    FOR_EACH (const struct model, model, &collection->fleet.models)
        add_model(chapter, model);
}
