/* `launch` asks where one launch's round trip goes, by the driver's stamps. */
#include <math.h>

#include "experiments/spec.h"

static const struct parameter parameters[] = {
    {"launch.kernel", "copy", "the kernel", TYPE_CHOICE, USE_DEFINES,
     .choices = "copy,delay,empty"},
    {"launch.items", "1024", "items in a launch", TYPE_COUNT, USE_DEFINES, 1, 0x1p26},
    {"launch.group_size", "64", "items in a group", GROUP_SIZE},
    {"launch.delay", "100us", "duration of the delay kernel", DELAY_FROM(0)},
    /* Fewer than twenty give no median to speak of. */
    {"launch.samples", "1000", "launches", SAMPLE_COUNT, .soft_least = 20},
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
    DECLARE(out, "launch.round_trip", "round trip",
            "From before the enqueue call until clFinish returns", .role = ROLE_PRIMARY);
    declare_phases(out, (struct phased_launch){"", "launch.round_trip", "launch", .period = 1});
    DECLARE(out, "launch.enqueue", "enqueue call", "The host's time inside clEnqueueNDRangeKernel",
            .role = ROLE_PRIMARY, .wait = WAIT_NONE);
}

#define SLOW_DISPATCH_NS (50 * NS_PER_US)
#define SLOW_ROUND_TRIP_NS (150 * NS_PER_US)

static const char *dispatch_advice(const struct finder *finder)
{
    const char *upgrade =
        "Check for a newer driver: save this report, upgrade, and run `cllatency check` on it.";
    const double each_ns = median_of(finder, "sync.each");
    const double once_ns = median_of(finder, "sync.once");
    if (!helped(each_ns, once_ns))
        return upgrade;
    return say(finder, "Enqueue many launches before waiting: %s a launch here. %s",
               change_text(finder, each_ns, once_ns), upgrade);
}

static const char *larger_phase(const struct finder *finder)
{
    const double first_ns = median_of(finder, "launch.queued_to_submit");
    const double second_ns = median_of(finder, "launch.submit_to_start");
    if (isnan(first_ns) || isnan(second_ns))
        return "";
    return say(finder, " Of that, %s is %s.", DURATION(fmax(first_ns, second_ns)),
               first_ns > second_ns ? "QUEUED to SUBMIT" : "SUBMIT to START");
}

static bool has_tiny_kernel(const struct result *round_trip)
{
    return !string_equal(properties_text(&round_trip->parameters, "kernel"), "delay") &&
           properties_number(&round_trip->parameters, "items") <= 4096;
}

static void find_slow_dispatch(const struct finder *finder, const struct result *round_trip)
{
    const double dispatch_ns = median_of(finder, "launch.queued_to_start");
    struct finding finding = {.id = "slow_dispatch", .advice = dispatch_advice(finder)};
    if (dispatch_ns >= SLOW_DISPATCH_NS) {
        finding.summary =
            say(finder, "A launch waits %s before its kernel starts, in a round trip of %s.%s",
                DURATION(dispatch_ns), DURATION(round_trip->median), larger_phase(finder));
        finding.time_lost_ns = RANKING_LAUNCHES * dispatch_ns;
        add_finding(finder, finding,
                    "launch.queued_to_start,launch.queued_to_submit,launch.submit_to_start,"
                    "launch.round_trip");
    }
    if (!isnan(dispatch_ns))
        return;

    const double arrival_ns = median_of(finder, "arrival.seen");
    if (arrival_ns >= SLOW_DISPATCH_NS) {
        finding.summary = say(finder, "A launch takes %s until its kernel runs, without profiling.",
                              DURATION(arrival_ns));
        finding.time_lost_ns = RANKING_LAUNCHES * arrival_ns;
        add_finding(finder, finding, "arrival.seen,launch.round_trip");
        return;
    }

    /* Without stamps, the launch can be blamed only if the kernel is known to be short. */
    if (has_tiny_kernel(round_trip) && round_trip->median >= SLOW_ROUND_TRIP_NS) {
        finding.summary = say(finder,
                              "A launch of a tiny kernel takes %s. Without sound stamps, that "
                              "cannot be split into phases.",
                              DURATION(round_trip->median));
        finding.time_lost_ns = RANKING_LAUNCHES * round_trip->median;
        add_finding(finder, finding, "launch.round_trip");
    }
}

static void find(const struct finder *finder)
{
    const struct result *round_trip = result_of(finder, "launch.round_trip");
    if (round_trip) {
        find_slow_dispatch(finder, round_trip);
        find_two_modes(finder, round_trip);
    }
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
    .find = find,
    .check = check,
};
