#include "reporter/anonymize/pseudonym.h"

#include <inttypes.h>
#include <string.h>

#include "base/string.h"
#include "reporter/wording/escape.h"

#define HEX_DIGITS "0123456789abcdefABCDEF"
#define UUID_MARK "a11a5000-0000-8000-"
#define PATH_ENDS " \"'`,;:=()[]<>"

enum { TAG_LENGTH = 13, UUID_DIGITS = 32, SHORTEST_UUID_PREFIX = 4 };

/* Whether the text begins like "host-1c9d44e5". */
static bool has_tag(const char *string, const char *kind)
{
    return string_starts_with(string, kind) && strspn(string + strlen(kind), HEX_DIGITS) == 8;
}

static const char *make_tag(struct arena *arena, const char *kind, const char *original)
{
    const uint64_t hash = string_hash(string_hash(STRING_HASH_SEED, original), kind);
    return arena_format(arena, "%s%08" PRIx32, kind, (uint32_t)(hash >> 32));
}

const char *pseudonym_host(struct arena *arena, const char *name)
{
    return has_tag(name, "host-") && !name[TAG_LENGTH] ? name : make_tag(arena, "host-", name);
}

const char *pseudonym_label(struct arena *arena, const char *label)
{
    const bool is_pseudonym = has_tag(label, "label-") && strlen(label) == strlen("label-") + 8;
    return is_pseudonym || !*label ? label : make_tag(arena, "label-", label);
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
    while (name > path && name[-1] != '/' && name[-1] != '\\')
        name--;
    for (size_t i = 0; i < COUNT_OF(libraries); i++)
        if (string_matches_glob(name, libraries[i]))
            return arena_format(arena, "%s/%s", make_tag(arena, "path-", path), name);
    return make_tag(arena, "path-", path);
}

static bool is_separator(char letter)
{
    return letter == '/' || letter == '\\';
}

static bool holds_separator(const char *word, size_t length)
{
    return memchr(word, '/', length) || memchr(word, '\\', length);
}

/* "and/or" is no path. One that is relative is known by its dots, or by having two folders. */
static bool begins_path(const char *at, size_t length)
{
    size_t separators = 0;
    for (size_t i = 0; i < length; i++)
        separators += is_separator(at[i]);
    const bool has_dot = memchr(at, '.', length) != NULL;
    const bool begins_with_digit = *at >= '0' && *at <= '9';
    return length > 1 && separators > 0 &&
           (is_separator(*at) || *at == '~' || (!begins_with_digit && (has_dot || separators > 1)));
}

/* A blank belongs to the path if the word after it goes on with a folder, or inside quotes. */
static size_t path_length(const char *begin, const char *at)
{
    const size_t drive =
        escape_is_alphanumeric(at[0]) && at[1] == ':' && is_separator(at[2]) ? 2 : 0;
    size_t length = drive + strcspn(at + drive, PATH_ENDS);
    if (!begins_path(at + drive, length - drive))
        return 0;
    const char *quote = at > begin && strchr("\"'", at[-1]) ? strchr(at, at[-1]) : NULL;
    if (quote)
        return (size_t)(quote - at);
    while (at[length] == ' ') {
        const char *word = at + length + 1;
        const size_t word_length = strcspn(word, PATH_ENDS);
        if (is_separator(*word) || has_tag(word, "path-") || !holds_separator(word, word_length))
            break;
        length += 1 + word_length;
    }
    return length - (at[length - 1] == '.');
}

/* After "GPU-" or "MIG-", NVIDIA's variables also take the first digits alone. */
static size_t uuid_length(const char *begin, const char *at)
{
    const bool may_be_short = at - begin >= 4 && (string_starts_with(at - 4, "GPU-") ||
                                                  string_starts_with(at - 4, "MIG-"));
    size_t length = 0;
    size_t digits = 0;
    while (digits < UUID_DIGITS) {
        const size_t hyphen = length > 0 && at[length] == '-';
        const size_t run = strspn(at + length + hyphen, HEX_DIGITS);
        if (run == 0)
            break;
        length += hyphen + run;
        digits += run;
    }
    const bool is_enough = may_be_short ? digits >= SHORTEST_UUID_PREFIX : digits == UUID_DIGITS;
    return is_enough && !escape_is_alphanumeric(at[length]) ? length : 0;
}

static size_t word_length(const char *at, const char *word)
{
    size_t length = 0;
    for (; word[length]; length++)
        if (letter_to_lower(at[length]) != letter_to_lower(word[length]))
            return 0;
    return escape_is_alphanumeric(at[length]) ? 0 : length;
}

/* The pseudonym of what begins at `at`, and the length of the original; else NULL. */
static const char *recognize(struct arena *arena, const struct aliases *aliases, const char *begin,
                             const char *at, size_t *length)
{
    if (has_tag(at, "host-") || has_tag(at, "path-")) {
        *length = at[TAG_LENGTH] == '/' ? strcspn(at, PATH_ENDS) : TAG_LENGTH;
        return arena_format(arena, "%.*s", (int)*length, at);
    }
    *length = at == begin || strchr(PATH_ENDS, at[-1]) ? path_length(begin, at) : 0;
    const char *pseudonym =
        *length > 0 ? pseudonym_path(arena, arena_format(arena, "%.*s", (int)*length, at)) : NULL;
    FOR_EACH (const struct alias, alias, aliases) {
        const size_t alias_length = word_length(at, alias->original);
        if (alias_length > *length) {
            *length = alias_length;
            pseudonym = alias->pseudonym;
        }
    }
    if (pseudonym)
        return pseudonym;
    *length = uuid_length(begin, at);
    return *length > 0 ? pseudonym_uuid(arena, arena_format(arena, "%.*s", (int)*length, at))
                       : NULL;
}

const char *pseudonym_text(struct arena *arena, const struct aliases *aliases, const char *string)
{
    if (!string)
        return NULL;
    struct text out = {0};
    for (const char *at = string; *at;) {
        size_t length = 0;
        const bool begins_word = at == string || !escape_is_alphanumeric(at[-1]);
        const char *pseudonym = begins_word ? recognize(arena, aliases, string, at, &length) : NULL;
        if (pseudonym)
            text_add(&out, pseudonym);
        else
            text_add_bytes(&out, at, 1);
        at += pseudonym ? length : 1;
    }
    return text_move_to_arena(&out, arena);
}
