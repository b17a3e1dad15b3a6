/* Why is the first launch slow? The context, the build and two launches, in a fresh process. */
#include "device/copy.h"
#include "experiments/phases.h"

static const char *const cache_states[] = {"cached", "uncached"};

static size_t uncached_processes(const struct bench *bench)
{
    const size_t wanted = count_of(bench, "cold.uncached");
    return wanted < bench->job->processes / 2 ? wanted : bench->job->processes / 2;
}

static void declare_step(struct bench *bench, struct recording *recording, const char *id,
                         const char *label, const char *description)
{
    declare(bench, recording,
            (struct declaration){.label = label, .description = description, .role = ROLE_INFO},
            "%s", id);
}

static void declare_cold(struct bench *bench, struct recording *recording)
{
    struct arena *arena = bench->arena;
    declare_step(bench, recording, "cold.context", "context",
                 "Creating the context and its first queue");
    for (size_t i = 0; i < COUNT_OF(cache_states); i++) {
        const char *cache = cache_states[i];
        const char *first_id = arena_format(arena, "cold.%s.first_launch", cache);
        declare_step(bench, recording, arena_format(arena, "cold.%s.build", cache),
                     arena_format(arena, "build, %s", cache), "From source to a kernel object");
        declare_step(bench, recording, first_id, arena_format(arena, "first launch, %s", cache),
                     "Round trip of the first launch in the process");
        declare_phases(bench, recording,
                       (struct phased_launch){.variant = cache,
                                              .whole_id = first_id,
                                              .prefix = first_id,
                                              .period = 2,
                                              .is_info = true});
        declare_step(bench, recording, arena_format(arena, "cold.%s.second_launch", cache),
                     arena_format(arena, "second launch, %s", cache),
                     "Round trip of the second launch");
    }
    if (uncached_processes(bench) == 0)
        mark_results(recording, "cold.uncached", RESULT_SKIPPED,
                     "needs two processes or more, and cold.uncached above 0");
}

static MUST_CHECK bool measure_cold(struct bench *bench, struct recording *recording)
{
    const size_t process = bench->job->process;
    const bool uncached = process % 2 == 1 && process / 2 < uncached_processes(bench);
    const char *cache = cache_states[uncached];
    struct measurement *context = open_result(bench, recording, 1, "cold.context");
    struct measurement *build = open_result(bench, recording, 1, "cold.%s.build", cache);
    struct measurement *launches[] = {
        open_result(bench, recording, 1, "cold.%s.first_launch", cache),
        open_result(bench, recording, 1, "cold.%s.second_launch", cache)};
    struct command_table *table = open_table(bench, recording, cache, "copy", COUNT_OF(launches));
    TRY(context && build && launches[0] && launches[1] && table);

    cl_command_queue queue = NULL;
    TRY(bench_step(bench, "creating a context"));
    int64_t begin_ns = clock_now_ns();
    TRY(bench_connect(bench) && bench_queue(bench, (struct queue_kind){.profiling = true}, &queue));
    add_sample(context, (double)(clock_now_ns() - begin_ns));

    struct copy copy;
    const uint64_t nonce = uncached ? clock_nonce() | 1 : 0;
    TRY(bench_step(bench, "building the copy kernel"));
    begin_ns = clock_now_ns();
    TRY(copy_build(bench, nonce, &copy));
    add_sample(build, (double)(clock_now_ns() - begin_ns));

    TRY(bench_step(bench, "the first launches"));
    TRY(copy_attach_buffers(bench, queue, &copy, count_of(bench, "cold.items"),
                            count_of(bench, "cold.group_size")));
    for (size_t i = 0; i < COUNT_OF(launches); i++) {
        TRY(kernel_record(bench, queue, &copy.kernel) && copy_verify(bench, queue, &copy));
        add_sample(launches[i],
                   (double)(bench->commands[i].row.host_done - bench->commands[i].row.host_begin));
    }
    return commands_collect(bench, 0, table);
}

const struct experiment cold_experiment = {"cold", declare_cold, measure_cold};
