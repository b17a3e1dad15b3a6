#include "experiments/spec.h"

static const struct parameter parameters[] = {
    {"one_core.samples", "1000", "launches for each result", TYPE_COUNT, USE_SAMPLES, 1,
     MOST_SAMPLES},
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

static struct declaration primary(const char *label, const char *description, enum wait_way wait)
{
    return (struct declaration){label, description, .role = ROLE_PRIMARY, .wait = wait,
                                .series = "one_core"};
}

static void declare_results(const struct declaring *out)
{
    declare(out,
            primary("wait after each", "A launch and clFinish, with all threads on one core",
                    WAIT_FINISH),
            "one_core.each");
    declare(
        out,
        primary("wait once", "A short batch of launches and one clFinish, per launch", WAIT_FINISH),
        "one_core.once");
    declare(out,
            primary("enqueue only", "The enqueue calls of that batch alone, per launch", WAIT_NONE),
            "one_core.enqueue");

    const struct declaration transfer = {
        .label = "write and read, 8 B",
        .description = "A blocking write and a blocking read, with all threads on one core",
        .wait = WAIT_OTHER,
        .series = "one_core",
    };
    declare(out, transfer, "one_core.transfer");
}

const struct experiment_spec one_core_spec = {
    .name = "one_core",
    .question = "What does a CPU's driver itself cost, without the scheduler?",
    .answers = {"one_core.each", "one_core.once"},
    .method_version = 1,
    .parameters = parameters,
    .placement = PLACE_ONE_CORE,
    .estimate = estimate,
    .declare = declare_results,
};
