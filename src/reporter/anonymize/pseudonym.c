#include "reporter/anonymize/pseudonym.h"

#include <inttypes.h>
#include <string.h>

#include "base/string.h"
#include "base/text.h"

#define HEX_DIGITS "0123456789abcdefABCDEF"
#define UUID_MARK "a11a5000-0000-8000-"
#define PATH_ENDS " \"'`,;:=()[]<>"

enum { TAG_DIGITS = 8, UUID_DIGITS = 32, SHORTEST_UUID_PREFIX = 4 };

/* A stretch of text, and what replaces it. No match has the length 0. */
struct match {
    size_t length;
    const char *pseudonym;
};

/* ASCII only, whatever the locale. */
static bool is_alphanumeric(char letter)
{
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
           (letter >= '0' && letter <= '9');
}

static bool is_separator(char letter)
{
    return letter == '/' || letter == '\\';
}

/* Whether the text begins like "host-1c9d44e5". */
static bool has_tag(const char *string, const char *kind)
{
    return string_starts_with(string, kind) &&
           strspn(string + strlen(kind), HEX_DIGITS) == TAG_DIGITS;
}

static const char *make_tag(struct arena *arena, const char *kind, const char *original)
{
    const uint64_t hash = string_hash(string_hash(STRING_HASH_SEED, original), kind);
    return arena_format(arena, "%s%08" PRIx32, kind, (uint32_t)(hash >> 32));
}

static const char *tag_unless_tagged(struct arena *arena, const char *kind, const char *original)
{
    if (has_tag(original, kind) && strlen(original) == strlen(kind) + TAG_DIGITS)
        return original;
    return make_tag(arena, kind, original);
}

const char *pseudonym_host(struct arena *arena, const char *name)
{
    return tag_unless_tagged(arena, "host-", name);
}

const char *pseudonym_label(struct arena *arena, const char *label)
{
    return *label ? tag_unless_tagged(arena, "label-", label) : "";
}

const char *pseudonym_uuid(struct arena *arena, const char *uuid)
{
    if (!uuid || string_starts_with(uuid, UUID_MARK))
        return uuid;

    uint64_t hash = STRING_HASH_SEED;
    for (; *uuid; uuid++)
        if (*uuid != '-')
            hash = string_hash(hash, (char[]){letter_to_lower(*uuid), '\0'});

    return arena_format(arena, UUID_MARK "%04" PRIx64 "-%012" PRIx64, hash >> 48,
                        hash & UINT64_C(0xffffffffffff));
}

const char *pseudonym_path(struct arena *arena, const char *path)
{
    static const char *const libraries[] = {"*.so", "*.so.*", "*.dll", "*.DLL", "*.dylib", "*.icd"};

    if (has_tag(path, "path-"))
        return path;

    const char *name = path + strlen(path);
    while (name > path && !is_separator(name[-1]))
        name--;

    for (size_t i = 0; i < COUNT_OF(libraries); i++)
        if (string_matches_glob(name, libraries[i]))
            return arena_format(arena, "%s/%s", make_tag(arena, "path-", path), name);
    return make_tag(arena, "path-", path);
}

static size_t count_separators(const char *word, size_t length)
{
    size_t separators = 0;
    for (size_t i = 0; i < length; i++)
        if (is_separator(word[i]))
            separators++;
    return separators;
}

/* "and/or" is no path. One that is relative is known by its dots, or by having two folders. */
static bool begins_path(const char *at, size_t length)
{
    const size_t separators = count_separators(at, length);
    if (length <= 1 || separators == 0)
        return false;
    if (is_separator(*at) || *at == '~')
        return true;

    const bool begins_with_digit = *at >= '0' && *at <= '9';
    return !begins_with_digit && (memchr(at, '.', length) || separators > 1);
}

/* A blank belongs to the path if the word after it goes on with a folder, or inside quotes. */
static size_t path_length(const char *begin, const char *at)
{
    if (at > begin && !strchr(PATH_ENDS, at[-1]))
        return 0;

    const bool has_drive = is_alphanumeric(at[0]) && at[1] == ':' && is_separator(at[2]);
    const size_t drive = has_drive ? strlen("C:") : 0;
    size_t length = drive + strcspn(at + drive, PATH_ENDS);
    if (!begins_path(at + drive, length - drive))
        return 0;

    if (at > begin && strchr("\"'", at[-1])) {
        const char *closing_quote = strchr(at, at[-1]);
        if (closing_quote)
            return (size_t)(closing_quote - at);
    }

    while (at[length] == ' ') {
        const char *word = at + length + 1;
        const size_t word_length = strcspn(word, PATH_ENDS);
        if (is_separator(*word) || has_tag(word, "path-") ||
            count_separators(word, word_length) == 0)
            break;
        length += 1 + word_length;
    }

    /* A full stop ends the sentence, not the path. */
    return at[length - 1] == '.' ? length - 1 : length;
}

/* After "GPU-" or "MIG-", NVIDIA's variables also take the first digits alone. */
static size_t uuid_length(const char *begin, const char *at)
{
    size_t length = 0;
    size_t digits = 0;
    while (digits < UUID_DIGITS) {
        const size_t hyphen = length > 0 && at[length] == '-' ? 1 : 0;
        const size_t run = strspn(at + length + hyphen, HEX_DIGITS);
        if (run == 0)
            break;
        length += hyphen + run;
        digits += run;
    }

    const bool may_be_short = at - begin >= 4 && (string_starts_with(at - 4, "GPU-") ||
                                                  string_starts_with(at - 4, "MIG-"));
    const bool is_enough = may_be_short ? digits >= SHORTEST_UUID_PREFIX : digits == UUID_DIGITS;
    return is_enough && !is_alphanumeric(at[length]) ? length : 0;
}

/* The length of `word` if it stands here as a whole word, in any letter case; else 0. */
static size_t whole_word_length(const char *at, const char *word)
{
    size_t length = 0;
    for (; word[length]; length++)
        if (letter_to_lower(at[length]) != letter_to_lower(word[length]))
            return 0;
    return is_alphanumeric(at[length]) ? 0 : length;
}

static const char *excerpt(struct arena *arena, const char *at, size_t length)
{
    return arena_format(arena, "%.*s", (int)length, at);
}

static struct match match_at(struct arena *arena, const struct aliases *aliases, const char *begin,
                             const char *at)
{
    struct match match = {0};
    if (at > begin && is_alphanumeric(at[-1]))
        return match;

    /* A pseudonym stands for itself, with the library's name if one follows. */
    if (has_tag(at, "host-") || has_tag(at, "path-")) {
        match.length = strlen("host-") + TAG_DIGITS;
        if (at[match.length] == '/')
            match.length = strcspn(at, PATH_ENDS);
        return (struct match){match.length, excerpt(arena, at, match.length)};
    }

    /* Of a path and the aliases, the longest wins. */
    match.length = path_length(begin, at);
    if (match.length > 0)
        match.pseudonym = pseudonym_path(arena, excerpt(arena, at, match.length));
    FOR_EACH (const struct alias, alias, aliases) {
        const size_t length = whole_word_length(at, alias->original);
        if (length > match.length)
            match = (struct match){length, alias->pseudonym};
    }
    if (match.length > 0)
        return match;

    match.length = uuid_length(begin, at);
    if (match.length > 0)
        match.pseudonym = pseudonym_uuid(arena, excerpt(arena, at, match.length));
    return match;
}

const char *pseudonym_text(struct arena *arena, const struct aliases *aliases, const char *string)
{
    if (!string)
        return NULL;

    struct text out = {0};
    for (const char *at = string; *at;) {
        const struct match match = match_at(arena, aliases, string, at);
        if (match.length > 0) {
            text_add(&out, match.pseudonym);
            at += match.length;
        } else {
            text_add_bytes(&out, at, 1);
            at++;
        }
    }

    return text_move_to_arena(&out, arena);
}
