#include "cli/arguments.h"

#include <string.h>

#include "base/string.h"

#define FOR_EACH_OPTION(tables)                                                           \
    for (size_t table = 0; table < MOST_OPTION_TABLES && (tables)->items[table]; table++) \
        for (const struct option *option = (tables)->items[table]; option->name; option++)

static bool is_named_by(const struct option *option, const char *word)
{
    if (word[1] != '-')
        return option->letter == word[1];

    const char *name = word + strlen("--");
    return string_starts_with(name, option->name) && strcspn(name, "=") == strlen(option->name);
}

/* The value that the option's own word holds, or NULL. */
static const char *attached_value(const char *word)
{
    const char *rest = word[1] == '-' ? word + strcspn(word, "=") : word + strlen("-n");
    if (*rest == '=')
        return rest + 1;
    return *rest ? rest : NULL;
}

static MUST_CHECK bool find_option(struct arena *arena, const struct option_tables *tables,
                                   const char *word, const struct option **found,
                                   struct error *error)
{
    struct strings names = {0};
    FOR_EACH_OPTION (tables) {
        *found = option;
        if (is_named_by(option, word))
            return true;
        LIST_PUSH(arena, &names, arena_format(arena, "--%s", option->name));
    }

    return FAIL(error, ERROR_USAGE, "there is no option %s here; choose from %s", word,
                strings_join(arena, &names, ", "));
}

/* Takes the option at `*position`, and moves on to its value if that is the next word. */
static MUST_CHECK bool take_option(struct arena *arena, const struct option_tables *tables,
                                   struct strings words, size_t *position,
                                   struct arguments *arguments, struct error *error)
{
    const char *word = words.items[*position];
    const struct option *option = NULL;
    TRY(find_option(arena, tables, word, &option, error));

    const char *value = attached_value(word);
    if (value && !option->value)
        return FAIL(error, ERROR_USAGE, "--%s takes no value", option->name);

    if (option->value && !value) {
        *position += 1;
        if (*position == words.count || string_starts_with(words.items[*position], "--"))
            return FAIL(error, ERROR_USAGE, "%s needs a value: %s", word, option->value);
        value = words.items[*position];
    }

    LIST_PUSH(arena, &arguments->names, option->name);
    LIST_PUSH(arena, &arguments->values, string_or(value, ""));
    return true;
}

bool arguments_parse(struct arena *arena, const struct option_tables *tables, struct strings words,
                     bool stop_at_operand, struct arguments *arguments, struct error *error)
{
    *arguments = (struct arguments){0};

    bool options_ended = false;
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        if (options_ended || word[0] != '-' || string_equal(word, "-")) {
            LIST_PUSH(arena, &arguments->operands, word);
            if (stop_at_operand)
                options_ended = true;
        } else if (string_equal(word, "--")) {
            options_ended = arguments->has_separator = true;
        } else {
            TRY(take_option(arena, tables, words, &i, arguments, error));
        }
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
        const char short_form[] = {'-', option->letter, ',', '\0'};
        char form[64];
        string_format(form, sizeof form, "%3s --%s %s", option->letter ? short_form : "",
                      option->name, string_or(option->value, ""));
        text_format(help, "  %-28s %s\n", form, option->help);
    }
}
