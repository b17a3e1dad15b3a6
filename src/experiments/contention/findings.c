#include "experiments/findings.h"

#include <math.h>

#define CONTENTION_RATIO 3.0
#define CONTENTION_NS (20 * NS_PER_US)
/* Two devices that take this long at once, over one alone, hardly overlap. */
#define SERIAL_RATIO 1.7

/* One finding tells of all that got in the way. */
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

/* More threads than cores would show the scheduler. A CPU device's kernels need cores too. */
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
                     number_fixed(at_once->median, 1).text),
                 "Check whether a context and a thread for each device do better.");
}

void contention_findings(const struct finder *finder)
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
