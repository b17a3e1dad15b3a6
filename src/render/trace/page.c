#include "render/trace/page.h"

#include <math.h>

#include "render/trace/answer.h"
#include "render/trace/totals.h"
#include "render/wording/report.h"

enum { MOST_ROWS = 8 };

static void open_table(struct page *page, const char *title, const char *second, const char *third)
{
    page_write(page,
               "<div><table><thead><tr><th><b>%s</b></th><td>%s</td><td>%s</td><td>in all</td></tr>"
               "</thead><tbody>",
               title, second, third);
}

static void add_row(struct page *page, struct total total, const char *second, const char *third)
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

static void add_time_table(struct page *page, const struct device_report *device)
{
    const struct result *start_up = results_find_ok(&device->results, TRACE_START_UP);
    const struct result *whole = totals_whole(device);
    if (!whole)
        return;

    open_table(page, "Time, as traced", "", "share");
    if (start_up)
        add_row(page, (struct total){start_up, start_up->median}, "", "");
    add_row(page, (struct total){whole, whole->median}, "", "");

    const struct totals parts = totals_of_parts(page->arena, device, whole, false);
    FOR_EACH (const struct total, part, &parts)
        add_row(page, *part, "", number_percent(part->time_ns / fmax(whole->median, 1)).text);
    close_table(page, 0);
}

static struct number_text count_of(const struct total *total, const char *key)
{
    return number_fixed(properties_number(&total->result->observed, key), 0);
}

static void add_command_table(struct page *page, const struct device_report *device)
{
    const struct totals totals = totals_of_commands(page->arena, device);

    open_table(page, "On the device", "count", "size");
    for (size_t i = 0; i < at_most(totals.count, MOST_ROWS); i++)
        add_row(page, totals.items[i], count_of(&totals.items[i], TRACE_COMMANDS_KEY).text,
                totals_size(totals.items[i].result).text);
    close_table(page, totals.count);
}

static void add_call_table(struct page *page, const struct device_report *device)
{
    const struct totals totals = totals_of_calls(page->arena, device, TRACE_TOTAL_KEY);
    if (totals.count == 0)
        return;

    open_table(page, "On the host", "", "count");
    for (size_t i = 0; i < at_most(totals.count, MOST_ROWS); i++)
        add_row(page, totals.items[i], "", count_of(&totals.items[i], TRACE_CALLS_KEY).text);
    close_table(page, totals.count);
}

void trace_page_lead(struct page *page, const struct device_report *device)
{
    if (!device_is_trace(device))
        return;

    const char *answer = trace_answer(page->arena, device);
    if (answer)
        page_write(page, "<h3>%s</h3>\n", answer);

    page_write(page, "<div class=\"grid thirds first-figure totals\">");
    add_time_table(page, device);
    add_command_table(page, device);
    add_call_table(page, device);
    page_write(page, "</div>\n");
}
