#include "render/text/layout.h"

#include <string.h>

#include "base/utf8.h"

void layout_styled(const struct rendering *rendering, enum style style, const char *string)
{
    static const char *const codes[] = {
        [STYLE_BOLD] = "\033[1m",     [STYLE_DIM] = "\033[2m",    [STYLE_GOOD] = "\033[32m",
        [STYLE_WARNING] = "\033[33m", [STYLE_BAD] = "\033[1;31m",
    };
    const bool is_styled = rendering->colour && style != STYLE_PLAIN;

    if (is_styled)
        text_add(rendering->out, codes[style]);
    utf8_add_printable(rendering->out, string);
    if (is_styled)
        text_add(rendering->out, "\033[0m");
}

void layout_left_whole(const struct rendering *rendering, size_t width, const char *string)
{
    utf8_add_printable(rendering->out, string);
    if (utf8_width(string) < width)
        text_repeat(rendering->out, " ", width - utf8_width(string));
}

void layout_left(const struct rendering *rendering, size_t width, const char *string)
{
    if (utf8_width(string) > width && width > 0) {
        const char *end = string;
        for (size_t i = 1; i < width; i++)
            utf8_next(&end);
        string = arena_format(rendering->arena, "%.*s…", (int)(end - string), string);
    }

    layout_left_whole(rendering, width, string);
}

void layout_right(const struct rendering *rendering, size_t width, const char *string)
{
    /* Even what is too wide keeps a blank from its neighbour. */
    text_repeat(rendering->out, " ", width > utf8_width(string) ? width - utf8_width(string) : 1);
    utf8_add_printable(rendering->out, string);
}

void layout_end_line(const struct rendering *rendering)
{
    size_t length = rendering->out->length;
    while (length > 0 && rendering->out->bytes[length - 1] == ' ')
        length--;

    text_truncate(rendering->out, length);
    text_add(rendering->out, "\n");
}

static void fill_lines(const struct rendering *rendering, size_t indent, enum style style,
                       const struct strings *items, const char *separator)
{
    size_t column = indent;

    for (size_t i = 0; i < items->count; i++) {
        const size_t width = utf8_width(items->items[i]);

        if (i > 0 && column + utf8_width(separator) + width > LAYOUT_COLUMNS) {
            layout_end_line(rendering);
            text_repeat(rendering->out, " ", indent);
            column = indent;
        } else if (i > 0) {
            text_add(rendering->out, separator);
            column += utf8_width(separator);
        }

        layout_styled(rendering, style, items->items[i]);
        column += width;
    }
    layout_end_line(rendering);
}

void layout_paragraph(const struct rendering *rendering, size_t indent, enum style style,
                      const char *string)
{
    struct strings words = {0};

    while (*string) {
        const size_t length = strcspn(string, " \n");
        if (length > 0)
            LIST_PUSH(rendering->arena, &words,
                      arena_format(rendering->arena, "%.*s", (int)length, string));

        string += length + strspn(string + length, " \n");
    }

    fill_lines(rendering, indent, style, &words, " ");
}

void layout_items(const struct rendering *rendering, size_t indent, const struct strings *items)
{
    fill_lines(rendering, indent, STYLE_PLAIN, items, " · ");
}
