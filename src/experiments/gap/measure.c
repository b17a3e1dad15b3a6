/* Enqueues a chain of delay kernels well ahead of the device, and times the gaps at its end. */
#include <math.h>

#include "experiments/gap/gap.h"
#include "experiments/measure.h"

struct chain {
    struct delay delay;
    double delay_ns;
    size_t launches;
    size_t timed;
    const struct delay_profile *clock;
    struct delay_reading *readings; /* Of a steady clock only. */
    const struct arrangement *arrangement;
    bool profiling;
    cl_command_queue queues[2];
};

/* A queue must be flushed before another may wait for its event. A single queue is flushed too, so
 * that all arrangements make the same calls. */
static MUST_CHECK bool run_chain(struct bench *bench, const struct chain *chain, size_t launches)
{
    const struct arrangement *arrangement = chain->arrangement;
    const bool needs_events = arrangement->linked || chain->profiling;
    const cl_event *previous = NULL;
    for (size_t i = 0; i < launches; i++) {
        struct command *command = command_next(bench);
        command->row.queue = (uint16_t)(i % arrangement->queue_count);
        cl_command_queue queue = chain->queues[command->row.queue];
        TRY(delay_set_slot(bench, &chain->delay, (cl_uint)i));

        command->row.host_begin = clock_now_ns();
        TRY(kernel_enqueue_after(bench, queue, &chain->delay.kernel, previous,
                                 needs_events ? &command->event : NULL));
        TRY(queue_flush(bench, queue));
        command->row.host_enqueued = clock_now_ns();

        if (arrangement->linked)
            previous = &command->event;
    }

    for (size_t i = 0; i < arrangement->queue_count; i++)
        TRY(queue_finish_flushed(bench, chain->queues[i]));
    return commands_mark_done(bench, launches);
}

static double kernel_clock_ns(const struct chain *chain, cl_ulong from, cl_ulong to)
{
    return round((double)(int64_t)(to - from) / chain->clock->ticks_per_ns);
}

/* A launch is late if the device may already have finished those before it when it is enqueued. The
 * host's and the device's time are each counted from their own beginning of the chain. The device
 * began later, so this may call a launch late that was not, but never the reverse. */
static size_t count_late_launches(const struct command *commands, const struct chain *chain)
{
    size_t late = 0;
    for (size_t i = chain->launches - chain->timed; i < chain->launches; i++) {
        double device_ns = (double)i * chain->delay_ns;
        if (chain->clock->steady)
            device_ns =
                kernel_clock_ns(chain, chain->readings[0].start, chain->readings[i - 1].end);

        if ((double)(commands[i].row.host_enqueued - commands[0].row.host_begin) > device_ns)
            late++;
    }
    return late;
}

static MUST_CHECK bool read_kernel_gaps(struct bench *bench, const struct chain *chain,
                                        struct measurement *out)
{
    TRY(delay_read(bench, chain->queues[0], &chain->delay, chain->readings, chain->launches));

    const double chain_ns = round_trip_ns(&bench->commands[0].row);
    for (size_t i = chain->launches - chain->timed; i < chain->launches; i++) {
        const double gap_ns =
            kernel_clock_ns(chain, chain->readings[i - 1].end, chain->readings[i].start);
        const bool is_possible = chain->readings[i].start != 0 && fabs(gap_ns) <= chain_ns;
        add_sample(out, is_possible ? gap_ns : (double)NAN);
    }
    return true;
}

static MUST_CHECK bool create_queues(struct bench *bench, struct chain *chain)
{
    for (size_t i = 0; i < chain->arrangement->queue_count; i++) {
        struct queue_kind kind = {chain->profiling, chain->arrangement->out_of_order};
        if (chain->arrangement->priorities)
            kind.priority = i == 0 ? PRIORITY_HIGH : PRIORITY_LOW;
        TRY(bench_queue(bench, kind, &chain->queues[i]));
    }
    return true;
}

/* Each chain is timed from inside, by the kernel's clock, and from outside: by the stamps if it is
 * profiled, and else by the host's clock. */
static MUST_CHECK bool time_chains(struct bench *bench, struct chain *chain)
{
    enum { WARM_UP = 4 };
    const char *name = chain->arrangement->name;
    const size_t chains = count_of(bench, "gap.chains");
    struct measurement *inside;
    struct measurement *outside;
    struct command_table *table = NULL;
    TRY(open_result(bench, &inside, chains * chain->timed, "gap.%s.%s", name,
                    chain->profiling ? "kernel_profiled" : "kernel"));
    TRY(open_result(bench, &outside, chains, "gap.%s.%s", name,
                    chain->profiling ? "event" : "host_period"));
    if (chain->profiling)
        TRY(open_table(bench, &table, name, "delay", chains * (chain->timed + 1)));
    else
        expect_work(bench, outside, fmin(chain->delay_ns, (double)count_of(bench, "gap.delay")));

    TRY(bench_step(bench, "%s%s", chain->arrangement->label, chain->profiling ? ", profiled" : ""));
    TRY(create_queues(bench, chain));

    size_t late = 0;
    for (size_t i = 0; i < chains; i++) {
        TRY(between_blocks(bench));
        TRY(run_chain(bench, chain, WARM_UP));
        TRY(commands_release(bench, bench->error));

        TRY(run_chain(bench, chain, chain->launches));
        if (chain->clock->steady)
            TRY(read_kernel_gaps(bench, chain, inside));
        if (!chain->profiling)
            add_sample(outside, round_trip_ns(&bench->commands[0].row) / (double)chain->launches);
        late += count_late_launches(bench->commands, chain);
        TRY(commands_collect(bench, chain->launches - chain->timed - 1, table));
    }

    const double late_share = (double)late / (double)(chains * chain->timed);
    properties_set_number(bench->arena, &inside->result.observed, HOST_LATE_KEY, late_share);
    properties_set_number(bench->arena, &outside->result.observed, HOST_LATE_KEY, late_share);
    return true;
}

/* Queues are released after use: a driver with few hardware queues would make later ones share. */
static MUST_CHECK bool time_arrangement(struct bench *bench, struct chain *chain)
{
    for (size_t turn = 0; turn < 2; turn++) {
        const size_t objects_before = bench->objects.count;
        chain->profiling = rotated(bench, turn, 2) == 1;
        if (!time_chains(bench, chain))
            TRY(accept_unsupported(
                bench, arena_format(bench->arena, "gap.%s.", chain->arrangement->name)));
        TRY(bench_release_since(bench, objects_before, bench->error));
    }
    return true;
}

static MUST_CHECK bool prepare_delay(struct bench *bench, struct chain *chain)
{
    TRY(delay_create(bench, &chain->delay));
    TRY(kernel_shape_at_most(bench, &chain->delay.kernel, 1, count_of(bench, "gap.group_size")));

    const size_t objects_before = bench->objects.count;
    const double requested_ns = (double)count_of(bench, "gap.delay");
    TRY(bench_queue(bench, PLAIN_QUEUE, &chain->queues[0]));
    TRY(delay_set_and_measure(bench, chain->queues[0], &chain->delay, requested_ns,
                              &chain->delay_ns));

    observe_delay(bench, "", chain->delay_ns);
    observe(bench, "", LAUNCHES_KEY, (double)chain->launches);
    return bench_release_since(bench, objects_before, bench->error);
}

static MUST_CHECK bool measure(struct bench *bench)
{
    struct chain chain = {
        .launches = count_of(bench, "gap.launches"),
        .timed = count_of(bench, "gap.timed"),
        .clock = &bench->job->profile.delay,
    };
    chain.readings = arena_alloc(bench->arena, chain.launches, sizeof *chain.readings);
    if (!chain.readings)
        return FAIL_MEMORY(bench->error);
    TRY(prepare_delay(bench, &chain));

    for (size_t turn = 0; turn < ARRANGEMENT_COUNT; turn++) {
        chain.arrangement = &gap_arrangements[rotated(bench, turn, ARRANGEMENT_COUNT)];
        if (parameter_has(&bench->job->values, "gap.arrangements", chain.arrangement->name) &&
            !gap_why_unsupported(bench->job, chain.arrangement))
            TRY(time_arrangement(bench, &chain));
    }
    return true;
}

const struct experiment_method gap_method = {measure};
