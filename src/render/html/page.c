#include "render/html/page.h"

#include <string.h>

#include "render/html/assets.h"
#include "render/wording/escape.h"

enum { MOST_FOLDED_CHARTS = 400, MOST_ROWS = 2500, MOST_FIGURES = 240, MOST_FEATURES = 36 };

void page_write(struct page *page, const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);

    for (const char *mark = strchr(pattern, '%'); mark; mark = strchr(pattern, '%')) {
        text_add_bytes(page->out, pattern, (size_t)(mark - pattern));

        if (mark[1] == 's')
            escape_markup(page->out, va_arg(arguments, const char *));
        else if (mark[1] == 'd')
            text_format(page->out, "%d", va_arg(arguments, int));
        else if (mark[1] == 'z')
            text_format(page->out, "%zu", va_arg(arguments, size_t));
        else
            text_add(page->out, "%");

        pattern = mark + (mark[1] == 'z' ? 3 : 2);
    }

    text_add(page->out, pattern);
    va_end(arguments);
}

struct page page_open(const struct rendering *rendering, const char *kind, const char *title)
{
    struct page page = {
        .arena = rendering->arena,
        .out = rendering->out,
        .folded_charts_left = MOST_FOLDED_CHARTS,
        .rows_left = MOST_ROWS,
        .figures_left = MOST_FIGURES,
        .features_left = MOST_FEATURES,
    };

    page_write(&page,
               "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
               "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
               "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
               "img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
               "<link rel=\"icon\" href=\"data:,\">\n<title>%s · %s</title>\n<style>\n",
               title, kind);
    text_add(page.out, page_style);

    page_write(&page,
               "</style>\n</head>\n<body>\n<svg class=\"defs\" aria-hidden=\"true\">"
               "<pattern id=\"hatch\" class=\"part3\" width=\"4\" height=\"4\" "
               "patternUnits=\"userSpaceOnUse\" patternTransform=\"rotate(45)\">"
               "<rect width=\"4\" height=\"4\" opacity=\".2\"/><rect width=\"1.6\" height=\"4\"/>"
               "</pattern></svg>\n<header><div class=\"brand\">cllatency · %s</div><h1>%s</h1>\n",
               kind, title);
    return page;
}

void page_close(struct page *page)
{
    page_write(page, "Drawn by cllatency " CLLATENCY_VERSION ".</footer>\n<script>\n");
    text_add(page->out, page_script);
    page_write(page, "</script>\n</body>\n</html>\n");
}

void page_warn(struct page *page, const char *words)
{
    page_write(page, "<p class=\"warning\">%s</p>\n", words);
}

void page_remarks(struct page *page, const struct strings *remarks)
{
    FOR_EACH (const char *, remark, remarks)
        page_write(page, "<p class=\"dim remark\">%s</p>\n", *remark);
}

void page_facts(struct page *page, struct properties facts)
{
    page_write(page, "<dl>");
    FOR_EACH (const struct property, fact, &facts)
        page_write(page, "<dt>%s</dt><dd>%s</dd>", fact->key, fact->text);
    page_write(page, "</dl>\n");
}

const char *page_replace(struct page *page, const char *string, char letter,
                         const char *replacement)
{
    struct text copy = {0};

    for (const char *at = string; *at; at++) {
        if (*at == letter)
            text_add(&copy, replacement);
        else
            text_add_bytes(&copy, at, 1);
    }
    return text_move_to_arena(&copy, page->arena);
}

const char *page_in_words(struct page *page, const char *name)
{
    return page_replace(page, page_replace(page, name, '.', ": "), '_', " ");
}

bool page_spend(size_t *left)
{
    if (*left == 0)
        return false;

    *left -= 1;
    return true;
}

void page_note_omitted(struct page *page, size_t rows, const char *format)
{
    if (rows > 0)
        page_write(page,
                   "<p class=\"dim\">And %zu more: <code>--format %s</code> has them all.</p>",
                   rows, format);
}
