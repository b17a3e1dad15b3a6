/* The page: findings, what the reports show together, and then each device in full. */
#include <string.h>

#include "base/string.h"
#include "render/formats.h"
#include "render/html/experiment.h"
#include "render/html/history.h"
#include "render/html/result_rows.h"
#include "render/html/scan.h"
#include "render/html/side_by_side.h"
#include "render/trace/page.h"
#include "render/wording/facts.h"
#include "render/wording/report.h"
#include "render/wording/subjects.h"

enum { MOST_EVIDENCE_LINKS = 3, FINDINGS_IN_AN_OVERVIEW = 3 };

/* The more results a page has, the fewer dots each gets. */
static size_t dots_for_each(const struct subjects *subjects)
{
    double results = 1;
    FOR_EACH (const struct subject, subject, subjects)
        results += (double)subject->device->results.count;

    return (size_t)fmax(60, fmin(40000 / results, 500));
}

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

static void add_byline(struct page *page, const struct report_summaries *reports,
                       const struct subjects *subjects)
{
    const char *distinction = subjects->count == 1 ? subjects->items[0].distinction : NULL;
    const char *contents = wording_contents(page->arena, reports, subjects);
    if (reports->count == 1)
        contents =
            JOIN_KNOWN(page->arena, " · ", reports->items[0].report->label,
                       reports->items[0].report->host.name, reports->items[0].report->created);

    page_write(page, "<p class=\"dim\">%s</p>\n",
               JOIN_KNOWN(page->arena, " · ", distinction, contents));

    const struct strings warnings = wording_warnings(page->arena, reports);
    FOR_EACH (const char *, warning, &warnings)
        page_warn(page, *warning);
}

static void add_navigation(struct page *page, const struct subjects *subjects)
{
    page_write(page, "<nav>");
    if (has_scan(subjects))
        page_write(page, "<a href=\"#scan\">Scan</a>");
    if (subjects->count > 1)
        page_write(page, "<a href=\"#devices\">Side by side</a>");
    if (has_history(subjects))
        page_write(page, "<a href=\"#history\">History</a>");

    page_write(page, "<a href=\"#findings\">Findings</a>");
    FOR_EACH (const struct subject, subject, subjects)
        page_write(page, "<a href=\"#d%zu\">%s</a>", subject->number,
                   subjects->count > 1 ? subject->unique_name : "Measurements");
    page_write(page, "</nav>");
}

/* Findings and measurements are of a subject's latest run. NULL where it has no other. */
static const char *describe_latest(struct arena *arena, const struct subject *subject)
{
    if (subject->runs.count == 1)
        return NULL;
    return JOIN_KNOWN(arena, ", ", "latest run", subject->report->created,
                      wording_latest_variant(subject));
}

static void add_device_warnings(struct page *page, const struct device_report *device)
{
    if (device->identity.simulated)
        page_warn(page, SIMULATED_WARNING);

    if (device->timestamps.trust == TRUST_UNUSABLE)
        page_warn(page,
                  "The driver's stamps are unusable, so nothing is given by the event clock.");

    if (device->status != DEVICE_OK)
        page_warn(page, wording_device_status(page->arena, device));
}

/* Advice puts commands between backticks. */
static void add_advice(struct page *page, const char *advice)
{
    for (bool is_command = false; *advice; is_command = !is_command) {
        const size_t length = strcspn(advice, "`");
        const char *words = arena_format(page->arena, "%.*s", (int)length, advice);

        if (is_command)
            page_write(page, "<code>%s</code>", words);
        else
            page_write(page, "%s", words);

        advice += length;
        if (*advice == '`')
            advice++;
    }
}

static void add_finding(struct page *page, const struct subject *subject,
                        const struct finding *finding)
{
    page_write(page, "<li><b>%s</b><p>%s</p><p class=\"dim\">", page_in_words(page, finding->id),
               finding->summary);
    add_advice(page, finding->advice);

    page_write(page, "</p><p>");
    for (size_t i = 0; i < finding->evidence.count && i < MOST_EVIDENCE_LINKS; i++) {
        const struct result *result =
            results_find(&subject->device->results, finding->evidence.items[i]);
        if (result)
            page_write(page, "<a href=\"#%s\"><code>%s</code></a> ",
                       result_anchor(page, subject, result), result->id);
    }
    page_write(page, "</p></li>\n");
}

static void add_finding_list(struct page *page, const struct subject *subject, size_t from,
                             size_t to)
{
    page_write(page, "<ul class=\"findings\">");
    for (size_t i = from; i < to; i++)
        add_finding(page, subject, &subject->device->findings.items[i]);
    page_write(page, "</ul>");
}

/* The summary names them, so that nothing is hidden altogether. */
static void add_folded_findings(struct page *page, const struct subject *subject, size_t from)
{
    const struct findings *findings = &subject->device->findings;

    page_write(page, "<details class=\"all\"><summary>Also");
    for (size_t i = from; i < findings->count; i++)
        page_write(page, "%s %s", i == from ? ":" : ",",
                   page_in_words(page, findings->items[i].id));
    page_write(page, "</summary>");

    add_finding_list(page, subject, from, findings->count);
    page_write(page, "</details>");
}

static void add_findings(struct page *page, const struct subject *subject, bool is_one_of_several)
{
    const struct device_report *device = subject->device;

    page_write(page, "<section class=\"card\">");
    if (is_one_of_several)
        page_write(page, "<h3>%s <small>%s</small></h3>", subject->name, subject->distinction);
    if (subject->runs.count > 1)
        page_write(page, "<p class=\"dim legend\">Of the %s.</p>",
                   describe_latest(page->arena, subject));
    add_device_warnings(page, device);
    trace_page_lead(page, subject->summary);

    const struct result *lead = subject->summary->lead;
    if (lead)
        page_write(page,
                   "<p class=\"first-figure\"><a href=\"#%s\">%s</a> from the enqueue call to a "
                   "running kernel, without profiling</p>",
                   result_anchor(page, subject, lead), wording_median(lead).text);

    size_t shown = 0;
    FOR_EACH (const struct finding, finding, &device->findings)
        shown += !finding->minor;
    if (is_one_of_several)
        shown = at_most(shown, FINDINGS_IN_AN_OVERVIEW);

    if (shown == 0 && device->status == DEVICE_OK)
        page_write(page, "<p class=\"dim\">Nothing stands out.</p>");

    add_finding_list(page, subject, 0, shown);
    if (shown < device->findings.count)
        add_folded_findings(page, subject, shown);

    FOR_EACH (const char *, note, &device->notes) {
        page_write(page, "<p class=\"dim remark\">");
        add_advice(page, *note);
        page_write(page, "</p>\n");
    }
    page_write(page, "</section>\n");
}

static void add_device(struct page *page, const struct subject *subject, bool is_one_of_several)
{
    const char *latest = describe_latest(page->arena, subject);
    if (is_one_of_several) {
        page_write(page, "<h2 id=\"d%zu\">%s <small>%s</small></h2>\n", subject->number,
                   subject->name, JOIN_KNOWN(page->arena, " · ", subject->distinction, latest));
        add_device_warnings(page, subject->device);
    } else {
        page_write(page, "<h2 id=\"d0\">Measurements <small>%s</small></h2>\n", latest);
    }

    experiment_cards(page, subject);

    page_write(page, "<section class=\"card\"><h3>Set-up</h3><div class=\"grid\">");
    page_facts(page, facts_of_device(page->arena, subject->device));
    page_facts(page, facts_of_run(page->arena, subject->report));
    page_write(page, "</div></section>\n");
}

static void add_all_findings(struct page *page, const struct subjects *subjects)
{
    if (subjects->count > 0)
        page_write(page, "<h2 id=\"findings\">Findings</h2>\n");
    FOR_EACH (const struct subject, subject, subjects)
        add_findings(page, subject, subjects->count > 1);
}

static void add_overviews(struct page *page, const struct collection *collection)
{
    const struct subjects *subjects = &collection->subjects;
    if (has_scan(subjects))
        page_write(page, "<h2 id=\"scan\">Scan</h2>\n");
    FOR_EACH (const struct subject, subject, subjects)
        if (subject->variants.count > 1)
            scan_card(page, subject, subjects->count > 1);

    if (subjects->count > 1)
        side_by_side(page, collection);

    if (has_history(subjects))
        page_write(page, "<h2 id=\"history\">History</h2>\n");
    FOR_EACH (const struct subject, subject, subjects)
        FOR_EACH (const struct variant, variant, &subject->variants)
            if (variant->runs.count > 1)
                history_card(page, subject, variant, subjects->count > 1);
}

static const char *title_of(struct arena *arena, const struct subjects *subjects)
{
    const struct subject *first = subjects->items;
    if (subjects->count == 1)
        return first->name;
    if (subjects->count == 2 && !string_equal(first->name, first[1].name))
        return arena_format(arena, "%s and %s", first->name, first[1].name);
    return arena_format(arena, "%zu devices", subjects->count);
}

void render_html(const struct rendering *rendering, const struct collection *collection)
{
    const struct subjects subjects = collection->subjects;
    const struct report_summaries *reports = &collection->reports;
    const bool has_several = subjects.count > 1;

    struct page page =
        page_open(rendering, "OpenCL launch latency", title_of(rendering->arena, &subjects));
    page.small_chart_dots = dots_for_each(&subjects);

    add_byline(&page, reports, &subjects);
    if (has_several || has_scan(&subjects) || has_history(&subjects))
        add_navigation(&page, &subjects);
    page_write(&page, "</header>\n<main>\n");

    /* Whoever gives several reports asks first what they show together. */
    if (reports->count == 1) {
        add_all_findings(&page, &subjects);
        add_overviews(&page, collection);
    } else {
        add_overviews(&page, collection);
        add_all_findings(&page, &subjects);
    }

    FOR_EACH (const struct subject, subject, &subjects)
        add_device(&page, subject, has_several);

    page_write(&page,
               "</main>\n<footer>Clocks: <span class=\"key host\">host, around the calls</span> "
               "<span class=\"key event\">event, the driver's stamps</span> "
               "<span class=\"key kernel\">kernel, read inside it</span>"
               "<br>Intervals are 95%%, taken across processes. ");
    page_close(&page);
}
