/* Pairs hosts and devices, and accounts for every one that finds no partner. */
#include "compare/compare.h"

#include "analysis/matching.h"
#include "base/string.h"
#include "compare/fleet.h"
#include "compare/judge.h"
#include "compare/pair.h"
#include "compare/peers.h"

LIST_TYPE(pairs, struct pair);

struct accounting {
    struct arena *arena;
    const struct compare_options *options;
    struct comparison *comparison;
    struct pairs pairs; /* One for each of the comparison's devices; empty if it is not weighed. */
    struct strings selectors_used;
    struct strings pairs_used;
};

#define ADD_PROBLEM(accounting, ...)                                    \
    LIST_PUSH((accounting)->arena, &(accounting)->comparison->problems, \
              arena_format((accounting)->arena, __VA_ARGS__))

static void list_runs(struct arena *arena, const struct subject *subject, struct strings *files,
                      size_t *processes)
{
    for (size_t i = 0; subject && i < subject->runs.count; i++) {
        LIST_PUSH(arena, files, subject->runs.items[i].source->file);
        *processes += subject->runs.items[i].processes;
    }
}

/* The node that a worker happened to start on is no setting. */
static void list_changes(struct arena *arena, const struct pair *pair, struct changes *changes)
{
    struct properties keys = {0};
    properties_set_all(arena, &keys, &pair->base->latest->facts);
    properties_set_all(arena, &keys, &pair->new->latest->facts);
    FOR_EACH (const struct property, fact, &keys) {
        const struct change change = {fact->key,
                                      properties_text(&pair->base->latest->facts, fact->key),
                                      properties_text(&pair->new->latest->facts, fact->key)};
        if (!string_equal(change.base, change.new) && !string_equal(change.key, "numa_node"))
            LIST_PUSH(arena, changes, change);
    }
}

/* Without a reason, its results will be weighed. */
static void add_device(struct accounting *accounting, struct pair pair, enum verdict verdict,
                       const char *reason)
{
    const struct run *known = (pair.base ? pair.base : pair.new)->latest;
    struct compared_device device = {
        .host = known->source->host,
        .id = known->identity.id,
        .name = known->identity.name,
        .uuid = known->identity.uuid,
        .pci = known->identity.pci,
        .simulated = known->identity.simulated || (pair.new &&pair.new->latest->identity.simulated),
        .verdict = verdict,
        .reason = string_or(reason, ""),
    };
    list_runs(accounting->arena, pair.base, &device.base_files, &device.base_processes);
    list_runs(accounting->arena, pair.new, &device.new_files, &device.new_processes);
    if (pair.base && pair.new)
        list_changes(accounting->arena, &pair, &device.changed);
    LIST_PUSH(accounting->arena, &accounting->comparison->devices, device);
    LIST_PUSH(accounting->arena, &accounting->pairs, reason ? (struct pair){0} : pair);
}

static bool is_selected(struct accounting *accounting, const struct run *run)
{
    const size_t used_before = accounting->selectors_used.count;
    FOR_EACH (const char *, selector, &accounting->options->selectors)
        if (identity_matches_selector(&run->identity, run->position, *selector))
            LIST_PUSH(accounting->arena, &accounting->selectors_used, *selector);
    return accounting->options->selectors.count == 0 ||
           accounting->selectors_used.count > used_before;
}

static bool has_worked(const struct subject *subject)
{
    FOR_EACH (const struct run, run, &subject->runs)
        if (run->status != DEVICE_FAILED)
            return true;
    return false;
}

/* A number says nothing once the devices may have changed, unless the baseline used it too. */
static bool was_looked_for(const struct run *base, const struct host_group *new_host)
{
    for (size_t i = 0; i < new_host->sources.count; i++) {
        const struct strings *selectors = &new_host->sources.items[i]->selectors;
        bool repeats_baseline = base->source->selectors.count > 0;
        FOR_EACH (const char *, selector, &base->source->selectors)
            repeats_baseline &= strings_has(selectors, *selector);
        FOR_EACH (const char *, selector, selectors)
            if (identity_matches_selector(&base->identity, SIZE_MAX, *selector))
                return true;
        if (selectors->count == 0 || repeats_baseline)
            return true;
    }
    return false;
}

static void account_for_unpaired(struct accounting *accounting, const struct subject *base,
                                 const struct matching *matching, bool is_ambiguous,
                                 const struct host_group *new_host)
{
    const struct pair pair = {.base = base};
    const struct identity *identity = &base->latest->identity;
    struct strings unpaired = {0};
    FOR_EACH (const struct candidate, new, &matching->new)
        if (!new->partner)
            LIST_PUSH(accounting->arena, &unpaired, new->identity->id);
    const char *hint =
        unpaired.count == 0
            ? ""
            : arena_format(accounting->arena,
                           "; pair it by hand with --pair %s=ID, where ID is one of %s",
                           identity->id, strings_join(accounting->arena, &unpaired, ", "));
    if (is_ambiguous) {
        add_device(accounting, pair, VERDICT_NOT_COMPARED,
                   arena_format(accounting->arena, "the match is ambiguous%s", hint));
        ADD_PROBLEM(accounting, "the match of %s on %s is ambiguous", identity->id,
                    base->latest->source->host);
    } else if (!has_worked(base)) {
        add_device(accounting, pair, VERDICT_NOT_COMPARED, "it failed in the baseline");
    } else if (was_looked_for(base->latest, new_host)) {
        add_device(accounting, pair, VERDICT_MISSING,
                   arena_format(accounting->arena, "in the baseline, and gone now%s", hint));
    } else {
        add_device(accounting, pair, VERDICT_NOT_COMPARED, "not selected now");
    }
}

static void account_for_pair(struct accounting *accounting, struct pair pair)
{
    if (!has_worked(pair.base))
        add_device(accounting, pair, VERDICT_NOT_COMPARED, "it failed in the baseline");
    else if (!has_worked(pair.new))
        add_device(accounting, pair, VERDICT_FAILED,
                   string_or(pair.new->latest->reason, "it fails now"));
    else
        add_device(accounting, pair, VERDICT_NOT_COMPARED, NULL);
    FOR_EACH (const struct run, run, &pair.new->runs)
        if (run->status != DEVICE_OK)
            ADD_PROBLEM(accounting, "%s is incomplete: %s", run->source->file,
                        string_or(run->reason, "no reason is given"));
}

static struct candidates candidates_of(struct arena *arena, const struct host_group *host)
{
    struct candidates candidates = {0};
    FOR_EACH (const struct subject, subject, &host->subjects)
        LIST_PUSH(arena, &candidates, ((struct candidate){.identity = &subject->latest->identity}));
    return candidates;
}

/* A driver that breaks while it lists its devices leaves none to take the blame. */
static void check_sweeps(struct accounting *accounting, const struct host_group *base,
                         const struct host_group *new)
{
    if (accounting->options->selectors.count > 0 ||
        !base->sources.items[base->sources.count - 1]->complete)
        return;
    for (size_t i = 0; i < new->sources.count; i++)
        if (!new->sources.items[i]->complete)
            ADD_PROBLEM(accounting, "%s is incomplete: part of its sweep failed",
                        new->sources.items[i]->file);
}

static MUST_CHECK bool pair_devices(struct accounting *accounting, const struct host_group *base,
                                    const struct host_group *new, struct error *error)
{
    const struct matching matching = {candidates_of(accounting->arena, base),
                                      candidates_of(accounting->arena, new),
                                      string_equal(base->name, new->name)};
    const size_t problems_before = accounting->comparison->problems.count;
    TRY(matching_solve(accounting->arena, &matching, &accounting->options->pairs,
                       &accounting->pairs_used, error));
    for (size_t i = 0; i < matching.base.count; i++) {
        const struct candidate *candidate = &matching.base.items[i];
        const struct subject *subject = &base->subjects.items[i];
        if (!is_selected(accounting, subject->latest))
            continue;
        if (candidate->partner)
            account_for_pair(
                accounting,
                (struct pair){subject,
                              &new->subjects.items[candidate->partner - matching.new.items]});
        else
            account_for_unpaired(accounting, subject, &matching, candidate->is_ambiguous, new);
    }
    for (size_t i = 0; i < matching.new.count && accounting->options->selectors.count == 0; i++)
        if (!matching.new.items[i].partner && !matching.new.items[i].is_ambiguous)
            add_device(accounting, (struct pair){.new = &new->subjects.items[i]},
                       VERDICT_NOT_COMPARED, "not in the baseline");
    if (accounting->comparison->problems.count == problems_before)
        check_sweeps(accounting, base, new);
    return true;
}

static void account_for_missing_host(struct accounting *accounting, const struct host_group *host)
{
    const size_t devices_before = accounting->pairs.count;
    FOR_EACH (const struct subject, subject, &host->subjects)
        if (is_selected(accounting, subject->latest))
            add_device(accounting, (struct pair){.base = subject}, VERDICT_NOT_COMPARED,
                       "its host has no new report");
    if (accounting->pairs.count > devices_before)
        ADD_PROBLEM(accounting, "the host %s has no new report", host->name);
}

static MUST_CHECK bool pair_hosts(struct accounting *accounting, const struct host_groups *base,
                                  const struct host_groups *new, struct error *error)
{
    struct strings *notes = &accounting->comparison->notes;
    if (base->count == 1 && new->count == 1) {
        if (!string_equal(base->items[0].name, new->items[0].name))
            LIST_PUSH(accounting->arena, notes,
                      "The sides come from different hosts, so only a large change can be put down "
                      "to the driver.");
        return pair_devices(accounting, base->items, new->items, error);
    }
    FOR_EACH (const struct host_group, host, base) {
        const struct host_group *partner = host_groups_find(new, host->name);
        if (partner)
            TRY(pair_devices(accounting, host, partner, error));
        else
            account_for_missing_host(accounting, host);
    }
    FOR_EACH (const struct host_group, host, new)
        if (!host_groups_find(base, host->name))
            LIST_PUSH(
                accounting->arena, notes,
                arena_format(accounting->arena, "The host %s is not in the baseline.", host->name));
    return true;
}

static const char *list_devices(struct arena *arena, const struct side *side)
{
    struct strings lines = {0};
    for (size_t i = 0; i < side->runs.count && lines.count < 16; i++) {
        const struct run *run = &side->runs.items[i];
        const char *line = arena_format(arena, "\n  %zu  %s  %s", run->position, run->identity.id,
                                        run->identity.name);
        if (!strings_has(&lines, line))
            LIST_PUSH(arena, &lines, line);
    }
    return strings_join(arena, &lines, "");
}

static MUST_CHECK bool check_options_were_used(const struct accounting *accounting,
                                               const struct side *base, const struct side *new,
                                               struct error *error)
{
    struct arena *arena = accounting->arena;
    FOR_EACH (const char *, selector, &accounting->options->selectors)
        if (!strings_has(&accounting->selectors_used, *selector))
            return FAIL(error, ERROR_USAGE, "no device matches '%s'; the baseline has:%s",
                        *selector, list_devices(arena, base));
    FOR_EACH (const char *, pair, &accounting->options->pairs)
        if (!strings_has(&accounting->pairs_used, *pair))
            return FAIL(error, ERROR_USAGE,
                        "--pair %s matches no two devices; use ids or names. The baseline "
                        "has:%s\nand the new side:%s",
                        *pair, list_devices(arena, base), list_devices(arena, new));
    return true;
}

static void check_coverage(struct accounting *accounting, const struct compared_device *device)
{
    size_t weighed = 0;
    size_t replicated = 0;
    FOR_EACH (const struct compared_result, result, &device->results) {
        const bool counts = result->role != ROLE_INFO && result->base_values.count > 0;
        weighed += counts;
        replicated += counts && result->base_values.count >= FEWEST_REPLICATES &&
                      result->new_values.count >= FEWEST_REPLICATES;
    }
    if (weighed == 0)
        ADD_PROBLEM(accounting, "no result of %s on %s could be compared", device->name,
                    device->host);
    else if (replicated == 0)
        ADD_PROBLEM(accounting, "%s on %s has fewer than five processes a side (%zu and %zu)",
                    device->name, device->host, device->base_processes, device->new_processes);
}

static void weigh_pairs(struct accounting *accounting)
{
    struct family_sizes sizes = {0};
    bool has_pairs = false;
    FOR_EACH (const struct pair, pair, &accounting->pairs)
        if (pair->base)
            pair_count_trials(pair, accounting->options, &sizes);
    for (size_t i = 0; i < accounting->pairs.count; i++) {
        struct compared_device *device = &accounting->comparison->devices.items[i];
        if (!accounting->pairs.items[i].base)
            continue;
        has_pairs = true;
        pair_compare(accounting->arena, &accounting->pairs.items[i], accounting->options, &sizes,
                     device);
        check_coverage(accounting, device);
    }
    if (!has_pairs)
        ADD_PROBLEM(accounting, "no device could be compared");
}

static void check_patterns(struct accounting *accounting, const struct side *base)
{
    FOR_EACH (const char *, pattern, &accounting->options->only) {
        bool matches = false;
        for (size_t i = 0; i < base->runs.count && !matches; i++)
            FOR_EACH (const struct figure, figure, &base->runs.items[i].figures)
                matches |= string_matches_glob(figure->kind->id, *pattern);
        if (!matches)
            ADD_PROBLEM(accounting, "--only %s matches no result of the baseline", *pattern);
    }
}

/* A host's devices are next to each other. */
static void mark_namesakes(struct compared_devices *devices)
{
    for (size_t i = 0; i < devices->count; i++) {
        struct compared_device *device = &devices->items[i];
        for (size_t j = i + 1;
             j < devices->count && string_equal(devices->items[j].host, device->host); j++) {
            struct compared_device *other = &devices->items[j];
            if (string_equal(device->name, other->name) && string_equal(device->pci, other->pci))
                device->has_namesake = other->has_namesake = true;
        }
    }
}

bool compare_sides(struct arena *arena, struct side *base, struct side *new,
                   const struct compare_options *options, struct comparison *comparison,
                   struct error *error)
{
    *comparison = (struct comparison){.format = COMPARISON_FORMAT,
                                      .format_version = COMPARISON_FORMAT_VERSION,
                                      .threshold = options->threshold};
    struct accounting accounting = {.arena = arena, .options = options, .comparison = comparison};
    struct host_groups base_hosts = {0};
    struct host_groups new_hosts = {0};
    FOR_EACH (const char *, problem, &options->problems)
        LIST_PUSH(arena, &comparison->problems, *problem);
    TRY(host_groups_gather(arena, base, "the baseline", &base_hosts, error) &&
        host_groups_gather(arena, new, "the new side", &new_hosts, error));
    TRY(pair_hosts(&accounting, &base_hosts, &new_hosts, error) && arena_check(arena, error) &&
        check_options_were_used(&accounting, base, new, error));
    check_patterns(&accounting, base);
    weigh_pairs(&accounting);
    FOR_EACH (const char *, note, &options->notes)
        LIST_PUSH(arena, &comparison->notes, *note);
    mark_namesakes(&comparison->devices);
    peers_review_changes(arena, comparison);
    fleet_add_models(arena, comparison);
    comparison_sum_up(comparison);
    return arena_check(arena, error);
}
