#include "compare/verdicts/obstacles.h"

#include "base/string.h"
#include "experiments/catalog.h"

const char *obstacle_between_kinds(struct arena *arena, const struct figure_kind *base,
                                   const struct figure_kind *new)
{
    if (base->method_version != new->method_version)
        return arena_format(arena, "measured by another method: version %zu, then %zu",
                            base->method_version, new->method_version);

    if (base->clock != new->clock || base->unit != new->unit)
        return arena_format(arena, "on another clock or in another unit: %s %s, then %s %s",
                            result_clock_names[base->clock], result_unit_names[base->unit],
                            result_clock_names[new->clock], result_unit_names[new->unit]);

    if (!string_equal(base->parameters, new->parameters))
        return arena_format(arena, "other parameters: %s, then %s", base->parameters,
                            new->parameters);
    return NULL;
}

/* Whether the new plan would have given the experiment's results, had the driver let it. */
static bool was_asked_for(const struct pair *pair, const char *experiment)
{
    const struct source *base = pair->base->latest->source;
    const struct source *new = pair->new->latest->source;

    const struct experiment_spec *spec = catalog_find(experiment);
    FOR_EACH_PARAMETER (parameter) {
        const bool names_results = parameter->use == USE_SELECTS || parameter->use == USE_DEFINES;
        if (names_results && spec && catalog_owner(parameter) == spec &&
            !string_equal(properties_text(&base->parameters, parameter->key),
                          properties_text(&new->parameters, parameter->key)))
            return false;
    }
    return strings_has(&new->experiments, experiment);
}

const char *why_unusable(struct arena *arena, const struct figure *figure, const char *when)
{
    if (figure->status != RESULT_OK)
        return arena_format(arena, "%s %s: %s", result_status_names[figure->status], when,
                            string_or(figure->reason, "no reason is given"));
    if (figure->host_was_late)
        return arena_format(arena, "the host did not stay ahead of the device %s", when);
    if (figure->has_caveat)
        return arena_format(arena, "the driver's stamps mean something else %s", when);
    return arena_format(arena, "no medians by process %s", when);
}

/* The result worked in the baseline, and is now absent or without statistics. */
static struct obstacle obstacle_of_loss(struct arena *arena, const struct figure *base,
                                        const struct figure *new, bool is_expected)
{
    if (is_expected && !new)
        return (struct obstacle){VERDICT_MISSING, "in the baseline, and gone now"};
    if (!new)
        return (struct obstacle){.reason = "not asked for now"};

    struct obstacle obstacle = {.reason = why_unusable(arena, new, "now")};
    if (is_expected && (new->status == RESULT_FAILED || new->status == RESULT_UNTRUSTED))
        obstacle.verdict = VERDICT_FAILED;

    /* A busy host can make a probe fail, and that is no loss of the driver's. */
    if (is_expected && (new->status == RESULT_UNSUPPORTED) && !base->kind->rests_on_probe)
        obstacle.verdict = VERDICT_MISSING;
    return obstacle;
}

/* Then the baseline's figure may have been just as wrong. */
static bool is_newly_checked(const struct pair *pair, const struct figure *new)
{
    if (!new || !new->fault)
        return false;
    return strings_has(&pair->new->latest->checked, new->fault) &&
           !strings_has(&pair->base->latest->checked, new->fault);
}

struct obstacle obstacle_between(struct arena *arena, const struct pair *pair,
                                 const struct figure *base, const struct figure *new)
{
    if (!base)
        return (struct obstacle){.reason = "not in the baseline"};
    if (is_newly_checked(pair, new))
        return (struct obstacle){
            .reason = why_unusable(arena, new, "now, by a check that the baseline has not had")};
    if (!new && pair->base->latest->is_trace && pair->new->latest->is_trace)
        return (struct obstacle){.reason = "not in the new trace"};
    if (base->status == RESULT_OK && (!new || new->status != RESULT_OK))
        return obstacle_of_loss(arena, base, new, was_asked_for(pair, base->kind->experiment));

    if (!figure_is_usable(base))
        return (struct obstacle){.reason = why_unusable(arena, base, "in the baseline")};
    if (!figure_is_usable(new))
        return (struct obstacle){.reason = why_unusable(arena, new, "now")};

    const char *mismatch = obstacle_between_kinds(arena, base->kind, new->kind);
    return (struct obstacle){.reason = mismatch, .is_mismatch = mismatch != NULL};
}
