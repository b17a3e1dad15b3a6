/* What many devices of one model show together. */
#include <math.h>

#include "base/quantile.h"
#include "base/string.h"
#include "compare/internal.h"

enum quantity { LOG_BASE, LOG_NEW, LOG_JUDGED_NEW, HOST_ERROR, FLOOR, QUANTITY_COUNT };

enum { FEWEST_PEERS = 10 };

double fleet_usual_variance(struct arena *arena, const struct compared_devices *devices,
                            const char *model, const struct compared_result *result,
                            struct usual_variances *cache)
{
    FOR_EACH (const struct usual_variance, known, cache)
        if (known->example->statistic == result->statistic &&
            string_equal(known->example->id, result->id) && string_equal(known->model, model))
            return known->variance;

    struct numbers variances = {0};
    FOR_EACH (const struct compared_device, device, devices) {
        const struct compared_result *peer =
            compared_results_find(&device->results, result->id, result->statistic);
        if (peer && string_equal(device->name, model))
            LIST_PUSH(arena, &variances, peer->variance);
    }

    const double usual =
        numbers_known(&variances) < FEWEST_PEERS ? 0 : numbers_median(arena, &variances);
    LIST_PUSH(arena, cache, ((struct usual_variance){model, result, usual}));
    return usual;
}

/* Gives each quantity one value a host: the mean over the host's devices of the model. */
static void average_by_host(struct arena *scratch, const struct comparison *comparison,
                            const char *model, const char *id,
                            struct numbers by_host[QUANTITY_COUNT])
{
    const char *host = NULL;
    size_t devices_of_host = 0;
    FOR_EACH (const struct compared_device, device, &comparison->devices) {
        if (!string_equal(device->name, model))
            continue;
        const struct compared_result *result =
            compared_results_find(&device->results, id, STATISTIC_MEDIAN);
        if (!result || !(result->ratio > 0) || !(result->judged_ratio > 0) ||
            result->verdict == VERDICT_NOT_COMPARED)
            continue;

        if (!string_equal(device->host, host))
            devices_of_host = 0;
        host = device->host;
        devices_of_host++;

        const double values[QUANTITY_COUNT] = {log(result->base), log(result->new),
                                               log(result->base * result->judged_ratio),
                                               result->host_error, result->floor};
        for (size_t i = 0; i < QUANTITY_COUNT; i++) {
            if (devices_of_host == 1 && !LIST_ADD(scratch, &by_host[i]))
                return;
            double *running_mean = &by_host[i].items[by_host[i].count - 1];
            *running_mean += (values[i] - *running_mean) / (double)devices_of_host;
        }
    }
}

static struct numbers exponentials(struct numbers logarithms)
{
    FOR_EACH (double, value, &logarithms)
        *value = exp(*value);
    return logarithms;
}

/* `result` is one device's, and lends the model's its description. */
static void add_model_result(struct arena *arena, const struct comparison *comparison,
                             struct compared_model *model, struct compared_result result,
                             size_t family_size)
{
    struct arena scratch = {0};
    struct numbers by_host[QUANTITY_COUNT] = {0};
    average_by_host(&scratch, comparison, model->name, result.id, by_host);

    double typical[QUANTITY_COUNT];
    for (size_t i = 0; i < QUANTITY_COUNT; i++)
        typical[i] = trimmed_mean_of(&scratch, &by_host[i], LINEAR_SCALE).mean;

    const struct numbers base = exponentials(by_host[LOG_BASE]);
    const struct numbers judged_new = exponentials(by_host[LOG_JUDGED_NEW]);
    struct hypothesis_test test = {
        .estimate = {shift_paired(&scratch, &base, &judged_new), base.count,
                     .host_error = typical[HOST_ERROR]},
        .threshold = comparison->threshold,
        .floor = typical[FLOOR],
        .alpha = MODEL_ERROR_RATE / (double)family_size,
        .analyses = 1,
    };

    /* A change that all hosts share does not average out, and nor does the doubt about it. */
    shift_add_error(&test.estimate.shift, typical[HOST_ERROR]);
    arena_release_scratch(&scratch, arena);
    if (base.count < FEWEST_REPLICATES)
        return;

    result.base_values = result.new_values = (struct numbers){0};
    result.base = round(exp(typical[LOG_BASE]) * 1e3) / 1e3;
    result.new = round(exp(typical[LOG_NEW]) * 1e3) / 1e3;
    judge(&test, &result);

    LIST_PUSH(arena, &model->results, result);
    if (base.count > model->hosts)
        model->hosts = base.count;
}

static bool counts_for_model(const struct compared_result *result)
{
    return result->decisive && result->role == ROLE_PRIMARY && !result->is_count &&
           !isnan(result->ratio);
}

void fleet_add_models(struct arena *arena, struct comparison *comparison)
{
    /* The first device of each name says which results its model is tested on. */
    struct strings names = {0};
    struct compared_devices examples = {0};
    size_t family_size = 0;
    FOR_EACH (const struct compared_device, device, &comparison->devices) {
        size_t tests = 0;
        FOR_EACH (const struct compared_result, result, &device->results)
            tests += counts_for_model(result);

        if (tests > 0 && !strings_has(&names, device->name)) {
            LIST_PUSH(arena, &names, device->name);
            LIST_PUSH(arena, &examples, *device);
            family_size += tests;
        }
    }

    FOR_EACH (const struct compared_device, example, &examples) {
        struct compared_model model = {.name = example->name, .simulated = example->simulated};
        FOR_EACH (const struct compared_result, result, &example->results)
            if (counts_for_model(result))
                add_model_result(arena, comparison, &model, *result, family_size);

        if (model.results.count > 0)
            LIST_PUSH(arena, &comparison->models, model);
    }
}
