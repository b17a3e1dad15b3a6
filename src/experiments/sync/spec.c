/* `sync` asks what it costs to wait after each launch rather than once, and each way to wait. */
#include "experiments/spec.h"

static const struct parameter parameters[] = {
    {"sync.kernel", "empty", "the kernel", TYPE_CHOICE, USE_DEFINES, .choices = "empty,delay"},
    {"sync.delay", "100us", "duration of the delay kernel", DELAY_FROM(0)},
    {"sync.samples", "1000", "launches for each and every_N", SAMPLE_COUNT},
    {"sync.launches", "1000", "launches before waiting once", TYPE_COUNT, USE_LENGTH, 2, 1e5},
    {"sync.batches", "20", "times to wait once", SAMPLE_COUNT},
    {"sync.every", "10,100", "the N of every_N", TYPE_COUNTS, USE_SELECTS, 2, 1e5},
    {"sync.wait_samples", "200", "launches for wait_event, poll and callback", SAMPLE_COUNT},
    {0},
};

static void fit_device(const struct fitting *fitting, const struct speed_profile *speed)
{
    const double delay_ns = delay_if_chosen(fitting->values, "sync.kernel", "sync.delay");
    clamp_count(fitting, "sync.launches", 0, LONGEST_BATCH_NS / (speed->launch_ns + delay_ns));
}

static struct cost estimate(const struct properties *values, const struct speed_profile *speed)
{
    const double batchings = 1 + (double)parameter_length(values, "sync.every");
    const double samples = batchings * properties_number(values, "sync.samples") +
                           3 * properties_number(values, "sync.wait_samples");
    const double batches = properties_number(values, "sync.batches");
    const double launches =
        samples + batches * properties_number(values, "sync.launches") + 5 * WARM_UP_LAUNCHES;

    const double delay_ns = delay_if_chosen(values, "sync.kernel", "sync.delay");
    return (struct cost){launches * (speed->launch_ns + delay_ns) + DELAY_CHECK_LAUNCHES * delay_ns,
                         samples + 2 * batches};
}

static void declare_every(const struct declaring *out, size_t length)
{
    const bool is_too_long = length > parameter_count(out->values, "sync.samples");
    DECLARE(out, FORMAT(out, "sync.every_%zu", length),
            FORMAT(out, "launch, waiting after %zu", length),
            FORMAT(out, "%zu launches and one clFinish, per launch", length), .series = "sync",
            .status = is_too_long ? RESULT_SKIPPED : RESULT_OK,
            .reason = "more launches than sync.samples allows");
}

static void declare_results(const struct declaring *out)
{
    DECLARE(out, "sync.each", "launch, waiting after each", "A launch and clFinish",
            .role = ROLE_PRIMARY, .series = "sync");
    const struct number_set every = parameter_items(out->values, "sync.every");
    for (size_t i = 0; i < every.count; i++)
        declare_every(out, (size_t)every.items[i]);
    DECLARE(out, "sync.once", "launch, waiting once",
            "A long batch of launches and one clFinish, per launch", .role = ROLE_PRIMARY,
            .series = "sync");
    DECLARE(out, "sync.enqueue_only", "enqueue only",
            "The enqueue calls of that batch alone, per launch", .wait = WAIT_NONE,
            .series = "sync");

    DECLARE(out, "sync.wait_event", "clWaitForEvents",
            "A launch with an event, and clWaitForEvents", .wait = WAIT_EVENT, .series = "sync");
    DECLARE(out, "sync.poll", "polling", "A launch with an event, clFlush, and polling its status",
            .wait = WAIT_OTHER, .series = "sync");
    DECLARE(out, "sync.callback", "callback",
            "A launch with an event, clFlush, and a callback that wakes the host",
            .wait = WAIT_OTHER, .series = "sync");
}

static void find(const struct finder *finder)
{
    static const struct siblings batchings = {
        "sync_dominates",
        "A launch",
        {{"sync.each", "with a wait after each"},
         {"sync.once", "with one wait at the end", "Wait only where the host needs a result"}},
        .ratio = 3,
        .margin_ns = 5 * NS_PER_US,
        .share = 1,
    };
    find_worst_way(finder, &batchings);

    /* A host that polls takes a core from a CPU device, which is no fault of the driver's. */
    const bool is_cpu = string_equal(finder->device->identity.type, "cpu");
    const struct siblings waits = {
        "slow_wait",
        "A launch",
        {{"sync.each", "with clFinish", "Wait with clFinish"},
         {"sync.wait_event", "with clWaitForEvents", "Wait with clWaitForEvents"},
         {"sync.callback", "with a callback", "Wait for an event's callback"},
         {is_cpu ? NULL : "sync.poll", "with polling", "Poll the event's status"}},
        .margin_ns = 500 * NS_PER_US,
        ALIKE_WHEN_SOUND,
    };
    find_worst_way(finder, &waits);
}

const struct experiment_spec sync_spec = {
    .name = "sync",
    .question = "What does it cost to wait after each launch?",
    .answers = {"sync.each", "sync.once"},
    .method_version = 1,
    .parameters = parameters,
    /* After its first callback, NVIDIA's driver takes 2 µs longer over every launch. */
    .deferred = "sync.callback",
    .after_pause = "sync.callback",
    .estimate = estimate,
    .declare = declare_results,
    .find = find,
    .fit_device = fit_device,
};
