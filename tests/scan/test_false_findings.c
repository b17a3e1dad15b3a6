/* Where no variants differ, at most one scan in a hundred may say that some do. It takes many
 * hundreds of scans to check that, so these are rankings of made-up rounds. */
#include "compare/compare.h"
#include "support.h"

enum { SCANS = 300, VARIANTS = 9, FIRST_ROUNDS = 10, ANALYSES = 4 };

/* A process's median, relative to its round's. */
typedef double (*process_noise)(uint64_t *seed);

static double normal(uint64_t *seed)
{
    return exp(0.07 * random_normal(seed));
}

static double up_to_twice(uint64_t *seed)
{
    return 1 + (double)random_below(seed, 1000) / 1000;
}

/* As on a CPU device, where the placement of threads doubles one process in three. */
static double two_modes(uint64_t *seed)
{
    const double mode = random_below(seed, 3) == 0 ? 2 : 1;
    return mode * exp(0.03 * random_normal(seed));
}

static void add_variant(struct arena *arena, struct reports *side, struct numbers medians)
{
    struct result result = {.role = ROLE_PRIMARY, .process_medians = medians};
    result.id = result.experiment = result.label = result.description = "sync";
    result.median = medians.items[0];

    struct device_report device;
    shape_clear(&device_report_shape, &device);
    device.identity.id = device.identity.name = device.identity.type = "gpu";
    device.results = (struct results){&result, 1, 1};

    struct report report;
    shape_clear(&report_shape, &report);
    report.pairing = "one scan";
    report.devices = (struct device_reports){&device, 1, 1};
    side_add(arena, side, &report, "");
}

/* With no threshold, only the statistics stand between noise and a difference. */
static bool ranks_apart(struct arena *arena, struct numbers medians[VARIANTS])
{
    struct ranked_variant all[VARIANTS] = {0};
    struct run runs[VARIANTS];
    struct reports side = {0};
    for (size_t i = 0; i < VARIANTS; i++) {
        add_variant(arena, &side, medians[i]);
        require(!arena->failed);
    }

    for (size_t i = 0; i < VARIANTS; i++)
        runs[i] = (struct run){&side.items[i], side.items[i].devices.items};

    const struct rankings rankings =
        variants_rank(arena, &(struct scanned_runs){{all, VARIANTS, VARIANTS}, runs, 0, 1},
                      &(struct strings){(const char *[]){"sync"}, 1, 1});
    require(rankings.count == 1);
    return rankings.items[0].variants.items[VARIANTS - 1].rank > 1;
}

/* The last variant is slower by `ratio`. The host swings by a third from round to round. */
static void add_round(struct arena *arena, process_noise noise, double ratio, uint64_t *seed,
                      struct numbers medians[VARIANTS])
{
    const double level_ns = 20000 * exp(0.3 * random_normal(seed));
    for (size_t i = 0; i < VARIANTS; i++)
        LIST_PUSH(arena, &medians[i], level_ns * noise(seed) * (i == VARIANTS - 1 ? ratio : 1));
    require(!arena->failed);
}

/* A scan that is unclear measures more and ranks again, so a difference in any analysis counts. */
static size_t count_findings(process_noise noise, double ratio, size_t scans)
{
    uint64_t seed = 1;
    size_t findings = 0;
    for (size_t scan = 0; scan < scans; scan++) {
        struct arena arena = {0};
        struct numbers medians[VARIANTS] = {0};
        bool is_found = false;
        for (size_t analysis = 0; analysis < ANALYSES && !is_found; analysis++) {
            while (medians[0].count < (size_t)FIRST_ROUNDS << analysis)
                add_round(&arena, noise, ratio, &seed, medians);
            is_found = ranks_apart(&arena, medians);
        }

        findings += is_found;
        arena_release(&arena);
    }
    print_message("%zu of %zu scans told variants apart\n", findings, scans);
    return findings;
}

static void noise_passes_for_a_difference_in_at_most_one_scan_of_a_hundred(void **state)
{
    (void)state;
    assert_in_range(count_findings(normal, 1, SCANS), 0, SCANS / 100);
    assert_in_range(count_findings(up_to_twice, 1, SCANS), 0, SCANS / 100);
    assert_in_range(count_findings(two_modes, 1, SCANS), 0, SCANS / 100);
}

/* A ranking that never tells variants apart would pass the test above. */
static void a_real_difference_is_found_four_times_in_five(void **state)
{
    (void)state;
    assert_in_range(count_findings(normal, 1.1, 50), 40, 50);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(noise_passes_for_a_difference_in_at_most_one_scan_of_a_hundred),
        TEST(a_real_difference_is_found_four_times_in_five),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
