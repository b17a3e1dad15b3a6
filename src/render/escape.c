/* The escaping that printers and exports have in common. */
#include <limits.h>

#include "base/string.h"
#include "base/utf8.h"
#include "render/printers.h"

void escape_with(struct text *out, const char *string, substitution *substitute)
{
    struct text clean = {0};
    utf8_add_printable(&clean, string_or(string, ""));

    const char *begin = text_string(&clean);
    for (const char *at = begin; *at; at++) {
        const char *replacement = substitute(begin, at);

        if (replacement)
            text_add(out, replacement);
        else
            text_add_bytes(out, at, 1);
    }

    out->failed |= clean.failed;
    text_release(&clean);
}

static const char *for_markup(const char *begin, const char *at)
{
    static const char *const entities[UCHAR_MAX + 1] = {
        ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['"'] = "&quot;", ['\''] = "&#39;",
    };

    (void)begin;
    return entities[(unsigned char)*at];
}

void escape_markup(struct text *out, const char *string)
{
    escape_with(out, string, for_markup);
}

bool is_ascii_alphanumeric(char letter)
{
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
           (letter >= '0' && letter <= '9');
}
