#include "render/wording/digest.h"

#include <math.h>

#include "base/string.h"
#include "base/text.h"
#include "render/wording/history.h"
#include "render/wording/lineup.h"
#include "render/wording/report.h"
#include "render/wording/subjects.h"

enum { LONGEST_TREND = 24 };

#define ADD_ROW(arena, table, ...) \
    add_row(arena, table, (const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})))

static void add_row(struct arena *arena, struct digest_table *table, const char *const *cells,
                    size_t count)
{
    struct strings row = {0};
    for (size_t i = 0; i < count; i++)
        LIST_PUSH(arena, &row, arena_copy(arena, cells[i]));
    LIST_PUSH(arena, table, row);
}

static void add_point(struct arena *arena, struct digest_section *section, const char *words,
                      struct strings details)
{
    LIST_PUSH(arena, &section->points, ((struct digest_point){words, details}));
}

static void add_cell(struct arena *arena, struct digest_table *table, const char *name,
                     const struct ratio_cell *cell)
{
    const struct result *result = cell->result;
    const struct number_text median = wording_marked_median(result, cell->caveat);
    if (!ratio_cell_has_figures(cell)) {
        ADD_ROW(arena, table, name, median.text, "", "", "", "");
        return;
    }

    const char *ratio = wording_ratio_with_interval(arena, cell->median);
    ADD_ROW(arena, table, name, median.text, wording_interval(arena, result),
            cell->is_reference ? "reference" : ratio, wording_value(result->unit, result->p99).text,
            wording_ratio_with_interval(arena, cell->tail));
}

static void add_lineup(struct arena *arena, struct digest_section *section,
                       const struct ratio_table *lineup, const struct strings *names)
{
    const struct strings standings = wording_standings(arena, lineup, names);
    FOR_EACH (const char *, standing, &standings)
        add_point(arena, section, *standing, (struct strings){0});

    ADD_ROW(arena, &section->table, "", "median", "95%", "ratio (95%)", "p99", "ratio (95%)");
    FOR_EACH (const struct ratio_row, row, &lineup->rows) {
        ADD_ROW(arena, &section->table, wording_result(arena, row->kind));
        for (size_t i = 0; i < row->cells.count; i++)
            add_cell(arena, &section->table, names->items[i], &row->cells.items[i]);
    }

    const struct strings notes = wording_lineup_notes(arena, lineup);
    FOR_EACH (const char *, note, &notes)
        LIST_PUSH(arena, &section->notes, *note);
}

static bool has_caveat(const struct ratio_table *lineup, size_t entrant)
{
    FOR_EACH (const struct ratio_row, row, &lineup->rows)
        if (row->cells.items[entrant].caveat == CAVEAT_STAMPS)
            return true;
    return false;
}

/* Devices' names are long, so the table has numbers before them that survive a cut. */
static struct digest_section devices_section(struct arena *arena,
                                             const struct collection *collection)
{
    const struct subjects *subjects = &collection->subjects;
    struct digest_section section = {"Side by side", .has_numbered_rows = true,
                                     .notes = wording_stand_ins(arena, subjects)};
    struct ratio_table lineup = collection->primary_results;
    struct strings names = {0};

    for (size_t i = 0; i < subjects->count; i++) {
        const struct subject *subject = &subjects->items[i];
        const char *name = arena_format(arena, "(%zu) %s", i + 1, subject->name);
        LIST_PUSH(arena, &names, name);

        add_point(arena, &section, JOIN_KNOWN(arena, " · ", name, subject->distinction),
                  has_caveat(&lineup, i) ? subject->device->notes : (struct strings){0});
    }

    add_lineup(arena, &section, &lineup, &names);
    return section;
}

static struct digest_section scan_section(struct arena *arena, const struct subject *subject)
{
    struct digest_section section = {
        .title = arena_format(arena, "Scan of %s: %s", wording_factors(arena, &subject->factors),
                              JOIN_KNOWN(arena, " · ", subject->name, subject->distinction)),
        .warnings = wording_scan_warnings(arena, subject),
    };

    const struct ratio_table lineup = subject->scan;
    const struct strings names = wording_variant_names(arena, subject);
    add_lineup(arena, &section, &lineup, &names);
    return section;
}

/* A bar for each of the latest runs, from zero to the highest of them. */
static const char *trend_of(struct arena *arena, const struct result_group *points)
{
    static const char *const bars[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    const size_t top = COUNT_OF(bars) - 1;
    const size_t first = points->count - at_most(points->count, LONGEST_TREND);

    double highest = 0;
    for (size_t i = first; i < points->count; i++)
        if (points->items[i])
            highest = fmax(highest, points->items[i]->median);

    struct text trend = {0};
    for (size_t i = first; i < points->count; i++) {
        const struct result *point = points->items[i];
        const double share = point ? fmax(point->median / highest, 0) : 0;
        text_add(&trend, point ? bars[lround(share * (double)top)] : "·");
    }
    return text_move_to_arena(&trend, arena);
}

static void add_track(struct arena *arena, struct digest_section *section,
                      const struct time_series *track)
{
    const struct result *last = track->points.items[track->points.count - 1];
    ADD_ROW(arena, &section->table, track->latest->id, wording_median(track->first).text,
            last ? wording_median(last).text : "-",
            wording_ratio_with_interval(arena, track->overall), trend_of(arena, &track->points));
}

static struct digest_section history_section(struct arena *arena, const struct subject *subject,
                                             const struct variant *variant)
{
    const struct history history = variant->history;
    struct digest_section section = {
        arena_format(arena, "History: %s", wording_history_title(arena, subject, variant))};

    add_point(arena, &section, wording_history_verdict(arena, &history), (struct strings){0});
    FOR_EACH (const struct change_point, change_point, &history.change_points)
        add_point(arena, &section,
                  arena_format(arena, "%s %s: %s.",
                               wording_change_point_mark(arena, &history, change_point),
                               wording_change_point_time(arena, &history, change_point),
                               wording_change_point_changes(arena, change_point)),
                  wording_change_point_steps(arena, &history, change_point));

    ADD_ROW(arena, &section.table, "medians", "first", "latest", "ratio (95%)", "latest runs");
    FOR_EACH (const struct time_series, track, &history.series)
        add_track(arena, &section, track);
    return section;
}

static struct strings warnings_of(struct arena *arena, const struct report_summaries *reports,
                                  const struct subjects *subjects)
{
    struct strings warnings = wording_warnings(arena, reports);
    FOR_EACH (const struct subject, subject, subjects) {
        if (subject->device->identity.simulated && !strings_has(&warnings, SIMULATED_WARNING))
            LIST_PUSH(arena, &warnings, SIMULATED_WARNING);

        if (subject->device->status != DEVICE_OK && subject->variants.count == 1)
            LIST_PUSH(arena, &warnings,
                      arena_format(arena, "%s: %s", subject->unique_name,
                                   wording_device_status(arena, subject->device)));
    }
    return warnings;
}

struct digest digest_of(struct arena *arena, const struct collection *collection)
{
    const struct report_summaries *reports = &collection->reports;
    const struct subjects *subjects = &collection->subjects;
    struct digest digest = {wording_contents(arena, reports, subjects),
                            warnings_of(arena, reports, subjects)};

    FOR_EACH (const struct subject, subject, subjects)
        if (subject->variants.count > 1)
            LIST_PUSH(arena, &digest.sections, scan_section(arena, subject));

    if (subjects->count > 1)
        LIST_PUSH(arena, &digest.sections, devices_section(arena, collection));

    FOR_EACH (const struct subject, subject, subjects)
        FOR_EACH (const struct variant, variant, &subject->variants)
            if (variant->runs.count > 1)
                LIST_PUSH(arena, &digest.sections, history_section(arena, subject, variant));

    return arena->failed ? (struct digest){""} : digest;
}
