/* The frame of a page, and its headings, sentences and lists. */
#include <string.h>

#include "base/string.h"
#include "render/html/assets.h"
#include "render/html/html.h"

enum { FEWEST_CHAPTERS_FOR_A_MENU = 3, MOST_EVIDENCE_LINKS = 3 };

static void print_children(struct text *out, const struct block *parent);

/* Advice and notes put commands between backticks. */
static void add_with_commands(struct text *out, struct arena *arena, const char *words)
{
    for (bool is_command = false; *words; is_command = !is_command) {
        const size_t length = strcspn(words, "`");
        const char *part = arena_format(arena, "%.*s", (int)length, words);

        if (is_command)
            html_write(out, "<code>%s</code>", part);
        else
            html_write(out, "%s", part);

        words += length;
        if (*words == '`')
            words++;
    }
}

static void print_advice(struct text *out, const struct block *advice)
{
    html_write(out, "<li><b>");
    for (const char *letter = advice->name; *letter;) {
        const size_t length = strcspn(letter, "_");
        html_write(out, "%s ", arena_format(advice->arena, "%.*s", (int)length, letter));
        letter += length + strspn(letter + length, "_");
    }

    html_write(out, "</b><p>%s</p><p class=\"dim\">", advice->text);
    add_with_commands(out, advice->arena, advice->aside);

    html_write(out, "</p><p>");
    for (size_t i = 0; i < at_most(advice->cells.count, MOST_EVIDENCE_LINKS); i++)
        if (advice->cells.items[i].link)
            html_write(out, "<a href=\"#%s\"><code>%s</code></a> ", advice->cells.items[i].link,
                       advice->cells.items[i].text);
    html_write(out, "</p></li>\n");
}

/* A heading that only repeats that of the page, or of its chapter, is left out. */
static void print_section(struct text *out, const struct block *section, const struct block *parent)
{
    const bool is_card = parent->kind != BLOCK_SECTION;
    const bool repeats = string_equal(section->text, section->document->title) ||
                         string_equal(section->text, parent->text);

    html_write(out, "<section class=\"%s\">", is_card ? "card" : "part");
    if (!repeats || section->aside) {
        html_write(out, "<h3>%s", section->text);
        html_small_print(out, section->aside);
        if (section->badge)
            html_write(out, " <span class=\"badge %s\">%s</span>", html_tone(section->tone),
                       section->badge);
        html_write(out, "</h3>");
    }

    print_children(out, section);
    html_write(out, "</section>\n");
}

/* A block that is one paragraph, or one entry of a list. */
static void print_line(struct text *out, const struct block *block)
{
    const char *words = block->text;
    if (!words)
        words = strings_join(block->arena, &block->items, " · ");

    switch (block->kind) {
    case BLOCK_ITEM:
        html_write(out, "<li class=\"%s\">%s", html_tone(block->tone), words);
        print_children(out, block);
        html_write(out, "</li>\n");
        return;
    case BLOCK_FACT:
        html_write(out, "<dt>%s</dt><dd>%s</dd>", block->name, words);
        return;
    case BLOCK_COMMAND:
        html_write(out, "<pre>%s</pre>\n", words);
        return;
    case BLOCK_FIGURE:
        html_write(out, "<p class=\"first-figure\"><a href=\"#%s\">%s</a> %s", block->anchor,
                   block->name, words);
        break;
    case BLOCK_NOTE:
        html_write(out, "<p class=\"dim note\">");
        add_with_commands(out, block->arena, words);
        break;
    case BLOCK_WARNING:
        html_write(out, "<p class=\"warning\">%s", words);
        break;
    default:
        html_write(out, "<p class=\"%s\">%s",
                   html_tone(block->kind == BLOCK_BYLINE ? TONE_DIM : block->tone), words);
        html_legend(out, &block->marks);
    }

    html_write(out, "</p>\n");
    print_children(out, block);
}

static void print_block(struct text *out, const struct block *block, const struct block *parent)
{
    static const char *const layouts[] = {
        [GALLERY_STACKED] = "stack",
        [GALLERY_FILLED] = "grid filled",
        [GALLERY_HALVES] = "grid halves",
        [GALLERY_THIRDS] = "grid thirds",
    };

    switch (block->kind) {
    case BLOCK_STAND_IN:
    case BLOCK_BREAK:
        break;
    case BLOCK_GROUP:
        print_children(out, block);
        break;
    case BLOCK_CHAPTER:
        html_write(out, "<h2 id=\"%s\">%s", block->anchor, block->text);
        html_small_print(out, block->aside);
        html_write(out, "</h2>\n");
        print_children(out, block);
        break;
    case BLOCK_SECTION:
        print_section(out, block, parent);
        break;
    case BLOCK_FOLD:
        html_write(out, "<details class=\"all\"%s><summary>%s</summary>",
                   block->is_open ? " open" : "", block->text);
        print_children(out, block);
        html_write(out, "</details>\n");
        break;
    case BLOCK_GALLERY:
        html_write(out, "<div class=\"%s\">", layouts[block->layout]);
        print_children(out, block);
        html_write(out, "</div>");
        break;
    case BLOCK_TABLE:
        html_table(out, block, print_children);
        break;
    case BLOCK_CHART:
        html_chart(out, block);
        break;
    case BLOCK_ADVICE:
        print_advice(out, block);
        break;
    default:
        print_line(out, block);
    }
}

static void print_children(struct text *out, const struct block *parent)
{
    /* Neighbours of these kinds make one list. */
    static const char *const lists[BLOCK_KIND_COUNT][2] = {
        [BLOCK_ITEM] = {"<ul class=\"items\">", "</ul>"},
        [BLOCK_ADVICE] = {"<ul class=\"findings\">", "</ul>"},
        [BLOCK_FACT] = {"<dl>", "</dl>"},
    };

    const struct block *before = NULL;
    FOR_EACH_CHILD(block, parent)
    {
        const char *const *list = lists[block->kind];

        if (list[0] && !(before && before->kind == block->kind))
            text_add(out, list[0]);
        print_block(out, block, parent);
        if (list[1] && !(block->next && block->next->kind == block->kind))
            text_add(out, list[1]);
        before = block;
    }
}

static void add_menu(struct text *out, const struct block *body)
{
    size_t chapters = 0;
    FOR_EACH_CHILD(block, body)
    chapters += block->kind == BLOCK_CHAPTER;
    if (chapters < FEWEST_CHAPTERS_FOR_A_MENU)
        return;

    html_write(out, "<nav>");
    FOR_EACH_CHILD(block, body)
    if (block->kind == BLOCK_CHAPTER)
        html_write(out, "<a href=\"#%s\">%s</a>", block->anchor, block->text);
    html_write(out, "</nav>");
}

static void print_document(const struct rendering *rendering, const struct document *document)
{
    struct text *out = rendering->out;
    html_write(out,
               "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
               "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
               "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
               "img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
               "<link rel=\"icon\" href=\"data:,\">\n<title>%s · %s</title>\n<style>\n",
               document->title, document->kind);
    text_add(out, page_style);

    html_write(out,
               "</style>\n</head>\n<body>\n<svg class=\"defs\" aria-hidden=\"true\">"
               "<pattern id=\"hatch\" class=\"amber\" width=\"4\" height=\"4\" "
               "patternUnits=\"userSpaceOnUse\" patternTransform=\"rotate(45)\">"
               "<rect width=\"4\" height=\"4\" opacity=\".2\"/><rect width=\"1.6\" height=\"4\"/>"
               "</pattern></svg>\n<header><div class=\"brand\">cllatency · %s</div><h1>%s</h1>\n",
               document->kind, document->title);
    if (document->subtitle)
        html_write(out, "<p class=\"lead\">%s</p>", document->subtitle);
    add_menu(out, &document->body);

    html_write(out, "</header>\n<main>\n");
    print_children(out, &document->body);
    html_write(out, "</main>\n<footer>");
    print_children(out, &document->footer);

    html_write(out, "Drawn by cllatency " CLLATENCY_VERSION ".</footer>\n<script>\n");
    text_add(out, page_script);
    html_write(out, "</script>\n</body>\n</html>\n");
}

const struct printer html_printer = {print_document, .has_folds = true, .has_pictures = true};
