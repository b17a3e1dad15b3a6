/* Launches over and over for a long time. All memory is taken beforehand, so any growth is the
 * driver's. */
#include <math.h>

#include "base/os/process.h"
#include "base/quantile.h"
#include "experiments/measure.h"
#include "experiments/soak/soak.h"

struct soak {
    cl_command_queue queue;
    struct kernel kernel;
    struct measurement *first;
    struct measurement *last;
    struct measurement *growth;
    struct measurement *course;
    struct measurement *stall;
    struct measurement *between_stalls;

    double launches;
    double stall_above_ns;
    int64_t stalled_at_ns;
};

struct footprint {
    double launches;
    double bytes;
};

static void note_stall(struct soak *soak, int64_t begin_ns, double elapsed_ns)
{
    if (soak->stall->samples.count == MOST_STALLS)
        return;

    if (soak->stall->samples.count > 0)
        add_sample(soak->between_stalls, (double)(begin_ns - soak->stalled_at_ns));
    add_sample(soak->stall, elapsed_ns);
    soak->stalled_at_ns = begin_ns;
}

/* Each launch has an event, since events are what drivers tend to leak. */
static MUST_CHECK bool launch(struct bench *bench, struct soak *soak, double *elapsed_ns)
{
    const int64_t begin_ns = clock_now_ns();
    TRY(kernel_enqueue(bench, soak->queue, &soak->kernel, event_if(bench, true)));
    TRY(queue_finish(bench, soak->queue));
    TRY(commands_release(bench, bench->error));
    const int64_t done_ns = clock_now_ns();

    soak->launches++;
    *elapsed_ns = (double)(done_ns - begin_ns);
    if (*elapsed_ns > soak->stall_above_ns)
        note_stall(soak, begin_ns, *elapsed_ns);
    return bench_pulse(bench, done_ns);
}

/* `kept` may be NULL. */
static MUST_CHECK bool run_slice(struct bench *bench, struct soak *soak, int64_t end_ns,
                                 struct measurement *kept)
{
    double block_ns[BLOCK_LAUNCHES];
    size_t count = 0;
    do {
        double elapsed_ns = 0;
        TRY(launch(bench, soak, &elapsed_ns));
        if (count < BLOCK_LAUNCHES)
            block_ns[count++] = elapsed_ns;
    } while (clock_now_ns() < end_ns);

    for (size_t i = 0; kept && i < count; i++)
        add_sample(kept, block_ns[i]);

    const double median_ns = median_in_place(block_ns, count);
    add_sample(soak->course, median_ns);
    soak->stall_above_ns = stall_threshold_ns(median_ns);
    return between_blocks(bench);
}

static struct measurement *result_of_slice(const struct soak *soak, size_t slice)
{
    if (slice < SLICES_AT_AN_END)
        return soak->first;
    return slice >= SOAK_SLICES - SLICES_AT_AN_END ? soak->last : NULL;
}

/* Growth is sampled in several parts, so that memory which is taken only once does not move the
 * median. */
static void add_growth(struct bench *bench, const struct soak *soak, const struct footprint *marks)
{
    const double total_bytes = marks[GROWTH_SAMPLES].bytes - marks[0].bytes;
    if (isnan(total_bytes)) {
        mark_results(&bench->recording, "soak.memory_growth", RESULT_UNSUPPORTED,
                     "the system does not tell a process's size");
        return;
    }

    for (const struct footprint *mark = marks; mark < marks + GROWTH_SAMPLES; mark++)
        add_sample(soak->growth,
                   (mark[1].bytes - mark->bytes) / (mark[1].launches - mark->launches));
    observe(bench, "soak.memory_growth", TOTAL_GROWTH_KEY, total_bytes);
}

static MUST_CHECK bool run_slices(struct bench *bench, struct soak *soak)
{
    const size_t slices_a_mark = (SOAK_SLICES - SLICES_AT_AN_END) / GROWTH_SAMPLES;
    const double slice_ns = properties_number(&bench->job->values, "soak.duration") / SOAK_SLICES;
    const int64_t begin_ns = clock_now_ns();

    struct footprint marks[1 + GROWTH_SAMPLES] = {0};
    size_t mark_count = 0;
    for (size_t slice = 0; slice < SOAK_SLICES; slice++) {
        const int64_t end_ns = begin_ns + (int64_t)((double)(slice + 1) * slice_ns);
        TRY(run_slice(bench, soak, end_ns, result_of_slice(soak, slice)));

        if (slice + 1 == SLICES_AT_AN_END + mark_count * slices_a_mark)
            marks[mark_count++] = (struct footprint){soak->launches, usage_resident_bytes()};
    }

    add_growth(bench, soak, marks);
    return true;
}

static MUST_CHECK bool open_results(struct bench *bench, struct soak *soak)
{
    const size_t at_an_end = (size_t)SLICES_AT_AN_END * BLOCK_LAUNCHES;
    TRY(open_result(bench, &soak->first, at_an_end, "soak.first"));
    TRY(open_result(bench, &soak->last, at_an_end, "soak.last"));
    TRY(open_result(bench, &soak->growth, GROWTH_SAMPLES, "soak.memory_growth"));
    TRY(open_result(bench, &soak->course, SOAK_SLICES, "soak.course"));
    TRY(open_result(bench, &soak->stall, MOST_STALLS, "soak.stall"));
    return open_result(bench, &soak->between_stalls, MOST_STALLS, "soak.between_stalls");
}

static MUST_CHECK bool measure(struct bench *bench)
{
    struct soak soak = {.stall_above_ns = stall_threshold_ns(bench->job->profile.speed.launch_ns)};
    TRY(open_results(bench, &soak));
    TRY(open_queue(bench, PLAIN_QUEUE, &soak.queue));
    TRY(kernel_create_empty(bench, &soak.kernel));

    TRY(bench_step(bench, "launching for %s",
                   DURATION(properties_number(&bench->job->values, "soak.duration"))));
    TRY(begin_block(bench, soak.queue, &soak.kernel, true));
    TRY(run_slices(bench, &soak));

    observe(bench, "", TOTAL_LAUNCHES_KEY, soak.launches);
    if (soak.stall->samples.count == 0)
        mark_results(&bench->recording, "soak.stall", RESULT_SKIPPED, "no launch stalled");
    if (soak.between_stalls->samples.count == 0)
        mark_results(&bench->recording, "soak.between_stalls", RESULT_SKIPPED,
                     "fewer than two launches stalled");
    return true;
}

const struct experiment_method soak_method = {measure};
