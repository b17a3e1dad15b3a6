#include "support.h"

#include "experiments/catalog.h"
#include "model/job.h"
#include "plan/planner.h"

struct setting {
    const char *key;
    const char *text;
    const char *expected;
};

static struct plan default_plan(void **state)
{
    struct plan plan;
    require(plan_init(arena_of(state), &plan, error_of(state)));
    return plan;
}

static bool make_plan(void **state, const char *key, const char *text, struct plan *plan)
{
    *plan = default_plan(state);
    return plan_set(arena_of(state), plan, key, text, error_of(state)) &&
           plan_finish(arena_of(state), plan, error_of(state));
}

static struct plan plan_with(void **state, const char *key, const char *text)
{
    struct plan plan;
    require(make_plan(state, key, text, &plan));
    return plan;
}

static struct device_plan fit(void **state, const struct plan *plan, double launch_ns)
{
    const struct speed_profile speed = {launch_ns, 2 * launch_ns, 3 * launch_ns, 1, 0.1};
    return budget_fit(arena_of(state), plan, "device", &speed);
}

static void experiments_run_in_the_catalogs_order(void **state)
{
    const struct plan plan = plan_with(state, "experiments", "idle, launch,cold,idle");
    assert_string_equal(strings_join(arena_of(state), &plan.experiments, " "), "cold launch idle");
}

static void values_get_one_spelling(void **state)
{
    static const struct setting settings[] = {
        {"launch.delay", "0.25 ms", "250000"},
        {"launch.samples", "1e3", "1000"},
        {"grid.groups", "64, 1,8,64", "1,8,64"},
        {"idle.pauses", "1ms,100µs", "100000ns,1000000ns"},
        {"pipeline.variants", "blocking,async", "async,blocking"},
        {"pipeline.steps", "write:4KiB, kernel:150:3.7us", "write:4096,kernel:150:3700ns"},
    };
    for (const struct setting *row = settings; row < settings + COUNT_OF(settings); row++) {
        const struct plan plan = plan_with(state, row->key, row->text);
        assert_string_equal(
            property_as_text(arena_of(state), properties_find(&plan.parameters, row->key)),
            row->expected);
    }
}

static void a_bad_setting_is_refused_with_the_choices(void **state)
{
    static const struct setting settings[] = {
        {"experiments", "lunch", "cold, launch, sync"},
        {"experiments", "", "choose from"},
        {"launch.sample", "1", "launch.samples"},
        {"lunch.samples", "1", "cold, launch, sync"},
        {"launch.kernel", "copy,empty", "copy,delay,empty"},
        {"launch.samples", "1.5", "whole number from 1"},
        {"launch.delay", "100", "with a unit"},
        {"launch.delay", "3s", "to 500 ms"},
        {"launch.items", "100", "multiple of launch.group_size"},
        {"gap.timed", "200", "less than gap.launches"},
        {"grid.groups", "1,,2", "whole number"},
        {"pipeline.steps", "kernel:1", "kernel:GROUPS:DURATION"},
        {"pipeline.steps", "", "write:SIZE"},
        {"pipeline.steps", "kernel:1:400ms,kernel:1:400ms,kernel:1:400ms", "more than 1 s"},
        {"processes", "0", "whole number from 1"},
        {"timeout", "-1", "seconds"},
    };
    for (const struct setting *row = settings; row < settings + COUNT_OF(settings); row++) {
        struct plan plan;
        assert_false(make_plan(state, row->key, row->text, &plan));
        assert_int_equal(error_of(state)->kind, ERROR_USAGE);
        assert_contains(error_of(state)->message, row->key);
        assert_contains(error_of(state)->message, row->expected);
    }
}

static void counts_follow_the_samples_unless_they_were_set(void **state)
{
    struct plan plan = default_plan(state);
    assert_true(plan_set(arena_of(state), &plan, "samples", "100", error_of(state)) &&
                plan_set(arena_of(state), &plan, "sync.samples", "7", error_of(state)) &&
                plan_finish(arena_of(state), &plan, error_of(state)));
    assert_int_equal(parameter_count(&plan.parameters, "launch.samples"), 100);
    assert_int_equal(parameter_count(&plan.parameters, "sync.samples"), 7);
    assert_int_equal(parameter_count(&plan.parameters, "gap.chains"), 1);
    assert_int_equal(parameter_count(&plan.parameters, "gap.launches"), 200);
}

static void a_fast_device_gets_the_whole_plan(void **state)
{
    const struct plan plan = plan_with(state, "experiments", "all");
    const struct device_plan device = fit(state, &plan, 10 * NS_PER_US);
    assert_false(device.shrunk);
    assert_null(budget_describe(arena_of(state), &plan, &device));
}

static void slow_devices_get_valid_plans_within_the_budget(void **state)
{
    const struct plan plan = plan_with(state, "experiments", "all");
    static const double launches_ns[] = {3e5, 1e6, 1e7, 1e8, 5e8};
    for (size_t i = 0; i < COUNT_OF(launches_ns); i++) {
        const struct device_plan device = fit(state, &plan, launches_ns[i]);
        const struct properties values = plan_values(arena_of(state), &plan, &device);
        double process_ns = 0;
        FOR_EACH (const char *, name, &plan.experiments)
            if (!strings_has(&device.skipped, *name))
                process_ns += catalog_find(*name)->estimate(&values, &device.speed).time_ns;
        assert_true(process_ns * (double)device.processes <= 30 * NS_PER_S);
        assert_true(catalog_check(&values, error_of(state)));
        assert_false(strings_has(&device.skipped, "launch"));
        assert_contains(budget_describe(arena_of(state), &plan, &device), "shrunk");
    }
}

static void a_count_that_was_set_never_shrinks(void **state)
{
    const struct plan plan = plan_with(state, "launch.samples", "900");
    const struct device_plan device = fit(state, &plan, NS_PER_MS);
    const struct properties values = plan_values(arena_of(state), &plan, &device);
    assert_true(device.shrunk);
    assert_int_equal(parameter_count(&values, "launch.samples"), 900);
}

static void a_report_that_could_not_be_read_back_is_refused(void **state)
{
    struct plan plan = plan_with(state, "samples", "100000");
    assert_false(plan_check_size(arena_of(state), &plan, 1, error_of(state)));
    assert_contains(error_of(state)->message, "--no-raw");
    plan.raw = false;
    assert_true(plan_check_size(arena_of(state), &plan, 1, error_of(state)));
}

static void a_run_that_memory_could_not_hold_is_refused_unless_its_budget_is_small(void **state)
{
    struct plan plan = plan_with(state, "samples", "10000000");
    plan.processes = 1000;
    plan.budget_ns = 1e9 * NS_PER_S;
    assert_false(plan_check_size(arena_of(state), &plan, 1, error_of(state)));
    assert_null(strstr(error_of(state)->message, "--no-raw"));

    plan.raw = false;
    assert_false(plan_check_size(arena_of(state), &plan, 1, error_of(state)));
    plan.budget_ns = NS_PER_S;
    assert_true(plan_check_size(arena_of(state), &plan, 1, error_of(state)));
}

static void a_repeated_plan_keeps_each_devices_counts(void **state)
{
    struct plan saved = plan_with(state, "gap.delay", "50us");
    const struct device_plan device = fit(state, &saved, NS_PER_MS);
    LIST_PUSH(arena_of(state), &saved.devices, device);
    struct plan plan;
    assert_true(
        plan_repeat(arena_of(state), &saved, &(struct workload){0}, &plan, error_of(state)));
    assert_true(properties_equal(&plan.parameters, &saved.parameters));
    const struct device_plan *repeated = plan_find_device(&plan, "device");
    require(repeated);
    assert_true(properties_equal(&repeated->counts, &device.counts));

    properties_set_number(arena_of(state), &saved.parameters, "gap.launches", 1e6);
    assert_false(
        plan_repeat(arena_of(state), &saved, &(struct workload){0}, &plan, error_of(state)));
    assert_contains(error_of(state)->message, "gap.launches");
}

static void only_a_worker_tries_clocks_unasked(void **state)
{
    const struct plan automatic = plan_with(state, "delay.clock", "auto");
    const struct plan named = plan_with(state, "delay.clock", "cycle_counter");
    struct strings probes = plan_probes(arena_of(state), &automatic, true);
    assert_true(strings_has(&probes, "cycle_counter"));
    probes = plan_probes(arena_of(state), &automatic, false);
    FOR_EACH (const char *, probe, &probes)
        assert_false(probe_is_clock(*probe));
    probes = plan_probes(arena_of(state), &named, false);
    assert_true(strings_has(&probes, "cycle_counter"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(experiments_run_in_the_catalogs_order),
        TEST(values_get_one_spelling),
        TEST(a_bad_setting_is_refused_with_the_choices),
        TEST(counts_follow_the_samples_unless_they_were_set),
        TEST(a_fast_device_gets_the_whole_plan),
        TEST(slow_devices_get_valid_plans_within_the_budget),
        TEST(a_count_that_was_set_never_shrinks),
        TEST(a_report_that_could_not_be_read_back_is_refused),
        TEST(a_run_that_memory_could_not_hold_is_refused_unless_its_budget_is_small),
        TEST(a_repeated_plan_keeps_each_devices_counts),
        TEST(only_a_worker_tries_clocks_unasked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
