/* The reports of one side, sorted by host and device. */
#include <string.h>

#include "analysis/matching.h"
#include "base/string.h"
#include "compare/internal.h"
#include "model/settings.h"

enum { MOST_FILES_NAMED = 20, MOST_DEVICES_LISTED = 16 };

void side_withhold_partial_traces(struct arena *arena, struct report *report)
{
    FOR_EACH (struct device_report, device, &report->devices)
        if (device_is_trace(device))
            trace_withhold_if_partial(arena, device);
}

void side_add(struct arena *arena, struct reports *side, const struct report *report,
              const char *file)
{
    struct report copy;
    const struct report *like = side->count > 0 ? &side->items[side->count - 1] : NULL;
    shape_copy_without_raw(arena, &report_shape, report, like, &copy);
    if (arena->failed)
        return;

    copy.file = arena_copy(arena, file);
    side_withhold_partial_traces(arena, &copy);
    LIST_PUSH(arena, side, copy);
}

/* The fingerprint is slow to compute, and the first two tests settle nearly every pair. */
static const struct report *find_copy(const struct reports *side, const struct report *report)
{
    FOR_EACH (const struct report, other, side)
        if (string_equal(other->created, report->created) &&
            string_equal(other->host.name, report->host.name) &&
            report_fingerprint(other) == report_fingerprint(report))
            return other;
    return NULL;
}

static bool has_own_report_of(const struct reports *side, const struct reports *other,
                              const char *host)
{
    FOR_EACH (const struct report, report, side)
        if (string_equal(report->host.name, host) && !find_copy(other, report))
            return true;
    return false;
}

static void leave_out(struct arena *arena, struct reports *side, const struct report *report,
                      struct strings *files)
{
    LIST_PUSH(arena, files, report->file);
    side->count--;
    for (size_t i = (size_t)(report - side->items); i < side->count; i++)
        side->items[i] = side->items[i + 1];
}

static void add_note(struct arena *arena, struct sides *sides, const char *words,
                     const struct strings *files)
{
    if (files->count > 0)
        LIST_PUSH(arena, &sides->notes,
                  arena_format(arena, "%s: %s", words, strings_join(arena, files, ", ")));
}

void sides_separate(struct arena *arena, struct sides *sides)
{
    struct strings left_out = {0};
    struct strings on_both = {0};

    /* Backwards, so that a removal moves only what has been seen. */
    for (size_t i = sides->new.count; i > 0; i--) {
        const struct report *in_new = &sides->new.items[i - 1];
        const struct report *in_base = find_copy(&sides->base, in_new);
        if (!in_base)
            continue;

        if (has_own_report_of(&sides->new, &sides->base, in_new->host.name))
            leave_out(arena, &sides->new, in_new, &left_out);
        else if (has_own_report_of(&sides->base, &sides->new, in_new->host.name))
            leave_out(arena, &sides->base, in_base, &left_out);
        else
            LIST_PUSH(arena, &on_both, in_new->file);
    }

    add_note(arena, sides, "Passed over (the other side has the same report)", &left_out);
    add_note(arena, sides, "Compared with itself, which can show no change", &on_both);
}

static int compare_host_and_age(const void *left_report, const void *right_report)
{
    const struct report *left = left_report;
    const struct report *right = right_report;
    int order = strcmp(report_host(left), report_host(right));
    if (order == 0)
        order = strcmp(left->created, right->created);
    return order != 0 ? order : strcmp(left->file, right->file);
}

static int compare_ids(const void *left, const void *right)
{
    return strcmp(((const struct subject *)left)->device->identity.id,
                  ((const struct subject *)right)->device->identity.id);
}

/* All that must be the same in runs that are pooled. */
static const char *describe_setup(struct arena *arena, const struct run *run)
{
    const struct device_report *device = run->device;
    struct strings parts = {0};
    LIST_PUSH(arena, &parts, device->identity.driver_version);

    const char *const named[][2] = {
        {"", device->identity.driver_library},
        {GPU_SCHEDULING_KEY "=", properties_text(&device->settings, GPU_SCHEDULING_KEY)},
        {"--pin ", run->report->plan.pin},
        {"ab's variables and program #", run->report->side},
    };
    for (size_t i = 0; i < COUNT_OF(named); i++)
        if (named[i][1])
            LIST_PUSH(arena, &parts, arena_format(arena, "%s%s", named[i][0], named[i][1]));

    struct strings variables = settings_as_variables(arena, &device->settings);
    strings_sort(&variables);
    FOR_EACH (const char *, variable, &variables)
        if (!settings_only_choose_devices(*variable))
            LIST_PUSH(arena, &parts, *variable);
    return strings_join(arena, &parts, ", ");
}

static const char *list_files(struct arena *arena, const struct subject *subject, const char *setup)
{
    struct strings lines = {0};
    FOR_EACH (const struct run, run, &subject->runs)
        if (lines.count < MOST_FILES_NAMED && string_equal(describe_setup(arena, run), setup))
            LIST_PUSH(arena, &lines, arena_format(arena, "\n  %s: %s", setup, run->report->file));
    return strings_join(arena, &lines, "");
}

static MUST_CHECK bool check_one_setup(struct arena *arena, const struct subject *subject,
                                       const char *side_name, struct error *error)
{
    const char *latest = describe_setup(arena, &subject->runs.items[subject->runs.count - 1]);
    FOR_EACH (const struct run, run, &subject->runs) {
        const char *setup = describe_setup(arena, run);
        if (!string_equal(setup, latest))
            return FAIL(error, ERROR_USAGE,
                        "%s mixes drivers or settings for %s on %s; keep the reports of one:%s%s",
                        side_name, subject->device->identity.name, report_host(run->report),
                        list_files(arena, subject, setup), list_files(arena, subject, latest));
    }
    return true;
}

bool hosts_gather(struct arena *arena, struct reports *side, const char *side_name,
                  struct hosts *hosts, struct error *error)
{
    LIST_SORT(side, compare_host_and_age);
    FOR_EACH (struct report, report, side) {
        if (hosts->count > 0 && string_equal(report_host(report), report_host(report - 1)))
            hosts->items[hosts->count - 1].reports.count++;
        else
            LIST_PUSH(arena, hosts, ((struct host){report_host(report), {report, 1}}));
    }

    FOR_EACH (struct host, host, hosts) {
        host->subjects = subjects_by_device(arena, &host->reports);
        LIST_SORT(&host->subjects, compare_ids);
        FOR_EACH (const struct subject, subject, &host->subjects)
            TRY(check_one_setup(arena, subject, side_name, error));
    }
    return arena_check(arena, error);
}

struct host *hosts_find(const struct hosts *hosts, const char *name)
{
    FOR_EACH (struct host, host, hosts)
        if (string_equal(host->name, name))
            return host;
    return NULL;
}

static size_t position_of(struct run run)
{
    return (size_t)(run.device - run.report->devices.items);
}

const char *hosts_list_devices(struct arena *arena, const struct hosts *hosts)
{
    struct strings lines = {0};
    FOR_EACH (const struct host, host, hosts) {
        FOR_EACH (const struct subject, subject, &host->subjects) {
            const struct identity *device = &subject->device->identity;
            const char *line =
                arena_format(arena, "\n  %zu  %s  %s", position_of(subject_latest(subject)),
                             device->id, device->name);
            if (lines.count < MOST_DEVICES_LISTED && !strings_has(&lines, line))
                LIST_PUSH(arena, &lines, line);
        }
    }
    return strings_join(arena, &lines, "");
}

bool subject_is_selected(const struct subject *subject, const struct strings *selectors)
{
    const size_t position = position_of(subject_latest(subject));
    return selectors->count == 0 ||
           matching_any_selector(&subject->device->identity, position, selectors);
}

static bool selects_a_device(const struct hosts *hosts, const char *selector)
{
    FOR_EACH (const struct host, host, hosts)
        FOR_EACH (const struct subject, subject, &host->subjects)
            if (subject_is_selected(subject, &(struct strings){&selector, 1, 1}))
                return true;
    return false;
}

bool hosts_check_selectors(struct arena *arena, const struct hosts *base,
                           const struct strings *selectors, struct error *error)
{
    FOR_EACH (const char *, selector, selectors)
        if (!selects_a_device(base, *selector))
            return FAIL(error, ERROR_USAGE, "no device matches '%s'; the baseline has:%s",
                        *selector, hosts_list_devices(arena, base));
    return true;
}
