/* The summary: devices side by side, then about a screen for each. */
#include "render/wording/report.h"

#include <math.h>

#include "base/string.h"
#include "base/utf8.h"
#include "render/text/digest.h"
#include "render/text/layout.h"
#include "render/text/results.h"
#include "render/wording/lineup.h"

enum { NAME_WIDTH = 36, NARROWEST_COLUMN = 12, MOST_COLUMNS = 4, FINDINGS_SHOWN = 5 };

static void add_remark(const struct rendering *rendering, const char *margin, enum style style,
                       const char *words)
{
    layout_styled(rendering, style, margin);
    layout_paragraph(rendering, 4, style, words);
}

static void add_report_heading(const struct rendering *rendering, const struct report *report)
{
    const char *version = string_or(properties_text(&report->tool, "version"), "");
    const char *facts[] = {arena_format(rendering->arena, "cllatency %s", version), report->label,
                           report->host.name, report->host.cpu, report->created};

    const struct strings items =
        strings_known(rendering->arena, (struct strings){facts, COUNT_OF(facts)});
    layout_items(rendering, 0, &items);

    if (!report->complete)
        layout_paragraph(rendering, 0, STYLE_BAD, INCOMPLETE_WARNING);
}

/* The lead, then the headline and its parts, each from the first device that has one. */
static struct results choose_columns(struct arena *arena, const struct report_summary *report)
{
    struct results columns = {0};

    FOR_EACH (const struct device_summary, device, &report->devices)
        if (columns.count == 0 && device->lead)
            LIST_PUSH(arena, &columns, *device->lead);

    FOR_EACH (const struct device_summary, device, &report->devices) {
        const struct result *headline = device->headline;

        if (headline) {
            LIST_PUSH(arena, &columns, *headline);
            FOR_EACH (const struct result, part, &device->device->results)
                if (string_equal(part->part_of, headline->id) && columns.count < MOST_COLUMNS)
                    LIST_PUSH(arena, &columns, *part);
            break;
        }
    }
    return columns;
}

static size_t column_width(const struct result *column)
{
    const size_t needed = utf8_width(column->label) + 2;

    return needed < NARROWEST_COLUMN ? NARROWEST_COLUMN : needed;
}

/* The devices' names get what the columns leave. */
static size_t name_column_width(const struct results *columns)
{
    size_t used = 2;
    FOR_EACH (const struct result, column, columns)
        used += column_width(column);

    if (used + NAME_WIDTH <= LAYOUT_COLUMNS)
        return NAME_WIDTH;
    if (used + NARROWEST_COLUMN < LAYOUT_COLUMNS)
        return LAYOUT_COLUMNS - used;
    return NARROWEST_COLUMN;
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

/* The devices side by side. */
static void add_overview(const struct rendering *rendering, const struct report_summary *whole)
{
    const struct report *report = whole->report;
    const struct results columns = choose_columns(rendering->arena, whole);
    if (report->devices.count < 2 || columns.count == 0)
        return;

    const size_t name_width = name_column_width(&columns);
    text_add(rendering->out, "\n  ");
    layout_left(rendering, name_width, "Medians");
    FOR_EACH (const struct result, column, &columns)
        layout_right(rendering, column_width(column), column->label);
    layout_end_line(rendering);

    bool has[CAVEAT_COUNT] = {false};
    FOR_EACH (const struct device_report, device, &report->devices) {
        text_add(rendering->out, "  ");
        layout_left(rendering, name_width, row_name(rendering->arena, report, &device->identity));

        FOR_EACH (const struct result, column, &columns) {
            const struct result *result = results_find(&device->results, column->id);
            const enum caveat caveat = result_caveat(result);
            has[caveat] = true;
            layout_right(rendering, column_width(column),
                         wording_marked_median(result, caveat).text);
        }
        layout_end_line(rendering);
    }

    const struct strings footnotes = wording_footnotes(rendering->arena, has);
    FOR_EACH (const char *, footnote, &footnotes)
        add_remark(rendering, "  ", STYLE_DIM, *footnote);

    if (columns.items[0].leads && columns.count > 1)
        add_remark(rendering, "  ", STYLE_DIM, "Only the first column is without profiling.");
}

static void add_device_heading(const struct rendering *rendering,
                               const struct device_report *device)
{
    struct arena *arena = rendering->arena;
    const struct identity *identity = &device->identity;
    const char *facts[] = {
        identity->platform,
        arena_format(arena, "driver %s", identity->driver_version),
        identity->pci,
        wording_stamps(arena, &device->timestamps),
        arena_format(arena, "%zu process%s", device->processes.count,
                     device->processes.count == 1 ? "" : "es"),
    };

    struct strings items = {0};
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        if (facts[i])
            LIST_PUSH(arena, &items, facts[i]);

    text_add(rendering->out, "\n");
    layout_paragraph(rendering, 0, STYLE_BOLD, identity->name);
    text_add(rendering->out, "  ");
    layout_items(rendering, 2, &items);

    if (identity->simulated)
        add_remark(rendering, "  ! ", STYLE_WARNING, SIMULATED_WARNING);
    if (device->status != DEVICE_OK)
        add_remark(rendering, "  ! ", STYLE_BAD, wording_device_status(arena, device));
}

static void add_finding(const struct rendering *rendering, const struct finding *finding)
{
    layout_styled(rendering, STYLE_WARNING, "  ! ");
    layout_paragraph(rendering, 4, STYLE_PLAIN,
                     arena_format(rendering->arena, "%s %s [%s]", finding->summary, finding->advice,
                                  finding->id));

    if (rendering->verbose && finding->evidence.count > 0)
        add_remark(rendering, "    ", STYLE_DIM,
                   arena_format(rendering->arena, "From %s.",
                                strings_join(rendering->arena, &finding->evidence, ", ")));
}

static void add_findings(const struct rendering *rendering, const struct findings *findings)
{
    struct strings unshown = {0};
    size_t minor = 0;

    for (size_t i = 0; i < findings->count; i++) {
        const bool limits_the_figures = isnan(findings->items[i].time_lost_ns);
        if (findings->items[i].minor && !rendering->verbose)
            minor++;
        else if (i < FINDINGS_SHOWN || limits_the_figures || rendering->verbose)
            add_finding(rendering, &findings->items[i]);
        else
            LIST_PUSH(rendering->arena, &unshown, findings->items[i].id);
    }

    if (minor > 0)
        LIST_PUSH(
            rendering->arena, &unshown,
            arena_format(rendering->arena, "%zu minor finding%s", minor, wording_plural(minor)));
    if (unshown.count > 0)
        add_remark(rendering, "    ", STYLE_DIM,
                   arena_format(rendering->arena, "With --verbose also: %s.",
                                strings_join(rendering->arena, &unshown, ", ")));
}

static void add_device(const struct rendering *rendering, const struct device_summary *summary)
{
    const struct device_report *device = summary->device;
    add_device_heading(rendering, device);
    if (device->status == DEVICE_FAILED && !rendering->verbose)
        return;

    text_results(rendering, summary);

    const char *delay = wording_delay(rendering->arena, &device->delay);
    if (delay && (rendering->verbose || wording_delay_has_failed(&device->delay))) {
        text_add(rendering->out, "  delay     ");
        layout_paragraph(rendering, 12, STYLE_PLAIN, delay);
    }

    if (device->findings.count + device->notes.count > 0)
        text_add(rendering->out, "\n");
    add_findings(rendering, &device->findings);
    FOR_EACH (const char *, note, &device->notes)
        add_remark(rendering, "  - ", STYLE_DIM, *note);
}

static void add_other_platforms(const struct rendering *rendering, const struct report *report)
{
    FOR_EACH (const struct platform, platform, &report->platforms) {
        if (platform->status == PLATFORM_OK ||
            (platform->status == PLATFORM_EMPTY && !rendering->verbose))
            continue;

        text_add(rendering->out, "\n");
        layout_paragraph(rendering, 0, platform->status == PLATFORM_FAILED ? STYLE_BAD : STYLE_DIM,
                         arena_format(rendering->arena, "Platform %s: %s", platform->name,
                                      string_or(platform->reason, "no device")));
    }
}

void render_text(const struct rendering *rendering, const struct collection *collection)
{
    if (collection->reports.count > 1 && text_digest(rendering, collection) && !rendering->verbose)
        return;

    FOR_EACH (const struct report_summary, whole, &collection->reports) {
        const struct report *report = whole->report;
        if (whole != collection->reports.items)
            text_add(rendering->out, "\n");

        add_report_heading(rendering, report);
        add_overview(rendering, whole);
        FOR_EACH (const struct device_summary, device, &whole->devices)
            add_device(rendering, device);
        add_other_platforms(rendering, report);
    }
}
