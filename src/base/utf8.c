#include "base/utf8.h"

#include "base/string.h"

uint32_t utf8_next(const char **cursor)
{
    static const uint32_t smallest[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)(*cursor)++;
    if (bytes[0] < 0x80)
        return bytes[0];
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4)
        return UTF8_REPLACEMENT;
    const unsigned trailing = 1U + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    uint32_t character = bytes[0] & (0x3FU >> trailing);
    for (unsigned i = 1; i <= trailing; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return UTF8_REPLACEMENT;
        character = character << 6 | (bytes[i] & 0x3FU);
    }
    const bool is_surrogate = character >= 0xD800 && character <= 0xDFFF;
    if (character < smallest[trailing] || character > 0x10FFFF || is_surrogate)
        return UTF8_REPLACEMENT;
    *cursor += trailing;
    return character;
}

void utf8_add(struct text *text, uint32_t character)
{
    static const unsigned char lead[] = {0, 0xC0, 0xE0, 0xF0};
    const unsigned trailing =
        0U + (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    unsigned char bytes[4];
    for (unsigned i = trailing; i > 0; i--, character >>= 6)
        bytes[i] = (unsigned char)(0x80 | (character & 0x3F));
    bytes[0] = (unsigned char)(lead[trailing] | character);
    text_add_bytes(text, bytes, trailing + 1);
}

bool utf8_decode(struct text *bytes, struct error *error)
{
    const char *begin = text_string(bytes);
    if (string_starts_with(begin, "\xFF\xFE") || string_starts_with(begin, "\xFE\xFF")) {
        struct text converted = {0};
        const bool is_valid = utf8_from_utf16(bytes, &converted);
        text_release(bytes);
        *bytes = converted;

        TRY(text_check(bytes, error));
        if (!is_valid)
            return FAIL(error, ERROR_FILE, "it begins as UTF-16, but is damaged or truncated");
    }

    if (string_starts_with(text_string(bytes), "\xEF\xBB\xBF"))
        text_drop_front(bytes, 3);
    return true;
}

static bool is_control(uint32_t character)
{
    const bool turns_direction = (character >= 0x202A && character <= 0x202E) ||
                                 (character >= 0x2066 && character <= 0x2069);
    return character < 0x20 || (character >= 0x7F && character < 0xA0) || turns_direction;
}

void utf8_add_printable(struct text *text, const char *string)
{
    while (*string) {
        const uint32_t character = utf8_next(&string);
        if (character >= '\t' && character <= '\r')
            utf8_add(text, ' ');
        else
            utf8_add(text, is_control(character) ? UTF8_REPLACEMENT : character);
    }
}

const char *utf8_clean(struct arena *arena, const char *string)
{
    struct text clean = {0};
    utf8_add_printable(&clean, string);

    /* The copy is this function's own, or else empty, which trimming does not write to. */
    return string_trim((char *)text_move_to_arena(&clean, arena));
}

size_t utf8_width(const char *string)
{
    size_t width = 0;
    for (; *string; width++)
        utf8_next(&string);
    return width;
}
