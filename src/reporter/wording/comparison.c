#include "reporter/wording/comparison.h"

#include <math.h>

#include "base/string.h"
#include "reporter/wording/report.h"

enum { MOST_DEVICES_IN_FULL = 8, MOST_REASONS = 4 };

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

static const char *regression_headline(struct arena *arena, const struct comparison *comparison)
{
    size_t devices = 0;
    size_t models = 0;
    FOR_EACH (const struct compared_device, device, &comparison->devices)
        devices += verdict_is_bad(device->verdict);
    FOR_EACH (const struct compared_model, model, &comparison->models)
        models += verdict_is_bad(model->verdict);
    const char *how = comparison_measured_regression(comparison)
                          ? "got slower"
                          : "failed or vanished, wholly or in part";
    const char *in_fleet = models == 0 ? ""
                                       : arena_format(arena, ", and %zu model%s across the fleet",
                                                      models, plural(models));
    return arena_format(arena, "REGRESSED: %zu of %zu device%s %s%s.", devices,
                        comparison->devices.count, plural(comparison->devices.count), how,
                        in_fleet);
}

const char *comparison_headline(struct arena *arena, const struct comparison *comparison)
{
    const char *threshold =
        arena_format(arena, "%s%%", number_exact(round(comparison->threshold * 1e4) / 100).text);
    if (comparison->verdict == VERDICT_REGRESSED)
        return regression_headline(arena, comparison);
    if (comparison->verdict == VERDICT_NOT_COMPARED)
        return "NOT COMPARED: the two sides have nothing in common.";
    if (comparison->verdict == VERDICT_IMPROVED)
        return arena_format(
            arena,
            "IMPROVED: some results got faster by more than %s, and no regression was found.",
            threshold);
    if (comparison->verdict == VERDICT_UNCHANGED)
        return arena_format(
            arena,
            "UNCHANGED: no regression was found, and no primary median moved by more than %s.",
            threshold);
    if (!comparison->complete)
        return "INCONCLUSIVE: no regression was found, but the comparison is incomplete.";
    return arena_format(
        arena,
        "INCONCLUSIVE: no regression was found, but a change of %s is not ruled out everywhere.",
        threshold);
}

const char *comparison_result_name(struct arena *arena, const struct compared_result *result)
{
    return result->statistic == STATISTIC_MEDIAN
               ? result->id
               : arena_format(arena, "%s %s", result->id, statistic_names[result->statistic]);
}

static const char *signed_value(struct arena *arena, enum result_unit unit, double value)
{
    return arena_format(arena, "%s%s", value > 0 ? "+" : "", wording_value(unit, value).text);
}

static const char *change_text(struct arena *arena, const struct compared_result *result,
                               double ratio, double delta)
{
    if (isnan(result->ratio))
        return signed_value(arena, result->unit, delta);
    return result->ratio >= 2 ? arena_format(arena, "×%s", number_rounded(ratio).text)
                              : signed_value(arena, UNIT_RATIO, ratio - 1);
}

const char *comparison_result_change(struct arena *arena, const struct compared_result *result)
{
    return change_text(arena, result, result->ratio, result->delta);
}

const char *comparison_result_interval(struct arena *arena, const struct compared_result *result)
{
    if (isnan(result->delta_low))
        return "-";
    return arena_format(arena, "%s to %s",
                        change_text(arena, result, result->ratio_low, result->delta_low),
                        change_text(arena, result, result->ratio_high, result->delta_high));
}

const char *comparison_result_figures(struct arena *arena, const struct compared_result *result)
{
    const char *relative =
        isnan(result->ratio) ? ""
                             : arena_format(arena, ", %s", comparison_result_change(arena, result));
    return arena_format(arena, "%s → %s (%s%s)", wording_value(result->unit, result->base).text,
                        wording_value(result->unit, result->new).text,
                        signed_value(arena, result->unit, result->delta), relative);
}

const char *comparison_verdict(enum verdict verdict)
{
    return verdict == VERDICT_NOT_COMPARED ? "not compared" : verdict_names[verdict];
}

const char *comparison_result_verdict(struct arena *arena, const struct compared_result *result)
{
    const char *verdict = comparison_verdict(result->verdict);
    return result->role == ROLE_INFO ? arena_format(arena, "%s (info)", verdict) : verdict;
}

bool comparison_result_is_notable(const struct compared_result *result)
{
    if (result->role == ROLE_INFO)
        return false;
    const bool only_moved = result->verdict == VERDICT_NOT_COMPARED && !isnan(result->delta);
    if (result->statistic == STATISTIC_MEDIAN &&
        (only_moved || (result->role == ROLE_PRIMARY && result->verdict != VERDICT_NOT_COMPARED)))
        return true;
    return verdict_is_bad(result->verdict) || result->verdict == VERDICT_IMPROVED;
}

bool comparison_device_is_notable(const struct comparison *comparison,
                                  const struct compared_device *device)
{
    return comparison->devices.count <= MOST_DEVICES_IN_FULL || verdict_is_bad(device->verdict);
}

const char *comparison_device_name(struct arena *arena, const struct compared_device *device)
{
    const char *id = device->has_namesake ? arena_format(arena, " (%s)", device->id) : "";
    return arena_format(arena, "%s%s%s%s%s%s%s", device->simulated ? "[simulated] " : "",
                        device->name, id, device->pci ? " at " : "", string_or(device->pci, ""),
                        *device->host ? " on " : "", device->host);
}

const char *comparison_model_name(struct arena *arena, const struct compared_model *model)
{
    return arena_format(arena, "%s%s, across %zu hosts", model->simulated ? "[simulated] " : "",
                        model->name, model->hosts);
}

struct strings comparison_device_account(struct arena *arena, const struct compared_device *device)
{
    struct strings account = {0};
    struct strings items = {0};
    if (device->simulated)
        LIST_PUSH(arena, &account, SIMULATED_WARNING);
    if (*device->reason)
        LIST_PUSH(arena, &account, arena_format(arena, "Reason: %s", device->reason));
    FOR_EACH (const struct change, change, &device->changed)
        LIST_PUSH(arena, &items,
                  arena_format(arena, "%s %s → %s", change->key, string_or(change->base, "(none)"),
                               string_or(change->new, "(none)")));
    if (device->results.count > 0 || items.count > 0)
        LIST_PUSH(arena, &account,
                  arena_format(arena, "Changed: %s",
                               items.count > 0
                                   ? strings_join(arena, &items, "; ")
                                   : "nothing that is recorded (driver, kernel, settings)"));
    const struct compared_result *most =
        compared_results_find(&device->results, device->moved_most, STATISTIC_MEDIAN);
    if (most)
        LIST_PUSH(arena, &account,
                  arena_format(arena, "Moved most: %s (%s), %s", most->label, most->id,
                               comparison_result_figures(arena, most)));
    items = (struct strings){0};
    FOR_EACH (const struct property, control, &device->host_controls)
        if (!isnan(control->number))
            LIST_PUSH(arena, &items,
                      arena_format(arena, "%s %s", control->key,
                                   signed_value(arena, UNIT_RATIO, control->number - 1)));
    if (items.count > 0)
        LIST_PUSH(arena, &account,
                  arena_format(arena, "Processes: %zu and %zu. Host controls: %s",
                               device->base_processes, device->new_processes,
                               strings_join(arena, &items, ", ")));
    return account;
}

static const char *list_not_compared(struct arena *arena, const struct compared_results *results,
                                     const char *reason)
{
    struct strings ids = {0};
    FOR_EACH (const struct compared_result, result, results)
        if (result->verdict == VERDICT_NOT_COMPARED && string_equal(result->reason, reason))
            LIST_PUSH(arena, &ids, result->id);
    const size_t others = ids.count > 1 ? ids.count - 1 : 0;
    return arena_format(arena, "Not compared: %s%s (%s)", ids.count > 0 ? ids.items[0] : "",
                        others ? arena_format(arena, " and %zu more", others) : "", reason);
}

struct strings comparison_remainder(struct arena *arena, const struct compared_results *results)
{
    size_t counts[VERDICT_COUNT] = {0};
    size_t info = 0;
    struct strings reasons = {0};
    FOR_EACH (const struct compared_result, result, results) {
        if (comparison_result_is_notable(result))
            continue;
        ++*(result->role == ROLE_INFO ? &info : &counts[result->verdict]);
        if (result->verdict == VERDICT_NOT_COMPARED && isnan(result->delta) &&
            reasons.count < MOST_REASONS && !strings_has(&reasons, result->reason))
            LIST_PUSH(arena, &reasons, result->reason);
    }
    struct strings sentences = {0};
    if (info + counts[VERDICT_UNCHANGED] + counts[VERDICT_INCONCLUSIVE] +
            counts[VERDICT_NOT_COMPARED] >
        0)
        LIST_PUSH(arena, &sentences,
                  arena_format(arena,
                               "Others: %zu unchanged, %zu inconclusive, %zu not compared, %zu for "
                               "information; --verbose shows all",
                               counts[VERDICT_UNCHANGED], counts[VERDICT_INCONCLUSIVE],
                               counts[VERDICT_NOT_COMPARED], info));
    FOR_EACH (const char *, reason, &reasons)
        LIST_PUSH(arena, &sentences, list_not_compared(arena, results, *reason));
    return sentences;
}
