#include "compare/fleet.h"

#include <math.h>

#include "base/string.h"
#include "compare/judge.h"

/* For each host, the mean over its devices of a logarithm. */
struct host_means {
    struct numbers base;
    struct numbers ratio;
    struct numbers drift;
    struct numbers floor;
};

static void add_to_last(struct numbers *means, double value, double count)
{
    if (means->count > 0)
        means->items[means->count - 1] += (value - means->items[means->count - 1]) / count;
}

static struct host_means gather_hosts(struct arena *scratch, const struct comparison *comparison,
                                      const char *name, const char *id)
{
    struct host_means means = {0};
    struct numbers *const lists[] = {&means.base, &means.ratio, &means.drift, &means.floor};
    const char *host = NULL;
    double devices = 0;
    FOR_EACH (const struct compared_device, device, &comparison->devices) {
        const struct compared_result *result =
            string_equal(device->name, name)
                ? compared_results_find(&device->results, id, STATISTIC_MEDIAN)
                : NULL;
        if (!result || !(result->ratio > 0) || result->verdict == VERDICT_NOT_COMPARED)
            continue;
        devices = string_equal(device->host, host) ? devices + 1 : 1;
        host = device->host;
        const double values[] = {log(result->base), log(result->ratio), result->host_drift,
                                 result->floor};
        for (size_t i = 0; i < COUNT_OF(lists); i++) {
            if (devices == 1)
                LIST_PUSH(scratch, lists[i], 0);
            add_to_last(lists[i], values[i], devices);
        }
    }
    return means;
}

static void judge_model_result(struct arena *arena, const struct comparison *comparison,
                               struct compared_model *model, struct compared_result result,
                               size_t family_size)
{
    struct arena scratch = {0};
    const struct host_means means = gather_hosts(&scratch, comparison, model->name, result.id);
    const struct centre ratio = centre_of(&scratch, &means.ratio, false);
    const double base = centre_of(&scratch, &means.base, false).mean;
    const double drift = centre_of(&scratch, &means.drift, false).mean;
    const struct trial trial = {
        .shift = {true, base, base + ratio.mean, sqrt(ratio.variance), ratio.freedom,
                  sqrt(ratio.variance)},
        .allowance = {.slower = fmax(0, drift), .faster = fmin(0, drift), .masking = drift},
        .threshold = comparison->threshold,
        .floor = centre_of(&scratch, &means.floor, false).mean,
        .error_rate = MODEL_ERROR_RATE / (double)family_size,
        .replicates = means.ratio.count,
        .replicate_name = "hosts",
    };
    if (trial.replicates >= FEWEST_REPLICATES) {
        result.base_values = result.new_values = (struct numbers){0};
        result.reason = "";
        judge(arena, &trial, &result);
        LIST_PUSH(arena, &model->results, result);
        model->hosts = trial.replicates > model->hosts ? trial.replicates : model->hosts;
    }
    arena->failed |= scratch.failed;
    arena_release(&scratch);
}

static bool is_judged(const struct compared_result *result)
{
    return result->statistic == STATISTIC_MEDIAN && result->role == ROLE_PRIMARY &&
           !isnan(result->ratio);
}

void fleet_add_models(struct arena *arena, struct comparison *comparison)
{
    struct strings names = {0};
    struct compared_devices examples = {0};
    size_t family_size = 0;
    FOR_EACH (const struct compared_device, device, &comparison->devices) {
        size_t judged = 0;
        FOR_EACH (const struct compared_result, result, &device->results)
            judged += is_judged(result);
        if (judged == 0 || strings_has(&names, device->name))
            continue;
        LIST_PUSH(arena, &names, device->name);
        LIST_PUSH(arena, &examples, *device);
        family_size += judged;
    }
    FOR_EACH (const struct compared_device, example, &examples) {
        struct compared_model model = {.name = example->name, .simulated = example->simulated};
        FOR_EACH (const struct compared_result, result, &example->results)
            if (is_judged(result))
                judge_model_result(arena, comparison, &model, *result, family_size);
        if (model.results.count > 0)
            LIST_PUSH(arena, &comparison->models, model);
    }
}
