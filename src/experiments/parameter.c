#include "experiments/parameter.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "base/quantile.h"
#include "base/string.h"
#include "base/text.h"
#include "experiments/pipeline/steps.h"

bool parse_count(const char *text, double least, double most, size_t *count, struct error *error)
{
    double value = 0;
    if (!number_parse(text, &value) || value != floor(value) || value < least || value > most)
        return FAIL(error, ERROR_USAGE, "'%s' is not a whole number from %s to %s", text,
                    number_exact(least).text, number_exact(most).text);
    *count = (size_t)value;
    return true;
}

static MUST_CHECK bool parse_number(const struct parameter *parameter, const char *text,
                                    double *value, struct error *error)
{
    if (parameter->type == TYPE_COUNT || parameter->type == TYPE_COUNTS) {
        size_t count = 0;
        TRY(parse_count(text, parameter->least, parameter->most, &count, error));
        *value = (double)count;
        return true;
    }
    if (!number_parse_duration(text, value) || *value < parameter->least ||
        *value > parameter->most)
        return FAIL(error, ERROR_USAGE,
                    "'%s' is not a duration from %s to %s, with a unit (ns, us, ms or s)", text,
                    number_duration(parameter->least).text, number_duration(parameter->most).text);
    return true;
}

static MUST_CHECK bool spell_numbers(const struct parameter *parameter, const char *text,
                                     struct text *spelling, struct error *error)
{
    struct number_set set = {0};
    char item[64];
    while (string_next_item(&text, ',', item, sizeof item)) {
        if (set.count == MAX_LIST_ITEMS)
            return FAIL(error, ERROR_USAGE, "more than %d items", MAX_LIST_ITEMS);
        TRY(parse_number(parameter, item, &set.items[set.count++], error));
    }
    sort_ascending(set.items, set.count);
    for (size_t i = 0; i < set.count; i++)
        if (i == 0 || set.items[i] != set.items[i - 1])
            text_format(spelling, "%s%s%s", i ? "," : "", number_exact(set.items[i]).text,
                        parameter->type == TYPE_DURATIONS ? "ns" : "");
    return true;
}

static MUST_CHECK bool spell_choices(const struct parameter *parameter, const char *text,
                                     struct text *spelling, struct error *error)
{
    char item[64];
    for (const char *cursor = text; string_next_item(&cursor, ',', item, sizeof item);)
        if (!string_list_has(parameter->choices, ',', item) ||
            (parameter->type == TYPE_CHOICE && cursor))
            return FAIL(error, ERROR_USAGE, "'%s' is not one of %s",
                        parameter->type == TYPE_CHOICE ? text : item, parameter->choices);
    for (const char *cursor = parameter->choices;
         string_next_item(&cursor, ',', item, sizeof item);)
        if (string_list_has(text, ',', item))
            text_format(spelling, "%s%s", spelling->length ? "," : "", item);
    return true;
}

static MUST_CHECK bool spell(const struct parameter *parameter, const char *text,
                             struct text *spelling, struct error *error)
{
    if (parameter->type == TYPE_COUNTS || parameter->type == TYPE_DURATIONS)
        return spell_numbers(parameter, text, spelling, error);
    if (parameter->type != TYPE_STEPS)
        return spell_choices(parameter, text, spelling, error);
    struct pipeline_steps steps;
    TRY(pipeline_steps_parse(text, &steps, error));
    pipeline_steps_spell(&steps, spelling);
    return true;
}

bool parameter_parse(struct arena *arena, const struct parameter *parameter, const char *text,
                     struct property *value, struct error *error)
{
    *value = (struct property){parameter->key, PROPERTY_NUMBER, NULL, NAN};
    if (parameter->type == TYPE_COUNT || parameter->type == TYPE_DURATION)
        return parse_number(parameter, text, &value->number, error);
    struct text spelling = {0};
    const bool valid = spell(parameter, text, &spelling, error);
    value->kind = PROPERTY_TEXT;
    value->text = text_move_to_arena(&spelling, arena);
    return valid && arena_check(arena, error);
}

struct number_set parameter_items(const struct properties *values, const char *key)
{
    struct number_set set = {0};
    char item[64];
    for (const char *cursor = properties_text(values, key);
         set.count < MAX_LIST_ITEMS && string_next_item(&cursor, ',', item, sizeof item);) {
        const char *digits = item;
        set.count += number_scan(&digits, &set.items[set.count]);
    }
    return set;
}

size_t parameter_count(const struct properties *values, const char *key)
{
    const double count = properties_number(values, key);
    return count > 0 ? (size_t)count : 0;
}
