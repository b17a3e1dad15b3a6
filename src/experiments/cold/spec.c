#include "experiments/cold/cold.h"
#include "experiments/phases.h"

static const struct parameter parameters[] = {
    {"cold.items", "1024", "items to copy", TYPE_COUNT, USE_DEFINES, 1, 0x1p26},
    {"cold.group_size", "64", "items in a group", TYPE_COUNT, USE_DEFINES, 1, MOST_GROUP_SIZE},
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

/* One sample a process is too few to fail a comparison. */
static struct declaration info(const char *label, const char *description)
{
    return (struct declaration){label, description, .role = ROLE_INFO};
}

static struct declaration call(const char *label, const char *description)
{
    return (struct declaration){label, description, .role = ROLE_INFO, .wait = WAIT_NONE};
}

static void declare_cache_state(const struct declaring *out, const char *cache)
{
    struct arena *arena = out->arena;
    declare(out, call(arena_format(arena, "build, %s", cache), "From source to a kernel object"),
            "cold.%s.build", cache);

    const char *first_id = arena_format(arena, "cold.%s.first_launch", cache);
    declare(out,
            info(arena_format(arena, "first launch, %s", cache),
                 "Round trip of the first launch in the process"),
            "%s", first_id);
    declare_phases(out,
                   (struct phased_launch){cache, first_id, first_id, .period = 2, .is_info = true});

    declare(
        out,
        info(arena_format(arena, "second launch, %s", cache), "Round trip of the second launch"),
        "cold.%s.second_launch", cache);
}

static void declare_results(const struct declaring *out)
{
    declare(out, call("context", "Creating the context and its first queue"), "cold.context");
    declare_cache_state(out, "cached");
    declare_cache_state(out, "uncached");

    if (uncached_processes(out->job) == 0)
        mark_results(out->recording, "cold.uncached", RESULT_SKIPPED,
                     "needs two processes or more, and cold.uncached above 0");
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
    .check = check,
};
