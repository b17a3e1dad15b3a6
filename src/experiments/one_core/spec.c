/* `one_core` asks what a CPU's driver itself costs. Its results are for comparisons, and it gives
 * no advice, since no program would run a CPU device on one core. */
#include "experiments/spec.h"

static const struct parameter parameters[] = {
    {"one_core.samples", "1000", "launches for each result", SAMPLE_COUNT},
    {"one_core.launches", "10", "launches before waiting once", TYPE_COUNT, USE_DEFINES, 2, 1e4},
    {0},
};

static struct cost estimate(const struct properties *values, const struct speed_profile *speed)
{
    const double samples = properties_number(values, "one_core.samples");
    const double length = properties_number(values, "one_core.launches");
    const double batches = 1 + samples / length;
    const double commands = 2 * samples + length + 2 * batches + 4 * WARM_UP_LAUNCHES;
    return (struct cost){commands * speed->launch_ns, samples + 3 * batches};
}

static void declare_results(const struct declaring *out)
{
    DECLARE(out, "one_core.each", "launch, waiting after each",
            "A launch and clFinish, with all threads on one core", .role = ROLE_PRIMARY,
            .series = "one_core");
    DECLARE(out, "one_core.once", "launch, waiting once",
            "A short batch of launches and one clFinish, per launch", .role = ROLE_PRIMARY,
            .series = "one_core");
    DECLARE(out, "one_core.enqueue", "enqueue only",
            "The enqueue calls of that batch alone, per launch", .role = ROLE_PRIMARY,
            .wait = WAIT_NONE, .series = "one_core");
    DECLARE(out, "one_core.transfer", "write and read, 8 B",
            "A blocking write and a blocking read, with all threads on one core",
            .wait = WAIT_OTHER, .series = "one_core");
}

const struct experiment_spec one_core_spec = {
    .name = "one_core",
    .question = "What does a CPU's driver cost with all its threads on one core?",
    .answers = {"one_core.each", "one_core.once"},
    .method_version = 1,
    .parameters = parameters,
    .placement = PLACE_ONE_CORE,
    .estimate = estimate,
    .declare = declare_results,
};
