/* `arrival` asks when a kernel really starts. It gives no advice of its own: a late start is
 * `launch`'s slow_dispatch, and a START that is later still is a matter for the stamp audit. */
#include "experiments/spec.h"

static const struct parameter parameters[] = {
    {"arrival.memory", "auto", "the host memory that the kernel writes", TYPE_CHOICE, USE_SELECTS,
     .choices = "auto," HOST_MEMORY_NAMES},
    {"arrival.samples", "1000", "launches; a quarter as many are profiled", SAMPLE_COUNT},
    {0},
};

static struct cost estimate(const struct properties *values, const struct speed_profile *speed)
{
    const double samples = properties_number(values, "arrival.samples");
    const double plain_ns = (samples + WARM_UP_LAUNCHES) * speed->launch_ns;
    const double profiled_ns = (samples / 4 + WARM_UP_LAUNCHES) * speed->profiled_launch_ns;
    return (struct cost){plain_ns + profiled_ns, 3 * samples + samples / 4 * (ROW_VALUES + 1)};
}

static const char *why_no_memory(const struct declaring *out)
{
    struct strings causes = {0};
    FOR_EACH (const struct property, kind, &out->job->profile.host_memory.rejected)
        LIST_PUSH(out->arena, &causes, FORMAT(out, "%s: %s", kind->key, kind->text));

    return FORMAT(out, "no memory lets the host watch a kernel write (%s)",
                  string_or(strings_join(out->arena, &causes, "; "), "probing failed"));
}

static void declare_results(const struct declaring *out)
{
    DECLARE(out, "arrival.seen", "until it runs",
            "From before the enqueue call until the host sees the kernel's first write, the "
            "write's way back included. Nothing is profiled",
            .role = ROLE_PRIMARY, .leads = true, .wait = WAIT_OTHER);
    DECLARE(out, "arrival.enqueue", "enqueue call",
            "The part of that inside clEnqueueNDRangeKernel", .wait = WAIT_NONE);
    DECLARE(out, "arrival.seen_to_finish", "from then to clFinish",
            "From seeing the write until clFinish returns", .wait = WAIT_FLUSHED_FINISH);
    DECLARE(out, "arrival.seen_profiled", "until it runs, profiled",
            "Until the write is seen, with a profiling event", .wait = WAIT_OTHER);

    if (!out->job->profile.host_memory.kind)
        mark_results(out->recording, "", RESULT_UNSUPPORTED, why_no_memory(out));
}

const struct experiment_spec arrival_spec = {
    .name = "arrival",
    .question = "When does a kernel really start?",
    .answers = {"arrival.seen", "arrival.seen_to_finish"},
    .method_version = 1,
    .parameters = parameters,
    .probe = PROBE_HOST_MEMORY,
    .is_essential = true,
    .estimate = estimate,
    .declare = declare_results,
};
