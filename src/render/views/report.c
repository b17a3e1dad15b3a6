/* One report: where and when it was measured, a few medians of all its devices, and each device. */
#include "base/utf8.h"
#include "render/views/views.h"

enum { NAME_WIDTH = 36, NARROWEST_COLUMN = 12, MOST_MEDIANS = 4 };

/* The first device's lead, then the first headline and its parts. */
static struct result_group choose_medians(struct arena *arena, const struct report_summary *whole)
{
    struct result_group kinds = {0};
    FOR_EACH (const struct device_summary, summary, &whole->devices)
        if (kinds.count == 0 && summary->lead)
            result_group_add(arena, &kinds, summary->lead);

    FOR_EACH (const struct device_summary, summary, &whole->devices) {
        if (!summary->headline)
            continue;

        result_group_add(arena, &kinds, summary->headline);
        const struct result_group parts =
            result_parts(arena, &summary->device->results, summary->headline);
        for (size_t i = 0; i < parts.count && kinds.count < MOST_MEDIANS; i++)
            result_group_add(arena, &kinds, parts.items[i]);
        break;
    }
    return kinds;
}

/* What tells namesakes apart goes in front, because a long name loses its end. */
static const char *row_name(struct arena *arena, const struct report *report,
                            const struct identity *identity)
{
    FOR_EACH (const struct device_report, other, &report->devices)
        if (&other->identity != identity && string_equal(other->identity.name, identity->name))
            return arena_format(arena, "%s%s: %s", identity->simulated ? SIMULATED_PREFIX : "",
                                string_or(identity->pci, identity->platform), identity->name);

    return wording_device(arena, identity);
}

/* A row for each device, with a few medians. */
static void add_medians(struct block *parent, const struct report_summary *whole)
{
    struct arena *arena = parent->arena;
    const struct result_group kinds = choose_medians(arena, whole);
    if (whole->devices.count < 2 || kinds.count == 0)
        return;

    struct column columns[1 + MOST_MEDIANS] = {{"Medians", NAME_WIDTH, .is_left = true}};
    for (size_t i = 0; i < kinds.count; i++) {
        const size_t needed = utf8_width(kinds.items[i]->label) + 2;
        columns[1 + i] = (struct column){kinds.items[i]->label,
                                         needed < NARROWEST_COLUMN ? NARROWEST_COLUMN : needed};
    }

    struct block *group = doc_add(parent, (struct block){BLOCK_GROUP});
    struct block *table = doc_table(group, NULL, (struct table){{columns, 1 + kinds.count}});
    bool has[CAVEAT_COUNT] = {false};
    FOR_EACH (const struct device_report, device, &whole->report->devices) {
        struct block *row = DOC_ROW(table, row_name(arena, whole->report, &device->identity));

        FOR_EACH (const struct result *, kind, &kinds) {
            const struct result *result = results_find(&device->results, (*kind)->id);
            has[result_caveat(result)] = true;
            doc_cell(row, (struct cell){wording_marked_median(result, result_caveat(result)).text});
        }
    }

    doc_add_each(group, (struct block){BLOCK_SENTENCE, .tone = TONE_DIM},
                 wording_footnotes(arena, has));
    if (kinds.items[0]->leads && kinds.count > 1)
        doc_say(group, BLOCK_SENTENCE, TONE_DIM, "Only the first column is without profiling.");
}

static void add_other_platforms(struct block *parent, const struct report *report)
{
    FOR_EACH (const struct platform, platform, &report->platforms) {
        const bool is_plain = platform->status == PLATFORM_EMPTY && report->devices.count > 0;
        if (platform->status == PLATFORM_OK || (is_plain && !doc_medium(parent)->is_verbose))
            continue;

        doc_break(parent);
        doc_say(parent, BLOCK_SENTENCE, platform->status == PLATFORM_FAILED ? TONE_BAD : TONE_DIM,
                "Platform %s: %s", platform->name, string_or(platform->reason, "no device"));
    }
}

/* NULL unless the device is its subject's latest run. */
static const struct subject *subject_of(const struct collection *collection,
                                        const struct device_report *device)
{
    FOR_EACH (const struct subject, subject, &collection->subjects)
        if (subject->device == device)
            return subject;
    return NULL;
}

void view_report(struct block *parent, const struct collection *collection,
                 const struct report_summary *whole)
{
    struct arena *arena = parent->arena;
    const struct report *report = whole->report;
    const char *tool = arena_format(arena, "cllatency %s",
                                    string_or(properties_text(&report->tool, "version"), ""));
    const struct strings byline = strings_known(
        arena, STRINGS(tool, report->label, report->host.name, report->host.cpu, report->created));

    doc_break(parent);
    FOR_EACH (const struct device_summary, summary, &whole->devices)
        view_standing(parent, row_name(arena, report, &summary->device->identity), summary);
    doc_add(parent, (struct block){BLOCK_BYLINE, .items = byline});
    if (!report->complete)
        doc_say(parent, BLOCK_SENTENCE, TONE_BAD, INCOMPLETE_WARNING);
    add_medians(doc_add(parent, (struct block){BLOCK_STAND_IN}), whole);

    if (whole->devices.count == 0) {
        doc_say(parent, BLOCK_SENTENCE, TONE_BAD, "No device was found.");
    } else {
        struct block *chapter = doc_chapter(parent, "Findings", "findings");
        FOR_EACH (const struct device_summary, summary, &whole->devices)
            view_device(chapter, report, summary, subject_of(collection, summary->device));
    }
    add_other_platforms(parent, report);
}
