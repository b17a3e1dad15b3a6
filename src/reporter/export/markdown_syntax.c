#include "reporter/export/markdown_syntax.h"

#include "reporter/wording/escape.h"

void markdown_add(struct text *out, const char *before, const char *words, const char *after)
{
    text_add(out, before);
    escape_markdown(out, words);
    text_add(out, after);
}

void markdown_add_row(struct text *out, const char *const *cells, size_t count)
{
    for (size_t i = 0; i < count; i++)
        markdown_add(out, "| ", cells[i], " ");
    text_add(out, "|\n");
}

void markdown_add_bullets(struct text *out, struct strings items)
{
    if (items.count > 0)
        text_add(out, "\n");
    FOR_EACH (const char *, item, &items)
        markdown_add(out, "- ", *item, "\n");
}
