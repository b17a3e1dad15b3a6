/* Fits the model to the traced run, decides whether to believe it, and predicts with it. */
#include "trace/analysis/replay/replay.h"

#include <math.h>

/* A model within NEAR_SHARE of the program's time needs no fitting. One that is still more than
 * FAR_SHARE off after fitting is not believed. */
#define NEAR_SHARE 0.03
#define FAR_SHARE 0.2

#define MOST_SLOWNESS 16.0
#define MOST_UNKNOWN_SHARE 0.05
enum { HALVINGS = 9 };

/* Where the device's costs were not measured, the model still ranks the findings. */
static const struct launch_costs usual_costs = {
    .round_trip_ns = 15 * NS_PER_US, .period_ns = 4 * NS_PER_US, .enqueue_ns = 4 * NS_PER_US};

/* A real program's launches are dearer or cheaper than an empty kernel's in a tight loop. Finds the
 * slowness nearest to 1 at which the model takes as long as the program did, and gives that time.
 */
static double fit_slowness(struct replay *replay, double observed_ns)
{
    double model_ns = replay_traced_ns(replay);
    if (fabs(model_ns - observed_ns) <= NEAR_SHARE * observed_ns)
        return model_ns;

    const bool is_short = model_ns < observed_ns;
    const double wanted_ns = observed_ns * (is_short ? 1 - NEAR_SHARE : 1 + NEAR_SHARE);
    double low = is_short ? 1 : 1 / MOST_SLOWNESS;
    double high = is_short ? MOST_SLOWNESS : 1;

    for (int i = 0; i < HALVINGS; i++) {
        replay->slowness = sqrt(low * high);
        model_ns = replay_traced_ns(replay);
        if (model_ns < wanted_ns)
            low = replay->slowness;
        else
            high = replay->slowness;
    }
    return model_ns;
}

static const char *find_why_not(const struct fitted_replay *fitted, bool stamps_are_usable)
{
    const struct replay *replay = &fitted->replay;
    const struct timeline *timeline = replay->timeline;
    const double commands = (double)(timeline->steady.end - timeline->steady.first);

    if (!stamps_are_usable || timeline_has_wrapped(timeline) ||
        (double)replay->workload.unknown > MOST_UNKNOWN_SHARE * commands)
        return "the commands' durations are not known";
    if (timeline->stream->host.unseen_function)
        return "some commands may not have been recorded";
    if (timeline->stream->host.uses_several_devices)
        return "the program uses several devices";
    if ((double)timeline->steady.by_thread < (1 - MOST_UNKNOWN_SHARE) * commands)
        return "several threads enqueue";
    if (!replay->costs.are_measured)
        return "the cost of a launch was not measured on this device";
    if (fabs(1 / fitted->to_observed - 1) > FAR_SHARE)
        return "the recorded calls and commands do not account for the time";
    return NULL;
}

struct replays predict_prepare(struct arena *arena, const struct timelines *timelines,
                               struct launch_costs costs, bool stamps_are_usable)
{
    struct replays replays = {0};

    FOR_EACH (const struct timeline, timeline, timelines) {
        struct fitted_replay fitted = {0};
        if (timeline->steady.first == timeline->steady.end ||
            !replay_begin(arena, timeline, costs.are_measured ? costs : usual_costs,
                          &fitted.replay))
            continue;

        fitted.observed_ns = fmax(replay_observed_ns(&fitted.replay), 1);
        fitted.to_observed =
            fitted.observed_ns / fmax(fit_slowness(&fitted.replay, fitted.observed_ns), 1);
        fitted.untraced_ns = replay_untraced_ns(&fitted.replay, (struct what_if){MEND_NOTHING});
        fitted.why_not = find_why_not(&fitted, stamps_are_usable);
        LIST_PUSH(arena, &replays, fitted);
    }
    return replays;
}

/* A short-lived helper process that cannot be modelled does not prevent a prediction. */
const char *predict_why_not(const struct replays *replays)
{
    const char *why_not = "no command lies in the steady part";
    double all_ns = 0;
    double doubtful_ns = 0;

    FOR_EACH (const struct fitted_replay, fitted, replays) {
        all_ns += fitted->observed_ns;
        if (fitted->why_not) {
            doubtful_ns += fitted->observed_ns;
            why_not = fitted->why_not;
        }
    }
    return doubtful_ns >= MOST_UNKNOWN_SHARE * all_ns ? why_not : NULL;
}

static double if_believed(const struct replays *replays, double time_ns)
{
    return predict_why_not(replays) ? (double)NAN : round(time_ns);
}

double predict_untraced_ns(const struct replays *replays)
{
    double sum_ns = 0;
    FOR_EACH (const struct fitted_replay, fitted, replays)
        sum_ns += fitted->untraced_ns * fitted->to_observed;
    return if_believed(replays, sum_ns);
}

double predict_work_ns(const struct replays *replays)
{
    double sum_ns = 0;
    FOR_EACH (const struct fitted_replay, fitted, replays)
        sum_ns += fitted->replay.workload.work_ns;
    return if_believed(replays, sum_ns);
}

struct gain predict_gain(const struct replays *replays, struct what_if what_if)
{
    double sum_ns = 0;

    FOR_EACH (const struct fitted_replay, fitted, replays) {
        const double saved_ns = fitted->untraced_ns - replay_untraced_ns(&fitted->replay, what_if);

        /* The model leaves out the commands of other threads, which stay to be done. */
        const double most_ns = fitted->observed_ns - fitted->replay.workload.work_ns;
        sum_ns += fmax(fmin(saved_ns * fitted->to_observed, most_ns), 0);
    }
    return (struct gain){if_believed(replays, sum_ns), round(sum_ns)};
}
