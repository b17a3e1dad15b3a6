#include "compare/subjects.h"

#include <string.h>

#include "analysis/matching.h"
#include "base/string.h"
#include "base/text.h"

enum { MOST_FILES_NAMED = 20 };

static int compare_sources(const void *left_source, const void *right_source)
{
    const struct source *left = *(const struct source *const *)left_source;
    const struct source *right = *(const struct source *const *)right_source;
    int order = strcmp(left->host, right->host);
    order = order ? order : strcmp(left->created, right->created);
    return order ? order : strcmp(left->file, right->file);
}

static int compare_runs(const void *left_run, const void *right_run)
{
    const struct run *left = left_run;
    const struct run *right = right_run;
    int order = strcmp(left->source->host, right->source->host);
    order = order ? order : strcmp(left->identity.id, right->identity.id);
    return order ? order : compare_sources(&left->source, &right->source);
}

const struct host_group *host_groups_find(const struct host_groups *hosts, const char *name)
{
    FOR_EACH (const struct host_group, host, hosts)
        if (string_equal(host->name, name))
            return host;
    return NULL;
}

static void add_run(struct arena *arena, struct host_group *host, struct run *run)
{
    struct subject *last =
        host->subjects.count > 0 ? &host->subjects.items[host->subjects.count - 1] : NULL;
    if (last && string_equal(last->latest->identity.id, run->identity.id)) {
        last->runs.capacity = ++last->runs.count;
        last->latest = run;
    } else {
        LIST_PUSH(arena, &host->subjects, ((struct subject){{run, 1, 1}, run}));
    }
}

static bool share_a_report(const struct subject *left, const struct subject *right)
{
    FOR_EACH (const struct run, one, &left->runs)
        FOR_EACH (const struct run, other, &right->runs)
            if (one->source == other->source)
                return true;
    return false;
}

static void list_files(struct text *text, const struct subject *subject, const char *version)
{
    size_t named = 0;
    FOR_EACH (const struct run, run, &subject->runs)
        if (string_equal(run->identity.driver_version, version) && named++ < MOST_FILES_NAMED)
            text_format(text, "\n  %s: %s", version, run->source->file);
}

static MUST_CHECK bool check_one_driver(struct arena *arena, const struct subject *subject,
                                        const struct subject *other, const char *side_name,
                                        struct error *error)
{
    const struct identity *device = &subject->latest->identity;
    /* A driver may rename its device, which then has another id. */
    if (other != subject && (share_a_report(subject, other) ||
                             !matching_may_be_renamed(device, &other->latest->identity)))
        return true;
    FOR_EACH (const struct run, run, &other->runs) {
        if (string_equal(run->identity.driver_version, device->driver_version))
            continue;
        struct text files = {0};
        list_files(&files, other, run->identity.driver_version);
        list_files(&files, subject, device->driver_version);
        return FAIL(error, ERROR_USAGE,
                    "%s mixes driver versions for %s on %s; keep the reports of one:%s", side_name,
                    device->name, run->source->host, text_move_to_arena(&files, arena));
    }
    return true;
}

bool host_groups_gather(struct arena *arena, struct side *side, const char *side_name,
                        struct host_groups *hosts, struct error *error)
{
    list_sort(&side->sources, sizeof(struct source *), compare_sources);
    LIST_SORT(&side->runs, compare_runs);
    size_t next_run = 0;
    for (size_t first = 0, end = 0; first < side->sources.count; first = end) {
        struct host_group host = {.name = side->sources.items[first]->host};
        while (end < side->sources.count && string_equal(side->sources.items[end]->host, host.name))
            end++;
        host.sources = (struct sources){side->sources.items + first, end - first, end - first};
        for (; next_run < side->runs.count &&
               string_equal(side->runs.items[next_run].source->host, host.name);
             next_run++)
            add_run(arena, &host, &side->runs.items[next_run]);
        FOR_EACH (const struct subject, subject, &host.subjects)
            FOR_EACH (const struct subject, other, &host.subjects)
                TRY(check_one_driver(arena, subject, other, side_name, error));
        LIST_PUSH(arena, hosts, host);
    }
    return arena_check(arena, error);
}
