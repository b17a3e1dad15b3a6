/* Checks the text of a parameter, and reads its value back. */
#include "experiments/parameter.h"

#include <math.h>

#include "base/number.h"
#include "base/quantile.h"
#include "base/string.h"

bool parse_count(const char *text, double least, double most, size_t *count, struct error *error)
{
    double value = 0;
    if (!number_parse(text, &value) || value != floor(value) || value < least || value > most)
        return FAIL(error, ERROR_USAGE, "'%s' is not a whole number from %s to %s", text,
                    number_exact(least).text, number_exact(most).text);
    *count = (size_t)value;
    return true;
}

/* The kernels and fills that take a list of sizes work on whole words. */
static MUST_CHECK bool parse_size(const struct parameter *parameter, const char *text,
                                  double *bytes, struct error *error)
{
    const bool needs_words = parameter->type == TYPE_SIZES;
    if (!number_parse_size(text, bytes) || *bytes < parameter->least || *bytes > parameter->most ||
        (needs_words && fmod(*bytes, 8) != 0))
        return FAIL(error, ERROR_USAGE, "'%s' is not %s from %s to %s", text,
                    needs_words ? "a multiple of 8 bytes" : "a size",
                    number_size(parameter->least).text, number_size(parameter->most).text);
    return true;
}

static MUST_CHECK bool parse_number(const struct parameter *parameter, const char *text,
                                    double *value, struct error *error)
{
    if (parameter->type == TYPE_SIZE || parameter->type == TYPE_SIZES)
        return parse_size(parameter, text, value, error);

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

/* Writes the numbers in ascending order, each once. */
static MUST_CHECK bool normalize_numbers(const struct parameter *parameter, const char *text,
                                         struct text *normal, struct error *error)
{
    struct number_set set = {0};
    char item[64];
    for (; string_next_item(&text, ',', item, sizeof item); set.count++) {
        if (set.count == MAX_LIST_ITEMS)
            return FAIL(error, ERROR_USAGE, "more than %d items", MAX_LIST_ITEMS);
        TRY(parse_number(parameter, item, &set.items[set.count], error));
    }

    const char *unit = parameter->type == TYPE_DURATIONS ? "ns" : "";
    sort_ascending(set.items, set.count);
    for (size_t i = 0; i < set.count; i++)
        if (i == 0 || set.items[i] != set.items[i - 1])
            text_format(normal, "%s%s%s", i ? "," : "", number_exact(set.items[i]).text, unit);
    return true;
}

/* Writes the choices in the order in which the parameter lists them. */
static MUST_CHECK bool normalize_choices(const struct parameter *parameter, const char *text,
                                         struct text *normal, struct error *error)
{
    const bool takes_one = parameter->type == TYPE_CHOICE;
    char item[64];
    for (const char *rest = text; string_next_item(&rest, ',', item, sizeof item);)
        if (!string_list_has(parameter->choices, ',', item) || (takes_one && rest))
            return FAIL(error, ERROR_USAGE, "'%s' is not one of %s", takes_one ? text : item,
                        parameter->choices);

    for (const char *rest = parameter->choices; string_next_item(&rest, ',', item, sizeof item);)
        if (string_list_has(text, ',', item))
            text_format(normal, "%s%s", normal->length ? "," : "", item);
    return true;
}

static MUST_CHECK bool normalize(const struct parameter *parameter, const char *text,
                                 struct text *normal, struct error *error)
{
    if (parameter->type == TYPE_CUSTOM)
        return parameter->normalize(text, normal, error);
    if (parameter->choices)
        return normalize_choices(parameter, text, normal, error);
    return normalize_numbers(parameter, text, normal, error);
}

bool parameter_parse(struct arena *arena, const struct parameter *parameter, const char *text,
                     struct property *value, struct error *error)
{
    *value = (struct property){parameter->key, PROPERTY_NUMBER, NULL, NAN};
    if (parameter->type <= TYPE_SIZE)
        return parse_number(parameter, text, &value->number, error);

    struct text normal = {0};
    const bool is_valid = normalize(parameter, text, &normal, error);
    *value =
        (struct property){parameter->key, PROPERTY_TEXT, text_move_to_arena(&normal, arena), NAN};
    return is_valid && arena_check(arena, error);
}

size_t parameter_count(const struct properties *values, const char *key)
{
    const double count = properties_number(values, key);
    return count > 0 ? (size_t)count : 0;
}

size_t parameter_length(const struct properties *values, const char *key)
{
    size_t length = 0;
    char item[64];
    for (const char *rest = properties_text(values, key);
         string_next_item(&rest, ',', item, sizeof item);)
        length++;
    return length;
}

bool parameter_has(const struct properties *values, const char *key, const char *choice)
{
    return string_list_has(properties_text(values, key), ',', choice);
}

struct number_set parameter_items(const struct properties *values, const char *key)
{
    struct number_set set = {0};
    char item[64];
    const char *rest = properties_text(values, key);
    while (set.count < MAX_LIST_ITEMS && string_next_item(&rest, ',', item, sizeof item))
        if (number_scan(&(const char *){item}, &set.items[set.count]))
            set.count++;
    return set;
}

void clamp_count(const struct fitting *fitting, const char *key, double least, double most)
{
    if (strings_has(fitting->fixed, key))
        return;

    for (const struct parameter *parameter = fitting->parameters; parameter->key; parameter++)
        if (string_equal(parameter->key, key))
            least = fmax(least, parameter->least);

    const double count = fmin(properties_number(fitting->values, key), floor(most));
    properties_set_number(fitting->arena, fitting->values, key, fmax(count, least));
}

double delay_if_chosen(const struct properties *values, const char *kernel_key,
                       const char *delay_key)
{
    return parameter_has(values, kernel_key, "delay") ? properties_number(values, delay_key) : 0;
}

bool check_whole_groups(const struct properties *values, const char *items_key,
                        const char *size_key, struct error *error)
{
    const size_t items = parameter_count(values, items_key);
    const size_t size = parameter_count(values, size_key);
    if (size == 0 || items % size != 0)
        return FAIL(error, ERROR_USAGE, "%s (%zu) must be a multiple of %s (%zu)", items_key, items,
                    size_key, size);
    return true;
}
