/* `contention` asks what a launch costs while something else wants the device too. */
#include <math.h>

#include "experiments/spec.h"

static const struct parameter parameters[] = {
    {"contention.threads", "1,2,4,8", "numbers of threads, with a queue each", TYPE_COUNTS,
     USE_SELECTS, 1, 64},
    {"contention.delay", "2ms", "duration of the long kernel", DELAY_FROM(NS_PER_MS)},
    {"contention.neighbour", "100us", "duration of the other process's kernels", DELAY_FROM(0)},
    {"contention.samples", "200", "launches of each thread, and beside the other process",
     SAMPLE_COUNT},
    {"contention.long_samples", "10", "samples of each result that takes a long kernel",
     SAMPLE_COUNT},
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

static void declare_neighbours(const struct declaring *out)
{
    const char *series = "contention.beside";
    const bool has_priorities = out->job->device.capabilities.priority_hints;
    DECLARE(out, "contention.alone", "alone",
            "A launch and clFinish, with nothing else on the device", .series = series);
    DECLARE(out, "contention.beside_queue", "beside a long kernel",
            "The same, while a long kernel runs in another queue", .series = series);
    DECLARE(out, "contention.beside_queue_priority", "beside it, with priority",
            "The same, at high priority against the long kernel's low", .series = series,
            .status = has_priorities ? RESULT_OK : RESULT_UNSUPPORTED,
            .reason = "the device lacks cl_khr_priority_hints");
    DECLARE(out, "contention.beside_process", "beside another process",
            "A launch and clFinish, while another process launches and waits", .series = series,
            .status = out->job->worker ? RESULT_OK : RESULT_SKIPPED,
            .reason = "it takes a second process: use the command line");
}

static void declare_devices(const struct declaring *out)
{
    DECLARE(out, "contention.two_queues", "chain over two queues",
            "Two launches and clFinish, the second in another queue and waiting for the first",
            .wait = WAIT_FLUSHED_FINISH, .series = "contention.chain");
    DECLARE(out, "contention.two_devices", "chain over two devices",
            "The same, with the second on another device of the context",
            .wait = WAIT_FLUSHED_FINISH, .series = "contention.chain");
    DECLARE(out, "contention.two_devices_at_once", "two devices at once",
            "A long kernel on each device at once, over the longer one alone", .unit = UNIT_RATIO,
            .wait = WAIT_FLUSHED_FINISH);
}

static void declare_results(const struct declaring *out)
{
    const struct number_set counts = parameter_items(out->values, "contention.threads");
    FOR_EACH (const double, count, &counts)
        DECLARE(out, FORMAT(out, "contention.threads_%zu", (size_t)*count),
                counted(out, *count, "thread"),
                "A launch and clFinish, while so many threads do the same in a queue each",
                .series = "contention.threads", .x = *count, .x_unit = "threads");

    declare_neighbours(out);
    declare_devices(out);

    const double delay_ns = properties_number(out->values, "contention.delay");
    require_delay(out, "contention.beside_queue", delay_ns);
    require_delay(out, "contention.two_devices_at_once", delay_ns);
}

/* If two devices at once take this many times as long as one alone, they hardly overlap. */
#define SERIAL_RATIO 1.7

static bool weigh(const struct finder *finder, const char *what, struct way crowded,
                  struct way remedy)
{
    const struct siblings ways = {
        "contention", what, {crowded, remedy}, .ratio = 3, .margin_ns = 20 * NS_PER_US, .share = 1};
    return find_worst_way(finder, &ways);
}

static void weigh_against_alone(const struct finder *finder, struct way crowded, const char *advice)
{
    weigh(finder, "A launch", crowded, (struct way){"contention.alone", "alone", advice});
}

/* Counts of threads beyond the cores are passed over, since they would measure the scheduler. On a
 * CPU device, the kernels need half of the cores. */
static void weigh_threads(const struct finder *finder)
{
    double most_threads = finder->host->cpu_count;
    if (string_equal(finder->device->identity.type, "cpu"))
        most_threads /= 2;

    struct way most = {0};
    FOR_EACH (const struct result, point, &finder->device->results)
        if (is_in_series(point, "contention.threads") && point->x > 1 && point->x <= most_threads)
            most = (struct way){point->id, say(finder, "from each of %s", point->label)};
    weigh_against_alone(finder, most, "Launch from one thread where latency matters");
}

static void weigh_queue(const struct finder *finder)
{
    const struct way beside = {"contention.beside_queue", "beside a long kernel in another queue"};
    const struct way urgent = {"contention.beside_queue_priority", "with a high priority",
                               "Give the urgent queue CL_QUEUE_PRIORITY_HIGH_KHR"};
    if (!weigh(finder, "A launch", beside, urgent))
        weigh_against_alone(finder, beside, "Keep long kernels away from urgent launches");
}

static void find_serial_devices(const struct finder *finder)
{
    const struct result *at_once = result_of(finder, "contention.two_devices_at_once");
    if (!at_once || at_once->median < SERIAL_RATIO)
        return;

    const struct finding finding = {
        .id = "contention",
        .summary =
            say(finder, "Two devices hardly overlap: at once they take %s times as long as one.",
                TIMES(at_once->median)),
        .advice = "Check whether a context and a thread for each device do better.",
    };
    add_finding(finder, finding, at_once->id);
}

static void find(const struct finder *finder)
{
    weigh_threads(finder);
    weigh_queue(finder);
    weigh_against_alone(finder, (struct way){"contention.beside_process", "beside another process"},
                        "Keep other processes off the device");
    weigh(finder, "A dependent pair of launches",
          (struct way){"contention.two_devices", "across two devices"},
          (struct way){"contention.two_queues", "on one", "Keep dependent kernels on one device"});
    find_serial_devices(finder);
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
    .find = find,
};
