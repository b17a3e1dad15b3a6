#include "compare/verdicts/fleet.h"

#include <math.h>

#include "base/string.h"
#include "compare/verdicts/judge.h"

enum quantity { LOG_BASE, LOG_RATIO, HOST_DRIFT, CLOCK_FLOOR, QUANTITY_COUNT };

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
        if (!result || !(result->ratio > 0) || result->verdict == VERDICT_NOT_COMPARED)
            continue;

        if (!string_equal(device->host, host))
            devices_of_host = 0;
        host = device->host;
        devices_of_host++;

        const double values[QUANTITY_COUNT] = {log(result->base), log(result->ratio),
                                               result->host_drift, result->floor};
        for (size_t i = 0; i < QUANTITY_COUNT; i++) {
            if (devices_of_host == 1 && !LIST_ADD(scratch, &by_host[i]))
                return;
            double *running_mean = &by_host[i].items[by_host[i].count - 1];
            *running_mean += (values[i] - *running_mean) / (double)devices_of_host;
        }
    }
}

/* `result` is one device's, and lends the model's its description. */
static void add_model_result(struct arena *arena, const struct comparison *comparison,
                             struct compared_model *model, struct compared_result result,
                             size_t family_size)
{
    struct arena scratch = {0};
    struct numbers by_host[QUANTITY_COUNT] = {0};
    average_by_host(&scratch, comparison, model->name, result.id, by_host);

    const double drift = trimmed_mean_of(&scratch, &by_host[HOST_DRIFT], LINEAR_SCALE).mean;
    const struct hypothesis_test test = {
        .shift = shift_paired(&scratch, &by_host[LOG_BASE], &by_host[LOG_RATIO]),
        .allowance = {.slower = fmax(0, drift), .faster = fmin(0, drift), .masking = drift},
        .threshold = comparison->threshold,
        .floor = trimmed_mean_of(&scratch, &by_host[CLOCK_FLOOR], LINEAR_SCALE).mean,
        .alpha = MODEL_ERROR_RATE / (double)family_size,
        .replicates = by_host[LOG_RATIO].count,
        .replicate_name = "hosts",
    };
    arena_release_scratch(&scratch, arena);
    if (test.replicates < FEWEST_REPLICATES)
        return;

    result.base_values = result.new_values = (struct numbers){0};
    result.reason = "";
    judge(arena, &test, &result);

    LIST_PUSH(arena, &model->results, result);
    if (test.replicates > model->hosts)
        model->hosts = test.replicates;
}

static bool counts_for_model(const struct compared_result *result)
{
    return result->statistic == STATISTIC_MEDIAN && result->role == ROLE_PRIMARY &&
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
