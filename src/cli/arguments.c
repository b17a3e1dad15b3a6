#include "cli/arguments.h"

#include <string.h>

#include "base/string.h"

#define FOR_EACH_OPTION(tables)                                                           \
    for (size_t table = 0; table < MOST_OPTION_TABLES && (tables)->items[table]; table++) \
        for (const struct option *option = (tables)->items[table]; option->name; option++)

/* `attached` is the value where the word itself holds it. */
static const struct option *find_option(const struct option_tables *tables, const char *word,
                                        const char **attached)
{
    const bool is_long = word[1] == '-';
    const size_t length = strcspn(word, "=");
    if (is_long)
        *attached = word[length] ? word + length + 1 : NULL;
    else
        *attached = word[2] ? word + 2 + (word[2] == '=') : NULL;
    FOR_EACH_OPTION (tables)
        if (is_long
                ? strlen(option->name) + 2 == length && string_starts_with(word + 2, option->name)
                : option->letter == word[1])
            return option;
    return NULL;
}

static MUST_CHECK bool fail_unknown(struct arena *arena, const struct option_tables *tables,
                                    const char *word, struct error *error)
{
    struct strings names = {0};
    FOR_EACH_OPTION (tables)
        LIST_PUSH(arena, &names, arena_format(arena, "--%s", option->name));
    return FAIL(error, ERROR_USAGE, "there is no option %s here; choose from %s", word,
                strings_join(arena, &names, ", "));
}

bool arguments_parse(struct arena *arena, const struct option_tables *tables, struct strings words,
                     bool stop_at_operand, struct arguments *arguments, struct error *error)
{
    *arguments = (struct arguments){0};
    bool options_ended = false;
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        if (!options_ended && string_equal(word, "--")) {
            options_ended = true;
            continue;
        }
        if (options_ended || word[0] != '-' || word[1] == '\0') {
            LIST_PUSH(arena, &arguments->operands, word);
            options_ended |= stop_at_operand;
            continue;
        }
        const char *value = NULL;
        const struct option *option = find_option(tables, word, &value);
        if (!option)
            return fail_unknown(arena, tables, word, error);
        if (value && !option->value)
            return FAIL(error, ERROR_USAGE, "--%s takes no value", option->name);
        if (option->value && !value &&
            (i + 1 == words.count || string_starts_with(words.items[i + 1], "--")))
            return FAIL(error, ERROR_USAGE, "%s needs a value: %s", word, option->value);
        LIST_PUSH(arena, &arguments->names, option->name);
        value = value ? value : option->value ? words.items[++i] : "";
        LIST_PUSH(arena, &arguments->values, value);
    }
    return arena_check(arena, error);
}

const char *arguments_value(const struct arguments *arguments, const char *name)
{
    for (size_t i = arguments->names.count; i > 0; i--)
        if (string_equal(arguments->names.items[i - 1], name))
            return arguments->values.items[i - 1];
    return NULL;
}

struct strings arguments_values(struct arena *arena, const struct arguments *arguments,
                                const char *name)
{
    struct strings values = {0};
    for (size_t i = 0; i < arguments->names.count; i++)
        if (string_equal(arguments->names.items[i], name))
            LIST_PUSH(arena, &values, arguments->values.items[i]);
    return values;
}

void arguments_describe(const struct option_tables *tables, struct text *help)
{
    FOR_EACH_OPTION (tables) {
        char form[64];
        const char short_form[] = {'-', option->letter, ',', '\0'};
        string_format(form, sizeof form, "%3s --%s %s", option->letter ? short_form : "",
                      option->name, string_or(option->value, ""));
        text_format(help, "  %-28s %s\n", form, option->help);
    }
}
