/* Plays the steady part once, step by step, with one change to the program or none. */
#include "trace/analysis/replay/replay.h"

#include <math.h>

/* The cost of a wait for a command that has already completed. */
#define IDLE_WAIT_NS 500.0

/* An enqueue call that takes more than so many usual ones does other work too. */
#define LONGEST_PLAIN_ENQUEUE 10.0

/* The host may have been this much slower than when the costs were measured. */
#define MOST_HOST_SLOWNESS 1.5

/* Times are counted from the beginning of the steady part. */
struct playing {
    const struct replay *replay;
    struct what_if what_if;
    bool is_traced;
    double host_ns;
    double device_ns;  /* When the host could know all commands so far to be done. */
    double backlog_ns; /* The same for those before the steady part. */
    double merged_work_ns;
    bool has_merged;       /* The latest command was left out. */
    bool has_new_object;   /* One was allocated since the latest command. */
    bool has_skipped_wait; /* One was left out since the latest command. */
};

/* By the host's clock; NaN without stamps. */
static double observed_end_ns(const struct timeline *timeline, size_t position)
{
    const struct timed_command *timed = &timeline->commands.items[position];
    return (double)(timed->command->row.host_begin - timeline->steady.begin_ns) +
           timeline_phase(timed, STAMP_QUEUED, STAMP_END, NULL);
}

static bool is_named(const struct playing *playing, const struct timed_command *timed)
{
    return timed && playing->replay->is_named[timed->command->row.name];
}

static bool is_left_out(const struct playing *playing, const struct timed_command *timed)
{
    if (playing->what_if.mend == MEND_SHORT_KERNELS)
        return !playing->has_merged && is_named(playing, timed) &&
               is_named(playing, timeline_next(timed));
    return playing->what_if.mend == MEND_SMALL_TRANSFERS && transfer_is_avoidable(timed);
}

/* A CPU device may take the caller's core, and run the command before the call returns. */
static double work_within_call_ns(const struct timed_command *timed)
{
    const double until_end_ns = timeline_phase(timed, STAMP_QUEUED, STAMP_END, NULL);
    if (isnan(until_end_ns) || until_end_ns > timeline_enqueue_ns(timed))
        return 0;
    return fmax(timeline_phase(timed, STAMP_START, STAMP_END, NULL), 0);
}

static double enqueue_ns(const struct playing *playing, const struct timed_command *timed)
{
    const struct launch_costs *costs = &playing->replay->costs;
    const double profiled_ns = fmax(costs->enqueue_ns + costs->event_host_ns, 1);
    const bool pays = timed->command->pays_for_profiling;

    /* A blocking call counts as one enqueue call here. The rest of its time is played as a wait. */
    double time_ns = timeline_enqueue_ns(timed);
    if (timed->command->blocking)
        time_ns = fmin(time_ns, pays ? profiled_ns : costs->enqueue_ns);
    else if (time_ns > LONGEST_PLAIN_ENQUEUE * profiled_ns)
        time_ns -= work_within_call_ns(timed);

    if (pays && !playing->is_traced)
        time_ns -= costs->event_host_ns * fmin(time_ns / profiled_ns, MOST_HOST_SLOWNESS);

    /* Without the wait, the driver has had no time to fall asleep. */
    if (playing->has_skipped_wait && playing->host_ns < playing->device_ns + costs->waking_ns)
        time_ns -=
            costs->waking_ns * fmin(time_ns / fmax(costs->enqueue_ns, 1), MOST_HOST_SLOWNESS);

    return time_ns;
}

/* The part of an enqueue call that went into allocating: drivers defer that until a buffer's first
 * use. A call may also be long because a CPU device's work had its core, so that work is deducted.
 */
static double deferred_allocation_ns(const struct playing *playing, const struct load *load,
                                     double call_ns)
{
    if (!playing->has_new_object)
        return 0;

    const double earlier_work_ns = fmax(playing->device_ns - playing->host_ns, 0);
    const double launch_ns = MOST_HOST_SLOWNESS * playing->replay->costs.round_trip_ns;
    return fmax(call_ns - earlier_work_ns - (double)load->work_ns - launch_ns, 0);
}

/* The enqueue call, which took `call_ns`, has just ended. */
static void run_on_device(struct playing *playing, const struct timed_command *timed,
                          const struct load *load, double call_ns)
{
    const struct launch_costs *costs = &playing->replay->costs;
    const enum mend mend = playing->what_if.mend;
    double latency_ns = costs->round_trip_ns - fmin(call_ns, costs->enqueue_ns);
    double period_ns = costs->period_ns;

    if (playing->is_traced && timed->command->pays_for_profiling) {
        latency_ns += costs->event_device_ns;
        period_ns += costs->event_device_ns;
    }

    latency_ns *= playing->replay->slowness;
    period_ns *= playing->replay->slowness;
    if (mend != MEND_CROSSINGS)
        period_ns += (double)load->crossing_ns;

    if (mend != MEND_FLUSHES && mend != MEND_OWN_WORK)
        latency_ns += (double)load->held_ns;

    playing->device_ns = fmax(playing->device_ns + period_ns, playing->host_ns + latency_ns);
    playing->device_ns += (double)load->first_ns + (double)load->work_ns + playing->merged_work_ns;
    playing->merged_work_ns = 0;
}

static void play_command(struct playing *playing, const struct timed_command *timed)
{
    const struct replay *replay = playing->replay;
    const size_t index = timeline_position(timed) - replay->timeline->steady.first;
    const struct load *load = &replay->workload.loads[index];

    const double call_ns = enqueue_ns(playing, timed);
    const double making_ns = deferred_allocation_ns(playing, load, call_ns);
    playing->has_new_object = playing->has_skipped_wait = false;
    if (playing->what_if.mend != MEND_HOST_CALLS)
        playing->host_ns += making_ns;

    playing->has_merged = is_left_out(playing, timed);
    if (playing->has_merged) {
        playing->merged_work_ns += timed->kind == COMMAND_KERNEL ? (double)load->work_ns : 0;
        return;
    }

    playing->host_ns += call_ns - making_ns;
    run_on_device(playing, timed, load, call_ns);
    replay->done_ns[index] = playing->device_ns;
}

/* NaN for a command that is left out, or is another thread's. */
static double done_ns(const struct playing *playing, size_t position)
{
    const struct steady_part *steady = &playing->replay->timeline->steady;
    if (position < steady->first)
        return playing->backlog_ns;
    return position < steady->end ? playing->replay->done_ns[position - steady->first]
                                  : (double)NAN;
}

static void play_wait(struct playing *playing, const struct timed_command *latest_kernel,
                      double until_ns, double observed_ns)
{
    if (playing->what_if.mend == MEND_WAITS && is_named(playing, latest_kernel))
        playing->has_skipped_wait = true;
    else
        playing->host_ns = fmax(playing->host_ns + fmin(observed_ns, IDLE_WAIT_NS), until_ns);
}

static void play_call(struct playing *playing, const struct step *step,
                      const struct timed_command *latest_kernel)
{
    const struct traced_call *call = step->call;
    playing->has_new_object |= step->activity == HOST_ALLOCATIONS;

    if (!call_is_wait(call->kind) || call->awaited == 0 ||
        call->device != playing->replay->timeline->stream->device) {
        if (playing->what_if.mend != MEND_HOST_CALLS || !activity_makes_objects(step->activity))
            playing->host_ns += step->time_ns;
    } else {
        play_wait(playing, latest_kernel, done_ns(playing, call->awaited - 1), step->time_ns);
    }
}

static void play_own_work(struct playing *playing, double time_ns, double recorder_ns)
{
    if (playing->what_if.mend != MEND_OWN_WORK)
        playing->host_ns += fmax(time_ns - (playing->is_traced ? 0 : recorder_ns), 0);
}

static double play_steps(struct playing *playing)
{
    const struct timeline *timeline = playing->replay->timeline;
    const struct timed_command *latest_kernel = NULL;
    int64_t reached_ns = timeline->steady.begin_ns;
    struct step step;

    for (struct steps steps = steps_of_steady_thread(timeline); steps_next(&steps, &step);) {
        play_own_work(playing, (double)(step.end_ns - reached_ns) - step.time_ns,
                      step.caller.recorder_ns);
        reached_ns = step.end_ns;
        if (step.call) {
            play_call(playing, &step, latest_kernel);
            continue;
        }

        play_command(playing, step.command);
        if (step.command->kind == COMMAND_KERNEL)
            latest_kernel = step.command;
        if (step.activity == HOST_WAITS && !playing->has_merged)
            play_wait(playing, latest_kernel, playing->device_ns, 0);
    }

    play_own_work(playing, (double)(timeline->steady.end_ns - reached_ns), 0);
    return fmax(playing->host_ns, playing->device_ns);
}

static double play(const struct replay *replay, struct what_if what_if, bool is_traced)
{
    const struct timeline *timeline = replay->timeline;
    const struct steady_part *steady = &timeline->steady;
    const struct traced_names *names = &timeline->stream->names;

    for (size_t i = 0; i < names->count; i++)
        replay->is_named[i] = strings_has(&what_if.kernels, names->items[i].text);
    for (size_t i = 0; i < steady->end - steady->first; i++)
        replay->done_ns[i] = NAN;

    struct playing playing = {replay, what_if, is_traced};
    if (steady->first > 0)
        playing.backlog_ns = fmax(observed_end_ns(timeline, steady->first - 1), 0);
    playing.device_ns = playing.backlog_ns;
    return play_steps(&playing);
}

bool replay_begin(struct arena *arena, const struct timeline *timeline, struct launch_costs costs,
                  struct replay *replay)
{
    *replay = (struct replay){
        .timeline = timeline,
        .costs = costs,
        .workload = device_load_of(arena, timeline, &costs),
        .slowness = 1,
        .done_ns =
            arena_alloc(arena, timeline->steady.end - timeline->steady.first, sizeof(double)),
        .is_named = arena_alloc(arena, timeline->stream->names.count, sizeof(bool)),
    };
    return replay->workload.loads && replay->done_ns && replay->is_named;
}

double replay_observed_ns(const struct replay *replay)
{
    const struct steady_part *steady = &replay->timeline->steady;
    return fmax((double)(steady->end_ns - steady->begin_ns),
                observed_end_ns(replay->timeline, steady->end - 1));
}

double replay_traced_ns(const struct replay *replay)
{
    return play(replay, (struct what_if){MEND_NOTHING}, true);
}

double replay_untraced_ns(const struct replay *replay, struct what_if what_if)
{
    return play(replay, what_if, false);
}
