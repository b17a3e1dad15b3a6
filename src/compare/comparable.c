/* Whether a result can be compared, and if not, whether that is the driver's fault. */
#include "base/string.h"
#include "compare/internal.h"
#include "experiments/catalog.h"

/* Whether the new plan would have given the experiment's results, had the driver let it. */
static bool was_asked_for(struct arena *arena, const struct pair *pair, const char *experiment)
{
    const struct plan *base = &pair->base->report->plan;
    const struct plan *new = &pair->new->report->plan;

    const struct experiment_spec *spec = catalog_find(experiment);
    FOR_EACH_PARAMETER (parameter) {
        const bool names_results = parameter->use == USE_SELECTS || parameter->use == USE_DEFINES;
        if (!names_results || !spec || catalog_owner(parameter) != spec)
            continue;

        const struct property *before = properties_find(&base->parameters, parameter->key);
        const struct property *after = properties_find(&new->parameters, parameter->key);
        if (!string_equal(property_as_text(arena, before), property_as_text(arena, after)))
            return false;
    }
    return strings_has(&new->experiments, experiment);
}

/* It needed a probe to find a kernel's clock, or host memory. */
static bool rests_on_probe(const struct result *result)
{
    return result->clock == ON_KERNEL_CLOCK || properties_find(&result->observed, HOST_MEMORY_KEY);
}

/* The result worked in the baseline, and is now absent or without statistics. */
static struct exclusion explain_loss(struct arena *arena, const struct result *base,
                                     const struct result *new, bool is_expected)
{
    if (is_expected && !new)
        return (struct exclusion){VERDICT_MISSING, "in the baseline, and gone now"};
    if (!new)
        return (struct exclusion){.reason = "not asked for now"};

    struct exclusion exclusion = {.reason = result_why_unusable(arena, new, "now")};
    if (is_expected && (new->status == RESULT_FAILED || new->status == RESULT_UNTRUSTED))
        exclusion.verdict = VERDICT_FAILED;

    /* A busy host can make a probe fail, and that is no loss of the driver's. */
    if (is_expected && (new->status == RESULT_UNSUPPORTED) && !rests_on_probe(base))
        exclusion.verdict = VERDICT_MISSING;
    return exclusion;
}

/* Then the baseline's figure may have been just as wrong. */
static bool is_newly_checked(const struct pair *pair, const struct result *new)
{
    if (!new || !new->fault)
        return false;
    return strings_has(&pair->new->device->timestamps.checked, new->fault) &&
           !strings_has(&pair->base->device->timestamps.checked, new->fault);
}

struct exclusion find_exclusion(struct arena *arena, const struct pair *pair, const char *id)
{
    const struct result *base = best_result(&pair->base->runs, id);
    const struct result *new = best_result(&pair->new->runs, id);
    if (!base)
        return (struct exclusion){.reason = "not in the baseline"};
    if (is_newly_checked(pair, new))
        return (struct exclusion){.reason = result_why_unusable(
                                      arena, new, "now, by a check that the baseline has not had")};
    if (!new &&device_is_trace(pair->base->device) && device_is_trace(pair->new->device))
        return (struct exclusion){.reason = "not in the new trace"};
    if (base->status == RESULT_OK && (!new || new->status != RESULT_OK))
        return explain_loss(arena, base, new, was_asked_for(arena, pair, base->experiment));

    if (!result_is_usable(base))
        return (struct exclusion){.reason = result_why_unusable(arena, base, "in the baseline")};
    if (!result_is_usable(new))
        return (struct exclusion){.reason = result_why_unusable(arena, new, "now")};

    const char *mismatch = results_difference(arena, base, new);
    return (struct exclusion){.reason = mismatch, .is_mismatch = mismatch != NULL};
}
