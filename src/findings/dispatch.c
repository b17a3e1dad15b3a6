/* Launches that are slow to start: all of them, or the first. */
#include <math.h>

#include "findings/inquiry.h"

#define SLOW_DISPATCH_NS (50 * NS_PER_US)
#define SLOW_ROUND_TRIP_NS (150 * NS_PER_US)
#define WARM_UP_RATIO 1.5
#define WARM_UP_NS (250 * NS_PER_US)

static const char *dispatch_advice(const struct inquiry *inquiry)
{
    const double each_ns = median_of(inquiry, "sync.each");
    const double once_ns = median_of(inquiry, "sync.once");
    const char *batching =
        helped(each_ns, once_ns)
            ? say(inquiry, "Enqueue many launches before waiting: %s a launch here. ",
                  change_text(inquiry, each_ns, once_ns))
            : "";
    return say(
        inquiry,
        "%sCheck for a newer driver: save this report, upgrade, and run `cllatency check` on it.",
        batching);
}

static const char *larger_phase(const struct inquiry *inquiry)
{
    const double first_ns = median_of(inquiry, "launch.queued_to_submit");
    const double second_ns = median_of(inquiry, "launch.submit_to_start");
    if (isnan(first_ns) || isnan(second_ns))
        return "";
    return say(inquiry, " Of that, %s is %s.", DURATION(fmax(first_ns, second_ns)),
               first_ns > second_ns ? "QUEUED to SUBMIT" : "SUBMIT to START");
}

void find_slow_dispatch(const struct inquiry *inquiry)
{
    const struct result *round_trip = result_of(inquiry, "launch.round_trip");
    if (!round_trip)
        return;
    const double dispatch_ns = median_of(inquiry, "launch.queued_to_start");
    struct finding finding = {.id = "slow_dispatch", .advice = dispatch_advice(inquiry)};
    if (dispatch_ns >= SLOW_DISPATCH_NS) {
        finding.summary =
            say(inquiry, "A launch waits %s before its kernel starts, in a round trip of %s.%s",
                DURATION(dispatch_ns), DURATION(round_trip->median), larger_phase(inquiry));
        finding.time_lost_ns = RANKING_LAUNCHES * dispatch_ns;
        add_finding(inquiry, finding,
                    "launch.queued_to_start,launch.queued_to_submit,launch.submit_to_start,launch."
                    "round_trip");
        return;
    }
    /* Without stamps, only a kernel known to be short shows that the time is the launch's. */
    const bool is_short =
        !string_equal(properties_text(&round_trip->parameters, "kernel"), "delay") &&
        properties_number(&round_trip->parameters, "items") <= 4096;
    if (isnan(dispatch_ns) && is_short && round_trip->median >= SLOW_ROUND_TRIP_NS) {
        finding.summary = say(inquiry,
                              "A launch of a tiny kernel takes %s. Without sound stamps, that "
                              "cannot be split into phases.",
                              DURATION(round_trip->median));
        finding.time_lost_ns = RANKING_LAUNCHES * round_trip->median;
        add_finding(inquiry, finding, "launch.round_trip");
    }
}

void find_warm_up(const struct inquiry *inquiry)
{
    const double cached_ns = median_of(inquiry, "cold.cached.first_launch");
    const double uncached_ns = median_of(inquiry, "cold.uncached.first_launch");
    const double second_ns = median_of(inquiry, "cold.cached.second_launch");
    const double threshold_ns = fmax(WARM_UP_RATIO * second_ns, second_ns + WARM_UP_NS);
    if (!(cached_ns >= threshold_ns || uncached_ns >= threshold_ns))
        return;
    const char *uncached =
        helped(uncached_ns, cached_ns)
            ? say(inquiry, " (%s with an empty kernel cache)", DURATION(uncached_ns))
            : "";
    const double first_ns = cached_ns >= threshold_ns ? cached_ns : uncached_ns;
    add_finding(
        inquiry,
        (struct finding){
            .id = "warm_up",
            .summary = say(inquiry, "A process's first launch takes %s%s, and its second %s.",
                           DURATION(cached_ns), uncached, DURATION(second_ns)),
            .advice =
                say(inquiry,
                    "Launch each kernel once before anything that is timed or urgent: %s here.",
                    change_text(inquiry, first_ns, second_ns)),
            .time_lost_ns = first_ns - second_ns,
        },
        "cold.cached.first_launch,cold.uncached.first_launch,cold.cached.second_launch");
}
