/* The first line of a comparison, for someone with five seconds: the verdict, how small a slowdown
 * would have shown, and the result that is most to blame. */
#include <math.h>

#include "base/string.h"
#include "render/wording/wording.h"

/* From the least to the most. Among equals, the larger change is worse. */
enum suspicion { NO_SUSPECT, SLIGHT, UNSETTLED, DOUBLED, REGRESSED_ELSEWHERE, REGRESSED_DECISIVE };

static enum suspicion suspicion_of(const struct compared_result *result)
{
    if (result->role != ROLE_INFO && result->verdict == VERDICT_REGRESSED)
        return result->decisive ? REGRESSED_DECISIVE : REGRESSED_ELSEWHERE;
    if (result->is_grossly_slower)
        return DOUBLED;

    /* A result with a reason moved too little to count, unless it is inconclusive. */
    const bool is_let_off = result->verdict != VERDICT_INCONCLUSIVE && *result->reason;
    if (!result->decisive || is_let_off || !(result->judged_ratio >= 1.005))
        return NO_SUSPECT;
    return result->verdict == VERDICT_INCONCLUSIVE ? UNSETTLED : SLIGHT;
}

static const struct compared_result *worst_of(const struct compared_results *results,
                                              const struct compared_result *worst)
{
    FOR_EACH (const struct compared_result, result, results) {
        const enum suspicion suspicion = suspicion_of(result);
        const enum suspicion to_beat = worst ? suspicion_of(worst) : NO_SUSPECT;
        if (suspicion > to_beat ||
            (worst && suspicion == to_beat && result->judged_ratio > worst->judged_ratio))
            worst = result;
    }
    return worst;
}

/* The end of a sentence, or nothing. */
static const char *name_suspect(struct arena *arena, const struct comparison *comparison)
{
    const struct compared_result *worst = NULL;
    FOR_EACH (const struct compared_model, model, &comparison->models)
        worst = worst_of(&model->results, worst);
    FOR_EACH (const struct compared_device, device, &comparison->devices)
        worst = worst_of(&device->results, worst);
    if (!worst)
        return "";

    const char *name = comparison_result_name(arena, worst);
    if (suspicion_of(worst) == DOUBLED)
        return arena_format(arena, "; largest increase: %s, %s as measured", name,
                            comparison_result_change(arena, worst));

    const char *change = comparison_result_judged(arena, worst);
    if (suspicion_of(worst) < DOUBLED)
        return arena_format(arena, "; largest increase: %s, %s", name, change);
    return arena_format(arena, ", above all in %s (%s)", name, change);
}

static const char *describe_regression(struct arena *arena, const struct comparison *comparison)
{
    size_t devices = 0;
    FOR_EACH (const struct compared_device, device, &comparison->devices)
        devices += verdict_is_bad(device->verdict);

    size_t models = 0;
    FOR_EACH (const struct compared_model, model, &comparison->models)
        models += verdict_is_bad(model->verdict);

    const char *in_fleet = "";
    if (models > 0)
        in_fleet = arena_format(arena, ", and %zu model%s across the fleet", models,
                                wording_plural(models));

    const char *how = "failed or vanished, wholly or in part";
    const char *worst = "";
    if (comparison_measured_regression(comparison)) {
        how = comparison->is_of_counts ? "did more work" : "got slower";
        worst = name_suspect(arena, comparison);
    }
    return arena_format(arena, "%zu of %zu device%s %s%s%s.", devices, comparison->devices.count,
                        wording_plural(comparison->devices.count), how, in_fleet, worst);
}

/* The smallest slowdown that would have shown on every device. It is rounded up to stay true. */
static const char *describe_resolution(struct arena *arena, const struct comparison *comparison)
{
    double resolution = NAN;
    FOR_EACH (const struct compared_device, device, &comparison->devices)
        resolution = fmax(resolution, device->resolution);

    if (comparison->is_of_counts && comparison->complete)
        return arena_format(arena, "no count rose by more than %s",
                            wording_threshold(comparison->threshold).text);
    if (isnan(resolution))
        return "too little was measured to rule out a slowdown";
    if (resolution >= 10)
        return "it is too noisy to rule out even a tenfold slowdown";

    const char *size = arena_format(
        arena, "%s%%", number_fixed(fmax(1, ceil(100 * (resolution - 1) - 1e-6)), 0).text);
    if (resolution >= 2)
        size = arena_format(arena, "%s times", number_fixed(ceil(10 * resolution) / 10, 1).text);
    if (comparison->verdict == VERDICT_INCONCLUSIVE)
        return arena_format(arena, "with this noise, only a slowdown of %s or more would show",
                            size);
    return arena_format(arena, "there is no slowdown of %s or more", size);
}

/* A qualification of that figure, where it does not hold for every result; else nothing. */
static const char *describe_scope(struct arena *arena, const struct comparison *comparison)
{
    const char *scope = "";
    FOR_EACH (const struct compared_device, device, &comparison->devices) {
        if (device->rests_on_one_core)
            scope = comparison->devices.count == 1 ? " in the one_core results"
                                                   : " (for a CPU, in the one_core results)";
        FOR_EACH (const struct compared_result, result, &device->results)
            if (compared_result_is_blind(result))
                return arena_format(arena, ", but %s could not be compared", result->id);
    }
    return scope;
}

/* NULL unless every decisive result has improved. */
static const char *describe_gain(struct arena *arena, const struct comparison *comparison)
{
    const struct compared_result *least = NULL;
    size_t count = 0;
    FOR_EACH (const struct compared_device, device, &comparison->devices) {
        FOR_EACH (const struct compared_result, result, &device->results) {
            if (!result->decisive)
                continue;
            if (result->verdict != VERDICT_IMPROVED)
                return NULL;

            count++;
            if (!least || result->judged_ratio > least->judged_ratio)
                least = result;
        }
    }

    if (!least)
        return NULL;
    return arena_format(arena, "faster%s; %s%s, %s", describe_scope(arena, comparison),
                        count > 1 ? "smallest gain: " : "", comparison_result_name(arena, least),
                        comparison_result_judged(arena, least));
}

/* A pass must not hide the results that could have got slower. */
static const char *describe_what_is_open(struct arena *arena, const struct comparison *comparison)
{
    size_t count = 0;
    size_t open = 0;
    const struct compared_result *worst = NULL;
    FOR_EACH (const struct compared_device, device, &comparison->devices) {
        FOR_EACH (const struct compared_result, result, &device->results) {
            if (result->role == ROLE_INFO || result->statistic != STATISTIC_MEDIAN)
                continue;
            count++;
            if (result->verdict != VERDICT_INCONCLUSIVE)
                continue;
            open++;
            if (result->ratio > (worst ? worst->ratio : 1 + comparison->threshold))
                worst = result;
        }
    }

    const bool has_doubled = worst && !worst->decisive && worst->ratio >= 2;
    const bool could_mislead = comparison->verdict == VERDICT_IMPROVED ||
                               (comparison->verdict == VERDICT_UNCHANGED && has_doubled);
    if (open == 0 || !could_mislead)
        return "";
    const char *words = arena_format(arena, " %zu of %zu results are inconclusive", open, count);
    if (!worst)
        return arena_format(arena, "%s.", words);
    return arena_format(arena, "%s, among them %s with %s.", words, worst->id,
                        comparison_result_change(arena, worst));
}

/* NULL unless both commands have been timed. */
static const char *describe_commands(struct arena *arena, const struct comparison *comparison)
{
    if (!comparison->is_of_commands || !comparison->complete ||
        comparison->devices.items[0].results.count == 0)
        return NULL;

    const struct compared_result *time = &comparison->devices.items[0].results.items[0];
    if (isnan(time->ratio_low))
        return NULL;
    return arena_format(
        arena, "b takes %s times as long as a (%s to %s): %s against %s.",
        number_fixed(time->judged_ratio, 2).text, number_fixed(time->judged_low, 2).text,
        number_fixed(time->judged_high, 2).text, wording_value(time->unit, time->new).text,
        wording_value(time->unit, time->base).text);
}

const char *comparison_conclusion(struct arena *arena, const struct comparison *comparison)
{
    const char *commands = describe_commands(arena, comparison);
    if (commands)
        return commands;
    if (comparison->verdict == VERDICT_REGRESSED)
        return describe_regression(arena, comparison);
    if (comparison->verdict == VERDICT_NOT_COMPARED)
        return "the two sides have nothing in common.";

    const char *gain = describe_gain(arena, comparison);
    if (gain && !comparison->is_of_counts && comparison->complete &&
        comparison->verdict == VERDICT_IMPROVED)
        return arena_format(arena, "%s%s.%s", gain, name_suspect(arena, comparison),
                            describe_what_is_open(arena, comparison));

    const char *lead = "";
    if (!comparison->complete)
        lead = "incomplete; ";
    else if (comparison->verdict == VERDICT_IMPROVED)
        lead = comparison->is_of_counts ? "less work; " : "partly faster; ";

    return arena_format(arena, "%s%s%s%s.%s", lead, describe_resolution(arena, comparison),
                        describe_scope(arena, comparison), name_suspect(arena, comparison),
                        describe_what_is_open(arena, comparison));
}

const char *comparison_headline(struct arena *arena, const struct comparison *comparison)
{
    static const char *const verdicts[VERDICT_COUNT] = {
        [VERDICT_NOT_COMPARED] = "NOT COMPARED",
        [VERDICT_REGRESSED] = "REGRESSED",
        [VERDICT_IMPROVED] = "IMPROVED",
        [VERDICT_UNCHANGED] = "UNCHANGED",
    };

    return arena_format(arena, "%s: %s", string_or(verdicts[comparison->verdict], "INCONCLUSIVE"),
                        comparison_conclusion(arena, comparison));
}
