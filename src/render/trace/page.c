#include "render/trace/page.h"

#include <math.h>

#include "model/collection.h"
#include "render/wording/report.h"

enum { MOST_ROWS = 8 };

static void open_table(struct page *page, const char *title, const char *second, const char *third)
{
    page_write(page,
               "<div><table><thead><tr><th><b>%s</b></th><td>%s</td><td>%s</td><td>in all</td></tr>"
               "</thead><tbody>",
               title, second, third);
}

static void add_row(struct page *page, struct trace_total total, const char *second,
                    const char *third)
{
    page_write(
        page,
        "<tr><th><span class=\"depth%zu\">%s</span></th><td>%s</td><td>%s</td><td>%s</td></tr>",
        total.depth, wording_label(total.result), second, third,
        number_duration(total.time_ns).text);
}

static void close_table(struct page *page, size_t rows)
{
    page_write(page, "</tbody></table>");
    if (rows > MOST_ROWS)
        page_write(page, "<p class=\"dim\">And %zu more, among the measurements.</p>",
                   rows - MOST_ROWS);
    page_write(page, "</div>\n");
}

static void add_time_table(struct page *page, const struct device_summary *summary)
{
    const struct result *start_up = summary->trace.start_up;
    const struct result *whole = summary->trace.whole;
    if (!whole)
        return;

    open_table(page, "Time, as traced", "", "share");
    if (start_up)
        add_row(page, (struct trace_total){start_up, start_up->median}, "", "");
    add_row(page, (struct trace_total){whole, whole->median}, "", "");

    const struct trace_totals parts = summary->trace.parts;
    FOR_EACH (const struct trace_total, part, &parts)
        if (!part->is_minor)
            add_row(page, *part, "", number_percent(part->time_ns / fmax(whole->median, 1)).text);
    close_table(page, 0);
}

static struct number_text size_of(const struct trace_total *total)
{
    return isnan(total->bytes) ? number_fixed(total->work_items, 0) : number_size(total->bytes);
}

static void add_command_table(struct page *page, const struct device_summary *summary)
{
    const struct trace_totals totals = summary->trace.commands;

    open_table(page, "On the device", "count", "size");
    for (size_t i = 0; i < at_most(totals.count, MOST_ROWS); i++)
        add_row(page, totals.items[i], number_fixed(totals.items[i].count, 0).text,
                size_of(&totals.items[i]).text);
    close_table(page, totals.count);
}

static void add_call_table(struct page *page, const struct device_summary *summary)
{
    const struct trace_totals totals = summary->trace.calls;
    if (totals.count == 0)
        return;

    open_table(page, "On the host", "", "count");
    for (size_t i = 0; i < at_most(totals.count, MOST_ROWS); i++)
        add_row(page, totals.items[i], "", number_fixed(totals.items[i].count, 0).text);
    close_table(page, totals.count);
}

void trace_page_lead(struct page *page, const struct device_summary *summary)
{
    const struct device_report *device = summary->device;
    if (!device_is_trace(device))
        return;

    const char *answer = summary->trace.answer;
    if (answer)
        page_write(page, "<h3>%s</h3>\n", answer);

    page_write(page, "<div class=\"grid thirds first-figure totals\">");
    add_time_table(page, summary);
    add_command_table(page, summary);
    add_call_table(page, summary);
    page_write(page, "</div>\n");
}
