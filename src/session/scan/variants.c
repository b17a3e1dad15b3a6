#include <math.h>
#include <string.h>

#include "base/number.h"
#include "base/quantile.h"
#include "base/string.h"
#include "base/utf8.h"
#include "experiments/catalog.h"
#include "model/settings.h"
#include "plan/planner.h"
#include "session/scan/internal.h"
#include "sweep/turns.h"

#define OPTIONS "experiments,samples,processes,timeout,budget,pin,device,label,raw,settings"

/* A variable with fewer numbers for values is rather a switch. */
enum { FEWEST_POINTS_OF_A_VARIABLE = 3 };

struct axis {
    const char *key;
    const struct parameter *parameter; /* NULL for a variable. */
    struct strings texts;
    struct properties values; /* One for each text, all under the same key. */
    struct numbers xs;        /* Likewise; NaN for one that is no number. */
};

LIST_TYPE(axes, struct axis);

/* At commas, but for those after a backslash. */
static struct strings split_values(struct arena *arena, const char *list)
{
    struct strings texts = {0};
    struct text item = {0};
    for (const char *at = list;; at++) {
        if (string_starts_with(at, "\\,")) {
            text_add_bytes(&item, ++at, 1);
        } else if (*at && *at != ',') {
            text_add_bytes(&item, at, 1);
        } else {
            LIST_PUSH(arena, &texts, string_trim((char *)text_move_to_arena(&item, arena)));
            if (!*at)
                return texts;
        }
    }
}

static bool is_list(enum parameter_type type)
{
    return type == TYPE_COUNTS || type == TYPE_DURATIONS || type == TYPE_SIZES ||
           type == TYPE_CHOICES;
}

static MUST_CHECK bool check_key(struct arena *arena, const struct axis *axis, struct error *error)
{
    const struct parameter *parameter = axis->parameter;
    if (parameter && is_list(parameter->type))
        return FAIL(error, ERROR_USAGE,
                    "one run measures several of these, each as a result of its own: use "
                    "cllatency run --set %s=A,B",
                    axis->key);

    /* For its message, which lists what there is. */
    if (strchr(axis->key, '.') && (!parameter || parameter->use == USE_DERIVED))
        return plan_set(arena, &(struct plan){0}, axis->key, "", error);

    if (string_list_has(OPTIONS, ',', axis->key))
        return FAIL(error, ERROR_USAGE,
                    "%s is no parameter, and as a variable it would change nothing", axis->key);
    if (!parameter && !is_variable_name(axis->key))
        return FAIL(error, ERROR_USAGE, "'%s' is neither a parameter nor a variable's name",
                    axis->key);
    return true;
}

static struct property variable_value(struct arena *arena, const char *key, const char *text)
{
    if (!*text)
        return (struct property){key, PROPERTY_NUMBER, .number = NAN};
    return (struct property){key, PROPERTY_TEXT, utf8_clean(arena, text), NAN};
}

static MUST_CHECK bool add_value(struct arena *arena, struct axis *axis, const char *text,
                                 struct error *error)
{
    struct property value = variable_value(arena, axis->key, text);
    if (axis->parameter)
        TRY(parameter_parse(arena, axis->parameter, text, &value, error));

    FOR_EACH (struct property, earlier, &axis->values)
        if (properties_equal(&(struct properties){earlier, 1}, &(struct properties){&value, 1}))
            return FAIL(error, ERROR_USAGE, "the value '%s' is there twice", text);

    double x = value.number;
    if (!axis->parameter && !number_parse(text, &x))
        x = NAN;
    LIST_PUSH(arena, &axis->values, value);
    LIST_PUSH(arena, &axis->xs, x);
    return arena_check(arena, error);
}

static MUST_CHECK bool read_axis(struct arena *arena, const char *words, struct axis *axis,
                                 struct error *error)
{
    const char *equals = strchr(words, '=');
    if (!equals)
        return FAIL(
            error, ERROR_USAGE,
            "write KEY=A,B,... for a parameter or an environment variable, or else `settings`");

    axis->key = arena_format(arena, "%.*s", (int)(equals - words), words);
    axis->parameter = catalog_find_parameter(axis->key);
    axis->texts = split_values(arena, equals + 1);
    TRY(check_key(arena, axis, error));
    if (axis->texts.count > MOST_SIDES)
        return FAIL(error, ERROR_USAGE, "a scan takes at most %d variants", MOST_SIDES);

    FOR_EACH (const char *, text, &axis->texts)
        TRY(add_value(arena, axis, *text, error));
    return arena_check(arena, error);
}

static MUST_CHECK bool read_axes(struct arena *arena, const struct strings *all_words,
                                 struct axes *axes, struct error *error)
{
    FOR_EACH (const char *, words, all_words) {
        struct axis axis = {0};
        if (!read_axis(arena, *words, &axis, error))
            return FAIL_IN(error, "--vary %.200s", *words);

        FOR_EACH (const struct axis, earlier, axes)
            if (string_equal(earlier->key, axis.key))
                return FAIL(error, ERROR_USAGE, "%s is varied twice; list its values once",
                            axis.key);
        LIST_PUSH(arena, axes, axis);
    }
    return true;
}

static const struct axis *first_numeric(const struct axes *axes)
{
    FOR_EACH (const struct axis, axis, axes) {
        if (numbers_known(&axis->xs) >= (axis->parameter ? 2 : FEWEST_POINTS_OF_A_VARIABLE))
            return axis;
    }
    return NULL;
}

static const char *spell(struct arena *arena, const char *key, const char *text)
{
    if (!*text)
        return arena_format(arena, "%s unset", key);
    return arena_format(arena, "%s=%s", key, utf8_clean(arena, text));
}

static const char *join_words(struct arena *arena, const char *words, const char *word)
{
    return words ? arena_format(arena, "%s %s", words, word) : word;
}

void variant_set_variable(struct arena *arena, struct scan_variant *variant, const char *change)
{
    const size_t length = strcspn(change, "=");
    const char *key = arena_format(arena, "%.*s", (int)length, change);
    const char *text = change[length] ? change + length + 1 : "";

    variant->name = join_words(arena, variant->name, spell(arena, key, text));
    properties_set(arena, &variant->values, variable_value(arena, key, text));
    LIST_PUSH(arena, &variant->environment, change);
}

static void choose(struct arena *arena, const struct axis *axis, size_t choice,
                   struct scan_variant *variant)
{
    const char *text = axis->texts.items[choice];
    const char *assignment = arena_format(arena, "%s=%s", axis->key, text);
    if (!axis->parameter) {
        variant_set_variable(arena, variant, assignment);
        return;
    }

    variant->name = join_words(arena, variant->name, spell(arena, axis->key, text));
    properties_set(arena, &variant->values, axis->values.items[choice]);
    LIST_PUSH(arena, &variant->assignments, assignment);
}

/* The last key changes fastest. */
static struct scan_variant make_variant(struct arena *arena, const struct axes *axes, size_t number,
                                        size_t count)
{
    const struct axis *numeric = first_numeric(axes);
    struct scan_variant variant = {0};
    struct curve_point *point = &variant.point;

    FOR_EACH (const struct axis, axis, axes) {
        count /= axis->texts.count;
        const size_t choice = number / count % axis->texts.count;
        const char *text = axis->texts.items[choice];
        choose(arena, axis, choice, &variant);

        if (axis != numeric)
            point->others = join_words(arena, point->others, spell(arena, axis->key, text));
        else if (!isnan(axis->xs.items[choice]))
            *point = (struct curve_point){axis->key, text, point->others, axis->xs.items[choice]};
    }
    return variant;
}

bool variants_cross(struct arena *arena, const struct strings *axes_words,
                    struct scan_variants *variants, struct error *error)
{
    struct axes axes = {0};
    TRY(read_axes(arena, axes_words, &axes, error));

    double count = 1;
    FOR_EACH (const struct axis, axis, &axes)
        count *= (double)axis->texts.count;
    if (count < 2)
        return FAIL(error, ERROR_USAGE,
                    "a scan needs two values at least, as in --vary KEY=A,B; an empty one unsets a "
                    "variable");
    if (count > MOST_SIDES)
        return FAIL(error, ERROR_USAGE,
                    "these values make %s variants, and a scan takes at most %d",
                    number_exact(count).text, MOST_SIDES);

    for (size_t number = 0; number < (size_t)count; number++)
        LIST_PUSH(arena, variants, make_variant(arena, &axes, number, (size_t)count));
    return arena_check(arena, error);
}

struct strings variant_experiments(struct arena *arena, const struct scan_variant *variant)
{
    struct strings names = {0};
    FOR_EACH (const struct property, value, &variant->values) {
        const struct parameter *parameter = catalog_find_parameter(value->key);
        const struct experiment_spec *owner = parameter ? catalog_owner(parameter) : NULL;
        if (owner && !strings_has(&names, owner->name))
            LIST_PUSH(arena, &names, owner->name);
    }
    return names;
}

struct strings variant_doubts(struct arena *arena, const struct scan_variant *variant)
{
    struct strings doubts = {0};
    FOR_EACH (const struct property, value, &variant->values) {
        const char *key = value->key;
        if (!catalog_find_parameter(key) && !settings_has_variable(key))
            LIST_PUSH(arena, &doubts,
                      arena_format(
                          arena, "%s is no setting that cllatency knows. Is it spelt right?", key));
        else if (string_list_has(key, '.', "delay"))
            LIST_PUSH(arena, &doubts,
                      arena_format(arena,
                                   "%s counts only where the delay kernel runs, as with --set "
                                   "launch.kernel=delay.",
                                   key));
    }
    return doubts;
}
