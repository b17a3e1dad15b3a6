/* cross_queue_gap and needs_flush: two causes of a wait on the driver. */
#include "trace/analysis/findings/findings.h"

#include <math.h>

#define CROSSING_RATIO 2.0
#define CROSSING_NS (2 * NS_PER_US)

struct delay {
    double (*of)(const struct timed_command *timed); /* NaN for a command that has no such delay. */
    double usual_ns;                                 /* Any command waits so long. */
    double share;                                    /* Of the waits of commands with stamps. */
};

static bool has_delay(const struct step *step, const void *delay)
{
    return step->command && !isnan(((const struct delay *)delay)->of(step->command));
}

static double explain(const struct timed_command *timed, enum part part, const void *context)
{
    const struct delay *delay = context;
    if (part != PART_DRIVER)
        return 0;
    if (timed->command->state == STATE_BETWEEN_BURSTS)
        return delay->share * (double)timed->entry.ns[part];
    return delay->of(timed) - delay->usual_ns;
}

/* A light trace does not show which of the commands between its bursts to change, and a
 * program that hung does not show how it would have gone on. */
static void conclude_delay(const struct trace_finder *trace, struct delay delay, struct draft draft)
{
    double delays_ns = 0;
    double waits_ns = 0;
    FOR_EACH_ENTRY (timed, &trace->builder->account) {
        delays_ns += fmax(delay.of(timed) - delay.usual_ns, 0);
        if (timed->command->state == STATE_UNFINISHED && !isnan(delay.of(timed)))
            draft.mend = MEND_NOTHING;
        waits_ns += timed->is_first ? 0 : fmax(timed->driver_ns, 0);
    }
    delay.share = delays_ns / fmax(waits_ns, 1);

    if (trace->builder->trace->is_light)
        draft.mend = MEND_NOTHING;
    draft.explains = explain;
    draft.is_fault = true;
    draft.is_to_change = has_delay;
    draft.context = &delay;
    conclude(trace, draft);
}

static double crossing_ns(const struct timed_command *timed)
{
    return timeline_crosses_queues(timed) ? timed->driver_ns : (double)NAN;
}

void find_crossings(const struct trace_finder *trace)
{
    const struct finder *finder = trace->finder;
    const struct result *across = result_of(finder, "trace.handover.across_queues");
    const double within_ns = median_of(finder, "trace.handover.same_queue");
    const double usual_ns = fmax(within_ns, 0);
    if (!across || (double)across->count < FEWEST_REPEATS ||
        !exceeds(across->median, usual_ns, CROSSING_RATIO, CROSSING_NS))
        return;

    const char *within =
        isnan(within_ns) ? "" : say(finder, " (%s within a queue)", DURATION(within_ns));
    const char *summary =
        say(finder, "Work passes from one queue to another %zu times, with a gap of %s%s.",
            across->count, DURATION(across->median), within);

    conclude_delay(trace, (struct delay){crossing_ns, usual_ns},
                   (struct draft){
                       .finding = {.id = "cross_queue_gap",
                                   .summary = summary,
                                   .advice = "Put commands that depend on each other in one "
                                             "in-order queue. `cllatency run -e gap` measures "
                                             "what that gains."},
                       .evidence = "trace.handover.across_queues,trace.handover.same_queue",
                       .mend = MEND_CROSSINGS,
                       .if_mended = "In one queue",
                   });
}

void find_unflushed(const struct trace_finder *trace)
{
    const struct finder *finder = trace->finder;
    const struct result *held = result_of(finder, "trace.unflushed");
    if (!held || 2 * (double)held->count <= observed(held, TRACE_COMMANDS_KEY))
        return;

    const char *summary =
        say(finder, "The driver held work that the program had not flushed, %zu time%s.",
            held->count, held->count == 1 ? "" : "s");
    conclude_delay(trace, (struct delay){waits_held_ns},
                   (struct draft){
                       .finding = {.id = "needs_flush",
                                   .summary = summary,
                                   .advice = "Call clFlush after enqueueing, before the host "
                                             "polls or turns to other work."},
                       .evidence = "trace.unflushed",
                       .mend = MEND_FLUSHES,
                       .if_mended = "With that flush",
                   });
}
