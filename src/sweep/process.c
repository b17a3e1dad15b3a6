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

/* A device that takes only one process refuses the others, or keeps them waiting, before they have
 * timed a block. A driver that is at fault will fail alone too. A crash is never put down to
 * sharing. */
static const char *why_not_shared(const struct device_run *run,
                                  const struct worker_outcome *outcome)
{
    const bool was_refused = outcome->ending == WORKER_FAILED && outcome->complaint;
    if (!run->has_shared && (was_refused || outcome->ending == WORKER_HUNG) &&
        outcome->rests <= RESTS_BEFORE_A_BLOCK)
        return outcome->reason;
    return NULL;
}

static MUST_CHECK bool run_together(struct process_run heat[], struct job jobs[], size_t count,
                                    struct error *error)
{
    const struct launcher *launchers[LARGEST_HEAT] = {0};
    for (size_t i = 0; i < count; i++) {
        launchers[i] = heat[i].launcher;
        jobs[i].takes_turns = true;
    }

    struct worker_outcome outcomes[LARGEST_HEAT];
    TRY(heat[0].launcher->run_heat(launchers, jobs, outcomes, count, error));

    const char *obstacle = NULL;
    for (size_t i = 0; i < count && !obstacle; i++)
        obstacle = why_not_shared(heat[i].run, &outcomes[i]);

    for (size_t i = 0; i < count; i++) {
        heat[i].run->cannot_share = obstacle;
        heat[i].run->has_shared = !obstacle;
        if (!obstacle)
            keep_outcome(&heat[i], &jobs[i], &outcomes[i]);
    }
    return true;
}

static MUST_CHECK bool run_in_turns(struct process_run heat[], size_t count,
                                    enum placement placement, struct error *error)
{
    struct job jobs[LARGEST_HEAT] = {0};
    bool may_share = placement != PLACE_ALONE;
    for (size_t i = 0; i < count; i++) {
        jobs[i] = job_for(&heat[i], PLACED(placement));
        may_share &= !heat[i].run->cannot_share && can_go_on(&heat[i], &jobs[i]);
    }
    if (may_share)
        TRY(run_together(heat, jobs, count, error));

    /* All of the jobs where they cannot share, and else what a crash has left of them. */
    for (size_t i = 0; i < count; i++)
        TRY(run_alone(&heat[i], jobs[i], error));
    return true;
}

bool process_measure_heat(struct process_run heat[], size_t count, struct error *error)
{
    for (size_t i = 0; i < count; i++) {
        begin(&heat[i]);
        heat[i].process.started = heat[0].process.started;
    }

    TRY(run_in_turns(heat, count, PLACE_ALONE, error));
    TRY(run_in_turns(heat, count, PLACE_ANYWHERE, error));
    TRY(run_in_turns(heat, count, PLACE_ONE_CORE, error));
    for (size_t i = 0; i < count; i++)
        TRY(run_apart(&heat[i], error));

    bool went_on = true;
    for (size_t i = 0; i < count; i++)
        went_on &= conclude(&heat[i], error);
    return went_on;
}
