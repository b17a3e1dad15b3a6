/* Plays the user's workload three times over: as it is, for the time of an iteration; with a clock
 * around each enqueue call; and with profiling events. */
#include <math.h>

#include "experiments/probes/probes.h"
#include "experiments/workload/player.h"

/* Some drivers run out of events, so a pass has no more rows than this. */
enum { MOST_ROWS = WORKLOAD_BATCH_COMMANDS, FEWEST_SAMPLES_IN_A_BLOCK = 4 };

static size_t divide_up(size_t count, size_t by)
{
    return (count + by - 1) / by;
}

static MUST_CHECK bool play(struct player *player, size_t iterations, double *each_ns)
{
    TRY(player_play(player, (struct pass){iterations}, each_ns));
    *each_ns /= (double)iterations;
    return true;
}

static MUST_CHECK bool warm_up(struct player *player, bool is_profiled)
{
    const size_t commands = warm_up_launches(player->bench);
    const struct pass pass = {divide_up(commands, player->workload->commands), is_profiled,
                              .rows = is_profiled ? commands / player->workload->thread_count : 0};
    TRY(player_play(player, pass, &(double){0}));
    return player_collect(player, NULL);
}

static MUST_CHECK bool check_delays(struct bench *bench, const struct workload *workload)
{
    const double longest_ns = bench->job->profile.delay.longest_ns;
    FOR_EACH (const struct workload_step *, step, &workload->written)
        if (workload_step_delay_ns(workload, *step) > longest_ns)
            return FAIL(bench->error, ERROR_DRIVER, "%s: the driver ends a kernel's loop after %s",
                        (*step)->place, number_duration(longest_ns).text);
    return true;
}

static MUST_CHECK bool time_roughly(struct bench *bench)
{
    struct player *player;
    double *iteration_ns = &bench->job->profile.speed.iteration_ns;
    TRY(player_create(bench, bench->job->workloads.items, &player));
    TRY(check_delays(bench, player->workload));
    TRY(bench_step(bench, "playing"));
    TRY(play(player, 1, &(double){0}));

    double once_ns = 0;
    TRY(play(player, 1, &once_ns));
    *iteration_ns = once_ns;
    if (once_ns > 10 * NS_PER_MS)
        return true;
    return play(player, (size_t)fmin(100, 20 * NS_PER_MS / (once_ns + 1) + 1), iteration_ns);
}

/* The user asked for just this, so a device that cannot do it has failed. */
bool probe_workload(struct bench *bench)
{
    if (time_roughly(bench))
        return true;
    if (bench->error->kind == ERROR_UNSUPPORTED)
        bench->error->kind = ERROR_DRIVER;
    return false;
}

struct subject {
    struct player *player;
    struct measurement *out;
    size_t batch;
};

/* A variant that no longer waits may be far faster, and then the wait that ends a sample would be
 * much of it. So its samples get more iterations, until they take as long as the first's. */
static MUST_CHECK bool lengthen_batch(const struct subject *first, struct subject *variant)
{
    double wanted_ns = 0;
    TRY(warm_up(first->player, false));
    TRY(player_play(first->player, (struct pass){first->batch}, &wanted_ns));
    TRY(warm_up(variant->player, false));

    for (; variant->batch * variant->player->workload->commands < MOST_ROWS; variant->batch *= 2) {
        double elapsed_ns = 0;
        TRY(player_play(variant->player, (struct pass){variant->batch}, &elapsed_ns));
        if (2 * elapsed_ns > wanted_ns)
            break;
    }
    return true;
}

static MUST_CHECK bool time_block(struct bench *bench, const struct subject *subject,
                                  size_t samples)
{
    TRY(between_blocks(bench));
    TRY(warm_up(subject->player, false));
    for (size_t i = 0; i < samples; i++) {
        double each_ns = 0;
        TRY(play(subject->player, subject->batch, &each_ns));
        add_sample(subject->out, each_ns);
    }
    return true;
}

/* Variants of the workload alternate block by block, so that a drift of the host affects all alike.
 * Their results were declared first, in their order. */
static MUST_CHECK bool time_iterations(struct bench *bench, struct subject *subjects, size_t count)
{
    const size_t samples = count_of(bench, "workload.batches");
    for (size_t i = 0; i < count; i++) {
        TRY(open_result(bench, &subjects[i].out, samples, "%s",
                        bench->recording.measurements.items[i].result.id));
        expect_work(bench, subjects[i].out, workload_least_ns(subjects[i].player->workload));

        subjects[i].batch = count_of(bench, "workload.batch");
        if (subjects->player->workload->ends_idle && !subjects[i].player->workload->ends_idle)
            TRY(lengthen_batch(subjects, &subjects[i]));
    }

    const size_t commands =
        subjects->player->workload->commands * count_of(bench, "workload.batch");
    const size_t block = (size_t)fmax(FEWEST_SAMPLES_IN_A_BLOCK, BLOCK_LAUNCHES / (double)commands);
    TRY(bench_step(bench, "playing"));
    for (size_t done = 0; done < samples; done += block)
        for (size_t turn = 0; turn < count; turn++)
            TRY(time_block(bench, &subjects[rotated(bench, turn, count)],
                           at_most(samples - done, block)));
    return true;
}

/* A long iteration is played several times, each time with rows for its next part. */
static MUST_CHECK bool take_rows(struct player *player, bool is_profiled,
                                 struct command_table *table)
{
    struct bench *bench = player->bench;
    const struct workload *workload = player->workload;
    const size_t timed = count_of(bench, "workload.batches") * count_of(bench, "workload.batch");
    struct pass pass = {at_most(timed, divide_up(MOST_ROWS, workload->commands)), is_profiled,
                        .rows = MOST_ROWS / workload->thread_count};

    TRY(bench_step(bench, is_profiled ? "playing with profiling" : "timing the calls"));
    for (; pass.first < workload->commands; pass.first += pass.rows) {
        TRY(between_blocks(bench));
        TRY(warm_up(player, is_profiled));
        TRY(player_play(player, pass, &(double){0}));
        TRY(player_collect(player, table));
    }
    return true;
}

static MUST_CHECK bool time_calls(struct player *player)
{
    struct bench *bench = player->bench;
    struct command_table table = {0};
    TRY(take_rows(player, false, &table));

    FOR_EACH (const struct command_row, row, &table.rows) {
        struct measurement *out;
        TRY(open_result(bench, &out, 1, "workload.%s.enqueue",
                        player->workload->command_names.items[row->name]));
        add_sample(out, (double)(row->host_enqueued - row->host_begin));
    }
    return true;
}

static MUST_CHECK bool take_stamps(struct player *player)
{
    const struct strings *names = &player->workload->command_names;
    struct command_table *table;
    TRY(open_table(player->bench, &table, "profiled", names->items[0], MOST_ROWS));
    table->names = *names;
    return take_rows(player, true, table);
}

/* What stamps add to a run depends on the host's speed, so this follows the profiled pass. */
static MUST_CHECK bool observe_empty_run(struct bench *bench, const struct workload *workload)
{
    struct kernel empty;
    double empty_ns = 0;
    TRY(kernel_create_empty(bench, &empty));
    TRY(measure_stamped_run(bench, &empty, &empty_ns));

    FOR_EACH (const struct workload_kernel, kernel, &workload->kernels)
        observe(bench, arena_format(bench->arena, "workload.%s.start_to_end", kernel->name),
                EMPTY_RUN_KEY, empty_ns);
    return true;
}

static MUST_CHECK bool measure(struct bench *bench)
{
    const struct workloads *workloads = &bench->job->workloads;
    struct subject *subjects = arena_alloc(bench->arena, workloads->count, sizeof *subjects);
    TRY(arena_check(bench->arena, bench->error));
    for (size_t i = 0; i < workloads->count; i++)
        TRY(player_create(bench, &workloads->items[i], &subjects[i].player));

    observe(bench, "workload.iteration", "iterations", (double)count_of(bench, "workload.batch"));
    if (workload_least_ns(workloads->items) > 0)
        observe_text(bench, "", "delay_clock", bench->job->profile.delay.clock);

    TRY(time_iterations(bench, subjects, workloads->count));
    if (workloads->count > 1)
        return true;

    TRY(time_calls(subjects->player));
    TRY(take_stamps(subjects->player));
    return workloads->items->kernels.count == 0 || observe_empty_run(bench, workloads->items);
}

const struct experiment_method workload_method = {measure};
