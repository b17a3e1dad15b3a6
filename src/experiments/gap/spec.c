/* `gap` asks how long the device idles between dependent kernels, in one queue and in two. */
#include <math.h>

#include "analysis/audit.h"
#include "experiments/gap/gap.h"
#include "model/settings.h"

#define ARRANGEMENT_NAMES "one_queue,one_queue_events,two_queues,out_of_order,two_priorities"

const struct arrangement gap_arrangements[ARRANGEMENT_COUNT] = {
    {"one_queue", "one queue", 1, .primary = true},
    {"one_queue_events", "one queue, events", 1, .linked = true},
    {"two_queues", "two queues", 2, .linked = true, .primary = true},
    {"out_of_order", "out-of-order queue", 1, .linked = true, .out_of_order = true},
    {"two_priorities", "two priorities", 2, .linked = true, .priorities = true},
};

static const struct parameter parameters[] = {
    {"gap.arrangements", ARRANGEMENT_NAMES, "the queues", TYPE_CHOICES, USE_SELECTS,
     .choices = ARRANGEMENT_NAMES},
    {"gap.delay", "100us", "duration of each kernel", TYPE_DURATION, USE_DEFINES, 1e3,
     100 * NS_PER_MS},
    {"gap.group_size", "256", "items in its group, or the device's most", GROUP_SIZE},
    {"gap.launches", "200", "launches in a chain", TYPE_COUNT, USE_LENGTH, 4, 1000},
    {"gap.timed", "50", "gaps timed at its end", TYPE_COUNT, USE_LENGTH, 1, 999},
    {"gap.chains", "1", "chains of each kind", SAMPLE_COUNT},
    {0},
};

/* The host needs the first three quarters of a chain to get ahead of the device. */
static void fit_defaults(const struct fitting *fitting)
{
    clamp_count(fitting, "gap.timed", 0,
                ceil(properties_number(fitting->values, "gap.launches") / 4));
}

static void fit_device(const struct fitting *fitting, const struct speed_profile *speed)
{
    (void)speed;
    clamp_count(fitting, "gap.launches", 0,
                LONGEST_BATCH_NS / properties_number(fitting->values, "gap.delay"));
    fit_defaults(fitting);
    clamp_count(fitting, "gap.launches", properties_number(fitting->values, "gap.timed") + 1,
                INFINITY);
}

static MUST_CHECK bool check(const struct properties *values, struct error *error)
{
    const size_t timed = parameter_count(values, "gap.timed");
    const size_t launches = parameter_count(values, "gap.launches");
    if (timed >= launches)
        return FAIL(error, ERROR_USAGE, "gap.timed (%zu) must be less than gap.launches (%zu)",
                    timed, launches);
    return true;
}

/* Each chain runs with and without profiling, so launches come in pairs. */
static struct cost estimate(const struct properties *values, const struct speed_profile *speed)
{
    const double arrangements = (double)parameter_length(values, "gap.arrangements");
    const double chains = properties_number(values, "gap.chains");
    const double launches =
        chains * properties_number(values, "gap.launches") + WARM_UP_LAUNCHES + 1;
    const double pairs = arrangements * launches + DELAY_CHECK_LAUNCHES / 2;
    const double pair_ns = 2 * properties_number(values, "gap.delay") + 2 * speed->group_ns +
                           speed->launch_ns + speed->profiled_launch_ns;
    const double rows = arrangements * chains * (properties_number(values, "gap.timed") + 1);
    return (struct cost){pairs * pair_ns, rows * (ROW_VALUES + 3)};
}

const char *gap_why_unsupported(const struct job *job, const struct arrangement *arrangement)
{
    if (arrangement->out_of_order && !job->device.capabilities.out_of_order)
        return "the device has no out-of-order queues";
    if (arrangement->priorities && !job->device.capabilities.priority_hints)
        return "the device lacks cl_khr_priority_hints";
    return NULL;
}

static enum result_clock best_clock(const struct job *job)
{
    if (job->profile.delay.steady)
        return ON_KERNEL_CLOCK;
    if (stamp_caveat_of(&job->device.identity, &job->device.capabilities).distorts_gaps)
        return ON_HOST_CLOCK;
    return stamp_scale_is_sound(job->profile.stamp_scale) ? ON_EVENT_CLOCK : ON_HOST_CLOCK;
}

/* The same gaps, as each clock sees them. */
static const struct view {
    const char *name;
    const char *description;
    enum result_clock clock;
    bool may_be_primary;
} views[] = {
    {"kernel", "From one kernel's end to the next one's start, read inside them, without profiling",
     ON_KERNEL_CLOCK, true},
    {"kernel_profiled", "The same on profiling queues", ON_KERNEL_CLOCK, false},
    {"event", "From one kernel's END to the next one's START", ON_EVENT_CLOCK, true},
    {"host_period", "A whole chain without profiling, per launch: kernel and gap together",
     ON_HOST_CLOCK, true},
};

static void declare_view(const struct declaring *out, const struct arrangement *arrangement,
                         const struct view *view)
{
    const struct profile *profile = &out->job->profile;
    const char *reason = gap_why_unsupported(out->job, arrangement);
    if (!reason && view->clock == ON_KERNEL_CLOCK && !profile->delay.steady)
        reason = "no clock inside the kernel proved steady from one kernel to the next";

    const bool is_primary =
        arrangement->primary && view->may_be_primary && view->clock == best_clock(out->job);
    struct declaration gap = {
        .id = FORMAT(out, "gap.%s.%s", arrangement->name, view->name),
        .label = arrangement->label,
        .description = view->description,
        .clock = view->clock,
        .role = is_primary ? ROLE_PRIMARY : ROLE_SECONDARY,
        .wait = WAIT_FLUSHED_FINISH,
        .series = FORMAT(out, "gap.%s", view->name),
        .status = reason ? RESULT_UNSUPPORTED : RESULT_OK,
        .reason = reason,
    };

    const size_t timed = parameter_count(out->values, "gap.timed");
    if (view->clock == ON_EVENT_CLOCK)
        gap.derivation =
            (struct derivation){FROM_SPAN,           arrangement->name, STAMP_END, STAMP_START,
                                .period = timed + 1, .rows = timed,     .reach = 1};
    declare(out, gap);
}

static void declare_results(const struct declaring *out)
{
    for (size_t i = 0; i < ARRANGEMENT_COUNT; i++)
        if (parameter_has(out->values, "gap.arrangements", gap_arrangements[i].name))
            for (size_t view = 0; view < COUNT_OF(views); view++)
                declare_view(out, &gap_arrangements[i], &views[view]);
}

static const char *scheduler_advice(const struct finder *finder)
{
    const char *scheduling = properties_text(&finder->device->settings, GPU_SCHEDULING_KEY);
    if (string_equal(scheduling, "on"))
        return "Hardware-accelerated GPU scheduling (HAGS) is on, a known cause: turn it off in "
               "Windows' graphics settings, restart, and run `cllatency check` on this report.";
    if (string_equal(scheduling, "off") || !string_equal(finder->device->identity.type, "gpu"))
        return NULL;
    return "On Windows, check whether hardware-accelerated GPU scheduling is on, in the graphics "
           "settings.";
}

/* The best view that both it and one queue have, with the host ahead of the device; or NULL. */
static const char *best_view(const struct finder *finder, const char *arrangement)
{
    static const char *const best_first[] = {"kernel", "event", "host_period"};
    for (size_t i = 0; i < COUNT_OF(best_first); i++) {
        const char *view = best_first[i];
        const struct result *own = result_of(finder, say(finder, "gap.%s.%s", arrangement, view));
        const struct result *one = result_of(finder, say(finder, "gap.one_queue_events.%s", view));
        if (own && one && !result_host_was_late(own) && !result_host_was_late(one))
            return view;
    }
    return NULL;
}

/* An arrangement is held against one queue that has events too, because on some GPUs it is the
 * events that cause most of the rise, and not the second queue. */
static void weigh(const struct finder *finder, const char *finding, const char *arrangement,
                  const char *how, const char *remark)
{
    const char *view = best_view(finder, arrangement);
    if (!view)
        return;

    const struct siblings queues = {
        finding,
        string_equal(view, "host_period")
            ? "By the host clock, a dependent kernel with its gap"
            : say(finder, "By the %s clock, the gap between dependent kernels", view),
        {{say(finder, "gap.%s.%s", arrangement, view), how},
         {say(finder, "gap.one_queue_events.%s", view), "in one in-order queue",
          "Keep dependent kernels in one in-order queue"}},
        .ratio = 1,
        .margin_ns = 5 * NS_PER_US,
        .share = 1,
        .remark = remark,
    };
    find_worst_way(finder, &queues);
}

static void note_late_host(const struct finder *finder)
{
    struct strings late = {0};
    FOR_EACH (const struct result, result, &finder->device->results)
        if (result->status == RESULT_OK && result_host_was_late(result) &&
            !strings_has(&late, result->label))
            LIST_PUSH(finder->arena, &late, result->label);

    if (late.count > 0)
        finder_note(finder,
                    say(finder,
                        "The host did not stay ahead of the device (%s), so those gaps include "
                        "waiting for it. A longer gap.delay gives it more time.",
                        strings_join(finder->arena, &late, "; ")));
}

static void find(const struct finder *finder)
{
    weigh(finder, "cross_queue_gap", "two_queues", "across two queues", scheduler_advice(finder));
    weigh(finder, "out_of_order_gap", "out_of_order", "in an out-of-order queue", NULL);
    note_late_host(finder);
}

const struct experiment_spec gap_spec = {
    .name = "gap",
    .question = "How long is the device idle between dependent kernels?",
    .answers = {"gap.one_queue.kernel,gap.one_queue.event,gap.one_queue.host_period",
                "gap.two_queues.kernel,gap.two_queues.event,gap.two_queues.host_period"},
    .method_version = 1,
    .parameters = parameters,
    .estimate = estimate,
    .declare = declare_results,
    .find = find,
    .fit_defaults = fit_defaults,
    .fit_device = fit_device,
    .check = check,
};
