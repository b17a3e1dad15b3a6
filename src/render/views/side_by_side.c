/* Several devices, each by its latest run: their launches as bars, and their ratios. */
#include "render/views/charts.h"

/* Beyond this ratio between devices, the faster one's phases could not be seen on a common axis. */
#define WIDEST_COMMON_RATIO 12

struct launches {
    const struct result *kind;
    struct result_group phases; /* Of all devices, by id; a phase's position gives its colour. */
    struct extent lengths;
    bool has_unsplit_launch;
    bool split_varies;
    bool has_common_axis;
};

static size_t position_of(const struct result_group *group, const struct result *result)
{
    size_t position = 0;

    while (position < group->count && !string_equal(group->items[position]->id, result->id))
        position++;
    return position;
}

static struct launches gather_launches(struct arena *arena, const struct subjects *subjects,
                                       const struct result *kind)
{
    struct launches launches = {kind, .lengths = NO_EXTENT};

    FOR_EACH (const struct subject, subject, subjects) {
        const struct result *whole = results_find_ok(&subject->device->results, kind->id);
        if (!whole)
            continue;

        const struct result_group leaves = result_leaves(arena, &subject->device->results, whole);
        extent_include(&launches.lengths, whole->median);
        launches.has_unsplit_launch |= leaves.count == 0;

        FOR_EACH (const struct result *, leaf, &leaves) {
            launches.split_varies |= (*leaf)->split_varies;
            if (position_of(&launches.phases, *leaf) == launches.phases.count)
                result_group_add(arena, &launches.phases, *leaf);
        }
    }

    launches.has_common_axis = launches.lengths.high <= WIDEST_COMMON_RATIO * launches.lengths.low;
    return launches;
}

/* Medians need not add up, so the phases share the whole in their own proportions. */
static void mark_phases(struct block *row, const struct launches *launches,
                        const struct results *results, const struct result *whole)
{
    const struct result_group leaves = result_leaves(row->arena, results, whole);
    const double total = launches->has_common_axis ? whole->median : 1;

    double sum = 0;
    FOR_EACH (const struct result *, leaf, &leaves)
        sum += fmax((*leaf)->median, 0);
    if (sum == 0) {
        mark_result(row, whole, (struct extent){0, total}, COLOUR_GREY);
        return;
    }

    double offset = 0;
    FOR_EACH (const struct result *, leaf, &leaves) {
        const double length = total * (fmax((*leaf)->median, 0) / sum);
        mark_result(row, *leaf, (struct extent){offset, offset + length},
                    part_colour(position_of(&launches->phases, *leaf)));
        offset += length;
    }
}

static void add_launch(struct block *chart, const struct launches *launches,
                       const struct subject *subject)
{
    const struct result *whole = results_find(&subject->device->results, launches->kind->id);

    struct block *row = doc_add(chart, (struct block){BLOCK_ROW});
    doc_cell(row, (struct cell){subject->name, .aside = subject->distinction,
                                .link = arena_format(chart->arena, "d%zu", subject->number)});
    doc_cell(row, (struct cell){whole ? wording_median(whole).text : "not measured"});
    if (whole && whole->status == RESULT_OK)
        mark_phases(row, launches, &subject->device->results, whole);
}

static void chart_launches(struct block *gallery, const struct subjects *subjects,
                           const struct result *kind)
{
    struct arena *arena = gallery->arena;
    const struct launches launches = gather_launches(arena, subjects, kind);

    const char *words =
        "Each bar is as long as its median, and divided as its phases' medians are.";
    struct scale scale = scale_from_zero(launches.lengths, QUANTITY_TIME);
    if (!launches.has_common_axis) {
        words = "Medians. The devices differ too much for one axis, so each bar shows shares of "
                "its own total.";
        scale = (struct scale){0, 1, QUANTITY_SHARE};
    }
    if (launches.split_varies)
        words = arena_format(arena, "%s Drivers differ in what they call submit.", words);

    const char *title = arena_format(arena, "%s, profiled, by phase", wording_label(kind));
    struct block *chart =
        doc_chart(gallery, (struct chart){CHART_TALL_ROWS, "devices", title, words, .x = scale});
    for (size_t i = 0; i < launches.phases.count; i++)
        doc_key(chart, part_colour(i), wording_label(launches.phases.items[i]));
    if (launches.has_unsplit_launch)
        doc_key(chart, COLOUR_GREY, "no trustworthy stamps");

    FOR_EACH (const struct subject, subject, subjects)
        add_launch(chart, &launches, subject);
}

static void chart_leads(struct block *gallery, const struct subjects *subjects,
                        const struct result *kind)
{
    struct result_group leads = {0};
    struct strings names = {0};

    FOR_EACH (const struct subject, subject, subjects) {
        const struct result *lead = results_find(&subject->device->results, kind->id);
        if (lead) {
            result_group_add(gallery->arena, &leads, lead);
            LIST_PUSH(gallery->arena, &names, subject->unique_name);
        }
    }
    chart_bars(gallery, "until the kernel runs, without profiling", &leads, &names,
               medians_extent(&leads));
}

static void add_pictures(struct block *section, const struct subjects *subjects)
{
    const struct result *lead = NULL;
    const struct result *headline = NULL;
    FOR_EACH (const struct subject, subject, subjects) {
        lead = lead ? lead : subject->summary->lead;
        headline = headline ? headline : subject->summary->headline;
    }

    struct block *gallery = doc_gallery(section, GALLERY_STACKED);
    if (lead)
        chart_leads(gallery, subjects, lead);
    if (headline)
        chart_launches(gallery, subjects, headline);
}

static bool has_stamp_caveat(const struct ratio_table *ratios, size_t run)
{
    FOR_EACH (const struct ratio_row, row, &ratios->rows)
        if (row->cells.items[run].caveat == CAVEAT_STAMPS)
            return true;
    return false;
}

/* Devices' names are long, so each gets a number that survives where its name is cut. */
static struct cells name_devices(struct block *section, const struct collection *collection)
{
    struct arena *arena = section->arena;
    struct block *list = doc_add(section, (struct block){BLOCK_STAND_IN});
    struct cells names = {0};

    FOR_EACH (const struct subject, subject, &collection->subjects) {
        const char *name = arena_format(arena, "(%zu) %s", subject->number + 1, subject->name);
        LIST_PUSH(arena, &names, ((struct cell){name, .aside = subject->distinction}));

        struct block *item = doc_add(
            list, (struct block){BLOCK_ITEM, JOIN_KNOWN(arena, " · ", name, subject->distinction)});
        if (has_stamp_caveat(&collection->primary_results, subject->number))
            doc_add_each(item, (struct block){BLOCK_ITEM}, subject->device->notes);
    }
    return names;
}

void view_side_by_side(struct block *parent, const struct collection *collection)
{
    const bool has_pictures = doc_medium(parent)->has_pictures;
    struct block *section = doc_section(parent, "Side by side");
    const struct cells names = name_devices(section, collection);

    view_standings(section, &collection->primary_results, &names);
    if (has_pictures)
        add_pictures(section, &collection->subjects);
    view_ratios(section, &collection->primary_results, &names, OVERFLOW_CUTS_END);

    FOR_EACH (const struct subject, subject, &collection->subjects)
        if (subject->variants.count > 1)
            doc_say(section, BLOCK_SENTENCE, TONE_DIM, "%s stands here with its latest run: %s.",
                    subject->unique_name, latest_variant_name(subject));
    view_ratio_notes(section, &collection->primary_results);

    if (doc_medium(parent)->has_folds && collection->other_results.rows.count > 0) {
        struct block *fold =
            doc_add(section,
                    (struct block){BLOCK_FOLD, "The phases, and what the other experiments found"});
        view_ratios(fold, &collection->other_results, &names, OVERFLOW_CUTS_END);
        view_ratio_notes(fold, &collection->other_results);
    }
}
