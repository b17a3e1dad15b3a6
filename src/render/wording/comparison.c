/* The results and the devices of a comparison, in words. */
#include <math.h>

#include "base/string.h"
#include "render/wording/wording.h"

#define NOTABLE_HOST_RATIO 1.05
enum { MOST_NAMES = 12 };

/* An interval that reaches further is given in factors, not in thousands of percent. */
#define HIGHEST_RATIO_IN_PERCENT 10.0

const char *comparison_result_name(struct arena *arena, const struct compared_result *result)
{
    if (result->statistic == STATISTIC_MEDIAN)
        return result->id;
    return arena_format(arena, "%s %s", result->id, statistic_names[result->statistic]);
}

static const char *signed_value(struct arena *arena, enum result_unit unit, double value)
{
    return arena_format(arena, "%s%s", value > 0 ? "+" : "", wording_value(unit, value).text);
}

/* `lead` picks the form, so that the two ends of an interval are given alike. */
static const char *change_text(struct arena *arena, enum result_unit unit, double lead,
                               double ratio, double delta)
{
    if (isnan(lead))
        return signed_value(arena, unit, delta);
    if (lead >= 2)
        return arena_format(arena, "×%s", number_rounded(ratio).text);
    return signed_value(arena, UNIT_RATIO, ratio - 1);
}

const char *comparison_result_change(struct arena *arena, const struct compared_result *result)
{
    return change_text(arena, result->unit, result->ratio, result->ratio, result->delta);
}

const char *comparison_result_judged(struct arena *arena, const struct compared_result *result)
{
    return change_text(arena, result->unit, result->judged_ratio, result->judged_ratio,
                       result->delta);
}

const char *comparison_result_interval(struct arena *arena, const struct compared_result *result)
{
    if (isnan(result->delta_low) || result->is_count)
        return "-";

    const bool is_wide = result->judged_high > HIGHEST_RATIO_IN_PERCENT;
    const double lead = is_wide ? result->judged_high : result->judged_ratio;
    return arena_format(
        arena, "%s to %s",
        change_text(arena, result->unit, lead, result->judged_low, result->delta_low),
        change_text(arena, result->unit, lead, result->judged_high, result->delta_high));
}

static const char *describe_figures(struct arena *arena, const struct compared_result *result)
{
    const char *relative = "";
    if (!isnan(result->ratio))
        relative = arena_format(arena, ", %s", comparison_result_change(arena, result));

    return arena_format(arena, "%s → %s (%s%s)", wording_value(result->unit, result->base).text,
                        wording_value(result->unit, result->new).text,
                        signed_value(arena, result->unit, result->delta), relative);
}

const char *comparison_result_account(struct arena *arena, const struct compared_result *result)
{
    if (result->is_count)
        return describe_figures(arena, result);
    return arena_format(arena, "%s; %s change is %s (%s)", describe_figures(arena, result),
                        result->is_of_commands ? "the estimated" : "the adjusted",
                        comparison_result_judged(arena, result),
                        comparison_result_interval(arena, result));
}

const char *comparison_verdict(enum verdict verdict)
{
    return verdict == VERDICT_NOT_COMPARED ? "not compared" : verdict_names[verdict];
}

const char *comparison_result_verdict(struct arena *arena, const struct compared_result *result)
{
    if (result->explains_span && compared_result_changed(result))
        return result->verdict == VERDICT_IMPROVED ? "faster" : "slower";
    return arena_format(arena, "%s%s", comparison_verdict(result->verdict),
                        result->role == ROLE_INFO ? " (info)" : "");
}

const char *comparison_device_name(struct arena *arena, const struct compared_device *device)
{
    const char *name = device->name;

    if (device->has_namesake)
        name = arena_format(arena, "%s (%s)", name, device->id);
    if (device->pci)
        name = arena_format(arena, "%s at %s", name, device->pci);
    if (*device->host)
        name = arena_format(arena, "%s on %s", name, device->host);

    return arena_format(arena, "%s%s", device->simulated ? SIMULATED_PREFIX : "", name);
}

const char *comparison_model_name(struct arena *arena, const struct compared_model *model)
{
    return arena_format(arena, "%s%s, across %zu hosts", model->simulated ? SIMULATED_PREFIX : "",
                        model->name, model->hosts);
}

static const char *list_changes(struct arena *arena, const struct changes *changes)
{
    struct strings items = {0};

    FOR_EACH (const struct change, change, changes)
        LIST_PUSH(arena, &items,
                  arena_format(arena, "%s %s → %s", change->key, string_or(change->base, "(none)"),
                               string_or(change->new, "(none)")));

    return string_or(strings_join(arena, &items, "; "), "none that are recorded");
}

static const char *describe_host(struct arena *arena, const struct compared_device *device)
{
    const double ratio = device->host_ratio;
    if (device->paired && compared_device_is_program(device))
        return arena_format(arena,
                            "It was timed from start to exit, untraced, in %zu pairs of runs",
                            device->new_processes);
    if (device->paired)
        return arena_format(arena, "The two sides took turns, in %zu pairs of processes",
                            device->new_processes);
    if (isnan(ratio))
        return "The host's speed was not recorded";
    if (ratio < NOTABLE_HOST_RATIO && ratio > 1 / NOTABLE_HOST_RATIO)
        return "The host was about as fast as before";

    const char *finding = ratio > 1 ? "A slower host" : "A faster host";
    const bool is_host_alone = device->has_same_driver && !verdict_is_bad(device->verdict);
    return arena_format(arena, "%s%s: a fixed task without OpenCL took %s %s", finding,
                        is_host_alone ? " with the same driver" : "",
                        wording_value(UNIT_RATIO, fabs(ratio - 1)).text,
                        ratio > 1 ? "longer" : "less");
}

static void add_names(struct arena *arena, const char *heading, struct strings names,
                      struct strings *account)
{
    const size_t count = names.count;
    names.count = at_most(count, MOST_NAMES);
    if (count > 0)
        LIST_PUSH(arena, account,
                  arena_format(arena, "%s: %s%s", heading, strings_join(arena, &names, ", "),
                               wording_and_more(arena, count - names.count)));
}

static void add_workload(struct arena *arena, const struct workload_changes *workload,
                         struct strings *account)
{
    struct strings counts = {0};
    FOR_EACH (const struct compared_count, count, &workload->counts)
        if (count->base > 0 || count->new > 0)
            LIST_PUSH(arena, &counts,
                      arena_format(arena, "%s %s → %s", count->key, number_exact(count->base).text,
                                   number_exact(count->new).text));

    add_names(arena, "Counts", counts, account);
    add_names(arena, "Kernels no longer launched", workload->kernels_gone, account);
    add_names(arena, "New kernels", workload->kernels_added, account);
    add_names(arena, "Findings that went away", workload->findings_gone, account);
    add_names(arena, "New findings", workload->findings_added, account);
}

static const char *describe_basis(struct arena *arena, const struct compared_results *results)
{
    const char *experiment = "decisive";
    FOR_EACH (const struct compared_result, result, results)
        if (result->decisive)
            experiment = result->experiment;

    return arena_format(
        arena,
        "The verdict rests on the %s results, the steadiest; others count only if clearly worse",
        experiment);
}

struct strings comparison_device_account(struct arena *arena, const struct compared_device *device)
{
    struct strings account = {0};

    if (device->simulated)
        LIST_PUSH(arena, &account, SIMULATED_WARNING);
    if (*device->reason)
        LIST_PUSH(arena, &account, arena_format(arena, "Reason: %s", device->reason));
    if (device->results.count > 0 || device->changed.count > 0)
        LIST_PUSH(arena, &account,
                  arena_format(arena, "Differences in the set-up: %s",
                               list_changes(arena, &device->changed)));

    add_workload(arena, &device->workload, &account);

    const struct compared_result *most =
        compared_results_find(&device->results, device->moved_most, STATISTIC_MEDIAN);
    if (most)
        LIST_PUSH(arena, &account,
                  arena_format(arena, "Largest change: %s (%s), %s", most->label, most->id,
                               describe_figures(arena, most)));

    if (device->results.count > 0)
        LIST_PUSH(arena, &account, describe_host(arena, device));
    if (device->rests_on_one_core)
        LIST_PUSH(arena, &account, describe_basis(arena, &device->results));

    return account;
}
