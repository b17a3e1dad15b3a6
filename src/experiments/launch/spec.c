#include "experiments/spec.h"

#include "experiments/phases.h"

static const struct parameter parameters[] = {
    {"launch.kernel", "copy", "the kernel", TYPE_CHOICE, USE_DEFINES,
     .choices = "copy,delay,empty"},
    {"launch.items", "1024", "items in a launch", TYPE_COUNT, USE_DEFINES, 1, 0x1p26},
    {"launch.group_size", "64", "items in a group", TYPE_COUNT, USE_DEFINES, 1, MOST_GROUP_SIZE},
    {"launch.delay", "100us", "duration of the delay kernel", TYPE_DURATION, USE_DEFINES, 0,
     LONGEST_DELAY_NS},
    /* Fewer than twenty give no median to speak of. */
    {"launch.samples", "1000", "launches", TYPE_COUNT, USE_SAMPLES, 1, MOST_SAMPLES,
     .soft_least = 20},
    {"launch.warm_up", "20", "untimed launches first", TYPE_COUNT, USE_LENGTH, 2, 1e6},
    {0},
};

static MUST_CHECK bool check(const struct properties *values, struct error *error)
{
    return check_whole_groups(values, "launch.items", "launch.group_size", error);
}

static struct cost estimate(const struct properties *values, const struct speed_profile *speed)
{
    const double samples = properties_number(values, "launch.samples");
    const double launches =
        samples + properties_number(values, "launch.warm_up") + WARM_UP_LAUNCHES;
    const double each_ns =
        speed->copy_ns + delay_if_chosen(values, "launch.kernel", "launch.delay");
    return (struct cost){launches * each_ns, samples * (ROW_VALUES + 7)};
}

static void declare_results(const struct declaring *out)
{
    declare(out,
            (struct declaration){"round trip",
                                 "From before the enqueue call until clFinish returns",
                                 .role = ROLE_PRIMARY},
            "launch.round_trip");
    declare_phases(out, (struct phased_launch){"", "launch.round_trip", "launch", .period = 1});
    declare(out,
            (struct declaration){"enqueue call", "The host's time inside clEnqueueNDRangeKernel",
                                 .role = ROLE_PRIMARY, .wait = WAIT_NONE},
            "launch.enqueue");
}

const struct experiment_spec launch_spec = {
    .name = "launch",
    .question = "Where does one launch's time go?",
    .answers = {"launch.round_trip", "launch.queued_to_start"},
    .method_version = 1,
    .parameters = parameters,
    .probe = PROBE_COPY,
    .is_essential = true,
    .estimate = estimate,
    .declare = declare_results,
    .check = check,
};
