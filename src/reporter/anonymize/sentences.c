/* Replaces in sentences what has been replaced in fields. */
#include <string.h>

#include "base/string.h"
#include "base/text.h"
#include "reporter/anonymize/pseudonym.h"

#define WORD_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"
#define OUTPUT_MARK "printed: " /* As in "the driver printed: ". */
#define CUT_MARK "[removed]"

static int compare_aliases(const void *left, const void *right)
{
    return strcmp(((const struct alias *)left)->original, ((const struct alias *)right)->original);
}

void sentences_begin(struct anonymizer *anonymizer)
{
    LIST_SORT(&anonymizer->names, compare_aliases);
    LIST_SORT(&anonymizer->words, compare_aliases);
    LIST_SORT(&anonymizer->hosts, compare_aliases);
    anonymizer->is_at_sentences = true;
}

/* A word, or else one character. */
static size_t token_length(const char *at)
{
    const size_t length = strspn(at, WORD_LETTERS);
    return length > 0 ? length : 1;
}

/* A fleet has thousands of aliases, so only those that begin with this token are tried. */
static size_t first_candidate(const struct aliases *aliases, const char *at, size_t length)
{
    size_t low = 0;
    for (size_t high = aliases->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (strncmp(aliases->items[middle].original, at, length) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Updates `longest` if a longer alias stands here as whole words. */
static void find_alias(const struct aliases *aliases, const char *at, struct alias *longest)
{
    const size_t token = token_length(at);
    for (size_t i = first_candidate(aliases, at, token);
         i < aliases->count && strncmp(aliases->items[i].original, at, token) == 0; i++) {
        const struct alias *alias = &aliases->items[i];
        const size_t length = strlen(alias->original);
        if (length > strlen(longest->original) && string_starts_with(at, alias->original) &&
            strspn(at + length - 1, WORD_LETTERS) < 2)
            *longest = *alias;
    }
}

/* cllatency's own words have a slash only as in "and/or" or "GB/s". */
static bool begins_path(const char *word)
{
    const size_t length = strcspn(word, " \n");
    const size_t before = strcspn(word, "/\\");
    if (before >= length)
        return false;

    const size_t after = strspn(word + before + 1, WORD_LETTERS);
    const bool is_two_words =
        word[before] == '/' && before > 0 && after > 0 && strspn(word, WORD_LETTERS) == before &&
        before + 1 + after + strspn(word + before + 1 + after, ".,;") == length;
    return !is_two_words;
}

/* Where a path that has no alias ends cannot be told, so it counts as a quotation too. */
static bool begins_quotation(const char *message, const char *at, const struct alias *alias)
{
    const size_t introduction = strlen(OUTPUT_MARK);
    if ((size_t)(at - message) >= introduction &&
        string_starts_with(at - introduction, OUTPUT_MARK))
        return true;

    const bool begins_word = at == message || at[-1] == ' ' || at[-1] == '\n';
    const bool is_known_path = strpbrk(alias->original, "/\\") != NULL;
    return begins_word && !is_known_path && (*at == '\'' || *at == '"' || begins_path(at));
}

static const char *rewrite(struct anonymizer *anonymizer, const char *text, bool is_message)
{
    struct text out = {0};
    for (const char *at = text; *at;) {
        struct alias found = {""};
        find_alias(&anonymizer->names, at, &found);
        if (is_message) {
            find_alias(&anonymizer->words, at, &found);
            find_alias(&anonymizer->hosts, at, &found);
        }

        if (is_message && begins_quotation(text, at, &found)) {
            text_add(&out, CUT_MARK);
            break;
        }

        if (found.pseudonym)
            text_add(&out, found.pseudonym);
        else
            text_add_bytes(&out, at, token_length(at));
        at += found.pseudonym ? strlen(found.original) : token_length(at);
    }
    return text_move_to_arena(&out, anonymizer->arena);
}

const char *sentence_of_finding(struct anonymizer *anonymizer, const char *text)
{
    return rewrite(anonymizer, text, false);
}

const char *sentence_of_message(struct anonymizer *anonymizer, const char *text)
{
    return rewrite(anonymizer, text, true);
}

const char *sentence_of_command(struct anonymizer *anonymizer, const char *text)
{
    FOR_EACH (const struct alias, alias, &anonymizer->words)
        if (string_equal(alias->original, text))
            return alias->pseudonym;
    return text;
}
