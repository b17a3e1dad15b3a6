/* Sorts a fleet by model, and holds each device against the other hosts of its model. */
#include <math.h>

#include "base/quantile.h"
#include "base/string.h"
#include "compare/collection/internal.h"

/* Of two hosts that differ, neither is the odd one. */
enum { FEWEST_HOSTS_TO_JUDGE = 3 };

static struct model *find_model(const struct models *models, const struct subject *subject)
{
    FOR_EACH (struct model, model, models)
        if (runs_are_of_one_model(subject_latest(model->members.items[0]), subject_latest(subject)))
            return model;
    return NULL;
}

struct models models_gather(struct arena *arena, const struct subjects *subjects)
{
    struct models models = {0};
    FOR_EACH (const struct subject, subject, subjects) {
        /* The last figures of a device that is gone would pass for today's. */
        if (subject->missing_from || !run_can_have_peers(subject_latest(subject)))
            continue;

        struct model *model = find_model(&models, subject);
        if (!model)
            model = LIST_ADD(arena, &models);
        if (model)
            subject_group_add(arena, &model->members, subject);
        if (!model || arena->failed)
            return (struct models){0};

        model->name = subject->name;
        if (!strings_has(&model->drivers, subject->device->identity.driver_version))
            LIST_PUSH(arena, &model->drivers, subject->device->identity.driver_version);
    }
    return models;
}

static void add_spreads(struct arena *arena, struct model *model, const struct peers *peers,
                        enum result_role role)
{
    FOR_EACH (const struct peer_figures, figures, &peers->results) {
        const struct numbers sorted = figures->sorted;
        if (figures->kind->role == role)
            LIST_PUSH(arena, &model->spreads,
                      ((struct spread){figures->kind, sorted,
                                       quantile_of_sorted(sorted.items, sorted.count, 0.25),
                                       quantile_of_sorted(sorted.items, sorted.count, 0.5),
                                       quantile_of_sorted(sorted.items, sorted.count, 0.75)}));
    }
}

static void judge_model(struct arena *arena, struct model *model, size_t devices,
                        struct subject_group *odd)
{
    const struct peers peers = peers_gather(arena, &model->members);
    add_spreads(arena, model, &peers, ROLE_PRIMARY);
    if (model->spreads.count == 0)
        add_spreads(arena, model, &peers, ROLE_SECONDARY);
    if (model->hosts < FEWEST_HOSTS_TO_JUDGE)
        return;

    FOR_EACH (const struct subject *, member, &model->members) {
        struct standing *standing = &(*member)->summary->in_fleet;
        *standing = standing_among(arena, &peers, subject_latest(*member), devices);
        if (standing->oddest)
            subject_group_add(arena, odd, *member);
    }
}

static int compare_oddness(const void *left_place, const void *right_place)
{
    const struct subject *left = *(const struct subject *const *)left_place;
    const struct subject *right = *(const struct subject *const *)right_place;
    const double left_ratio = left->summary->in_fleet.oddest->ratio;
    const double right_ratio = right->summary->in_fleet.oddest->ratio;
    if (left_ratio != right_ratio)
        return left_ratio < right_ratio ? 1 : -1;
    return left < right ? -1 : 1;
}

static void add_host(struct arena *arena, struct strings *hosts, const struct subject *subject)
{
    if (!strings_has(hosts, report_host(subject->report)))
        LIST_PUSH(arena, hosts, report_host(subject->report));
}

struct fleet fleet_of(struct arena *arena, const struct subjects *subjects)
{
    struct fleet fleet = {models_gather(arena, subjects)};
    bool is_fleet = false;
    FOR_EACH (struct model, model, &fleet.models) {
        struct strings hosts = {0};
        FOR_EACH (const struct subject *, member, &model->members)
            add_host(arena, &hosts, *member);
        model->hosts = hosts.count;
        is_fleet |= hosts.count >= FEWEST_REPLICATES;
    }
    if (!is_fleet)
        return (struct fleet){0};

    struct strings hosts = {0};
    FOR_EACH (const struct subject, subject, subjects)
        add_host(arena, &hosts, subject);
    fleet.hosts = hosts.count;

    FOR_EACH (struct model, model, &fleet.models)
        judge_model(arena, model, subjects->count, &fleet.odd);
    list_sort(&fleet.odd, sizeof(const struct subject *), compare_oddness);
    return fleet;
}
