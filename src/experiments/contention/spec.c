#include "experiments/spec.h"

static const struct parameter parameters[] = {
    {"contention.threads", "1,2,4,8", "numbers of threads, with a queue each", TYPE_COUNTS,
     USE_SELECTS, 1, 64},
    {"contention.delay", "2ms", "duration of the long kernel", TYPE_DURATION, USE_DEFINES,
     NS_PER_MS, LONGEST_DELAY_NS},
    {"contention.neighbour", "100us", "duration of the other process's kernels", TYPE_DURATION,
     USE_DEFINES, 0, LONGEST_DELAY_NS},
    {"contention.samples", "200", "launches of each thread, and beside the other process",
     TYPE_COUNT, USE_SAMPLES, 1, MOST_SAMPLES},
    {"contention.long_samples", "10", "samples of each result that takes a long kernel", TYPE_COUNT,
     USE_SAMPLES, 1, MOST_SAMPLES},
    {0},
};

static struct cost estimate(const struct properties *values, const struct speed_profile *speed)
{
    const struct number_set counts = parameter_items(values, "contention.threads");
    const double samples = properties_number(values, "contention.samples");
    const double long_samples = properties_number(values, "contention.long_samples");

    double quick_samples = 3 * samples;
    for (size_t i = 0; i < counts.count; i++)
        quick_samples += counts.items[i] * samples;

    const double long_ns = 6 * long_samples * properties_number(values, "contention.delay");
    const double neighbour_ns = 2 * samples * properties_number(values, "contention.neighbour");
    return (struct cost){quick_samples * speed->launch_ns + long_ns + neighbour_ns,
                         quick_samples + 3 * long_samples};
}

static void declare_threads(const struct declaring *out, double count)
{
    const struct declaration point = {
        .label = arena_format(out->arena, "%zu thread%s", (size_t)count, count == 1 ? "" : "s"),
        .description = "A launch and clFinish, while so many threads do the same in a queue each",
        .series = "contention.threads",
        .x = count,
        .x_unit = "threads",
    };
    declare(out, point, "contention.threads_%zu", (size_t)count);
}

static void declare_neighbours(const struct declaring *out)
{
    declare(out,
            (struct declaration){"alone", "A launch and clFinish, with nothing else on the device",
                                 .series = "contention.beside"},
            "contention.alone");
    declare(out,
            (struct declaration){"beside a long kernel",
                                 "The same, while a long kernel runs in another queue",
                                 .series = "contention.beside"},
            "contention.beside_queue");

    const bool has_priorities = out->job->device.capabilities.priority_hints;
    declare(out,
            (struct declaration){"beside it, with priority",
                                 "The same, at high priority against the long kernel's low",
                                 .series = "contention.beside",
                                 .status = has_priorities ? RESULT_OK : RESULT_UNSUPPORTED,
                                 .reason = "the device lacks cl_khr_priority_hints"},
            "contention.beside_queue_priority");
    declare(out,
            (struct declaration){"beside another process",
                                 "A launch and clFinish, while another process launches and waits",
                                 .series = "contention.beside",
                                 .status = out->job->worker ? RESULT_OK : RESULT_SKIPPED,
                                 .reason = "it takes a second process: use the command line"},
            "contention.beside_process");
}

static void declare_devices(const struct declaring *out)
{
    declare(out,
            (struct declaration){"chain over two queues",
                                 "Two launches and clFinish, the second in another queue and "
                                 "waiting for the first",
                                 .wait = WAIT_FLUSHED_FINISH, .series = "contention.chain"},
            "contention.two_queues");
    declare(out,
            (struct declaration){"chain over two devices",
                                 "The same, with the second on another device of the context",
                                 .wait = WAIT_FLUSHED_FINISH, .series = "contention.chain"},
            "contention.two_devices");
    declare(out,
            (struct declaration){"two devices at once",
                                 "A long kernel on each device at once, over the longer one alone",
                                 .unit = UNIT_RATIO, .wait = WAIT_FLUSHED_FINISH},
            "contention.two_devices_at_once");
}

static void declare_results(const struct declaring *out)
{
    const struct number_set counts = parameter_items(out->values, "contention.threads");
    for (size_t i = 0; i < counts.count; i++)
        declare_threads(out, counts.items[i]);

    declare_neighbours(out);
    declare_devices(out);

    const double delay_ns = properties_number(out->values, "contention.delay");
    require_delay(out, "contention.beside_queue", delay_ns);
    require_delay(out, "contention.two_devices_at_once", delay_ns);
}

const struct experiment_spec contention_spec = {
    .name = "contention",
    .question = "What if I am not alone?",
    .answers = {"contention.beside_queue", "contention.beside_process"},
    .method_version = 1,
    .parameters = parameters,
    .placement = PLACE_APART,
    .is_on_request = true,
    .estimate = estimate,
    .declare = declare_results,
};
