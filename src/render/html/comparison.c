/* The page of a comparison: the verdict, and then each device, the worst first. */
#include "render/wording/comparison.h"
#include "render/formats.h"
#include "render/html/change_rows.h"
#include "render/wording/headline.h"

enum { MOST_FILES_NAMED = 3 };

static void open_card(struct page *page, const char *name, enum verdict verdict)
{
    page_write(page, "<section class=\"card\"><h3>%s <span class=\"badge %s\">%s</span></h3>", name,
               verdict_names[verdict], comparison_verdict(verdict));
}

static const char *name_files(struct arena *arena, const struct strings *files)
{
    if (files->count == 0)
        return "nothing";
    if (files->count <= MOST_FILES_NAMED)
        return strings_join(arena, files, ", ");
    return arena_format(arena, "%s and %zu more", files->items[0], files->count - 1);
}

static void add_device(struct page *page, const struct comparison *comparison,
                       const struct compared_device *device, bool verbose)
{
    if (!verbose && !comparison_device_is_notable(comparison, device))
        return;

    open_card(page, comparison_device_name(page->arena, device), device->verdict);

    const struct strings account = comparison_device_account(page->arena, device);
    for (size_t i = 0; i < account.count; i++) {
        if (i == 0 && device->simulated)
            page_warn(page, account.items[i]);
        else
            page_write(page, "<p class=\"account\">%s</p>\n", account.items[i]);
    }
    page_write(page, "<p class=\"account dim\">%s → %s</p>",
               name_files(page->arena, &device->base_files),
               name_files(page->arena, &device->new_files));

    change_rows(page, &device->results, comparison->threshold, verbose);
    page_write(page, "</section>\n");
}

static void add_other_devices(struct page *page, const struct comparison *comparison)
{
    bool is_open = false;

    FOR_EACH (const struct compared_device, device, &comparison->devices) {
        if (comparison_device_is_notable(comparison, device))
            continue;

        if (!is_open)
            page_write(page, "<section class=\"card\"><h3>Devices on which no regression was "
                             "found</h3><table class=\"words\">");
        is_open = true;

        page_write(page, "<tr><td>%s</td><td>%s</td></tr>\n",
                   comparison_device_name(page->arena, device),
                   comparison_verdict(device->verdict));
    }

    if (is_open)
        page_write(page, "</table></section>\n");
}

static void add_header(struct page *page, const struct comparison *comparison)
{
    page_write(page,
               "<p class=\"lead\">%s</p><p class=\"dim\">A dot is the driver's change, new over "
               "base with the host's taken out, and its line the interval that decides. The shaded "
               "band is the threshold of %s%%; slower is to the right. "
               "A row unfolds to its figures and its reason.</p>\n",
               comparison_conclusion(page->arena, comparison),
               comparison_threshold_percent(comparison).text);

    FOR_EACH (const char *, problem, &comparison->problems)
        page_warn(page, *problem);
    FOR_EACH (const char *, warning, &comparison->warnings)
        page_warn(page, *warning);
    FOR_EACH (const char *, note, &comparison->notes)
        page_write(page, "<p class=\"dim\">%s</p>\n", *note);

    page_write(page, "</header>\n<main class=\"comparison\">\n");
}

void render_comparison_html(const struct rendering *rendering, const struct comparison *comparison)
{
    static const char *const titles[VERDICT_COUNT] = {
        [VERDICT_NOT_COMPARED] = "Not compared",
        [VERDICT_REGRESSED] = "Regressed",
        [VERDICT_IMPROVED] = "Improved",
        [VERDICT_UNCHANGED] = "Unchanged",
        [VERDICT_INCONCLUSIVE] = "Inconclusive",
        [VERDICT_MISSING] = "Missing",
        [VERDICT_FAILED] = "Failed",
    };

    struct page page = page_open(rendering, "comparison", titles[comparison->verdict]);
    add_header(&page, comparison);

    FOR_EACH (const struct compared_model, model, &comparison->models) {
        open_card(&page, comparison_model_name(page.arena, model), model->verdict);
        change_rows(&page, &model->results, comparison->threshold, rendering->verbose);
        page_write(&page, "</section>\n");
    }

    FOR_EACH (const struct compared_device, device, &comparison->devices)
        if (verdict_is_bad(device->verdict))
            add_device(&page, comparison, device, rendering->verbose);
    FOR_EACH (const struct compared_device, device, &comparison->devices)
        if (!verdict_is_bad(device->verdict))
            add_device(&page, comparison, device, rendering->verbose);
    if (!rendering->verbose)
        add_other_devices(&page, comparison);

    page_write(&page, "</main>\n<footer>");
    page_close(&page);
}
