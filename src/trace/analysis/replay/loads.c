/* Works out what each command of the steady part asks of the device, apart from its launch. */
#include "trace/analysis/replay/replay.h"

#include <math.h>

/* Sums over the commands of one name that have stamps. */
struct rate {
    double work_ns;
    double size;
};

struct rates {
    struct rate steady;
    struct rate whole; /* For a name that has no stamps in the steady part. */
};

static double size_of(const struct timed_command *timed)
{
    return fmax((double)timed->command->size, 1);
}

/* Time in which commands overlap counts once. */
static double stamped_work_ns(const struct timed_command *timed, double empty_run_ns)
{
    if (isnan(timeline_phase(timed, STAMP_START, STAMP_END, NULL)))
        return NAN;
    return fmax((double)timed->part_ns[SPAN_BUSY] - empty_run_ns, 0);
}

static void add_to_rate(struct rate *rate, const struct timed_command *timed, double empty_run_ns)
{
    const double work_ns = stamped_work_ns(timed, empty_run_ns);
    if (!isnan(work_ns)) {
        rate->work_ns += work_ns;
        rate->size += size_of(timed);
    }
}

static double likely_work_ns(const struct rates *rates, const struct timed_command *timed)
{
    const struct rate *rate = rates->steady.size > 0 ? &rates->steady : &rates->whole;
    return rate->size > 0 ? rate->work_ns / rate->size * size_of(timed) : (double)NAN;
}

struct device_load device_load_of(struct arena *arena, const struct timeline *timeline,
                                  const struct launch_costs *costs)
{
    const double empty_run_ns = costs->empty_run_ns;
    const size_t count = timeline->steady.end - timeline->steady.first;
    struct device_load workload = {arena_alloc(arena, count, sizeof *workload.loads)};
    struct rates *rates = arena_alloc(arena, timeline->stream->names.count, sizeof *rates);
    if (!workload.loads || !rates)
        return (struct device_load){0};

    FOR_EACH (const struct timed_command, timed, &timeline->commands)
        add_to_rate(&rates[timed->command->row.name].whole, timed, empty_run_ns);
    FOR_EACH_STEADY (timed, timeline)
        add_to_rate(&rates[timed->command->row.name].steady, timed, empty_run_ns);

    const double usual_gap_ns = fmax(costs->period_ns - empty_run_ns, 0);
    struct load *load = workload.loads;
    FOR_EACH_STEADY (timed, timeline) {
        double work_ns = stamped_work_ns(timed, empty_run_ns);
        if (isnan(work_ns))
            work_ns = likely_work_ns(&rates[timed->command->row.name], timed);
        workload.unknown += isnan(work_ns) != 0;

        load->work_ns = (float)fmax(work_ns, 0);
        load->held_ns = (float)fmax(waits_held_ns(timed), 0);
        if (timed->is_first)
            load->first_ns = (float)fmax(waits_first_launch_ns(timed), 0);
        else if (timeline_crosses_queues(timed))
            load->crossing_ns = (float)fmax(timed->driver_ns - usual_gap_ns, 0);
        workload.work_ns += (double)load++->work_ns;
    }
    return workload;
}
