/* Several threads that launch and wait at once, each in a queue of its own. */
#include <stdatomic.h>

#include "base/os/thread.h"
#include "experiments/contention/measure_parts.h"
#include "experiments/measure.h"

/* A thread that has its samples goes on for the others' sake, but not for ever. */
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

/* So that each sample is taken with all the threads at work. */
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

/* This thread is the first member, and gives the signs of life. */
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

bool measure_threads(struct bench *bench, size_t count)
{
    struct team team = {count, count_of(bench, "contention.samples")};
    struct measurement *out;
    TRY(open_result(bench, &out, count * team.samples, "contention.threads_%zu", count));

    /* Making up for an early wait is for one thread only, and the times would be withheld. */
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
