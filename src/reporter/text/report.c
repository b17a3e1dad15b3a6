/* The summary: devices side by side, then about a screen for each. */
#include "reporter/wording/report.h"
#include "base/string.h"
#include "base/utf8.h"
#include "reporter/text/layout.h"
#include "reporter/text/results.h"

enum { NAME_WIDTH = 36, NARROWEST_COLUMN = 12, MOST_COLUMNS = 4, FINDINGS_SHOWN = 5 };

static void remark(const struct rendering *rendering, const char *margin, enum style style,
                   const char *words)
{
    layout_styled(rendering, style, margin);
    layout_paragraph(rendering, 4, style, words);
}

static void heading(const struct rendering *rendering, const struct report *report)
{
    struct strings items = {0};
    const char *facts[] = {arena_format(rendering->arena, "cllatency %s",
                                        string_or(properties_text(&report->tool, "version"), "")),
                           report->label, report->host.name, report->host.cpu, report->created};
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        if (string_or(facts[i], NULL))
            LIST_PUSH(rendering->arena, &items, facts[i]);
    layout_items(rendering, 0, &items);
    if (!report->complete)
        layout_paragraph(rendering, 0, STYLE_BAD,
                         "This run is incomplete: part of it failed, or it was interrupted.");
}

struct overview {
    const struct result *columns[MOST_COLUMNS];
    size_t count;
};

static struct overview choose_columns(const struct report *report)
{
    struct overview overview = {0};
    FOR_EACH (const struct device_report, device, &report->devices) {
        const struct result *headline = wording_headline(device);
        if (!headline)
            continue;
        overview.columns[overview.count++] = headline;
        FOR_EACH (const struct result, part, &device->results)
            if (string_equal(part->part_of, headline->id) && overview.count < MOST_COLUMNS)
                overview.columns[overview.count++] = part;
        break;
    }
    return overview;
}

/* Gives the width that is left for the devices' names. */
static size_t fit_columns(const struct overview *overview, size_t widths[MOST_COLUMNS])
{
    size_t used = 2;
    for (size_t i = 0; i < overview->count; i++) {
        const size_t needed = utf8_width(overview->columns[i]->label) + 2;
        widths[i] = needed < NARROWEST_COLUMN ? NARROWEST_COLUMN : needed;
        used += widths[i];
    }
    if (used + NAME_WIDTH <= LAYOUT_COLUMNS)
        return NAME_WIDTH;
    return used + NARROWEST_COLUMN < LAYOUT_COLUMNS ? LAYOUT_COLUMNS - used : NARROWEST_COLUMN;
}

static void side_by_side(const struct rendering *rendering, const struct report *report)
{
    const struct overview overview = choose_columns(report);
    if (report->devices.count < 2 || overview.count == 0)
        return;
    size_t widths[MOST_COLUMNS];
    const size_t name_width = fit_columns(&overview, widths);
    text_add(rendering->out, "\n  ");
    layout_left(rendering, name_width, "Medians");
    for (size_t i = 0; i < overview.count; i++)
        layout_right(rendering, widths[i], overview.columns[i]->label);
    layout_end_line(rendering);
    FOR_EACH (const struct device_report, device, &report->devices) {
        const struct identity *identity = &device->identity;
        size_t namesakes = 0;
        FOR_EACH (const struct device_report, other, &report->devices)
            namesakes += string_equal(other->identity.name, identity->name);
        const char *distinction =
            namesakes > 1 ? arena_format(rendering->arena,
                                         "%s: ", string_or(identity->pci, identity->platform))
                          : "";
        text_add(rendering->out, "  ");
        layout_left(rendering, name_width,
                    arena_format(rendering->arena, "%s%s%s",
                                 identity->simulated ? "[simulated] " : "", distinction,
                                 identity->name));
        for (size_t i = 0; i < overview.count; i++) {
            const struct result *result = results_find(&device->results, overview.columns[i]->id);
            layout_right(rendering, widths[i], result ? wording_median(result).text : "-");
        }
        layout_end_line(rendering);
    }
}

static void device_heading(const struct rendering *rendering, const struct device_report *device)
{
    const struct identity *identity = &device->identity;
    struct strings items = {0};
    LIST_PUSH(rendering->arena, &items, identity->platform);
    LIST_PUSH(rendering->arena, &items,
              arena_format(rendering->arena, "driver %s", identity->driver_version));
    if (identity->pci)
        LIST_PUSH(rendering->arena, &items, identity->pci);
    LIST_PUSH(rendering->arena, &items, wording_stamps(rendering->arena, &device->timestamps));
    LIST_PUSH(rendering->arena, &items,
              arena_format(rendering->arena, "%zu process%s", device->processes.count,
                           device->processes.count == 1 ? "" : "es"));
    text_add(rendering->out, "\n");
    layout_paragraph(rendering, 0, STYLE_BOLD, identity->name);
    text_add(rendering->out, "  ");
    layout_items(rendering, 2, &items);
    if (identity->simulated)
        remark(rendering, "  ! ", STYLE_WARNING, SIMULATED_WARNING);
    if (device->status != DEVICE_OK)
        remark(rendering, "  ! ", STYLE_BAD,
               arena_format(rendering->arena, "%s: %s", device_status_names[device->status],
                            string_or(device->reason, "")));
}

static void findings(const struct rendering *rendering, const struct device_report *device)
{
    struct strings unshown = {0};
    text_add(rendering->out, device->findings.count + device->notes.count > 0 ? "\n" : "");
    FOR_EACH (const struct finding, finding, &device->findings) {
        if (!rendering->verbose && finding >= device->findings.items + FINDINGS_SHOWN) {
            LIST_PUSH(rendering->arena, &unshown, finding->id);
            continue;
        }
        layout_styled(rendering, STYLE_WARNING, "  ! ");
        layout_paragraph(rendering, 4, STYLE_PLAIN,
                         arena_format(rendering->arena, "%s %s [%s]", finding->summary,
                                      finding->advice, finding->id));
        if (rendering->verbose && finding->evidence.count > 0)
            remark(rendering, "    ", STYLE_DIM,
                   arena_format(rendering->arena, "From %s.",
                                strings_join(rendering->arena, &finding->evidence, ", ")));
    }
    if (unshown.count > 0)
        remark(rendering, "    ", STYLE_DIM,
               arena_format(rendering->arena, "With --verbose also: %s.",
                            strings_join(rendering->arena, &unshown, ", ")));
    FOR_EACH (const char *, note, &device->notes)
        remark(rendering, "  - ", STYLE_DIM, *note);
}

static void device_section(const struct rendering *rendering, const struct device_report *device)
{
    device_heading(rendering, device);
    if (device->status == DEVICE_FAILED && !rendering->verbose)
        return;
    text_results(rendering, device);
    const char *delay = wording_delay(rendering->arena, &device->delay);
    if (delay) {
        text_add(rendering->out, "  delay     ");
        layout_paragraph(rendering, 12, STYLE_PLAIN, delay);
    }
    findings(rendering, device);
}

static void other_platforms(const struct rendering *rendering, const struct report *report)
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

void render_text(const struct rendering *rendering, const struct reports *reports)
{
    FOR_EACH (const struct report, report, reports) {
        text_add(rendering->out, report > reports->items ? "\n" : "");
        heading(rendering, report);
        side_by_side(rendering, report);
        FOR_EACH (const struct device_report, device, &report->devices)
            device_section(rendering, device);
        other_platforms(rendering, report);
    }
}
