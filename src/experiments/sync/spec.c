#include "experiments/spec.h"

static const struct parameter parameters[] = {
    {"sync.kernel", "empty", "the kernel", TYPE_CHOICE, USE_DEFINES, .choices = "empty,delay"},
    {"sync.delay", "100us", "duration of the delay kernel", TYPE_DURATION, USE_DEFINES, 0,
     LONGEST_DELAY_NS},
    {"sync.samples", "1000", "launches for each and every_N", TYPE_COUNT, USE_SAMPLES, 1,
     MOST_SAMPLES},
    {"sync.launches", "1000", "launches before waiting once", TYPE_COUNT, USE_LENGTH, 2, 1e5},
    {"sync.batches", "20", "times to wait once", TYPE_COUNT, USE_SAMPLES, 1, MOST_SAMPLES},
    {"sync.every", "10,100", "the N of every_N", TYPE_COUNTS, USE_SELECTS, 2, 1e5},
    {"sync.wait_samples", "200", "launches for wait_event, poll and callback", TYPE_COUNT,
     USE_SAMPLES, 1, MOST_SAMPLES},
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

static struct declaration primary(const char *label, const char *description)
{
    return (struct declaration){label, description, .role = ROLE_PRIMARY, .series = "sync"};
}

static struct declaration way(const char *label, const char *description, enum wait_way wait)
{
    return (struct declaration){label, description, .wait = wait, .series = "sync"};
}

static void declare_every(const struct declaring *out, size_t length)
{
    const struct declaration every = {
        .label = arena_format(out->arena, "wait after every %zu", length),
        .description =
            arena_format(out->arena, "%zu launches and one clFinish, per launch", length),
        .series = "sync",
        .status =
            length > parameter_count(out->values, "sync.samples") ? RESULT_SKIPPED : RESULT_OK,
        .reason = "more launches than sync.samples allows",
    };
    declare(out, every, "sync.every_%zu", length);
}

static void declare_results(const struct declaring *out)
{
    declare(out, primary("wait after each", "A launch and clFinish"), "sync.each");
    const struct number_set every = parameter_items(out->values, "sync.every");
    for (size_t i = 0; i < every.count; i++)
        declare_every(out, (size_t)every.items[i]);
    declare(out, primary("wait once", "A long batch of launches and one clFinish, per launch"),
            "sync.once");
    declare(out,
            way("enqueue only", "The enqueue calls of that batch alone, per launch", WAIT_NONE),
            "sync.enqueue_only");

    declare(out, way("clWaitForEvents", "A launch with an event, and clWaitForEvents", WAIT_EVENT),
            "sync.wait_event");
    declare(out,
            way("polling", "A launch with an event, clFlush, and polling its status", WAIT_OTHER),
            "sync.poll");
    declare(out,
            way("callback", "A launch with an event, clFlush, and a callback that wakes the host",
                WAIT_OTHER),
            "sync.callback");
}

const struct experiment_spec sync_spec = {
    .name = "sync",
    .question = "Wait after each launch, or once? How?",
    .answers = {"sync.each", "sync.once"},
    .method_version = 1,
    .parameters = parameters,
    /* After its first callback, NVIDIA's driver takes 2 µs longer over every launch. */
    .deferred = "sync.callback",
    .estimate = estimate,
    .declare = declare_results,
    .fit_device = fit_device,
};
