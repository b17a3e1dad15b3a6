/* For a bug report: the set-up, the findings and the primary results, with the rest folded. */
#include "base/string.h"
#include "reporter/formats.h"
#include "reporter/wording/escape.h"
#include "reporter/wording/facts.h"
#include "reporter/wording/report.h"

static void add_line(struct text *out, const char *before, const char *words, const char *after)
{
    text_add(out, before);
    escape_markdown(out, words);
    text_add(out, after);
}

static void add_row(struct text *out, const char *const *cells, size_t count)
{
    for (size_t i = 0; i < count; i++)
        add_line(out, "| ", cells[i], " ");
    text_add(out, "|\n");
}

static void add_facts(struct text *out, struct properties facts)
{
    text_add(out, "\n");
    FOR_EACH (const struct property, fact, &facts) {
        text_format(out, "- **%s:** ", fact->key);
        add_line(out, "", fact->text, "\n");
    }
}

static bool is_shown_first(const struct result *result, const struct result *headline)
{
    return result->role == ROLE_PRIMARY ||
           (headline && string_equal(result->experiment, headline->experiment));
}

static void add_result(const struct rendering *rendering, const struct result *result)
{
    const bool is_ok = result->status == RESULT_OK;
    const struct number_text median = wording_median(result);
    const struct number_text p99 = wording_value(result->unit, result->p99);
    const struct number_text count = number_exact((double)result->count);
    const char *cells[] = {result->id,
                           result_clock_names[result->clock],
                           median.text,
                           is_ok ? wording_interval(rendering->arena, result) : "",
                           is_ok ? p99.text : "",
                           is_ok ? count.text : ""};
    add_row(rendering->out, cells, COUNT_OF(cells));
}

/* Many results share a reason, so each is given once, below the table. */
static void add_table(const struct rendering *rendering, const struct device_report *device,
                      bool first)
{
    const struct result *headline = wording_headline(device);
    struct strings reasons = {0};
    text_add(rendering->out, "\n| result | clock | median | 95% interval | p99 | samples |\n"
                             "|---|---|--:|--:|--:|--:|\n");
    FOR_EACH (const struct result, result, &device->results) {
        if (is_shown_first(result, headline) != first)
            continue;
        add_result(rendering, result);
        const char *reason =
            result->status == RESULT_OK ? NULL : wording_absence(rendering->arena, result);
        if (reason && !strings_has(&reasons, reason))
            LIST_PUSH(rendering->arena, &reasons, reason);
    }
    text_add(rendering->out, reasons.count > 0 ? "\n" : "");
    FOR_EACH (const char *, reason, &reasons)
        add_line(rendering->out, "- ", *reason, "\n");
}

static void add_results(const struct rendering *rendering, const struct device_report *device)
{
    const struct result *headline = wording_headline(device);
    size_t others = 0;
    FOR_EACH (const struct result, result, &device->results)
        others += !is_shown_first(result, headline);
    const bool folds = others < device->results.count;
    if (folds)
        add_table(rendering, device, true);
    if (others == 0)
        return;
    if (folds)
        text_format(rendering->out, "\n<details><summary>%zu more results</summary>\n", others);
    add_table(rendering, device, false);
    text_add(rendering->out, folds ? "\n</details>\n" : "");
}

static void add_device(const struct rendering *rendering, const struct device_report *device)
{
    struct text *out = rendering->out;
    add_line(out, "\n## ", device->identity.name, "\n");
    if (device->identity.simulated)
        text_add(out, "\n> **" SIMULATED_WARNING "**\n");
    if (device->status != DEVICE_OK) {
        text_format(out, "\n> **%s:** ", device_status_names[device->status]);
        add_line(out, "", device->reason, "\n");
    }
    add_facts(out, facts_of_device(rendering->arena, device));
    text_add(out, device->findings.count + device->notes.count > 0 ? "\n### Findings\n\n" : "");
    FOR_EACH (const struct finding, finding, &device->findings) {
        add_line(out, "- **", finding->id, ":** ");
        add_line(out, "", finding->summary, " ");
        add_line(out, "", finding->advice, "\n");
    }
    FOR_EACH (const char *, note, &device->notes)
        add_line(out, "- **note:** ", *note, "\n");
    text_add(out, device->results.count > 0 ? "\n### Results\n" : "");
    add_results(rendering, device);
}

void render_markdown(const struct rendering *rendering, const struct reports *reports)
{
    struct text *out = rendering->out;
    FOR_EACH (const struct report, report, reports) {
        text_add(out, report > reports->items ? "\n" : "");
        text_add(out, "# OpenCL launch latency\n");
        text_add(out, report->complete ? "" : "\n> **" INCOMPLETE_WARNING "**\n");
        add_facts(out, facts_of_run(rendering->arena, report));
        FOR_EACH (const struct platform, platform, &report->platforms) {
            if (platform->status == PLATFORM_FAILED) {
                add_line(out, "- **Failed platform:** ", platform->name, ": ");
                add_line(out, "", platform->reason, "\n");
            }
        }
        FOR_EACH (const struct device_report, device, &report->devices)
            add_device(rendering, device);
    }
}
