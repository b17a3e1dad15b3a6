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

#define CONTENTION_RATIO 3.0
#define CONTENTION_NS (20 * NS_PER_US)
/* If two devices at once take this many times as long as one alone, they hardly overlap. */
#define SERIAL_RATIO 1.7

/* Every kind of contention that was seen goes into one finding. */
struct contention {
    const struct finder *finder;
    struct strings facts;
    struct strings remedies;
    struct strings evidence;
    double worst_loss_ns;
};

static void add_fact(struct contention *contention, const struct result *result, const char *fact,
                     const char *remedy)
{
    struct arena *arena = contention->finder->arena;
    LIST_PUSH(arena, &contention->facts, fact);
    LIST_PUSH(arena, &contention->remedies, remedy);
    LIST_PUSH(arena, &contention->evidence, result->id);
}

static void weigh(struct contention *contention, const struct result *result,
                  const struct result *usual, const char *what, const char *remedy)
{
    const struct finder *finder = contention->finder;
    if (!result || !exceeds_steadily(result, usual, CONTENTION_RATIO, CONTENTION_NS))
        return;

    add_fact(contention, result,
             say(finder, "%s takes %s instead of %s.", what, DURATION(result->median),
                 DURATION(usual->median)),
             remedy);
    LIST_PUSH(finder->arena, &contention->evidence, usual->id);
    contention->worst_loss_ns = fmax(contention->worst_loss_ns, result->median - usual->median);
}

/* Counts of threads beyond the cores are passed over, since they would measure the scheduler. On a
 * CPU device, the kernels need half of the cores. */
static void weigh_threads(struct contention *contention, const struct result *alone)
{
    const struct finder *finder = contention->finder;
    double most_threads = finder->host->cpu_count;
    if (string_equal(finder->device->identity.type, "cpu"))
        most_threads /= 2;

    const struct result *most = NULL;
    FOR_EACH (const struct result, point, &finder->device->results)
        if (is_in_series(point, "contention.threads") && point->x > 1 && point->x <= most_threads)
            most = point;

    if (most)
        weigh(contention, most, alone, say(finder, "From each of %s a launch", most->label),
              "Launch from one thread where latency matters.");
}

static void weigh_queue(struct contention *contention, const struct result *alone)
{
    const struct finder *finder = contention->finder;
    const struct result *beside = result_of(finder, "contention.beside_queue");
    const double urgent_ns = median_of(finder, "contention.beside_queue_priority");

    const char *remedy = "Do not count on a second queue to overtake a long kernel.";
    if (beside && helped(beside->median, urgent_ns))
        remedy = say(finder, "Give the urgent queue CL_QUEUE_PRIORITY_HIGH_KHR: %s here.",
                     change_text(finder, beside->median, urgent_ns));
    weigh(contention, beside, alone, "Beside a long kernel in another queue a launch", remedy);
}

static void weigh_devices(struct contention *contention)
{
    const struct finder *finder = contention->finder;
    weigh(contention, result_of(finder, "contention.two_devices"),
          result_of(finder, "contention.two_queues"), "Across two devices a dependent pair",
          "Keep dependent kernels on one device.");

    const struct result *at_once = result_of(finder, "contention.two_devices_at_once");
    if (at_once && at_once->median >= SERIAL_RATIO)
        add_fact(contention, at_once,
                 say(finder,
                     "Two devices hardly overlap: at once they take %s times as long as one.",
                     TIMES(at_once->median)),
                 "Check whether a context and a thread for each device do better.");
}

static void find(const struct finder *finder)
{
    const struct result *alone = result_of(finder, "contention.alone");
    struct contention contention = {finder};
    weigh_threads(&contention, alone);
    weigh_queue(&contention, alone);
    weigh(&contention, result_of(finder, "contention.beside_process"), alone,
          "Beside another process a launch", "Keep other processes off the device.");
    weigh_devices(&contention);
    if (contention.facts.count == 0)
        return;

    const struct finding finding = {
        .id = "contention",
        .summary = strings_join(finder->arena, &contention.facts, " "),
        .advice = strings_join(finder->arena, &contention.remedies, " "),
        .time_lost_ns = RANKING_LAUNCHES * contention.worst_loss_ns,
    };
    add_finding(finder, finding, strings_join(finder->arena, &contention.evidence, ","));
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
