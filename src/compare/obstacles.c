#include "compare/obstacles.h"

#include "base/string.h"
#include "experiments/catalog.h"

bool figure_is_usable(const struct figure *figure)
{
    return figure->status == RESULT_OK && !figure->host_was_late && figure->medians.count > 0;
}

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

/* The latest usable figure, or else the latest. */
static const struct figure *best_figure(const struct subject *subject, const char *id)
{
    const struct figure *best = NULL;
    FOR_EACH (const struct run, run, &subject->runs) {
        const struct figure *figure = run_find_figure(run, id, 0);
        if (figure && (!best || figure_is_usable(figure) || !figure_is_usable(best)))
            best = figure;
    }
    return best;
}

/* Whether the new plan would have given the result, had the driver let it. */
static bool was_asked_for(const struct pair *pair, const char *experiment)
{
    const struct source *base = pair->base->latest->source;
    const struct source *new = pair->new->latest->source;
    FOR_EACH_PARAMETER (parameter) {
        const bool names_results = parameter->use == USE_SELECTS || parameter->use == USE_DEFINES;
        if (names_results && catalog_owner(parameter) &&
            catalog_owner(parameter) == catalog_find(experiment))
            TRY(string_equal(properties_text(&base->parameters, parameter->key),
                             properties_text(&new->parameters, parameter->key)));
    }
    return strings_has(&new->experiments, experiment);
}

static const char *why_unusable(struct arena *arena, const struct figure *figure, const char *when)
{
    if (figure->status != RESULT_OK)
        return arena_format(arena, "%s %s: %s", result_status_names[figure->status], when,
                            string_or(figure->reason, "no reason is given"));
    return arena_format(arena,
                        figure->host_was_late ? "the host did not stay ahead of the device %s"
                                              : "no medians by process %s",
                        when);
}

static enum verdict verdict_on_loss(const struct figure *new)
{
    if (new->status == RESULT_FAILED || new->status == RESULT_UNTRUSTED)
        return VERDICT_FAILED;
    /* A kernel's clock is the instrument, which a busy host can keep from proving itself. */
    return new->status == RESULT_UNSUPPORTED &&new->kind->clock != ON_KERNEL_CLOCK
               ? VERDICT_MISSING
               : VERDICT_NOT_COMPARED;
}

bool obstacle_find(struct arena *arena, const struct pair *pair, const struct figure_kind **kind,
                   struct obstacle *obstacle)
{
    const struct figure *base = best_figure(pair->base, (*kind)->id);
    const struct figure *new = best_figure(pair->new, (*kind)->id);
    *kind = base ? base->kind : *kind;
    *obstacle = (struct obstacle){VERDICT_NOT_COMPARED, NULL};
    if (!base)
        obstacle->reason = "not in the baseline";
    else if (base->status != RESULT_OK)
        obstacle->reason = why_unusable(arena, base, "in the baseline");
    else if (!new &&was_asked_for(pair, base->kind->experiment))
        *obstacle = (struct obstacle){VERDICT_MISSING, "in the baseline, and gone now"};
    else if (!new)
        obstacle->reason = "not asked for now";
    else if (new->status != RESULT_OK)
        *obstacle =
            (struct obstacle){was_asked_for(pair, base->kind->experiment) ? verdict_on_loss(new)
                                                                          : VERDICT_NOT_COMPARED,
                              why_unusable(arena, new, "now")};
    else if (!figure_is_usable(base) || !figure_is_usable(new))
        obstacle->reason = figure_is_usable(base) ? why_unusable(arena, new, "now")
                                                  : why_unusable(arena, base, "in the baseline");
    else
        obstacle->reason = obstacle_between_kinds(arena, base->kind, new->kind);
    return obstacle->reason != NULL;
}
