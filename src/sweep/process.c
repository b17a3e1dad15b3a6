#include "sweep/process.h"

#include <math.h>

#include "base/os/clock.h"
#include "base/os/usage.h"
#include "base/string.h"
#include "experiments/catalog.h"

enum { MOST_EXPERIMENT_HANGS = 2, RESTS_BEFORE_A_BLOCK = 2 };

/* The system counts the others' time in ticks. */
#define SHORTEST_LOAD_NS (100 * NS_PER_MS)

#define PLACED(placement) (1U << (placement))

/* Processes beyond the plan were added for the sake of their experiments. */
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
    return !keeps_hanging && !strings_has(&run->plan.skipped, spec->name) &&
           catalog_applies(spec, &run->found.identity) && !has_had_its_share(process, spec);
}

/* For the tasks with one of these placements. */
static struct job job_for(const struct process_run *process, unsigned placements)
{
    struct arena *arena = process->launcher->arena;
    struct strings tasks = {0};
    const struct strings planned = catalog_tasks(arena, process->experiments);
    FOR_EACH (const char *, task, &planned)
        if ((placements & PLACED(catalog_find_task(*task)->placement)) && is_due(process, *task))
            LIST_PUSH(arena, &tasks, *task);

    struct job job = device_run_job(arena, process->plan, process->run, JOB_MEASURE, tasks);
    job.worker = process->launcher->program;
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
    process->process.started = clock_utc_text(process->launcher->arena);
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

/* A device that takes only one process refuses the other, or keeps it waiting, before it has timed
 * a block. A driver that is at fault will fail alone too. A crash is never put down to sharing. */
static const char *why_not_shared(const struct device_run *run,
                                  const struct worker_outcome outcomes[2])
{
    for (size_t side = 0; side < 2 && !run->has_shared; side++) {
        const struct worker_outcome *outcome = &outcomes[side];
        const bool was_refused = outcome->ending == WORKER_FAILED && outcome->complaint;
        if ((was_refused || outcome->ending == WORKER_HUNG) &&
            outcome->rests <= RESTS_BEFORE_A_BLOCK)
            return outcome->reason;
    }
    return NULL;
}

static MUST_CHECK bool run_together(struct process_run pair[2], struct job jobs[2],
                                    struct error *error)
{
    const struct launcher *const launchers[] = {pair[0].launcher, pair[1].launcher};
    struct worker_outcome outcomes[2];
    jobs[0].takes_turns = jobs[1].takes_turns = true;
    TRY(launchers[0]->run_pair(launchers, jobs, outcomes, error));

    const char *obstacle = why_not_shared(pair[0].run, outcomes);
    for (size_t side = 0; side < 2; side++) {
        pair[side].run->cannot_share = obstacle;
        pair[side].run->has_shared = !obstacle;
        if (!obstacle)
            keep_outcome(&pair[side], &jobs[side], &outcomes[side]);
    }
    return true;
}

static MUST_CHECK bool run_in_turns(struct process_run pair[2], enum placement placement,
                                    struct error *error)
{
    struct job jobs[] = {job_for(&pair[0], PLACED(placement)),
                         job_for(&pair[1], PLACED(placement))};
    const bool may_share = placement != PLACE_ALONE && !pair[0].run->cannot_share;
    if (may_share && can_go_on(&pair[0], &jobs[0]) && can_go_on(&pair[1], &jobs[1]))
        TRY(run_together(pair, jobs, error));

    /* All of the jobs where they cannot share, and else what a crash has left of them. */
    TRY(run_alone(&pair[0], jobs[0], error));
    return run_alone(&pair[1], jobs[1], error);
}

bool process_measure_pair(struct process_run pair[2], struct error *error)
{
    begin(&pair[0]);
    begin(&pair[1]);
    pair[1].process.started = pair[0].process.started;

    TRY(run_in_turns(pair, PLACE_ALONE, error));
    TRY(run_in_turns(pair, PLACE_ANYWHERE, error));
    TRY(run_in_turns(pair, PLACE_ONE_CORE, error));
    TRY(run_apart(&pair[0], error));
    TRY(run_apart(&pair[1], error));

    const bool first_went_on = conclude(&pair[0], error);
    return conclude(&pair[1], error) && first_went_on;
}
