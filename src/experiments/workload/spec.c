/* `workload` asks what the user's own kernel or loop costs. */
#include <math.h>

#include "experiments/spec.h"
#include "workload/workload.h"

static MUST_CHECK bool normalize_names(const char *text, struct text *normal, struct error *error)
{
    char name[WORKLOAD_MOST_NAME_BYTES + 2];
    for (const char *rest = text; string_next_item(&rest, ',', name, sizeof name);) {
        if (!workload_is_name(name) && !string_equal(text, "*"))
            return FAIL(error, ERROR_USAGE, "'%s' is no name of a kernel or a buffer", name);
        text_format(normal, "%s%s", normal->length ? "," : "", name);
    }
    return true;
}

static const struct parameter parameters[] = {
    {"workload.samples", "1000", "timings of an iteration; fewer if it is long", SAMPLE_COUNT},
    {"workload.global", "0", "another first dimension for the grids", TYPE_COUNT, USE_DEFINES, 0,
     0x1p32 - 1},
    {"workload.local", "0", "and for their groups", TYPE_COUNT, USE_DEFINES, 0, 65536},
    {"workload.delay", "0ns", "another duration for the delay kernels", DELAY_FROM(0)},
    {"workload.size", "0", "another size for the buffers", TYPE_SIZE, USE_DEFINES, 0,
     WORKLOAD_MOST_BUFFER_BYTES},
    {WORKLOAD_ONLY_KEY, "*", "the kernels or buffers that those are for", TYPE_CUSTOM, USE_SELECTS,
     .normalize = normalize_names},
    {"workload.commands", "", "commands in an iteration", TYPE_COUNT, USE_DERIVED, 1,
     WORKLOAD_MOST_COMMANDS},
    {"workload.batch", "", "iterations in a sample", TYPE_COUNT, USE_DERIVED, 1, 1000},
    {"workload.batches", "", "samples in a process", TYPE_COUNT, USE_DERIVED, 1, MOST_SAMPLES},
    {0},
};

#define BATCH_COMMANDS ((double)WORKLOAD_BATCH_COMMANDS)

/* A batch of iterations that lasts so long is long enough. */
#define BATCH_NS (20 * NS_PER_MS)

/* Longer samples are taken less often, so that a process takes as long as with samples of this. */
#define USUAL_SAMPLE_NS (500 * NS_PER_US)
#define FEWEST_SAMPLES 4

bool workload_fit_plan(struct arena *arena, struct workload *workload, struct properties *values,
                       struct error *error)
{
    const struct resizing resizing = {
        .only = properties_text(values, WORKLOAD_ONLY_KEY),
        .global = parameter_count(values, "workload.global"),
        .local = parameter_count(values, "workload.local"),
        .delay = parameter_count(values, "workload.delay"),
        .bytes = parameter_count(values, "workload.size"),
    };
    *workload = workload_copy(arena, workload);
    TRY(arena_check(arena, error));
    TRY(workload_resize(arena, workload, resizing, error));

    properties_set_number(arena, values, "workload.commands", (double)workload->commands);
    properties_set_number(arena, values, "workload.batch", (double)workload_batch(workload));
    return arena_check(arena, error);
}

static void fit_device(const struct fitting *fitting, const struct speed_profile *speed)
{
    if (!properties_find(fitting->values, "workload.commands"))
        return;

    clamp_count(fitting, "workload.batch", 1, ceil(BATCH_NS / speed->iteration_ns));
    const double sample_ns =
        properties_number(fitting->values, "workload.batch") * speed->iteration_ns;
    const double asked = properties_number(fitting->values, "workload.samples");
    const double in_time = fmax(FEWEST_SAMPLES, ceil(asked * USUAL_SAMPLE_NS / sample_ns));
    const bool is_fixed = strings_has(fitting->fixed, "workload.samples");
    properties_set_number(fitting->arena, fitting->values, "workload.batches",
                          is_fixed ? asked : fmin(asked, in_time));
}

static struct cost estimate(const struct properties *values, const struct speed_profile *speed)
{
    const double commands = properties_number(values, "workload.commands");
    const double samples = fmin(properties_number(values, "workload.batches"),
                                properties_number(values, "workload.samples"));
    const double timed = samples * properties_number(values, "workload.batch");

    /* Blocks are warmed up, and the two passes with rows take a batch for each part. */
    const double with_rows = fmin(timed, ceil(BATCH_COMMANDS / commands)) + 1;
    const double iterations = 1.25 * timed + 2 * with_rows * ceil(commands / BATCH_COMMANDS);
    return (struct cost){iterations * speed->iteration_ns,
                         samples + fmax(commands, BATCH_COMMANDS) * (ROW_VALUES + 5)};
}

static const struct measure {
    const char *name;
    const char *description;
    struct derivation derivation;
} measures[] = {
    {"enqueue", "The call, without profiling"},
    {"queued_to_submit", "QUEUED to SUBMIT", {FROM_SPAN, NULL, STAMP_QUEUED, STAMP_SUBMIT}},
    {"submit_to_start",
     "SUBMIT to START, with any wait behind earlier commands",
     {FROM_SPAN, NULL, STAMP_SUBMIT, STAMP_START}},
    {"start_to_end", "START to END", {FROM_SPAN, NULL, STAMP_START, STAMP_END}},
    {"idle_before",
     "How long the device had been idle at its START",
     {FROM_IDLE_BEFORE, NULL, STAMP_END, STAMP_START}},
};

/* Time in a queue also grows when the host gets better at running ahead, so it decides nothing. */
static enum result_role role_of(const struct derivation *derivation)
{
    return derivation->source == FROM_EXPERIMENT || derivation->from_stamp == STAMP_START
               ? ROLE_SECONDARY
               : ROLE_INFO;
}

static void declare_commands(const struct declaring *out, const struct workload *workload,
                             size_t position)
{
    const char *name = workload->command_names.items[position];
    double count = 0;
    FOR_EACH (const struct workload_step *, step, &workload->sequence)
        count += (*step)->kind <= STEP_LAST_COMMAND && (*step)->command_name == position;

    for (const struct measure *each = measures; each < measures + COUNT_OF(measures); each++) {
        struct derivation derivation = each->derivation;
        derivation.input = "profiled";
        derivation.period = derivation.rows = 1;
        derivation.name = position + 1;

        DECLARE(out, FORMAT(out, "workload.%s.%s", name, each->name), name, each->description,
                derivation.source == FROM_EXPERIMENT ? ON_HOST_CLOCK : ON_EVENT_CLOCK,
                .role = role_of(&derivation), .wait = WAIT_NONE,
                .series = FORMAT(out, "workload.%s", each->name), .derivation = derivation,
                .commands = count);
    }
}

/* Of the ways in which the workload may wait, one that this driver ends early. */
static enum wait_way worst_wait(const struct workload *workload, const struct wait_profile *waits)
{
    if (workload_has_step(workload, STEP_WAIT) && (waits->early & WAIT_BIT(WAIT_EVENT)))
        return WAIT_EVENT;

    const bool flushes = workload_has_step(workload, STEP_FLUSH) || workload->queue_count > 1;
    if (flushes && (waits->early & WAIT_BIT(WAIT_FLUSHED_FINISH)))
        return WAIT_FLUSHED_FINISH;
    return WAIT_FINISH;
}

static void declare_results(const struct declaring *out)
{
    const struct workloads *workloads = &out->job->workloads;
    for (size_t i = 0; i < workloads->count; i++) {
        const struct workload *workload = &workloads->items[i];
        DECLARE(out, i == 0 ? "workload.iteration" : FORMAT(out, "workload.variant_%zu", i),
                "one iteration", "The steps of the workload, without profiling",
                .role = ROLE_PRIMARY, .wait = worst_wait(workload, &out->job->profile.waits),
                .commands = (double)workload->commands);
    }
    if (workloads->count != 1)
        return;

    for (size_t i = 0; i < workloads->items->command_names.count; i++)
        declare_commands(out, workloads->items, i);
    properties_set_text(out->arena, out->defining, "digest",
                        workload_digest(out->arena, workloads->items));
}

#define LAUNCH_BOUND_SHARE 0.5

/* Several commands of one name may differ in length, so their median would not add up. Stamps give
 * even an empty kernel a run, which is no work: on NVIDIA's GPUs it is half of a round trip. */
static double work_ns_in_iteration(const struct result *run)
{
    const double commands = properties_number(&run->observed, COMMANDS_KEY);
    const double empty_ns = fmax(properties_number(&run->observed, EMPTY_RUN_KEY), 0);
    const double work_ns = (commands == 1 ? run->median : run->mean) - empty_ns;
    return work_ns < 0 ? 0 : commands * work_ns;
}

static void find_launch_bound(const struct finder *finder, const struct result *iteration)
{
    double busy_ns = 0;
    bool has_runs = false;
    FOR_EACH (const struct result, result, &finder->device->results) {
        if (string_equal(result->series, "workload.start_to_end")) {
            busy_ns += work_ns_in_iteration(result);
            has_runs |= result->median > 0;
        }
    }
    if (!(has_runs && busy_ns < LAUNCH_BOUND_SHARE * iteration->median))
        return;

    const struct finding finding = {
        .id = "device_mostly_idle",
        .summary =
            say(finder,
                "The device works for %s of an iteration's %s. The rest goes to "
                "launching, waiting and the host.",
                busy_ns > 0 ? say(finder, "only about %s", DURATION(busy_ns)) : "next to none",
                DURATION(iteration->median)),
        .advice = "So faster kernels would gain little. Wait less often, or give each "
                  "launch more work.",
        .time_lost_ns = RANKING_LAUNCHES * (iteration->median - busy_ns) /
                        properties_number(&iteration->observed, COMMANDS_KEY),
    };
    add_finding(finder, finding, iteration->id);
}

static void find(const struct finder *finder)
{
    const struct result *iteration = result_of(finder, "workload.iteration");
    if (!iteration)
        return;

    find_launch_bound(finder, iteration);
    find_two_modes(finder, iteration);
}

const struct experiment_spec workload_spec = {
    .name = WORKLOAD_EXPERIMENT,
    .question = "What does your own kernel or loop cost?",
    .answers = {"workload.iteration"},
    .method_version = 1,
    .parameters = parameters,
    .probe = PROBE_WORKLOAD,
    .is_on_request = true,
    .is_essential = true,
    .estimate = estimate,
    .declare = declare_results,
    .find = find,
    .fit_device = fit_device,
};
