/* Times the empty kernel and clFinish while something else wants the device too: another queue,
 * another process, other threads, or a second device of the context. */
#include <math.h>
#include <stdatomic.h>

#include "base/os/process.h"
#include "experiments/measure.h"

/* The host waits at most this share of the long kernel's duration for it to start. */
#define HEAD_START 0.2

static MUST_CHECK bool time_plain_launches(struct bench *bench, const char *id)
{
    const size_t samples = count_of(bench, "contention.samples");
    struct measurement *out;
    cl_command_queue queue;
    struct kernel kernel;
    TRY(open_result(bench, &out, samples, "%s", id));
    TRY(bench_queue(bench, PLAIN_QUEUE, &queue));
    TRY(kernel_create_empty(bench, &kernel));

    TRY(bench_step(bench, "launching %s", out->result.label));
    return time_each(bench, queue, &kernel, samples, out);
}

struct two_queues {
    cl_command_queue short_queue;
    cl_command_queue long_queue;
    struct kernel empty;
    struct delay delay;
    double delay_ns;
};

/* The host spins, because any launch is slow after a sleep. It gives up after a while, because not
 * every driver reports CL_RUNNING. */
static MUST_CHECK bool start_long_kernel(struct bench *bench, const struct two_queues *queues,
                                         cl_int *status)
{
    cl_event *event = event_if(bench, true);
    TRY(kernel_enqueue(bench, queues->long_queue, &queues->delay.kernel, event));
    TRY(queue_flush(bench, queues->long_queue));

    const int64_t started_ns = clock_now_ns() + (int64_t)(HEAD_START * queues->delay_ns);
    do {
        thread_yield();
        TRY(event_status(bench, *event, status));
    } while (*status > CL_RUNNING && clock_now_ns() < started_ns);
    return true;
}

/* NaN if the long kernel had already ended. */
static MUST_CHECK bool time_beside_long_kernel(struct bench *bench, const struct two_queues *queues,
                                               double *elapsed_ns)
{
    cl_int status = CL_QUEUED;
    TRY(start_long_kernel(bench, queues, &status));
    TRY(kernel_time(bench, queues->short_queue, &queues->empty, NULL, elapsed_ns));
    if (status <= CL_COMPLETE)
        *elapsed_ns = NAN;

    TRY(queue_finish_flushed(bench, queues->long_queue));
    return commands_release(bench, bench->error);
}

static MUST_CHECK bool time_beside_queue(struct bench *bench, const char *id,
                                         enum queue_priority of_short, enum queue_priority of_long)
{
    struct two_queues queues = {.delay_ns = (double)count_of(bench, "contention.delay")};
    TRY(bench_queue(bench, (struct queue_kind){.priority = of_short}, &queues.short_queue));
    TRY(bench_queue(bench, (struct queue_kind){.priority = of_long}, &queues.long_queue));
    TRY(kernel_create_empty(bench, &queues.empty));
    TRY(delay_create(bench, &queues.delay));
    TRY(delay_set_duration(bench, &queues.delay, queues.delay_ns));

    const size_t samples = count_of(bench, "contention.long_samples");
    struct measurement *out;
    TRY(open_result(bench, &out, samples, "%s", id));
    TRY(bench_step(bench, "launching %s", out->result.label));
    TRY(between_blocks(bench));
    TRY(time_beside_long_kernel(bench, &queues, &(double){0}));

    for (size_t i = 0; i < samples; i++) {
        double elapsed_ns = 0;
        TRY(time_beside_long_kernel(bench, &queues, &elapsed_ns));
        if (!isnan(elapsed_ns))
            add_sample(out, elapsed_ns);
    }

    if (out->samples.count == 0 && out->result.status == RESULT_OK) {
        out->result.status = RESULT_UNSUPPORTED;
        out->result.reason = "the long kernel had ended before the host could launch another";
    }
    return bench_tidy(bench, bench->error);
}

static MUST_CHECK bool time_with_priorities(struct bench *bench)
{
    const char *id = "contention.beside_queue_priority";
    if (!bench->job->device.capabilities.priority_hints)
        return true;

    if (!time_beside_queue(bench, id, PRIORITY_HIGH, PRIORITY_LOW))
        return accept_unsupported(bench, id);
    return true;
}

static MUST_CHECK bool time_beside_process(struct bench *bench)
{
    return time_plain_launches(bench, "contention.beside_process");
}

static MUST_CHECK bool time_with_neighbour(struct bench *bench)
{
    if (!bench->beside_neighbour)
        return true;

    TRY(bench_step(bench, "starting another process"));
    if (!bench->beside_neighbour(bench, time_beside_process))
        return accept_unsupported(bench, "contention.beside_process");
    return true;
}

/* In this part several threads launch and wait at once, each in a queue of its own. */

/* A thread that has its samples keeps launching until the others have theirs, but for at most this
 * many times its own count. */
enum { MOST_OVERTIME = 100 };

struct team {
    size_t size;
    size_t samples; /* Of each member. */
    atomic_size_t started;
    atomic_size_t finished;
    atomic_bool has_failed;
};

struct member {
    struct team *team;
    struct bench bench; /* A copy, so that no two threads write one error. */
    struct error error;
    struct thread *thread;
    cl_command_queue queue;
    struct kernel kernel;
    double *times_ns;
};

static MUST_CHECK bool launch(struct member *member, double *elapsed_ns)
{
    return kernel_time(&member->bench, member->queue, &member->kernel, NULL, elapsed_ns);
}

/* Launches until every thread has got this far, so that all are at work during each sample. */
static MUST_CHECK bool launch_until_all_have(struct member *member, atomic_size_t *count)
{
    const struct team *team = member->team;
    atomic_fetch_add(count, 1);

    for (size_t i = 0; i < MOST_OVERTIME * team->samples; i++) {
        if (*count == team->size || team->has_failed)
            break;
        TRY(launch(member, &(double){0}));
    }
    return true;
}

static MUST_CHECK bool take_samples(struct member *member)
{
    struct team *team = member->team;
    TRY(launch(member, &(double){0}));
    TRY(launch_until_all_have(member, &team->started));

    for (size_t i = 0; i < team->samples && !team->has_failed; i++)
        TRY(launch(member, &member->times_ns[i]));
    return launch_until_all_have(member, &team->finished);
}

static void work(void *argument)
{
    struct member *member = argument;
    if (!take_samples(member))
        member->team->has_failed = true;
}

static MUST_CHECK bool equip(struct bench *bench, struct member *member)
{
    TRY(bench_queue(bench, PLAIN_QUEUE, &member->queue));
    TRY(kernel_create_empty(bench, &member->kernel));
    TRY(kernel_warm_up(bench, member->queue, &member->kernel, false));

    member->bench = (struct bench){.error = &member->error, .job = bench->job};
    return true;
}

/* The calling thread is the first member, and the only one that sends heartbeats. */
static MUST_CHECK bool run_team(struct bench *bench, struct team *team, struct member *members)
{
    members[0].bench = *bench;
    members[0].bench.error = &members[0].error;

    for (struct member *member = members + 1; member < members + team->size; member++)
        if (!team->has_failed && !thread_start(work, member, &member->thread, &member->error))
            team->has_failed = true;
    work(&members[0]);

    for (const struct member *member = members; member < members + team->size; member++) {
        if (member->thread)
            thread_join(member->thread);
        if (member->error.kind != ERROR_NONE)
            *bench->error = member->error;
    }
    return !team->has_failed;
}

static MUST_CHECK bool measure_threads(struct bench *bench, size_t count)
{
    struct team team = {count, count_of(bench, "contention.samples")};
    struct measurement *out;
    TRY(open_result(bench, &out, count * team.samples, "contention.threads_%zu", count));

    /* Where clFinish returns early, the times would be withheld. And queue_drain, which makes up
     * for such a wait, is not thread-safe. */
    if (out->result.status != RESULT_OK)
        return true;

    struct member *members = arena_alloc(bench->arena, count, sizeof *members);
    if (!members)
        return FAIL_MEMORY(bench->error);

    for (size_t i = 0; i < count; i++) {
        members[i].team = &team;
        members[i].times_ns = out->samples.items + i * team.samples;
        TRY(equip(bench, &members[i]));
    }

    TRY(bench_step(bench, "launching from %s", out->result.label));
    TRY(between_blocks(bench));
    TRY(run_team(bench, &team, members));
    out->samples.count = count * team.samples;
    return bench_tidy(bench, bench->error);
}

/* In this part two devices share a context. It times a dependency between them, and whether they
 * overlap. */

enum { MOST_DEVICES = 256 };

struct chain {
    const struct kernel *kernel;
    cl_command_queue first;
    cl_command_queue second;
};

struct side {
    cl_command_queue queue;
    struct delay delay;
};

/* Finds another device of the same platform and type, which can run the same delay kernel. */
static MUST_CHECK bool find_second_device(struct bench *bench, cl_device_id *second)
{
    cl_platform_id platform = NULL;
    cl_device_type type = 0;
    TRY(bench_platform(bench, &platform));
    TRY(CL_CALL(bench->error, clGetDeviceInfo, bench->device, CL_DEVICE_TYPE, sizeof type, &type,
                NULL));

    cl_device_id devices[MOST_DEVICES] = {0};
    type &= ~(cl_device_type)CL_DEVICE_TYPE_DEFAULT;
    TRY(CL_CALL(bench->error, clGetDeviceIDs, platform, type, MOST_DEVICES, devices, NULL));

    *second = devices[0] == bench->device ? devices[1] : devices[0];
    if (!*second)
        return FAIL(bench->error, ERROR_UNSUPPORTED,
                    "the platform has no other device of its type");
    return true;
}

static MUST_CHECK bool run_chain(struct bench *bench, void *subject)
{
    const struct chain *chain = subject;
    cl_event event = NULL;
    TRY(kernel_enqueue(bench, chain->first, chain->kernel, &event));
    TRY(bench_adopt(bench, (struct object){OBJECT_EVENT, event}, "the launch", CL_SUCCESS));
    TRY(queue_flush(bench, chain->first));

    TRY(kernel_enqueue_after(bench, chain->second, chain->kernel, &event, NULL));
    return queue_finish(bench, chain->second);
}

static MUST_CHECK bool time_chains(struct bench *bench, const struct side sides[2])
{
    struct kernel kernel;
    struct chain within = {&kernel, sides[0].queue};
    struct chain across = {&kernel, sides[0].queue, sides[1].queue};
    TRY(kernel_create_empty(bench, &kernel));
    TRY(bench_queue(bench, PLAIN_QUEUE, &within.second));

    const size_t samples = count_of(bench, "contention.samples");
    struct operation operations[] = {{run_chain, &within}, {run_chain, &across}};
    TRY(open_result(bench, &operations[0].out, samples, "contention.two_queues"));
    TRY(open_result(bench, &operations[1].out, samples, "contention.two_devices"));

    TRY(bench_step(bench, "timing dependencies between two devices"));
    return operations_time(bench, operations, COUNT_OF(operations), samples);
}

static MUST_CHECK bool time_at_once(struct bench *bench, const struct side *sides, size_t count,
                                    double *elapsed_ns)
{
    const int64_t begin_ns = clock_now_ns();
    for (const struct side *side = sides; side < sides + count; side++) {
        TRY(kernel_enqueue(bench, side->queue, &side->delay.kernel, NULL));
        TRY(queue_flush(bench, side->queue));
    }
    for (const struct side *side = sides; side < sides + count; side++)
        TRY(queue_finish_flushed(bench, side->queue));
    const int64_t done_ns = clock_now_ns();

    *elapsed_ns = (double)(done_ns - begin_ns);
    return bench_pulse(bench, done_ns);
}

static MUST_CHECK bool time_overlap(struct bench *bench, const struct side sides[2])
{
    const size_t samples = count_of(bench, "contention.long_samples");
    struct measurement *out;
    TRY(open_result(bench, &out, samples, "contention.two_devices_at_once"));
    TRY(bench_step(bench, "running two devices at once"));
    TRY(time_at_once(bench, sides, 2, &(double){0}));

    for (size_t i = 0; i < samples; i++) {
        double alone_ns[2] = {0};
        double together_ns = 0;
        TRY(time_at_once(bench, &sides[0], 1, &alone_ns[0]));
        TRY(time_at_once(bench, &sides[1], 1, &alone_ns[1]));
        TRY(time_at_once(bench, sides, 2, &together_ns));
        add_sample(out, together_ns / fmax(alone_ns[0], alone_ns[1]));
    }
    return true;
}

static MUST_CHECK bool measure_in_shared_context(struct bench *bench)
{
    TRY(bench_step(bench, "creating a context of two devices"));
    TRY(bench_connect(bench));

    struct side sides[2];
    for (size_t i = 0; i < 2; i++) {
        TRY(bench_queue(bench, (struct queue_kind){.is_on_second_device = i == 1},
                        &sides[i].queue));
        TRY(delay_create(bench, &sides[i].delay));
        TRY(delay_set_duration(bench, &sides[i].delay,
                               (double)count_of(bench, "contention.delay")));
    }

    TRY(time_chains(bench, sides));
    return time_overlap(bench, sides);
}

/* It leaves the bench without a context. */
static MUST_CHECK bool measure_two_devices(struct bench *bench)
{
    cl_device_id second = NULL;
    TRY(find_second_device(bench, &second));
    TRY(bench_close(bench, bench->error));

    bench->second_device = second;
    const bool succeeded = measure_in_shared_context(bench);
    bench->second_device = NULL;
    return succeeded && bench_close(bench, bench->error);
}

/* The order is fixed: the parts that are most likely to change the driver's state come last. */
static MUST_CHECK bool measure(struct bench *bench)
{
    observe_flag(bench, "", CROWDED_KEY);
    TRY(time_plain_launches(bench, "contention.alone"));
    TRY(bench_tidy(bench, bench->error));

    TRY(time_beside_queue(bench, "contention.beside_queue", PRIORITY_DEFAULT, PRIORITY_DEFAULT));
    TRY(time_with_priorities(bench));

    const struct number_set counts = parameter_items(&bench->job->values, "contention.threads");
    for (size_t turn = 0; turn < counts.count; turn++)
        TRY(measure_threads(bench, (size_t)counts.items[rotated(bench, turn, counts.count)]));

    TRY(time_with_neighbour(bench));
    if (!measure_two_devices(bench))
        return accept_unsupported(bench, "contention.two_");
    return true;
}

const struct experiment_method contention_method = {measure};
