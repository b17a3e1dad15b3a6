#include "render/wording/escape.h"

#include <limits.h>
#include <string.h>

#include "base/string.h"
#include "base/utf8.h"

/* What to write for the byte at `at`, or NULL to keep it. */
typedef const char *(*substitution)(const char *begin, const char *at);

static void add_substituted(struct text *out, const char *string, substitution substitute)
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
    add_substituted(out, string, for_markup);
}

static const char *for_markdown(const char *begin, const char *at)
{
    static const char *const escapes[UCHAR_MAX + 1] = {
        ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['\\'] = "\\\\", ['`'] = "\\`",
        ['*'] = "\\*",   ['_'] = "\\_",  ['['] = "\\[",  [']'] = "\\]",   ['|'] = "\\|",
        ['~'] = "\\~",   ['#'] = "\\#",  ['$'] = "\\$",  ['@'] = "\\@",
    };

    /* Inside a word an underscore means nothing, and ids are full of them. */
    if (*at == '_' && at > begin && escape_is_alphanumeric(at[-1]) && escape_is_alphanumeric(at[1]))
        return NULL;

    /* These would become links. */
    if (string_starts_with(at, "://"))
        return "\\:";
    if (at - begin >= 3 && string_starts_with(at - 3, "www."))
        return "\\.";

    return escapes[(unsigned char)*at];
}

void escape_markdown(struct text *out, const char *string)
{
    add_substituted(out, string, for_markdown);
}

static const char *for_label(const char *begin, const char *at)
{
    static const char *const escapes[UCHAR_MAX + 1] = {['\\'] = "\\\\", ['"'] = "\\\""};

    (void)begin;
    return escapes[(unsigned char)*at];
}

void escape_label(struct text *out, const char *string)
{
    add_substituted(out, string, for_label);
}

static const char *for_csv(const char *begin, const char *at)
{
    (void)begin;
    return *at == '"' ? "\"\"" : NULL;
}

void escape_csv(struct text *out, const char *string)
{
    if (!string || !*string)
        return;

    const char first = string[strspn(string, " \t\n\v\f\r")];
    const char *quote = strpbrk(string, ",;\"") ? "\"" : "";

    text_add(out, quote);
    if (first && strchr("=+-@", first))
        text_add(out, "'");
    add_substituted(out, string, for_csv);
    text_add(out, quote);
}
