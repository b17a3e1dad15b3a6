#include "render/export/markdown_syntax.h"

#include <string.h>

#include "render/wording/escape.h"

void markdown_add(struct text *out, const char *before, const char *words, const char *after)
{
    text_add(out, before);
    escape_markdown(out, words);
    text_add(out, after);
}

void markdown_add_line(struct text *out, const char *before, const char *words)
{
    struct text escaped = {0};
    escape_markdown(&escaped, words);

    /* Blanks would begin code; a sign, or a number with its dot, a list or a rule. */
    const char *line = text_string(&escaped) + strspn(text_string(&escaped), " ");
    const size_t digits = strspn(line, "0123456789");
    const bool is_marker = line[digits] && strchr(digits > 0 ? ".)" : "-+=", line[digits]);

    text_format(out, "%s%.*s%s%s\n", before, (int)digits, line, is_marker ? "\\" : "",
                line + digits);
    out->failed |= escaped.failed;
    text_release(&escaped);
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
        markdown_add_line(out, "- ", *item);
}
