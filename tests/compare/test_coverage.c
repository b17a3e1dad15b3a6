/* Whole comparisons of made-up reports, whose true change is known: do the intervals hold it as
 * often as they say, are false alarms as rare, and is a real slowdown found? The noise of the
 * reports follows figures that were measured on real drivers, most of them with bare OpenCL loops.
 * None is taken from the noise model that is under test. */
#include "support.h"

#include "compare/compare.h"

enum { ROUNDS = 2000, PROCESSES = 10 };

/* The 90% that is claimed, less three standard errors of so many rounds. */
#define LEAST_COVERAGE 0.88

/* All spreads are standard deviations of logarithms, of the round trip. */
struct machine_noise {
    const char *type;
    double between_runs;   /* Of the ratio of two runs of ten processes, at different times. */
    double after_controls; /* What is left of that once the control is divided out. */
    double power;          /* The power of the control with which it is divided out. */
    double control;        /* Between the controls of one run's processes. */
    double process;        /* Between those processes, once the control is divided out. */
};

/* The last two figures of an H200 are those of launch.round_trip in tests/data/h200-1.1.0.json.
 * Those of the CPU drivers follow from the spread of a pair of processes: 29% and 23%. */
static const struct machine_noise h200 = {"gpu", 0.087, 0.009, 0.52, 0.027, 0.018};
static const struct machine_noise h200_beside_a_hog = {"gpu", 0.052, 0.018, 0.52, 0.027, 0.018};
static const struct machine_noise intel_on_one_core = {"cpu", 0.090, 0.029, 1, 0.194, 0.066};
static const struct machine_noise pocl_on_one_core = {"cpu", 0.071, 0.071, 0, 0.027, 0.163};

/* This one was not measured. Its runs differ as much as PoCL's, but nothing within a run shows it.
 */
static const struct machine_noise hidden_drift = {"cpu", 0.071, 0.071, 0, 0.027, 0.018};

struct world {
    struct machine_noise noise;
    size_t base_runs;
    size_t new_runs;
    size_t hosts;
    double change; /* The driver's, as a ratio. */
};

struct trial {
    struct arena arena;
    uint64_t seed;
    struct sides sides;
};

static void add_run(struct trial *trial, struct reports *side, const char *host, const char *type,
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
    report.created = arena_format(&trial->arena, "%04zu", side->count);
    report.pairing = pairing;
    report.complete = true;
    report.host.name = host;
    report.devices = (struct device_reports){&device, 1, 1};
    side_add(&trial->arena, side, &report, report.created);
}

/* What is left of one run's spread, after what the mean of its processes accounts for. */
static double spread_of_a_run(double of_a_ratio, double between_processes)
{
    return sqrt(fmax(0, pow(of_a_ratio, 2) / 2 - pow(between_processes, 2) / PROCESSES));
}

static struct result draw_run(struct trial *trial, const struct machine_noise *noise,
                              double level_ns)
{
    const double explained = sqrt(pow(noise->between_runs, 2) - pow(noise->after_controls, 2));
    const double of_controls = noise->power > 0 ? explained / noise->power : 0;
    const double host_in_run =
        spread_of_a_run(of_controls, noise->control) * random_normal(&trial->seed);
    const double drift =
        spread_of_a_run(noise->after_controls, noise->process) * random_normal(&trial->seed);

    struct result result = {0};
    for (size_t i = 0; i < PROCESSES; i++) {
        const double host = host_in_run + noise->control * random_normal(&trial->seed);
        const double own = noise->process * random_normal(&trial->seed);
        LIST_PUSH(&trial->arena, &result.process_medians,
                  level_ns * exp(noise->power * host + drift + own));
        LIST_PUSH(&trial->arena, &result.process_controls, 3000 * exp(host));
    }
    require(!trial->arena.failed);
    return result;
}

static void draw_sides(struct trial *trial, const struct world *world)
{
    const struct machine_noise *noise = &world->noise;
    for (size_t number = 0; number < world->hosts; number++) {
        const char *host = arena_format(&trial->arena, "node%zu", number);
        for (size_t run = 0; run < world->base_runs; run++)
            add_run(trial, &trial->sides.base, host, noise->type, draw_run(trial, noise, 20000),
                    NULL);
        for (size_t run = 0; run < world->new_runs; run++)
            add_run(trial, &trial->sides.new, host, noise->type,
                    draw_run(trial, noise, 20000 * world->change), NULL);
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
    world.change = 1.04;
    for (size_t round = 0; round < ROUNDS; round++) {
        draw_sides(&trial, &world);
        const struct compared_result result = conclude(&trial, 10);
        held += holds(&result, world.change);
    }
    print_message("covered: %.3f\n", held / ROUNDS);
    return held / ROUNDS;
}

static double share_regressed(struct world world, double change, double threshold)
{
    struct trial trial = {.seed = 2};
    double regressed = 0;
    world.change = change;
    for (size_t round = 0; round < ROUNDS; round++) {
        draw_sides(&trial, &world);
        regressed += conclude(&trial, threshold).verdict == VERDICT_REGRESSED;
    }
    print_message("regressed at a ratio of %.2f: %.4f\n", change, regressed / ROUNDS);
    return regressed / ROUNDS;
}

/* With no threshold, only the interval stands between noise and a regression. An interval that is
 * merely wide would pass that, so a real slowdown must also be found four times in five. */
static void assert_error_rates(struct world world, double slowdown)
{
    assert_true(coverage(world) >= LEAST_COVERAGE);
    assert_true(share_regressed(world, 1, 0) <= 0.01);
    assert_true(share_regressed(world, slowdown, 0.1) >= 0.8);
}

static void one_run_a_side_keeps_the_error_rates(void **state)
{
    (void)state;
    assert_error_rates((struct world){h200, 1, 1, 1}, 1.25);
    assert_error_rates((struct world){h200_beside_a_hog, 1, 1, 1}, 1.2);
    assert_error_rates((struct world){intel_on_one_core, 1, 1, 1}, 1.25);
    assert_error_rates((struct world){pocl_on_one_core, 1, 1, 1}, 1.5);
}

static void many_runs_or_hosts_show_a_hidden_drift(void **state)
{
    (void)state;
    assert_error_rates((struct world){hidden_drift, 10, 2, 1}, 1.3);
    assert_error_rates((struct world){hidden_drift, 1, 1, 12}, 1.2);
}

/* The manual admits that their intervals hold less often than they say. */
static void six_runs_show_most_of_it(void **state)
{
    (void)state;
    const struct world worlds[] = {{hidden_drift, 3, 3, 1}, {hidden_drift, 5, 1, 1}};
    for (size_t i = 0; i < COUNT_OF(worlds); i++) {
        assert_true(coverage(worlds[i]) >= 0.85);
        assert_true(share_regressed(worlds[i], 1, 0.1) <= 0.01);
    }
}

/* The host swings by a third from pair to pair. Within a pair, the ratio varies by 6.9%, as it did
 * for two bare loops on PoCL that took turns on one core. */
static struct compared_result analyse_pairs(struct trial *trial, size_t pairs, double change,
                                            double threshold)
{
    struct result base = {0};
    struct result new = {0};
    for (size_t i = 0; i < pairs; i++) {
        const double level_ns = 20000 * exp(0.3 * random_normal(&trial->seed));
        const double noise = 0.069 * random_normal(&trial->seed);
        LIST_PUSH(&trial->arena, &base.process_medians, level_ns);
        LIST_PUSH(&trial->arena, &new.process_medians, level_ns * change * exp(noise));
    }
    require(!trial->arena.failed);

    add_run(trial, &trial->sides.base, "node", "gpu", base, "pairing");
    add_run(trial, &trial->sides.new, "node", "gpu", new, "pairing");
    return conclude(trial, threshold);
}

static void pairs_keep_their_error_rates_through_every_analysis(void **state)
{
    (void)state;
    double always_held = 0;
    double alarms = 0;
    for (uint64_t round = 0; round < ROUNDS; round++) {
        bool held = true;
        bool alarmed = false;
        for (size_t analysis = 0; analysis < MOST_ANALYSES; analysis++) {
            /* With one seed, each analysis has the pairs of the last and as many more. */
            const size_t pairs = (size_t)PROCESSES << analysis;
            const uint64_t seed = (round + 1) * UINT64_C(0x9e3779b97f4a7c15);
            const struct compared_result changed =
                analyse_pairs(&(struct trial){.seed = seed}, pairs, 1.04, 10);
            held &= holds(&changed, 1.04);
            alarmed |= analyse_pairs(&(struct trial){.seed = seed}, pairs, 1, 0).verdict ==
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
        TEST(one_run_a_side_keeps_the_error_rates),
        TEST(many_runs_or_hosts_show_a_hidden_drift),
        TEST(six_runs_show_most_of_it),
        TEST(pairs_keep_their_error_rates_through_every_analysis),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
