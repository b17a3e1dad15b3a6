/* Makes variants of a loop: with a change that a finding proposes, or as it ran when traced. */
#include "trace/analysis/loop/loop.h"

#include <math.h>

#define VARIANT_STEPS 100.0
#define VARIANT_NS NS_PER_MS

double loop_iteration_ns(const struct loop *loop)
{
    const struct steady_part *steady = &loop->timeline->steady;
    return (double)(steady->end_ns - steady->begin_ns) / loop->iterations;
}

size_t loop_iterations_in_a_variant(const struct loop *loop)
{
    const double wanted =
        fmin(VARIANT_STEPS / (double)loop->steps.count, VARIANT_NS / loop_iteration_ns(loop));
    return 2 * (size_t)fmax(ceil(wanted / 2), 1);
}

/* The pause before it stays. */
static void leave_out(struct loop_step *each)
{
    each->step = (struct workload_step){.thread = each->step.thread};
}

static bool is_picked(const struct loop_step *each, call_filter *is_to_change, const void *context)
{
    size_t picked = 0;
    for (size_t i = 0; i < each->example_count; i++)
        picked += is_to_change(&each->examples[i], context);
    return 2 * picked > each->example_count;
}

static void stop_waiting(struct loop_step *each)
{
    struct workload_step *step = &each->step;
    if (step->read)
        step->memory = MEMORY_PINNED;
    if (step->finish || step->wait)
        leave_out(each);
    step->blocking = false;
}

/* `earlier` is the launch that waits for its partner, or NULL. Gives the next such launch. */
static struct loop_step *merge(const struct loop_steps *steps, struct loop_step *earlier,
                               struct loop_step *each)
{
    if (!earlier || earlier->step.thread != each->step.thread ||
        earlier->step.queue != each->step.queue)
        return each;

    each->step.delay += earlier->step.delay;
    leave_out(earlier);

    /* A wait for nothing but that launch goes with it. */
    if (earlier[1].step.finish && (earlier == steps->items || earlier[-1].step.finish))
        leave_out(&earlier[1]);
    return NULL;
}

static void use_one_queue(const struct loop_steps *steps)
{
    FOR_EACH (struct loop_step, each, steps) {
        each->step.queue = 0;
        each->step.after = (struct strings){0};
    }
}

struct loop_steps loop_mend(struct arena *scratch, const struct loop *loop, enum mend mend,
                            call_filter *is_to_change, const void *context)
{
    struct loop_steps steps = {0};
    struct loop_step *unmerged = NULL;
    bool has_changed = mend == MEND_NOTHING;
    const size_t count = loop_iterations_in_a_variant(loop) * loop->steps.count;
    if (!LIST_RESERVE(scratch, &steps, 2 * count))
        return steps;

    for (size_t i = 0; i < count; i++) {
        struct loop_step *each = &steps.items[steps.count++];
        *each = loop->steps.items[i % loop->steps.count];
        if (mend == MEND_NOTHING || !is_picked(each, is_to_change, context))
            continue;

        /* Of a loop that is nothing but a small transfer, one is left for all. */
        has_changed = true;
        if (mend == MEND_WAITS)
            stop_waiting(each);
        else if (mend == MEND_SHORT_KERNELS)
            unmerged = merge(&steps, unmerged, each);
        else if (mend == MEND_HOST_CALLS ||
                 (mend == MEND_SMALL_TRANSFERS && (loop->steps.count > 1 || i + 1 < count)))
            leave_out(each);
        else if (mend == MEND_OWN_WORK)
            each->pause_ns = 0;
        else if (mend == MEND_FLUSHES)
            steps.items[steps.count++] = (struct loop_step){
                {.flush = true, .queue = each->step.queue, .thread = each->step.thread}};
    }

    if (mend == MEND_CROSSINGS)
        use_one_queue(&steps);
    return has_changed ? steps : (struct loop_steps){0};
}

struct loop loop_as_traced(struct arena *scratch, const struct loop *loop, bool has_events)
{
    bool is_switched = false;
    FOR_EACH (const struct traced_queue, queue, &loop->timeline->stream->host.queues)
        is_switched |= queue->is_switched;

    struct loop traced = *loop;
    traced.frame.queues = (struct workload_queues){0};
    FOR_EACH (const struct workload_queue, queue, &loop->frame.queues)
        LIST_PUSH(scratch, &traced.frame.queues,
                  ((struct workload_queue){queue->out_of_order, queue->profiling || !is_switched}));

    traced.steps = loop_mend(scratch, loop, MEND_NOTHING, NULL, NULL);
    FOR_EACH (struct loop_step, each, &traced.steps) {
        each->pause_ns += each->recorder_ns;
        if (has_events && each->examples[0].command && !each->step.event)
            each->step.event = "unused";
    }
    return traced;
}
