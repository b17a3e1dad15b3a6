/* The page of a comparison: the verdict, and then each device, the worst first. */
#include <math.h>
#include <string.h>

#include "base/string.h"
#include "reporter/formats.h"
#include "reporter/html/change_rows.h"
#include "reporter/wording/comparison.h"
#include "reporter/wording/report.h"

enum { MOST_FILES_NAMED = 3 };

static const char *verdict_words(struct page *page, enum verdict verdict)
{
    return page_in_words(page, verdict_names[verdict]);
}

static void open_card(struct page *page, const char *name, enum verdict verdict)
{
    page_write(page, "<section class=\"card\"><h3>%s <span class=\"badge %s\">%s</span></h3>", name,
               verdict_names[verdict], verdict_words(page, verdict));
}

static const char *name_files(struct arena *arena, const struct strings *files)
{
    if (files->count == 0)
        return "nothing";
    return files->count <= MOST_FILES_NAMED
               ? strings_join(arena, files, ", ")
               : arena_format(arena, "%s and %zu more", files->items[0], files->count - 1);
}

static void add_device(struct page *page, const struct comparison *comparison,
                       const struct compared_device *device, bool verbose)
{
    const struct strings account = comparison_device_account(page->arena, device);
    open_card(page, comparison_device_name(page->arena, device), device->verdict);
    FOR_EACH (const char *, sentence, &account) {
        if (string_equal(*sentence, SIMULATED_WARNING))
            page_warn(page, *sentence);
        else
            page_write(page, "<p class=\"account\">%s</p>\n", *sentence);
    }
    page_write(page, "<p class=\"account dim\">%s → %s</p>",
               name_files(page->arena, &device->base_files),
               name_files(page->arena, &device->new_files));
    change_rows(page, &device->results, comparison->threshold, verbose);
    page_write(page, "</section>\n");
}

static void add_other_devices(struct page *page, const struct comparison *comparison)
{
    size_t count = 0;
    FOR_EACH (const struct compared_device, device, &comparison->devices) {
        if (comparison_device_is_notable(comparison, device))
            continue;
        if (count++ == 0)
            page_write(page, "<section class=\"card\"><h3>Devices on which no regression was "
                             "found</h3><table class=\"words\">");
        page_write(page, "<tr><td>%s</td><td>%s</td></tr>\n",
                   comparison_device_name(page->arena, device),
                   verdict_words(page, device->verdict));
    }
    if (count > 0)
        page_write(page, "</table></section>\n");
}

static void add_header(struct page *page, const struct comparison *comparison)
{
    /* The headline begins with the verdict, which is the page's title. */
    const char *headline = comparison_headline(page->arena, comparison);
    const char *after_verdict = strstr(headline, ": ");
    page_write(page,
               "<p class=\"lead\">%s</p><p class=\"dim\">A dot is new over base, and its line the "
               "90%% interval. "
               "The shaded band is the threshold of %s%%; slower is to the right. A row unfolds to "
               "its figures and its reason.</p>\n",
               after_verdict ? after_verdict + 2 : headline,
               number_exact(round(comparison->threshold * 1e4) / 100).text);
    FOR_EACH (const char *, problem, &comparison->problems)
        page_warn(page, *problem);
    FOR_EACH (const char *, note, &comparison->notes)
        page_write(page, "<p class=\"dim\">%s</p>\n", *note);
    page_write(page, "</header>\n");
}

void render_comparison_html(const struct rendering *rendering, const struct comparison *comparison)
{
    static const char *const titles[VERDICT_COUNT] = {[VERDICT_NOT_COMPARED] = "Not compared",
                                                      [VERDICT_REGRESSED] = "Regressed",
                                                      [VERDICT_IMPROVED] = "Improved",
                                                      [VERDICT_UNCHANGED] = "Unchanged",
                                                      [VERDICT_INCONCLUSIVE] = "Inconclusive",
                                                      [VERDICT_MISSING] = "Missing",
                                                      [VERDICT_FAILED] = "Failed"};
    struct page page = page_open(rendering, "comparison", titles[comparison->verdict]);
    add_header(&page, comparison);
    page_write(&page, "<main class=\"comparison\">\n");
    FOR_EACH (const struct compared_model, model, &comparison->models) {
        open_card(&page, comparison_model_name(page.arena, model), model->verdict);
        change_rows(&page, &model->results, comparison->threshold, rendering->verbose);
        page_write(&page, "</section>\n");
    }
    for (int wants_bad = 1; wants_bad >= 0; wants_bad--)
        FOR_EACH (const struct compared_device, device, &comparison->devices)
            if (verdict_is_bad(device->verdict) == (wants_bad == 1) &&
                (rendering->verbose || comparison_device_is_notable(comparison, device)))
                add_device(&page, comparison, device, rendering->verbose);
    if (!rendering->verbose)
        add_other_devices(&page, comparison);
    page_write(&page, "</main>\n<footer>");
    page_close(&page);
}
