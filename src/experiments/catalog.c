#include "experiments/catalog.h"

#include <string.h>

#include "base/string.h"
#include "experiments/estimates.h"
#include "experiments/pipeline/steps.h"

#define MOST_SAMPLES 1e7
#define MOST_GROUP_SIZE 65536

const struct catalog_entry catalog[] = {
    {"cold", "Why is the first launch slow?", 1, true, estimate_cold},
    {"launch", "Where does one launch's time go?", 1, false, estimate_launch},
    {"sync", "Wait after each launch, or once? How?", 1, false, estimate_sync, "sync.callback"},
    {"observer", "What does profiling itself cost?", 1, false, estimate_observer},
    {"grid", "Why is an empty kernel not free?", 1, false, estimate_grid},
    {"gap", "How long is the device idle between dependent kernels?", 1, false, estimate_gap},
    {"pipeline", "Where does write, kernels, read lose time?", 1, false, estimate_pipeline},
    {"idle", "What does a pause cost the next launch?", 1, false, estimate_idle},
};
const size_t catalog_size = COUNT_OF(catalog);

#define ARRANGEMENTS "one_queue,one_queue_events,two_queues,out_of_order,two_priorities"
#define PIPELINE_VARIANTS "async,flushed,blocking"

/* clang-format off */
const struct parameter catalog_parameters[] = {
    {"cold.items", TYPE_COUNT, USE_DEFINES, "1024", 1, 0x1p26, NULL, "items to copy"},
    {"cold.group_size", TYPE_COUNT, USE_DEFINES, "64", 1, MOST_GROUP_SIZE, NULL, "items in a group"},
    {"cold.uncached", TYPE_COUNT, USE_SELECTS, "3", 0, 1000, NULL,
     "processes that defeat the kernel cache; at most half"},

    {"launch.kernel", TYPE_CHOICE, USE_DEFINES, "copy", 0, 0, "copy,delay,empty", "the kernel"},
    {"launch.items", TYPE_COUNT, USE_DEFINES, "1024", 1, 0x1p26, NULL, "items in a launch"},
    {"launch.group_size", TYPE_COUNT, USE_DEFINES, "64", 1, MOST_GROUP_SIZE, NULL, "items in a group"},
    {"launch.delay", TYPE_DURATION, USE_DEFINES, "100us", 0, LONGEST_DELAY_NS, NULL,
     "duration of the delay kernel"},
    {"launch.samples", TYPE_COUNT, USE_SAMPLES, "1000", 1, MOST_SAMPLES, NULL, "launches"},
    {"launch.warm_up", TYPE_COUNT, USE_LENGTH, "20", 2, 1e6, NULL, "untimed launches first"},

    {"sync.kernel", TYPE_CHOICE, USE_DEFINES, "empty", 0, 0, "empty,delay", "the kernel"},
    {"sync.delay", TYPE_DURATION, USE_DEFINES, "100us", 0, LONGEST_DELAY_NS, NULL,
     "duration of the delay kernel"},
    {"sync.samples", TYPE_COUNT, USE_SAMPLES, "1000", 1, MOST_SAMPLES, NULL,
     "launches for each and every_N"},
    {"sync.launches", TYPE_COUNT, USE_LENGTH, "1000", 2, 1e5, NULL, "launches before waiting once"},
    {"sync.batches", TYPE_COUNT, USE_SAMPLES, "5", 1, MOST_SAMPLES, NULL, "times to wait once"},
    {"sync.every", TYPE_COUNTS, USE_SELECTS, "10,100", 2, 1e5, NULL, "the N of every_N"},
    {"sync.wait_samples", TYPE_COUNT, USE_SAMPLES, "200", 1, MOST_SAMPLES, NULL,
     "launches for wait_event, poll and callback"},

    {"observer.kernel", TYPE_CHOICE, USE_DEFINES, "empty", 0, 0, "empty,delay", "the kernel"},
    {"observer.delay", TYPE_DURATION, USE_DEFINES, "100us", 0, LONGEST_DELAY_NS, NULL,
     "duration of the delay kernel"},
    {"observer.samples", TYPE_COUNT, USE_SAMPLES, "500", 1, MOST_SAMPLES, NULL, "launches of each kind"},

    {"grid.groups", TYPE_COUNTS, USE_SELECTS, "1,8,64,512,4096,32768,262144", 1, 0x1p22, NULL,
     "the sizes"},
    {"grid.group_size", TYPE_COUNT, USE_DEFINES, "512", 1, MOST_GROUP_SIZE, NULL,
     "items in a group, or the device's most"},
    {"grid.longest", TYPE_DURATION, USE_SELECTS, "2ms", 1e3, LONGEST_DELAY_NS, NULL,
     "skip sizes that would take longer"},
    {"grid.samples", TYPE_COUNT, USE_SAMPLES, "20", 1, MOST_SAMPLES, NULL, "launches of each size"},

    {"gap.arrangements", TYPE_CHOICES, USE_SELECTS, ARRANGEMENTS, 0, 0, ARRANGEMENTS, "the queues"},
    {"gap.delay", TYPE_DURATION, USE_DEFINES, "100us", 1e3, 100 * NS_PER_MS, NULL,
     "duration of each kernel"},
    {"gap.group_size", TYPE_COUNT, USE_DEFINES, "256", 1, MOST_GROUP_SIZE, NULL,
     "items in its group, or the device's most"},
    {"gap.launches", TYPE_COUNT, USE_LENGTH, "200", 4, 1000, NULL, "launches in a chain"},
    {"gap.timed", TYPE_COUNT, USE_LENGTH, "50", 1, 999, NULL, "gaps timed at its end"},
    {"gap.chains", TYPE_COUNT, USE_SAMPLES, "1", 1, MOST_SAMPLES, NULL, "chains of each kind"},

    {"pipeline.steps", TYPE_STEPS, USE_DEFINES,
     "write:4KiB,kernel:150:5us,kernel:120:100us,kernel:190:40us,read:4KiB", 0, 0, NULL,
     "write:SIZE, kernel:GROUPS:DURATION, read:SIZE"},
    {"pipeline.group_size", TYPE_COUNT, USE_DEFINES, "64", 1, MOST_GROUP_SIZE, NULL,
     "items in a group, or the device's most"},
    {"pipeline.variants", TYPE_CHOICES, USE_SELECTS, PIPELINE_VARIANTS, 0, 0, PIPELINE_VARIANTS,
     "how the steps are sent"},
    {"pipeline.samples", TYPE_COUNT, USE_SAMPLES, "30", 1, MOST_SAMPLES, NULL, "runs of each variant"},

    {"idle.pauses", TYPE_DURATIONS, USE_SELECTS, "100us,1ms,10ms,100ms", 1e3, 10 * NS_PER_S, NULL,
     "the pauses"},
    {"idle.samples", TYPE_COUNT, USE_SAMPLES, "20", 1, MOST_SAMPLES, NULL,
     "launches after each pause; fewer after long ones"},

    {"delay.clock", TYPE_CHOICE, USE_SELECTS, "auto", 0, 0, "auto,loop," KERNEL_CLOCK_NAMES,
     "what times the delay kernel"},
};
/* clang-format on */
const size_t catalog_parameter_count = COUNT_OF(catalog_parameters);

const struct catalog_entry *catalog_find(const char *name)
{
    for (size_t i = 0; i < catalog_size; i++)
        if (string_equal(catalog[i].name, name))
            return &catalog[i];
    return NULL;
}

struct strings catalog_tasks(struct arena *arena, const struct strings *experiments)
{
    struct strings tasks = {0};
    FOR_EACH (const char *, name, experiments)
        LIST_PUSH(arena, &tasks, *name);
    for (size_t i = 0; i < catalog_size; i++)
        if (catalog[i].epilogue && strings_has(experiments, catalog[i].name))
            LIST_PUSH(arena, &tasks, catalog[i].epilogue);
    return tasks;
}

const struct catalog_entry *catalog_find_task(const char *task)
{
    for (size_t i = 0; i < catalog_size; i++)
        if (string_equal(catalog[i].epilogue, task))
            return &catalog[i];
    return catalog_find(task);
}

const struct parameter *catalog_find_parameter(const char *key)
{
    for (size_t i = 0; i < catalog_parameter_count; i++)
        if (string_equal(catalog_parameters[i].key, key))
            return &catalog_parameters[i];
    return NULL;
}

const char *parameter_name_in(const struct parameter *parameter, const char *experiment)
{
    const size_t length = strlen(experiment);
    return string_starts_with(parameter->key, experiment) && parameter->key[length] == '.'
               ? parameter->key + length + 1
               : NULL;
}

static MUST_CHECK bool check_whole_groups(const struct properties *values, const char *items_key,
                                          const char *size_key, struct error *error)
{
    const size_t items = parameter_count(values, items_key);
    const size_t size = parameter_count(values, size_key);
    if (size == 0 || items % size != 0)
        return FAIL(error, ERROR_USAGE, "%s (%zu) must be a multiple of %s (%zu)", items_key, items,
                    size_key, size);
    return true;
}

bool catalog_check(const struct properties *values, struct error *error)
{
    TRY(check_whole_groups(values, "cold.items", "cold.group_size", error));
    TRY(check_whole_groups(values, "launch.items", "launch.group_size", error));
    const size_t timed = parameter_count(values, "gap.timed");
    const size_t launches = parameter_count(values, "gap.launches");
    if (timed >= launches)
        return FAIL(error, ERROR_USAGE, "gap.timed (%zu) must be less than gap.launches (%zu)",
                    timed, launches);
    return true;
}
