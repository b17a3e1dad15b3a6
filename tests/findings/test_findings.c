/* The host's noise cannot be set in the simulated driver, so its finding is tested here. */
#include "support.h"

#include "experiments/catalog.h"
#include "findings/findings.h"

struct host {
    double load;
    size_t slow_processes;
    size_t busy_processes; /* The last ones. */
};

static struct findings findings_on_host(void **state, struct host host)
{
    struct arena *arena = arena_of(state);
    struct report report = {.host = {.cpu_count = 4, .load = host.load}};
    struct device_report *device = shape_add(arena, &device_report_shape, &report.devices);
    require(device);
    for (size_t i = 0; i < 10; i++) {
        struct process *process = shape_add(arena, &process_shape, &device->processes);
        require(process);
        properties_set_number(arena, &process->controls, "allocator_ns",
                              i < host.slow_processes ? 20000 : 10000);
        process->load = i + host.busy_processes >= 10 ? 3 : 0.2;
    }
    assert_true(findings_add(arena, &report, find_in_sweep, error_of(state)));
    return device->findings;
}

static void one_slow_process_makes_no_noisy_host(void **state)
{
    assert_int_equal(findings_on_host(state, (struct host){1, 1, 1}).count, 0);
}

static void unsteady_controls_make_a_noisy_host(void **state)
{
    const struct findings findings = findings_on_host(state, (struct host){1, 4});
    require(findings.count == 1);
    assert_string_equal(findings.items[0].id, "noisy_host");
    assert_contains(findings.items[0].summary, "2.0 times");
}

static void a_high_load_makes_a_noisy_host(void **state)
{
    const struct findings findings = findings_on_host(state, (struct host){6});
    require(findings.count == 1);
    assert_contains(findings.items[0].summary, "6.0 on 4 CPUs");
}

static void a_load_that_comes_late_makes_a_noisy_host(void **state)
{
    const struct findings findings = findings_on_host(state, (struct host){.busy_processes = 3});
    require(findings.count == 1);
    assert_contains(findings.items[0].summary, "during 3 of 10 processes");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(one_slow_process_makes_no_noisy_host),
        TEST(unsteady_controls_make_a_noisy_host),
        TEST(a_high_load_makes_a_noisy_host),
        TEST(a_load_that_comes_late_makes_a_noisy_host),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
