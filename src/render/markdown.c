/* Prints a document as GitHub's Markdown. It draws no charts, and folds with <details>. */
#include <limits.h>
#include <string.h>

#include "base/string.h"
#include "base/utf8.h"
#include "render/printers.h"

struct markdown {
    struct text *out;
    size_t heading_level; /* Of the section at hand. */
    size_t list_depth;
    bool is_in_list; /* The latest line was an item, so the next one needs no blank line. */
};

static const char *for_markdown(const char *begin, const char *at)
{
    static const char *const escapes[UCHAR_MAX + 1] = {
        ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['\\'] = "\\\\", ['`'] = "\\`",
        ['*'] = "\\*",   ['_'] = "\\_",  ['['] = "\\[",  [']'] = "\\]",   ['|'] = "\\|",
        ['~'] = "\\~",   ['#'] = "\\#",  ['$'] = "\\$",  ['@'] = "\\@",
    };

    /* Inside a word an underscore means nothing, and ids are full of them. */
    if (*at == '_' && at > begin && is_ascii_alphanumeric(at[-1]) && is_ascii_alphanumeric(at[1]))
        return NULL;

    /* These would become links. */
    if (string_starts_with(at, "://"))
        return "\\:";
    if (at - begin >= 3 && string_starts_with(at - 3, "www."))
        return "\\.";

    return escapes[(unsigned char)*at];
}

/* Escapes `words`, and puts markup around them. */
static void add(struct text *out, const char *before, const char *words, const char *after)
{
    text_add(out, before);
    escape_with(out, words, for_markdown);
    text_add(out, after);
}

/* For words that begin a paragraph or an item. It ends the line. */
static void add_line(struct text *out, const char *words)
{
    struct text escaped = {0};
    escape_with(&escaped, words, for_markdown);

    /* Blanks would begin code; a sign, or a number with its dot, a list or a rule. */
    const char *line = text_string(&escaped) + strspn(text_string(&escaped), " ");
    const size_t digits = strspn(line, "0123456789");
    const bool is_marker = line[digits] && strchr(digits > 0 ? ".)" : "-+=", line[digits]);

    text_format(out, "%.*s%s%s\n", (int)digits, line, is_marker ? "\\" : "", line + digits);
    out->failed |= escaped.failed;
    text_release(&escaped);
}

static void begin_paragraph(struct markdown *markdown)
{
    text_add(markdown->out, "\n");
    markdown->is_in_list = false;
}

static void add_headings(struct text *out, const struct table *table)
{
    FOR_EACH (const struct column, column, &table->columns)
        add(out, "| ", column->heading, " ");
    if (table->remark_heading)
        add(out, "| ", table->remark_heading, " ");
    text_add(out, "|\n");

    FOR_EACH (const struct column, column, &table->columns)
        text_add(out, column->is_left ? "|---" : "|--:");
    text_add(out, table->remark_heading ? "|---|\n" : "|\n");
}

static void add_row(struct text *out, const struct table *table, const struct block *row)
{
    for (size_t i = 0; i < table->columns.count; i++) {
        text_add(out, "| ");
        if (i == 0 && row->depth > 1)
            text_repeat(out, "&emsp;", row->depth - 1);
        add(out, "", i < row->cells.count ? row->cells.items[i].text : "", " ");
    }

    if (table->remark_heading)
        add(out, "| ", row->text, " ");
    text_add(out, "|\n");
}

static void print_table(struct markdown *markdown, const struct block *block)
{
    begin_paragraph(markdown);
    if (block->text)
        add(markdown->out, "**", block->text, "**\n\n");
    add_headings(markdown->out, block->table);

    FOR_EACH_CHILD(row, block)
    {
        if (row->kind == BLOCK_ROW)
            add_row(markdown->out, block->table, row);
        else
            add(markdown->out, "| **", block_heading(row), "** |\n");
    }
}

static const char *words_of(const struct block *block)
{
    if (block->kind == BLOCK_ADVICE)
        return JOIN_KNOWN(block->arena, " ", block->text, block->aside);
    return block->text ? block->text : strings_join(block->arena, &block->items, " · ");
}

static void print_children(struct markdown *markdown, const struct block *parent);

static void print_item(struct markdown *markdown, const struct block *item)
{
    if (!markdown->is_in_list)
        begin_paragraph(markdown);

    text_repeat(markdown->out, "  ", markdown->list_depth);
    text_add(markdown->out, "- ");
    if (item->name)
        add(markdown->out, "**", item->name, ":** ");
    add_line(markdown->out, words_of(item));

    markdown->is_in_list = true;
    markdown->list_depth++;
    print_children(markdown, item);
    markdown->list_depth--;
}

static void print_section(struct markdown *markdown, const struct block *section)
{
    markdown->heading_level++;
    begin_paragraph(markdown);
    text_repeat(markdown->out, "#", markdown->heading_level);
    add(markdown->out, " ", JOIN_KNOWN(section->arena, ": ", section->text, section->badge), "\n");

    print_children(markdown, section);
    markdown->heading_level--;
}

static void print_fold(struct markdown *markdown, const struct block *fold)
{
    begin_paragraph(markdown);
    text_add(markdown->out, fold->is_open ? "<details open><summary>" : "<details><summary>");
    escape_markup(markdown->out, fold->text);
    text_add(markdown->out, "</summary>\n");

    print_children(markdown, fold);
    begin_paragraph(markdown);
    text_add(markdown->out, "</details>\n");
}

static void print_paragraph(struct markdown *markdown, const struct block *block)
{
    begin_paragraph(markdown);

    if (block->kind == BLOCK_COMMAND) {
        text_add(markdown->out, "    ");
        utf8_add_printable(markdown->out, block->text);
        text_add(markdown->out, "\n");
    } else if (block->kind == BLOCK_WARNING || block->tone == TONE_BAD) {
        add(markdown->out, "> **Warning:** ", block->text, "\n");
    } else {
        add_line(markdown->out, words_of(block));
    }
    print_children(markdown, block);
}

static void print_block(struct markdown *markdown, const struct block *block)
{
    switch (block->kind) {
    case BLOCK_GALLERY:
    case BLOCK_CHART:
    case BLOCK_FIGURE:
    case BLOCK_BREAK:
        break;
    case BLOCK_GROUP:
    case BLOCK_CHAPTER:
    case BLOCK_STAND_IN:
        print_children(markdown, block);
        break;
    case BLOCK_SECTION:
        print_section(markdown, block);
        break;
    case BLOCK_FOLD:
        print_fold(markdown, block);
        break;
    case BLOCK_TABLE:
        print_table(markdown, block);
        break;
    case BLOCK_ITEM:
    case BLOCK_NOTE:
    case BLOCK_FACT:
    case BLOCK_ADVICE:
        print_item(markdown, block);
        break;
    default:
        print_paragraph(markdown, block);
    }
}

static void print_children(struct markdown *markdown, const struct block *parent)
{
    FOR_EACH_CHILD(block, parent)
    print_block(markdown, block);
}

static void print_document(const struct rendering *rendering, const struct document *document)
{
    struct markdown markdown = {rendering->out, .heading_level = 1};
    add(markdown.out, "# ", string_or(document->headline, document->kind), "\n");
    print_children(&markdown, &document->body);
}

const struct printer markdown_printer = {print_document, .has_folds = true};
