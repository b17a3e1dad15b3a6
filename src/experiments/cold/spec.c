/* `cold` asks what a process pays once, for its context, its build and its first launch. */
#include <math.h>

#include "experiments/spec.h"

static const struct parameter parameters[] = {
    {"cold.items", "1024", "items to copy", TYPE_COUNT, USE_DEFINES, 1, 0x1p26},
    {"cold.group_size", "64", "items in a group", GROUP_SIZE},
    {"cold.uncached", "3", "processes that defeat the kernel cache; at most half", TYPE_COUNT,
     USE_SELECTS, 0, 1000},
    {0},
};

static MUST_CHECK bool check(const struct properties *values, struct error *error)
{
    return check_whole_groups(values, "cold.items", "cold.group_size", error);
}

static struct cost estimate(const struct properties *values, const struct speed_profile *speed)
{
    (void)values;
    return (struct cost){2 * speed->copy_ns, 100};
}

size_t cold_uncached_processes(const struct job *job)
{
    return at_most(parameter_count(&job->values, "cold.uncached"), job->processes / 2);
}

/* All results are info, because one sample a process is too few to fail a comparison. */
static void declare_cache_state(const struct declaring *out, const char *cache)
{
    DECLARE(out, FORMAT(out, "cold.%s.build", cache), FORMAT(out, "build, %s", cache),
            "From source to a kernel object", .role = ROLE_INFO, .wait = WAIT_NONE);

    const char *first_id = FORMAT(out, "cold.%s.first_launch", cache);
    DECLARE(out, first_id, FORMAT(out, "first launch, %s", cache),
            "Round trip of the first launch in the process", .role = ROLE_INFO);
    declare_phases(out,
                   (struct phased_launch){cache, first_id, first_id, .period = 2, .is_info = true});

    DECLARE(out, FORMAT(out, "cold.%s.second_launch", cache),
            FORMAT(out, "second launch, %s", cache), "Round trip of the second launch",
            .role = ROLE_INFO);
}

static void declare_results(const struct declaring *out)
{
    DECLARE(out, "cold.context", "context", "Creating the context and its first queue",
            .role = ROLE_INFO, .wait = WAIT_NONE);
    declare_cache_state(out, "cached");
    declare_cache_state(out, "uncached");

    if (cold_uncached_processes(out->job) == 0)
        mark_results(out->recording, "cold.uncached", RESULT_SKIPPED,
                     "needs two processes or more, and cold.uncached above 0");
}

#define WARM_UP_RATIO 1.5
#define WARM_UP_NS (250 * NS_PER_US)

static void find(const struct finder *finder)
{
    const double cached_ns = median_of(finder, "cold.cached.first_launch");
    const double uncached_ns = median_of(finder, "cold.uncached.first_launch");
    const double second_ns = median_of(finder, "cold.cached.second_launch");
    const double threshold_ns = fmax(WARM_UP_RATIO * second_ns, second_ns + WARM_UP_NS);
    const double first_ns = cached_ns >= threshold_ns ? cached_ns : uncached_ns;
    if (!(first_ns >= threshold_ns))
        return;

    const char *without_cache = "";
    if (helped(uncached_ns, cached_ns))
        without_cache = say(finder, " (%s with an empty kernel cache)", DURATION(uncached_ns));

    const struct finding finding = {
        .id = "warm_up",
        .summary = say(finder, "A process's first launch takes %s%s, and its second %s.",
                       DURATION(cached_ns), without_cache, DURATION(second_ns)),
        .advice =
            say(finder, "Launch each kernel once before anything that is timed or urgent: %s here.",
                change_text(finder, first_ns, second_ns)),
        .time_lost_ns = first_ns - second_ns,
    };
    add_finding(finder, finding,
                "cold.cached.first_launch,cold.uncached.first_launch,cold.cached.second_launch");
}

const struct experiment_spec cold_spec = {
    .name = "cold",
    .question = "Why is the first launch slow?",
    .answers = {"cold.cached.first_launch,cold.uncached.first_launch",
                "cold.uncached.build,cold.cached.build"},
    .method_version = 1,
    .parameters = parameters,
    .probe = PROBE_CACHE,
    .placement = PLACE_ALONE,
    .needs_fresh_process = true,
    .estimate = estimate,
    .declare = declare_results,
    .find = find,
    .check = check,
};
