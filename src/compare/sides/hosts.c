#include "compare/sides/hosts.h"

#include <string.h>

#include "analysis/grouping.h"
#include "analysis/matching.h"
#include "base/string.h"
#include "model/settings.h"

enum { MOST_FILES_NAMED = 20, MOST_DEVICES_LISTED = 16 };

static int compare_host_and_age(const void *left_source, const void *right_source)
{
    const struct source *left = left_source;
    const struct source *right = right_source;
    if (!string_equal(left->host, right->host))
        return strcmp(left->host, right->host);
    if (!string_equal(left->created, right->created))
        return strcmp(left->created, right->created);
    return strcmp(left->file, right->file);
}

static int compare_ids(const void *left_history, const void *right_history)
{
    const struct sightings *left = left_history;
    const struct sightings *right = right_history;
    return strcmp(left->items[0].identity->id, right->items[0].identity->id);
}

static MUST_CHECK bool gather_subjects(struct arena *arena, struct host *host, struct error *error)
{
    struct sightings sightings = {0};
    FOR_EACH (const struct source, source, &host->sources) {
        FOR_EACH (struct run, run, &source->runs) {
            run->source = source;
            LIST_PUSH(arena, &sightings,
                      ((struct sighting){host->name, &run->identity, source, run}));
        }
    }

    struct device_histories histories = group_by_device(arena, &sightings, GROUP_BY_ID);
    LIST_SORT(&histories, compare_ids);

    FOR_EACH (const struct sightings, history, &histories) {
        struct runs runs = {0};
        FOR_EACH (const struct sighting, sighting, history)
            LIST_PUSH(arena, &runs, *(const struct run *)sighting->device);
        TRY(arena_check(arena, error));

        LIST_PUSH(arena, &host->subjects, ((struct subject){runs, &runs.items[runs.count - 1]}));
    }
    return true;
}

/* A driver may rename its device, which then has another id. */
static bool may_be_one_device(const struct subject *left, const struct subject *right)
{
    if (left == right)
        return true;

    FOR_EACH (const struct run, one, &left->runs)
        FOR_EACH (const struct run, other, &right->runs)
            if (one->source == other->source)
                return false;
    return matching_may_be_renamed(&left->latest->identity, &right->latest->identity);
}

/* All that must be the same in runs that are pooled. */
static const char *describe_setup(struct arena *arena, const struct run *run)
{
    struct strings parts = {0};
    LIST_PUSH(arena, &parts, run->identity.driver_version);
    if (run->identity.driver_library)
        LIST_PUSH(arena, &parts, run->identity.driver_library);

    FOR_EACH (const char *, variable, &run->variables)
        if (!settings_only_choose_devices(*variable))
            LIST_PUSH(arena, &parts, *variable);

    const char *const named[][2] = {
        {GPU_SCHEDULING_KEY "=", properties_text(&run->facts, GPU_SCHEDULING_KEY)},
        {"--pin ", run->source->pin},
        {"ab's variables and program #", run->source->side},
    };
    for (size_t i = 0; i < COUNT_OF(named); i++)
        if (named[i][1])
            LIST_PUSH(arena, &parts, arena_format(arena, "%s%s", named[i][0], named[i][1]));
    return strings_join(arena, &parts, ", ");
}

static const char *list_files(struct arena *arena, const struct subject *subject, const char *setup)
{
    struct strings lines = {0};
    FOR_EACH (const struct run, run, &subject->runs)
        if (lines.count < MOST_FILES_NAMED && string_equal(describe_setup(arena, run), setup))
            LIST_PUSH(arena, &lines, arena_format(arena, "\n  %s: %s", setup, run->source->file));
    return strings_join(arena, &lines, "");
}

static MUST_CHECK bool check_one_setup(struct arena *arena, const struct subject *subject,
                                       const struct subject *other, const char *side_name,
                                       struct error *error)
{
    const char *latest = describe_setup(arena, subject->latest);
    FOR_EACH (const struct run, run, &other->runs) {
        const char *setup = describe_setup(arena, run);
        if (!string_equal(setup, latest))
            return FAIL(error, ERROR_USAGE,
                        "%s mixes drivers or settings for %s on %s; keep the reports of one:%s%s",
                        side_name, subject->latest->identity.name, run->source->host,
                        list_files(arena, other, setup), list_files(arena, subject, latest));
    }
    return true;
}

bool hosts_gather(struct arena *arena, struct side *side, const char *side_name,
                  struct hosts *hosts, struct error *error)
{
    LIST_SORT(&side->sources, compare_host_and_age);
    FOR_EACH (struct source, source, &side->sources) {
        if (hosts->count > 0 && string_equal(source->host, source[-1].host))
            hosts->items[hosts->count - 1].sources.count++;
        else
            LIST_PUSH(arena, hosts, ((struct host){source->host, {.items = source, .count = 1}}));
    }

    FOR_EACH (struct host, host, hosts) {
        TRY(gather_subjects(arena, host, error));

        FOR_EACH (const struct subject, subject, &host->subjects)
            FOR_EACH (const struct subject, other, &host->subjects)
                if (may_be_one_device(subject, other))
                    TRY(check_one_setup(arena, subject, other, side_name, error));
    }
    return arena_check(arena, error);
}

struct workloads subject_workloads(struct arena *arena, const struct subject *subject)
{
    struct workloads workloads = {0};
    FOR_EACH (const struct run, run, &subject->runs)
        if (run->is_trace && run->status == DEVICE_OK)
            LIST_PUSH(arena, &workloads, run->workload);
    return workloads;
}

struct host *hosts_find(const struct hosts *hosts, const char *name)
{
    FOR_EACH (struct host, host, hosts)
        if (string_equal(host->name, name))
            return host;
    return NULL;
}

const char *hosts_list_devices(struct arena *arena, const struct hosts *hosts)
{
    struct strings lines = {0};
    FOR_EACH (const struct host, host, hosts) {
        FOR_EACH (const struct subject, subject, &host->subjects) {
            FOR_EACH (const struct run, run, &subject->runs) {
                const char *line = arena_format(arena, "\n  %zu  %s  %s", run->position,
                                                run->identity.id, run->identity.name);
                if (lines.count < MOST_DEVICES_LISTED && !strings_has(&lines, line))
                    LIST_PUSH(arena, &lines, line);
            }
        }
    }
    return strings_join(arena, &lines, "");
}

static bool selects_a_device(const struct hosts *hosts, const char *selector)
{
    FOR_EACH (const struct host, host, hosts)
        FOR_EACH (const struct subject, subject, &host->subjects)
            if (identity_matches_selector(&subject->latest->identity, subject->latest->position,
                                          selector))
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
