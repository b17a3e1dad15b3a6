/* Writes markup, and escapes all else. */
#include <string.h>

#include "render/html/html.h"

void html_write(struct text *out, const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);

    for (const char *mark = strchr(pattern, '%'); mark; mark = strchr(pattern, '%')) {
        text_add_bytes(out, pattern, (size_t)(mark - pattern));

        if (mark[1] == 's')
            escape_markup(out, va_arg(arguments, const char *));
        else if (mark[1] == 'd')
            text_format(out, "%d", va_arg(arguments, int));
        else if (mark[1] == 'z')
            text_format(out, "%zu", va_arg(arguments, size_t));
        else
            text_add(out, "%");

        pattern = mark + (mark[1] == 'z' ? 3 : 2);
    }

    text_add(out, pattern);
    va_end(arguments);
}

const char *html_tone(enum tone tone)
{
    static const char *const classes[] = {
        [TONE_PLAIN] = "",    [TONE_STRONG] = "strong", [TONE_DIM] = "dim",
        [TONE_GOOD] = "good", [TONE_WARNING] = "doubt", [TONE_BAD] = "bad",
    };
    return classes[tone];
}

void html_small_print(struct text *out, const char *aside)
{
    if (aside && *aside)
        html_write(out, " <small>%s</small>", aside);
}

void html_cell(struct text *out, const struct cell *cell)
{
    if (cell->link)
        html_write(out, "<a href=\"#%s\">%s</a>", cell->link, cell->text);
    else
        html_write(out, "%s", cell->text);
    html_small_print(out, cell->aside);
}

const char *html_colour(enum colour colour)
{
    static const char *const classes[] = {
        [COLOUR_NONE] = "",     [COLOUR_BLUE] = "blue", [COLOUR_GREEN] = "green",
        [COLOUR_PINK] = "pink", [COLOUR_SKY] = "sky",   [COLOUR_AMBER] = "amber",
        [COLOUR_GREY] = "grey", [COLOUR_RED] = "red",   [COLOUR_HATCHED] = "hatched",
    };
    return classes[colour];
}
