/* Which jobs a sweep gives out, and in which order. A launcher stands in for the workers: it logs
 * each job, and fails where a test says so. */
#include "support.h"

#include "base/string.h"
#include "experiments/catalog.h"
#include "sweep/turns.h"

enum { SIDES = 8 };

struct world {
    struct arena *arena;
    struct strings log;
    struct sweep sweeps[SIDES];
    struct turns turns;

    /* Tasks whose names match, as in "A1:sync" or "A?:sync", end their worker in this way. */
    const char *failing;
    enum worker_ending ending;
    bool is_exclusive; /* A second worker on the device is refused. */
};

static struct world world;

static bool fails(const char *name)
{
    const char *pattern = world.failing;
    for (; pattern && *pattern && *name; pattern++, name++)
        if (*pattern != '?' && *pattern != *name)
            return false;
    return pattern && !*pattern;
}

/* The device and the number of the process, as in "A1". */
static const char *name_of(const struct job *job)
{
    return arena_format(world.arena, "%s%zu", job->device.identity.name, job->process);
}

static void do_tasks(const struct job *job, struct worker_outcome *outcome)
{
    *outcome = (struct worker_outcome){WORKER_DONE, .profile = job->profile};
    FOR_EACH (const char *, task, &job->tasks) {
        if (fails(arena_format(world.arena, "%s:%s", name_of(job), *task))) {
            outcome->ending = world.ending;
            outcome->reason = "it broke";
            return;
        }

        outcome->tasks_done++;
        if (job->kind == JOB_PROBE)
            continue;

        struct recording recording = catalog_declare(world.arena, job, catalog_find_task(*task));
        LIST_PUSH(world.arena, &recording.measurements.items[0].samples, 1000);
        LIST_PUSH(world.arena, &outcome->recordings, recording);
    }
}

static void log_job(const char *workers, const struct job *job)
{
    const char *tasks = strings_join(world.arena, &job->tasks, ",");
    if (job->kind == JOB_PROBE)
        tasks = arena_format(world.arena, "probe-%s", job->tasks.items[0]);
    LIST_PUSH(world.arena, &world.log, arena_format(world.arena, "%s:%s", workers, tasks));
}

static bool run_alone(const struct launcher *launcher, const struct job *job,
                      struct worker_outcome *outcome, struct error *error)
{
    (void)launcher;
    log_job(name_of(job), job);
    do_tasks(job, outcome);
    return arena_check(world.arena, error);
}

static bool run_in_turns(const struct launcher *const launchers[], const struct job jobs[],
                         struct worker_outcome outcomes[], size_t count, struct error *error)
{
    (void)launchers;
    struct strings names = {0};
    for (size_t i = 0; i < count; i++) {
        assert_true(jobs[i].takes_turns);
        LIST_PUSH(world.arena, &names, name_of(&jobs[i]));
        do_tasks(&jobs[i], &outcomes[i]);
        if (world.is_exclusive && i > 0)
            outcomes[i] = (struct worker_outcome){WORKER_FAILED, "busy", .complaint = "busy"};
    }

    log_job(strings_join(world.arena, &names, "+"), &jobs[0]);
    return arena_check(world.arena, error);
}

/* Each letter is a device: a capital is a GPU, and any other a CPU. */
static struct sweep *add_sweep(void **state, const char *letters, const char *experiments,
                               const char *processes)
{
    struct arena *arena = world.arena = arena_of(state);
    struct sweep *sweep = &world.sweeps[world.turns.count];
    world.turns.sweeps[world.turns.count++] = sweep;
    *sweep = (struct sweep){arena, .launcher = {arena, run_alone, .run_in_turns = run_in_turns}};
    report_begin(arena, &sweep->report);

    struct plan *plan = &sweep->report.plan;
    require(plan_init(arena, plan, error_of(state)));
    require(plan_set(arena, plan, "experiments", experiments, error_of(state)));
    require(plan_set(arena, plan, "processes", processes, error_of(state)));
    require(plan_finish(arena, plan, error_of(state)));

    for (const char *letter = letters; *letter; letter++) {
        struct found_device device;
        shape_clear(&found_device_shape, &device);
        device.identity.id = device.identity.name = arena_format(arena, "%c", *letter);
        device.identity.type = *letter < 'a' ? "gpu" : "cpu";
        LIST_PUSH(arena, &sweep->runs, device_run_begin(&device));
    }
    return sweep;
}

static void assert_log(const char *expected)
{
    assert_string_equal(strings_join(world.arena, &world.log, " "), expected);
}

/* The log then holds all but the probes. */
static void measure(void **state, struct sweep *sweep)
{
    require(sweep_probe(sweep, error_of(state)));
    world.log = (struct strings){0};
    require(sweep_measure(sweep, error_of(state)));
    require(sweep_conclude(sweep, error_of(state)));
}

static void all_devices_are_probed_and_then_processes_go_round_them(void **state)
{
    require(sweep_measure(add_sweep(state, "AB", "launch", "2"), error_of(state)));
    assert_log("A0:probe-speed B0:probe-speed A0:launch B0:launch A1:launch B1:launch");
}

static void cold_comes_first_and_what_disturbs_comes_last(void **state)
{
    measure(state, add_sweep(state, "A", "idle,objects,sync,cold", "1"));
    assert_log("A0:cold,sync,objects,idle,objects.live,sync.callback");
}

static void some_experiments_get_a_worker_of_their_own(void **state)
{
    measure(state, add_sweep(state, "Ac", "launch,one_core,contention,soak", "2"));
    assert_log("A0:launch A0:contention A0:soak c0:launch c0:one_core c0:contention c0:soak "
               "A1:launch A1:contention c1:launch c1:one_core c1:contention");
}

static void after_a_crash_a_new_worker_takes_up_the_next_task(void **state)
{
    struct sweep *sweep = add_sweep(state, "A", "launch,observer,idle", "2");
    world.failing = "A0:observer";
    world.ending = WORKER_FAILED;
    measure(state, sweep);
    assert_log("A0:launch,observer,idle A0:idle A1:launch,observer,idle");

    const struct device_report *device = &sweep->report.devices.items[0];
    assert_int_equal(device->status, DEVICE_PARTIAL);
    assert_string_equal(device->reason, "A: it broke");
    assert_int_equal(results_find(&device->results, "observer.plain")->count, 1);
    assert_int_equal(results_find(&device->results, "idle.no_pause")->count, 2);
}

static void a_probe_that_crashes_gets_one_more_try(void **state)
{
    struct sweep *sweep = add_sweep(state, "A", "launch", "1");
    world.failing = "A0:waits";
    world.ending = WORKER_FAILED;
    require(sweep_measure(sweep, error_of(state)));
    assert_log("A0:probe-speed A0:probe-waits A0:probe-loop A0:launch");
}

static void a_task_that_has_hung_twice_is_left_out(void **state)
{
    struct sweep *sweep = add_sweep(state, "A", "launch,idle", "3");
    world.failing = "A?:launch";
    world.ending = WORKER_HUNG;
    measure(state, sweep);
    assert_log("A0:launch,idle A0:idle A1:launch,idle A1:idle A2:idle");
}

static void a_device_is_given_up_after_three_hangs_in_a_row(void **state)
{
    struct sweep *sweep = add_sweep(state, "AB", "launch,idle", "3");
    require(sweep_probe(sweep, error_of(state)));
    world.failing = "A";
    world.ending = WORKER_HUNG;
    measure(state, sweep);
    assert_log("A0:launch,idle A0:idle B0:launch,idle A1:launch,idle B1:launch,idle "
               "B2:launch,idle");
    assert_int_equal(sweep->report.devices.items[0].status, DEVICE_FAILED);
    assert_int_equal(sweep->report.devices.items[1].status, DEVICE_OK);
}

static void an_interruption_starts_no_further_worker(void **state)
{
    struct sweep *sweep = add_sweep(state, "AB", "launch,idle", "2");
    world.failing = "A0:launch";
    world.ending = WORKER_INTERRUPTED;
    assert_false(sweep_measure(sweep, error_of(state)));
    assert_int_equal(error_of(state)->kind, ERROR_CANCELLED);
    assert_log("A0:probe-speed B0:probe-speed A0:launch,idle");
}

/* Each letter is a side. Their order is random, so this gives that of the first round. */
static const char *measure_in_turns(void **state, const char *letters, const char *experiments)
{
    for (const char *letter = letters; *letter; letter++) {
        struct sweep *sweep = add_sweep(state, (char[]){*letter, '\0'}, experiments, "2");
        sweep->runs.items[0].follows = letter > letters ? world.sweeps[0].runs.items : NULL;
        require(sweep_probe(sweep, error_of(state)));
    }
    world.log = (struct strings){0};
    require(turns_measure_plan(&world.turns, error_of(state)));

    size_t order[SIDES];
    char drawn[SIDES + 1] = "";
    turns_order(world.turns.seed, 0, order, world.turns.count);
    for (size_t i = 0; i < world.turns.count; i++)
        drawn[i] = letters[order[i]];
    return arena_copy(world.arena, drawn);
}

/* In `expected`, S stands for the side that was drawn first, T for the second, and so on. */
static void assert_turns(const char *drawn, const char *expected)
{
    char filled[512];
    string_format(filled, sizeof filled, "%s", expected);
    for (char *letter = filled; *letter; letter++)
        if (*letter >= 'S' && *letter <= 'Z')
            *letter = drawn[*letter - 'S'];
    assert_log(filled);
}

static void sides_share_what_they_can_and_the_next_round_reverses_their_order(void **state)
{
    assert_turns(measure_in_turns(state, "AB", "cold,launch"),
                 "S0:cold T0:cold S0+T0:launch T1:cold S1:cold T1+S1:launch");
    assert_string_equal(world.sweeps[0].report.pairing, world.sweeps[1].report.pairing);
}

static void more_sides_than_may_be_alive_run_in_even_groups(void **state)
{
    assert_turns(measure_in_turns(state, "ABCDEFGH", "launch"),
                 "S0+T0+U0+V0:launch W0+X0+Y0+Z0:launch Z1+Y1+X1+W1:launch V1+U1+T1+S1:launch");
}

static void a_device_that_cannot_be_shared_is_tried_once_and_loses_nothing(void **state)
{
    world.is_exclusive = true;
    assert_turns(measure_in_turns(state, "AB", "launch"),
                 "S0+T0:launch S0:launch T0:launch T1:launch S1:launch");
    for (size_t side = 0; side < 2; side++) {
        assert_int_equal(world.sweeps[side].runs.items[0].failures.count, 0);
        assert_int_equal(world.sweeps[side].runs.items[0].recordings.count, 2);
    }
}

static void a_side_that_crashes_finishes_its_round_alone(void **state)
{
    world.failing = "B0:launch";
    world.ending = WORKER_FAILED;
    assert_turns(measure_in_turns(state, "AB", "launch,observer"),
                 "S0+T0:launch,observer B0:observer T1+S1:launch,observer");
    assert_false(turns_may_add_round(&world.turns, world.sweeps[0].runs.items));
}

static void every_side_is_drawn_first_about_equally_often(void **state)
{
    (void)state;
    size_t firsts[3] = {0};
    for (size_t round = 0; round < 6000; round += 2) {
        size_t order[COUNT_OF(firsts)];
        turns_order(1, round, order, COUNT_OF(order));
        firsts[order[0]]++;
    }
    for (size_t side = 0; side < COUNT_OF(firsts); side++)
        assert_in_range(firsts[side], 900, 1100);
}

static int begin(void **state)
{
    world = (struct world){0};
    return fixture_create(state);
}

#define WORLD_TEST(function) cmocka_unit_test_setup_teardown(function, begin, fixture_destroy)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(all_devices_are_probed_and_then_processes_go_round_them),
        WORLD_TEST(cold_comes_first_and_what_disturbs_comes_last),
        WORLD_TEST(some_experiments_get_a_worker_of_their_own),
        WORLD_TEST(after_a_crash_a_new_worker_takes_up_the_next_task),
        WORLD_TEST(a_probe_that_crashes_gets_one_more_try),
        WORLD_TEST(a_task_that_has_hung_twice_is_left_out),
        WORLD_TEST(a_device_is_given_up_after_three_hangs_in_a_row),
        WORLD_TEST(an_interruption_starts_no_further_worker),
        WORLD_TEST(sides_share_what_they_can_and_the_next_round_reverses_their_order),
        WORLD_TEST(more_sides_than_may_be_alive_run_in_even_groups),
        WORLD_TEST(a_device_that_cannot_be_shared_is_tried_once_and_loses_nothing),
        WORLD_TEST(a_side_that_crashes_finishes_its_round_alone),
        WORLD_TEST(every_side_is_drawn_first_about_equally_often),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
