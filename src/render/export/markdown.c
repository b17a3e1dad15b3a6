/* For a bug report: the set-up, the findings and the primary results, with the rest folded. */
#include "base/string.h"
#include "model/collection.h"
#include "render/export/markdown_digest.h"
#include "render/export/markdown_syntax.h"
#include "render/formats.h"
#include "render/wording/escape.h"
#include "render/wording/facts.h"
#include "render/wording/report.h"
#include "render/wording/subjects.h"

static void add_facts(struct text *out, struct properties facts)
{
    text_add(out, "\n");
    FOR_EACH (const struct property, fact, &facts) {
        text_format(out, "- **%s:** ", fact->key);
        markdown_add(out, "", fact->text, "\n");
    }
}

static bool is_shown_first(const struct result *result, const struct result *headline)
{
    return result->role == ROLE_PRIMARY ||
           (headline && string_equal(result->experiment, headline->experiment));
}

static void add_result(const struct rendering *rendering, const struct result *result)
{
    const struct number_text median = wording_median(result);
    const struct number_text p99 = wording_value(result->unit, result->p99);
    const struct number_text count = number_exact((double)result->count);

    const bool is_ok = result->status == RESULT_OK;
    const char *cells[] = {
        result->id,
        result_clock_names[result->clock],
        median.text,
        is_ok ? wording_interval(rendering->arena, result) : "",
        is_ok ? p99.text : "",
        is_ok ? count.text : "",
    };
    markdown_add_row(rendering->out, cells, COUNT_OF(cells));
}

/* Many results share a reason, so each is given once, below the table. */
static void add_table(const struct rendering *rendering, const struct device_summary *summary,
                      bool shown_first)
{
    const struct device_report *device = summary->device;
    text_add(rendering->out, "\n| result | clock | median | 95% interval | p99 | samples |\n"
                             "|---|---|--:|--:|--:|--:|\n");

    const struct result *headline = summary->headline;
    struct strings reasons = {0};
    const struct result *lead = summary->lead;
    if (lead && is_shown_first(lead, headline) == shown_first)
        add_result(rendering, lead);

    FOR_EACH (const struct result, result, &device->results) {
        if (result == lead || is_shown_first(result, headline) != shown_first)
            continue;

        add_result(rendering, result);
        if (result->status != RESULT_OK) {
            const char *reason = wording_absence(rendering->arena, result);
            if (!strings_has(&reasons, reason))
                LIST_PUSH(rendering->arena, &reasons, reason);
        }
    }

    markdown_add_bullets(rendering->out, reasons);
}

static void add_results(const struct rendering *rendering, const struct device_summary *summary)
{
    const struct device_report *device = summary->device;
    const struct result *headline = summary->headline;
    size_t others = 0;
    FOR_EACH (const struct result, result, &device->results)
        if (!is_shown_first(result, headline))
            others++;

    text_add(rendering->out, "\n### Results\n");
    if (others == device->results.count) {
        add_table(rendering, summary, false);
        return;
    }

    add_table(rendering, summary, true);
    if (others > 0) {
        text_format(rendering->out, "\n<details><summary>%zu more results</summary>\n", others);
        add_table(rendering, summary, false);
        text_add(rendering->out, "\n</details>\n");
    }
}

static void add_findings(struct text *out, const struct device_report *device)
{
    text_add(out, "\n### Findings\n\n");

    FOR_EACH (const struct finding, finding, &device->findings) {
        if (finding->minor)
            continue;

        markdown_add(out, "- **", finding->id, ":** ");
        markdown_add(out, "", finding->summary, " ");
        markdown_add(out, "", finding->advice, "\n");
    }

    FOR_EACH (const char *, note, &device->notes)
        markdown_add(out, "- **note:** ", *note, "\n");
}

static void add_device(const struct rendering *rendering, const struct device_summary *summary)
{
    const struct device_report *device = summary->device;
    struct text *out = rendering->out;

    markdown_add(out, "\n## ", device->identity.name, "\n");
    if (device->identity.simulated)
        text_add(out, "\n> **" SIMULATED_WARNING "**\n");
    if (device->status != DEVICE_OK) {
        text_format(out, "\n> **%s:** ", device_status_names[device->status]);
        markdown_add(out, "", device->reason, "\n");
    }

    const char *answer = summary->trace.answer;
    if (answer)
        markdown_add(out, "\n", answer, "\n");

    add_facts(out, facts_of_device(rendering->arena, device));
    if (device->findings.count > 0 || device->notes.count > 0)
        add_findings(out, device);
    if (device->results.count > 0)
        add_results(rendering, summary);
}

static void add_report(const struct rendering *rendering, const struct report_summary *whole)
{
    const struct report *report = whole->report;
    struct text *out = rendering->out;
    if (!report->complete)
        text_add(out, "\n> **" INCOMPLETE_WARNING "**\n");

    add_facts(out, facts_of_run(rendering->arena, report));
    FOR_EACH (const struct platform, platform, &report->platforms) {
        if (platform->status == PLATFORM_FAILED) {
            markdown_add(out, "- **Failed platform:** ", platform->name, ": ");
            markdown_add(out, "", platform->reason, "\n");
        }
    }

    FOR_EACH (const struct device_summary, device, &whole->devices)
        add_device(rendering, device);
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

static void add_folded_reports(const struct rendering *rendering,
                               const struct collection *collection, const struct subjects *subjects)
{
    FOR_EACH (const struct report_summary, whole, &collection->reports) {
        const struct report *report = whole->report;
        const char *variant = latest_variant_in(subjects, report);
        if (!variant && !rendering->verbose)
            continue;

        text_add(rendering->out, "\n<details><summary>The report of ");
        escape_markup(rendering->out, JOIN_KNOWN(rendering->arena, ": ", report->created, variant));
        text_add(rendering->out, "</summary>\n");
        add_report(rendering, whole);
        text_add(rendering->out, "\n</details>\n");
    }
}

void render_markdown(const struct rendering *rendering, const struct collection *collection)
{
    const struct subjects subjects = collection->subjects;
    const struct report_summaries *reports = &collection->reports;
    const struct digest digest = digest_of(rendering->arena, collection);

    text_add(rendering->out, "# OpenCL launch latency\n");
    if (reports->count > 1) {
        markdown_digest(rendering->out, &digest);
        add_folded_reports(rendering, collection, &subjects);
    } else if (reports->count == 1) {
        add_report(rendering, &reports->items[0]);
        markdown_digest_sections(rendering->out, &digest);
    }
}
