/* Whole comparisons of made-up reports, whose true change is known: do the intervals hold it as
 * often as they say, and are false alarms as rare? */
#include "support.h"

#include "compare/compare.h"

enum { ROUNDS = 2000, PROCESSES = 10 };

/* Spreads are standard deviations of logarithms. */
struct world {
    const char *type;
    double change; /* The driver's, as a ratio. */
    double power;  /* The result goes with this power of the host's time for fixed work. */
    double power_spread;
    double host_between_runs; /* The controls show this, with an error. */
    double host_between_processes;
    double drift_between_runs; /* Nothing shows this. */
    double process_noise;
    size_t base_runs;
    size_t new_runs;
    size_t hosts;
};

static const struct world gpu = {"gpu", 1.04, 0.5, 0.15, 0.15, 0.05, 0.015, 0.02, 1, 1, 1};
static const struct world cpu = {"cpu", 1.04, 0.7, 0.30, 0.10, 0.05, 0.015, 0.03, 1, 1, 1};

struct trial {
    struct arena arena;
    uint64_t seed;
    struct sides sides;
};

static void add_run(struct trial *trial, struct side *side, const char *host, const char *type,
                    struct result result, const char *pairing)
{
    result.id = result.experiment = result.label = result.description = "launch";
    result.role = ROLE_PRIMARY;
    result.confined = strcmp(type, "cpu") == 0;
    result.median = result.process_medians.items[0];

    struct device_report device;
    shape_clear(&device_report_shape, &device);
    device.identity.id = device.identity.name = "device";
    device.identity.type = type;
    device.results = (struct results){&result, 1, 1};

    struct report report;
    shape_clear(&report_shape, &report);
    report.created = arena_format(&trial->arena, "%04zu", side->sources.count);
    report.pairing = pairing;
    report.complete = true;
    report.host.name = host;
    report.devices = (struct device_reports){&device, 1, 1};
    side_add(&trial->arena, side, &report, report.created);
}

static struct result draw_run(struct trial *trial, const struct world *world, double power,
                              double level_ns)
{
    const double host_in_run = world->host_between_runs * random_normal(&trial->seed);
    const double drift = world->drift_between_runs * random_normal(&trial->seed);

    struct result result = {0};
    for (size_t i = 0; i < PROCESSES; i++) {
        const double host =
            host_in_run + world->host_between_processes * random_normal(&trial->seed);
        const double noise = world->process_noise * random_normal(&trial->seed);
        const double control_error = 0.025 * random_normal(&trial->seed);
        LIST_PUSH(&trial->arena, &result.process_medians,
                  level_ns * exp(power * host + drift + noise));
        LIST_PUSH(&trial->arena, &result.process_controls, 1000 * exp(host + control_error));
    }
    require(!trial->arena.failed);
    return result;
}

static void draw_sides(struct trial *trial, const struct world *world)
{
    const double power = fmax(0, world->power + world->power_spread * random_normal(&trial->seed));
    for (size_t number = 0; number < world->hosts; number++) {
        const char *host = arena_format(&trial->arena, "node%zu", number);
        for (size_t run = 0; run < world->base_runs; run++)
            add_run(trial, &trial->sides.base, host, world->type,
                    draw_run(trial, world, power, 20000), NULL);
        for (size_t run = 0; run < world->new_runs; run++)
            add_run(trial, &trial->sides.new, host, world->type,
                    draw_run(trial, world, power, 20000 * world->change), NULL);
    }
}

/* The model's result where there is one. The trial is left empty. */
static struct compared_result conclude(struct trial *trial, double threshold)
{
    struct comparison comparison;
    struct error error;
    require(compare_sides(&trial->arena, &trial->sides, &(struct compare_options){threshold},
                          &comparison, &error));

    const struct compared_results *results = comparison.models.count > 0
                                                 ? &comparison.models.items[0].results
                                                 : &comparison.devices.items[0].results;
    require(results->count == 1);
    const struct compared_result result = results->items[0];

    arena_release(&trial->arena);
    *trial = (struct trial){.seed = trial->seed};
    return result;
}

static bool holds(const struct compared_result *result, double change)
{
    return result->judged_low <= change && change <= result->judged_high;
}

/* The threshold is out of reach, so that no interval is widened to convict. */
static double coverage(struct world world)
{
    struct trial trial = {.seed = 1};
    double held = 0;
    for (size_t round = 0; round < ROUNDS; round++) {
        draw_sides(&trial, &world);
        const struct compared_result result = conclude(&trial, 10);
        held += holds(&result, world.change);
    }
    print_message("covered: %.3f\n", held / ROUNDS);
    return held / ROUNDS;
}

/* With no threshold, only the interval stands between noise and a regression. */
static double false_alarms(struct world world)
{
    struct trial trial = {.seed = 2};
    double alarms = 0;
    world.change = 1;
    for (size_t round = 0; round < ROUNDS; round++) {
        draw_sides(&trial, &world);
        alarms += conclude(&trial, 0).verdict == VERDICT_REGRESSED;
    }
    print_message("false alarms: %.4f\n", alarms / ROUNDS);
    return alarms / ROUNDS;
}

static void assert_error_rates(struct world world)
{
    assert_near(coverage(world), 0.92, 0.04);
    assert_true(false_alarms(world) <= 0.01);
}

static void single_runs_are_covered_by_the_noise_model(void **state)
{
    (void)state;
    assert_error_rates(gpu);
    assert_error_rates(cpu);
}

static struct world drifting(double drift, size_t base_runs, size_t new_runs)
{
    struct world world = gpu;
    world.drift_between_runs = drift;
    world.base_runs = base_runs;
    world.new_runs = new_runs;
    return world;
}

/* The model's is 1.5%. */
static void several_runs_show_a_drift_beyond_the_model(void **state)
{
    (void)state;
    assert_error_rates(drifting(0.03, 3, 3));
    assert_error_rates(drifting(0.03, 5, 1));
    assert_error_rates(drifting(0.08, 4, 4));
    assert_error_rates(drifting(0.08, 10, 2));
}

static void a_fleets_hosts_show_their_own_drift(void **state)
{
    (void)state;
    struct world world = drifting(0.08, 1, 1);
    world.hosts = 12;
    assert_error_rates(world);
}

/* The host swings by a third from pair to pair. */
static struct compared_result look_at_pairs(struct trial *trial, size_t pairs, double change,
                                            double threshold)
{
    struct result base = {0};
    struct result new = {0};
    for (size_t i = 0; i < pairs; i++) {
        const double level_ns = 20000 * exp(0.3 * random_normal(&trial->seed));
        const double noise = 0.05 * random_normal(&trial->seed);
        LIST_PUSH(&trial->arena, &base.process_medians, level_ns);
        LIST_PUSH(&trial->arena, &new.process_medians, level_ns * change * exp(noise));
    }
    require(!trial->arena.failed);

    add_run(trial, &trial->sides.base, "node", "gpu", base, "pairing");
    add_run(trial, &trial->sides.new, "node", "gpu", new, "pairing");
    return conclude(trial, threshold);
}

static void pairs_keep_their_error_rates_through_every_look(void **state)
{
    (void)state;
    double always_held = 0;
    double alarms = 0;
    for (uint64_t round = 0; round < ROUNDS; round++) {
        bool held = true;
        bool alarmed = false;
        for (size_t look = 0; look < MOST_LOOKS; look++) {
            /* With one seed, each look has the pairs of the last and as many more. */
            const size_t pairs = (size_t)PROCESSES << look;
            const uint64_t seed = (round + 1) * UINT64_C(0x9e3779b97f4a7c15);
            const struct compared_result changed =
                look_at_pairs(&(struct trial){.seed = seed}, pairs, 1.04, 10);
            held &= holds(&changed, 1.04);
            alarmed |= look_at_pairs(&(struct trial){.seed = seed}, pairs, 1, 0).verdict ==
                       VERDICT_REGRESSED;
        }
        always_held += held;
        alarms += alarmed;
    }

    print_message("covered: %.3f, false alarms: %.4f\n", always_held / ROUNDS, alarms / ROUNDS);
    assert_near(always_held / ROUNDS, 0.92, 0.04);
    assert_true(alarms / ROUNDS <= 0.01);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(single_runs_are_covered_by_the_noise_model),
        TEST(several_runs_show_a_drift_beyond_the_model),
        TEST(a_fleets_hosts_show_their_own_drift),
        TEST(pairs_keep_their_error_rates_through_every_look),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
