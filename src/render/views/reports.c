/* Saved reports. One is shown device by device. Several begin with what they show together: scans,
 * devices side by side, and histories. A page then draws every experiment of the latest runs. */
#include "render/views/charts.h"

enum { MOST_WARNINGS = 8, MOST_ODD_DEVICES_DRAWN = 4 };

static bool has_scan(const struct subjects *subjects)
{
    FOR_EACH (const struct subject, subject, subjects)
        if (subject->variants.count > 1)
            return true;
    return false;
}

static bool has_history(const struct subjects *subjects)
{
    FOR_EACH (const struct subject, subject, subjects)
        if (subject->runs.count > subject->variants.count)
            return true;
    return false;
}

static void add_overviews(struct block *parent, const struct collection *collection)
{
    const struct subjects *subjects = &collection->subjects;

    if (has_scan(subjects)) {
        struct block *chapter = doc_chapter(parent, "Scan", "scan");
        FOR_EACH (const struct subject, subject, subjects)
            if (subject->variants.count > 1)
                view_variants(chapter, subject);
    }

    if (collection->primary_results.runs.count > 1)
        view_side_by_side(doc_chapter(parent, "Side by side", "devices"), collection);

    if (has_history(subjects)) {
        struct block *chapter = doc_chapter(parent, "History", "history");
        FOR_EACH (const struct subject, subject, subjects)
            FOR_EACH (const struct variant, variant, &subject->variants)
                if (variant->runs.count > 1)
                    view_history(chapter, subject, variant);
    }
}

static const char *describe_devices(struct arena *arena, const struct subjects *subjects)
{
    if (subjects->count < 2)
        return NULL;

    const char *what = "devices";
    FOR_EACH (const struct subject, subject, subjects)
        if (subject->shares_device)
            what = "measurements";
    return arena_format(arena, "%zu %s side by side", subjects->count, what);
}

static const char *describe_scans(struct arena *arena, const struct subjects *subjects)
{
    struct strings keys = {0};
    FOR_EACH (const struct subject, subject, subjects)
        FOR_EACH (const struct factor, factor, &subject->factors)
            if (!strings_has(&keys, factor->key))
                LIST_PUSH(arena, &keys, factor->key);

    if (keys.count == 0)
        return NULL;
    return arena_format(arena, "a scan of %s", list_in_words(arena, &keys));
}

static const char *describe_histories(struct arena *arena, const struct subjects *subjects)
{
    struct strings dates = {0};
    FOR_EACH (const struct subject, subject, subjects) {
        FOR_EACH (const struct variant, variant, &subject->variants) {
            if (variant->runs.count > 1) {
                LIST_PUSH(arena, &dates, date_of(arena, variant->runs.items[0].report));
                LIST_PUSH(arena, &dates, date_of(arena, variant_latest(variant)->report));
            }
        }
    }
    if (dates.count == 0)
        return NULL;

    strings_sort(&dates);
    const char *first = dates.items[0];
    const char *last = dates.items[dates.count - 1];
    if (string_equal(first, last))
        return arena_format(arena, "a history within %s", first);
    return arena_format(arena, "a history from %s to %s", first, last);
}

static struct strings warnings_of_reports(struct arena *arena,
                                          const struct report_summaries *reports)
{
    struct strings warnings = {0};
    FOR_EACH (const struct report_summary, whole, reports) {
        const struct report *report = whole->report;
        const char *which = JOIN_KNOWN(arena, ", ", report->host.name, report->created);

        if (report->devices.count == 0)
            LIST_PUSH(arena, &warnings, arena_format(arena, "%s: No device was found.", which));
        else if (!report->complete)
            LIST_PUSH(arena, &warnings, arena_format(arena, "%s: " INCOMPLETE_WARNING, which));

        FOR_EACH (const struct platform, platform, &report->platforms)
            if (platform->status == PLATFORM_FAILED)
                LIST_PUSH(arena, &warnings,
                          arena_format(arena, "%s: Platform %s failed: %s", which, platform->name,
                                       string_or(platform->reason, "")));
    }
    return warnings;
}

static void warn_of_subject(struct arena *arena, const struct subject *subject,
                            struct strings *warnings)
{
    if (subject->device->status != DEVICE_OK && subject->variants.count == 1)
        LIST_PUSH(arena, warnings,
                  arena_format(arena, "%s: %s", subject->unique_name,
                               wording_device_status(arena, subject->device)));

    /* A later run that went well may just have had other drivers installed. */
    const struct report *later = subject->missing_from;
    if (later && (!later->complete || later->devices.count == 0))
        LIST_PUSH(arena, warnings,
                  arena_format(arena, "%s is gone since %s; its figures here are older.",
                               subject->unique_name, later->created));
}

static void add_first_warnings(struct block *parent, struct strings warnings)
{
    if (warnings.count > MOST_WARNINGS + 1 && !doc_medium(parent)->is_verbose) {
        warnings.items[MOST_WARNINGS] = arena_format(parent->arena, "And %zu more such warnings.",
                                                     warnings.count - MOST_WARNINGS);
        warnings.count = MOST_WARNINGS + 1;
    }
    doc_add_each(parent, (struct block){BLOCK_WARNING, .tone = TONE_WARNING}, warnings);
}

static void add_warnings(struct block *parent, const struct collection *collection)
{
    bool has_simulated = false;
    struct strings of_subjects = {0};
    FOR_EACH (const struct subject, subject, &collection->subjects) {
        has_simulated |= subject->device->identity.simulated;
        warn_of_subject(parent->arena, subject, &of_subjects);
    }

    add_first_warnings(parent, warnings_of_reports(parent->arena, &collection->reports));
    if (has_simulated)
        doc_say(parent, BLOCK_WARNING, TONE_WARNING, SIMULATED_WARNING);
    add_first_warnings(parent, of_subjects);
}

/* Those whose findings and measurements a page draws: of a fleet, only the oddest. */
static struct subjects subjects_to_draw(struct block *body, const struct collection *collection)
{
    if (collection->fleet.hosts == 0 || doc_medium(body)->is_verbose)
        return collection->subjects;

    struct subjects oddest = {0};
    FOR_EACH (const struct subject *, subject, &collection->fleet.odd)
        if (oddest.count < MOST_ODD_DEVICES_DRAWN)
            LIST_PUSH(body->arena, &oddest, **subject);
    return oddest;
}

/* Findings and measurements are of a subject's latest run. NULL where it has no other. */
static const char *describe_latest(struct arena *arena, const struct subject *subject)
{
    if (subject->runs.count == 1)
        return NULL;
    return JOIN_KNOWN(arena, ", ", "latest run", subject->report->created,
                      latest_variant_name(subject));
}

static void add_latest_findings(struct block *parent, const struct subjects *subjects)
{
    struct block *chapter = doc_chapter(parent, "Findings", "findings");

    FOR_EACH (const struct subject, subject, subjects) {
        struct block *section = view_device(chapter, subject->report, subject->summary, subject);
        section->text = subject->unique_name;
        section->aside = JOIN_KNOWN(parent->arena, " · ", subject->report->host.name,
                                    describe_latest(parent->arena, subject));
    }
}

/* The name of a variant whose latest run the report holds; NULL if later ones outdate it all. */
static const char *latest_variant_in(const struct subjects *subjects, const struct report *report)
{
    FOR_EACH (const struct subject, subject, subjects)
        FOR_EACH (const struct variant, variant, &subject->variants)
            if (variant_latest(variant)->report == report)
                return subject->variants.count > 1 ? variant->name : subject->unique_name;
    return NULL;
}

static void add_folded_reports(struct block *parent, const struct collection *collection,
                               bool are_open)
{
    const struct medium *medium = doc_medium(parent);
    const bool shows_all = medium->is_verbose || are_open;
    if (!shows_all && (!medium->has_folds || collection->fleet.hosts > 0)) {
        doc_break(parent);
        doc_say(parent, BLOCK_SENTENCE, TONE_DIM,
                "--verbose adds every report with its findings; -o page.html draws them.");
        return;
    }

    FOR_EACH (const struct report_summary, whole, &collection->reports) {
        const char *variant = latest_variant_in(&collection->subjects, whole->report);
        if (!variant && !shows_all)
            continue;

        struct block *fold =
            doc_say(parent, BLOCK_FOLD, TONE_PLAIN, "The report of %s",
                    JOIN_KNOWN(parent->arena, ": ", whole->report->created, variant));
        fold->is_open = are_open;
        view_report(fold, collection, whole);
    }
}

static void add_several(struct block *body, const struct collection *collection,
                        const struct subjects *drawn)
{
    struct arena *arena = body->arena;
    const struct subjects *subjects = &collection->subjects;
    const char *kinds =
        JOIN_KNOWN(arena, "; ", describe_devices(arena, subjects), describe_scans(arena, subjects),
                   describe_histories(arena, subjects));
    const char *otherwise = subjects->count > 0 ? "only one holds a device" : "none holds a device";

    if (collection->fleet.hosts > 0) {
        view_odd_hosts(body, collection);
        add_warnings(doc_add(body, (struct block){BLOCK_GROUP}), collection);
        view_fleet(body, collection);
    } else {
        struct block *opening = doc_say(body, BLOCK_SENTENCE, TONE_PLAIN, "%zu reports: %s",
                                        collection->reports.count, string_or(kinds, otherwise));
        add_warnings(opening, collection);
        FOR_EACH (const struct subject, subject, subjects)
            if (subject->summary->among_references.standing.judged > 0)
                view_standing(opening, subject->unique_name, subject->summary);
    }
    if (collection->fleet.hosts == 0 || doc_medium(body)->is_verbose)
        add_overviews(body, collection);

    /* Pictures are drawn for each subject, so its findings go with them. */
    if (!doc_medium(body)->has_pictures)
        add_folded_reports(body, collection, !*kinds);
    else if (drawn->count > 0)
        add_latest_findings(body, drawn);
}

static void add_measurements(struct block *body, const struct subjects *subjects)
{
    struct arena *arena = body->arena;

    /* The more results a page has, the fewer dots each gets. */
    double results = 1;
    FOR_EACH (const struct subject, subject, subjects)
        results += (double)subject->device->results.count;
    body->document->small_chart_dots = (size_t)fmax(60, fmin(40000 / results, 500));

    FOR_EACH (const struct subject, subject, subjects) {
        struct block *chapter =
            doc_chapter(body, subjects->count > 1 ? subject->unique_name : "Measurements",
                        arena_format(arena, "d%zu", subject->number));
        chapter->aside =
            JOIN_KNOWN(arena, " · ", subject->distinction, describe_latest(arena, subject));
        view_experiments(chapter, subject);
    }
}

static const char *title_of(struct arena *arena, const struct subjects *subjects)
{
    const struct subject *first = subjects->items;
    if (subjects->count < 2)
        return subjects->count == 1 ? first->name : "No device";
    if (subjects->count == 2 && !string_equal(first->name, first[1].name))
        return arena_format(arena, "%s and %s", first->name, first[1].name);
    return arena_format(arena, "%zu devices", subjects->count);
}

static void add_footer(struct block *footer)
{
    static const char *const clocks[] = {
        [ON_HOST_CLOCK] = "host, around the calls",
        [ON_EVENT_CLOCK] = "event, the driver's stamps",
        [ON_KERNEL_CLOCK] = "kernel, read inside it",
    };

    struct block *legend = doc_say(footer, BLOCK_SENTENCE, TONE_PLAIN, "Clocks:");
    for (enum result_clock clock = 0; clock < COUNT_OF(clocks); clock++)
        doc_key(legend, clock_colour(clock), clocks[clock]);
    doc_say(footer, BLOCK_SENTENCE, TONE_PLAIN, "Intervals are 95%%, taken across processes.");
}

void view_reports(struct document *document, const struct collection *collection)
{
    struct block *body = &document->body;
    const struct subjects drawn = subjects_to_draw(body, collection);
    document->kind = "OpenCL launch latency";
    document->title = title_of(body->arena, &collection->subjects);

    if (collection->reports.count == 1) {
        view_report(body, collection, &collection->reports.items[0]);
        if (document->medium.has_folds)
            add_overviews(body, collection);
    } else {
        add_several(body, collection, &drawn);
    }

    if (document->medium.has_pictures)
        add_measurements(body, &drawn);
    add_footer(&document->footer);
}
