/* Measures one process of a device: decides which tasks go to which worker, and goes on with a new
 * worker after one has failed. */
#include "sweep/device_run.h"

#include <math.h>

#include "base/os/clock.h"
#include "base/os/process.h"
#include "base/string.h"
#include "experiments/catalog.h"
#include "model/driver.h"

/* A task that has hung this often is left out of later processes. */
enum { MOST_EXPERIMENT_HANGS = 2 };

/* A worker yields as its first experiment begins, and again before that experiment's first
 * block. */
enum { YIELDS_BEFORE_A_BLOCK = 2 };

/* The system counts other programs' CPU time in ticks, so a shorter time says nothing of the
 * load. */
#define SHORTEST_LOAD_NS (100 * NS_PER_MS)

#define PLACED(placement) (1U << (placement))

/* Some experiments run only in the first few processes. That limit does not hold in processes
 * beyond the plan, which were added in order to run their experiments again. */
static bool has_had_its_share(const struct process_run *process, const struct experiment_spec *spec)
{
    const size_t done = process->run->processes.count;
    return (double)done >= catalog_most_processes(spec, &process->plan->parameters) &&
           done < process->run->plan.processes;
}

static bool is_due(const struct process_run *process, const char *task)
{
    const struct device_run *run = process->run;
    const struct experiment_spec *spec = catalog_find_task(task);
    const bool keeps_hanging = properties_number(&run->hangs, task) >= MOST_EXPERIMENT_HANGS;
    if (spec == &workload_spec && run->cannot_play)
        return false;
    return !keeps_hanging && !strings_has(&run->plan.skipped, spec->name) &&
           catalog_applies(spec, &run->found.identity) && !has_had_its_share(process, spec);
}

/* Makes the job of all tasks that are due and have one of these placements. */
static struct job job_for(const struct process_run *process, unsigned placements)
{
    struct arena *arena = process->launcher->arena;
    struct strings tasks = {0};
    const struct strings planned = catalog_tasks(arena, process->experiments);
    FOR_EACH (const char *, task, &planned)
        if ((placements & PLACED(catalog_find_task(*task)->placement)) && is_due(process, *task))
            LIST_PUSH(arena, &tasks, *task);

    struct job job = device_run_job(arena, process->plan, process->run, JOB_MEASURE, tasks);
    job.is_confined = placements == PLACED(PLACE_ONE_CORE);
    return job;
}

static bool can_go_on(const struct process_run *process, const struct job *job)
{
    return job->tasks.count > 0 && !device_run_is_given_up(process->run) &&
           process->process.outcome != PROCESS_INTERRUPTED;
}

static void record_failure(struct process_run *process, const struct worker_outcome *outcome,
                           const char *task)
{
    struct arena *arena = process->launcher->arena;
    struct device_run *run = process->run;
    const struct recording failed = {
        .experiment = catalog_find_task(task)->name,
        .process = run->processes.count,
        .failure = device_run_note_failure(arena, run, outcome),
    };
    LIST_PUSH(arena, &run->recordings, failed);
    process->process.outcome = PROCESS_FAILED;
    process->process.reason = string_or(process->process.reason, failed.failure);

    if (outcome->ending == WORKER_HUNG) {
        properties_set_number(arena, &run->hangs, task,
                              1 + fmax(0, properties_number(&run->hangs, task)));
        run->hangs_in_a_row++;
    }
}

/* Leaves in the job what a new worker is to do: all that comes after a task that failed. */
static void keep_outcome(struct process_run *process, struct job *job,
                         const struct worker_outcome *outcome)
{
    struct device_run *run = process->run;
    if (process->process.controls.count == 0)
        process->process.controls = outcome->surroundings.controls;
    if (run->settings.count == 0)
        run->settings = outcome->surroundings.settings;

    FOR_EACH (const struct recording, recording, &outcome->recordings) {
        LIST_PUSH(process->launcher->arena, &run->recordings, *recording);
        run->hangs_in_a_row = 0;
    }

    if (!run->bad_exit)
        run->bad_exit = outcome->bad_exit;

    job_drop_tasks(job, outcome->tasks_done);
    if (outcome->ending == WORKER_INTERRUPTED)
        process->process.outcome = PROCESS_INTERRUPTED;
    else if (job->tasks.count > 0)
        record_failure(process, outcome, job->tasks.items[0]);
    job_drop_tasks(job, 1);
}

static MUST_CHECK bool run_alone(struct process_run *process, struct job job, struct error *error)
{
    job.takes_turns = false;
    while (can_go_on(process, &job)) {
        struct worker_outcome outcome;
        TRY(process->launcher->run(process->launcher, &job, &outcome, error));
        keep_outcome(process, &job, &outcome);
    }
    return true;
}

static MUST_CHECK bool run_apart(struct process_run *process, struct error *error)
{
    const struct job all = job_for(process, PLACED(PLACE_APART));
    FOR_EACH (const char *, task, &all.tasks) {
        struct job job = all;
        job.tasks = (struct strings){task, 1, 1};
        TRY(run_alone(process, job, error));
    }
    return true;
}

static void begin(struct process_run *process)
{
    process->process.started = utc_now(process->launcher->arena);
    process->begin_ns = clock_now_ns();
    process->others_cpu_ns = usage_others_cpu_ns();
}

static double load_meanwhile(const struct process_run *process)
{
    const double elapsed_ns = (double)(clock_now_ns() - process->begin_ns);
    if (elapsed_ns < SHORTEST_LOAD_NS)
        return NAN;

    const double load = (usage_others_cpu_ns() - process->others_cpu_ns) / elapsed_ns;
    return load < 0 ? 0 : round(10 * load) / 10;
}

static MUST_CHECK bool conclude(struct process_run *process, struct error *error)
{
    process->process.load = load_meanwhile(process);
    LIST_PUSH(process->launcher->arena, &process->run->processes, process->process);
    TRY(arena_check(process->launcher->arena, error));
    if (process->process.outcome == PROCESS_INTERRUPTED)
        return FAIL(error, ERROR_CANCELLED, "interrupted");
    return true;
}

bool process_measure(struct process_run *process, struct error *error)
{
    begin(process);
    TRY(run_alone(process, job_for(process, PLACED(PLACE_ANYWHERE) | PLACED(PLACE_ALONE)), error));
    TRY(run_alone(process, job_for(process, PLACED(PLACE_ONE_CORE)), error));
    TRY(run_apart(process, error));
    return conclude(process, error);
}

/* Gives the reason if a worker seems to have failed because another had the device. A device in
 * exclusive mode refuses a second process, or keeps it waiting, before it has timed a block. If the
 * driver was at fault instead, it will fail again when it runs alone. A crash is never blamed on
 * sharing. */
static const char *why_not_shared(const struct device_run *run,
                                  const struct worker_outcome *outcome)
{
    const bool was_refused = outcome->ending == WORKER_FAILED && outcome->complaint;
    if (!run->has_shared && (was_refused || outcome->ending == WORKER_HUNG) &&
        outcome->yields <= YIELDS_BEFORE_A_BLOCK)
        return outcome->reason;
    return NULL;
}

static MUST_CHECK bool run_together(struct process_run sides[], struct job jobs[], size_t count,
                                    struct error *error)
{
    const struct launcher *launchers[MOST_LIVE_WORKERS] = {0};
    for (size_t i = 0; i < count; i++) {
        launchers[i] = sides[i].launcher;
        jobs[i].takes_turns = true;
    }

    struct worker_outcome outcomes[MOST_LIVE_WORKERS];
    TRY(sides[0].launcher->run_in_turns(launchers, jobs, outcomes, count, error));

    const char *why_not = NULL;
    for (size_t i = 0; i < count && !why_not; i++)
        why_not = why_not_shared(sides[i].run, &outcomes[i]);

    for (size_t i = 0; i < count; i++) {
        sides[i].run->cannot_share = why_not;
        sides[i].run->has_shared = !why_not;
        if (!why_not)
            keep_outcome(&sides[i], &jobs[i], &outcomes[i]);
    }
    return true;
}

static MUST_CHECK bool run_placed(struct process_run sides[], size_t count,
                                  enum placement placement, struct error *error)
{
    struct job jobs[MOST_LIVE_WORKERS] = {0};

    /* Workers that take turns measure on one CPU, which would not do for a workload's threads. */
    bool may_share = placement != PLACE_ALONE && sides[0].plan->workload.thread_count <= 1;
    for (size_t i = 0; i < count; i++) {
        jobs[i] = job_for(&sides[i], PLACED(placement));
        may_share &= !sides[i].run->cannot_share && can_go_on(&sides[i], &jobs[i]);
    }
    if (may_share)
        TRY(run_together(sides, jobs, count, error));

    /* What is left runs alone: all tasks if the device cannot be shared, or those after a crash. */
    for (size_t i = 0; i < count; i++)
        TRY(run_alone(&sides[i], jobs[i], error));
    return true;
}

bool process_measure_in_turns(struct process_run sides[], size_t count, struct error *error)
{
    for (size_t i = 0; i < count; i++) {
        begin(&sides[i]);
        sides[i].process.started = sides[0].process.started;

        /* A thread of this driver ends the ring in which the GPU polls for work, once that is
         * idle. In a worker that is stopped, the ring would spin on through the others' turns. */
        if (device_driver(&sides[i].run->found) == DRIVER_INTEL_GPU)
            sides[i].run->cannot_share = "Intel's driver keeps the GPU busy for a stopped worker";
    }

    TRY(run_placed(sides, count, PLACE_ALONE, error));
    TRY(run_placed(sides, count, PLACE_ANYWHERE, error));
    TRY(run_placed(sides, count, PLACE_ONE_CORE, error));
    for (size_t i = 0; i < count; i++)
        TRY(run_apart(&sides[i], error));

    bool went_on = true;
    for (size_t i = 0; i < count; i++)
        went_on &= conclude(&sides[i], error);
    return went_on;
}
