#include "experiments/soak/soak.h"

#include <math.h>

#define USUAL_DURATION_NS (30 * NS_PER_S)

static const struct parameter parameters[] = {
    {"soak.duration", "30s", "how long a process launches, outside --budget", TYPE_DURATION,
     USE_DEFINES, 100 * NS_PER_MS, 7 * 24 * 3600 * NS_PER_S},
    {"soak.processes", "1", "processes that do so; unless set, all that fit in 30 s", TYPE_COUNT,
     USE_SELECTS, 1, 1000},
    {0},
};

static void fit_defaults(const struct fitting *fitting)
{
    const double duration_ns = properties_number(fitting->values, "soak.duration");
    clamp_count(fitting, "soak.processes", floor(USUAL_DURATION_NS / duration_ns), INFINITY);
}

/* No count of it could shrink, so it takes no part of the budget. */
static struct cost estimate(const struct properties *values, const struct speed_profile *speed)
{
    (void)values;
    (void)speed;
    return (struct cost){0, 2 * SLICES_AT_AN_END * BLOCK_LAUNCHES + SOAK_SLICES + 2 * MOST_STALLS};
}

static struct declaration info(const char *label, const char *description)
{
    return (struct declaration){label, description, .role = ROLE_INFO, .series = label};
}

static void declare_results(const struct declaring *out)
{
    declare(out,
            (struct declaration){"at first",
                                 "A launch with an event, clFinish and the event's release, in the "
                                 "first tenth of the time",
                                 .series = "soak"},
            "soak.first");
    declare(out, (struct declaration){"at last", "The same in the last tenth", .series = "soak"},
            "soak.last");
    declare(out,
            (struct declaration){"growth a launch",
                                 "How much the process's resident memory grows, for each launch",
                                 .unit = UNIT_BYTES, .wait = WAIT_NONE, .series = "soak.memory"},
            "soak.memory_growth");

    declare(out, info("throughout", "The median launch of each hundredth of the time, in order"),
            "soak.course");
    declare(out, info("stalls", "Each launch that took over 1 ms and 20 times the usual"),
            "soak.stall");
    declare(out, info("between stalls", "From the beginning of one stall to that of the next"),
            "soak.between_stalls");
}

const struct experiment_spec soak_spec = {
    .name = "soak",
    .question = "Does it stay this fast?",
    .answers = {"soak.last", "soak.memory_growth"},
    .method_version = 1,
    .parameters = parameters,
    .placement = PLACE_APART,
    .is_on_request = true,
    .processes_key = "soak.processes",
    .estimate = estimate,
    .declare = declare_results,
    .fit_defaults = fit_defaults,
};
