/* Chooses the references that are nearest to a device, and holds it and its findings against them.
 */
#include "compare/collection/collection.h"

#include <math.h>
#include <string.h>

#include "base/string.h"
#include "compare/collection/internal.h"
#include "experiments/catalog.h"
#include "model/workload.h"

/* A finding that costs so many times more than in a reference is not the same finding. */
#define MOST_USUAL_EXCESS 4

static struct models gather(struct arena *arena, const struct reports *references)
{
    const struct subjects subjects = subjects_gather(arena, references);
    return models_gather(arena, &subjects);
}

static enum kinship kinship_of(struct run run, struct run reference)
{
    const struct identity *own = &run.device->identity;
    const struct identity *other = &reference.device->identity;
    if (runs_are_of_one_model(run, reference))
        return KIN_MODEL;
    if (own->simulated != other->simulated || !string_equal(own->type, other->type))
        return KIN_NONE;
    return string_equal(own->platform, other->platform) ? KIN_DRIVER : KIN_TYPE;
}

/* Of equally near models, the one with most references. NULL for KIN_NONE. */
static const struct model *find_nearest(const struct models *models, struct run run,
                                        enum kinship *kinship)
{
    const struct model *nearest = NULL;
    *kinship = KIN_NONE;
    FOR_EACH (const struct model, model, models) {
        const enum kinship own = kinship_of(run, subject_latest(model->members.items[0]));
        if (own > *kinship ||
            (nearest && own == *kinship && model->members.count > nearest->members.count)) {
            nearest = model;
            *kinship = own;
        }
    }
    return nearest;
}

/* A reference says nothing of a user's own kernels. */
static bool is_of_workload(const struct result *result)
{
    return string_equal(result->experiment, WORKLOAD_EXPERIMENT);
}

static bool takes_references(struct run run)
{
    FOR_EACH (const struct result, result, &run.device->results)
        if (!is_of_workload(result))
            return run_can_have_peers(run);
    return false;
}

static struct peers peers_without_workloads(struct arena *arena, const struct model *model)
{
    struct peers peers = peers_gather(arena, &model->members);
    size_t kept = 0;
    FOR_EACH (const struct peer_figures, figures, &peers.results)
        if (!is_of_workload(figures->kind))
            peers.results.items[kept++] = *figures;
    peers.results.count = kept;
    return peers;
}

/* `peers` has an entry for each model. */
static struct reference_standing standing_of(struct arena *arena, const struct models *models,
                                             const struct peers *peers, struct run run)
{
    struct reference_standing among = {0};
    const struct model *model = find_nearest(models, run, &among.kinship);
    if (!model)
        return among;

    const bool gets_verdict = among.kinship == KIN_MODEL;
    among.standing =
        standing_among(arena, &peers[model - models->items], run, gets_verdict ? 1 : 0);
    among.model = &model->members.items[0]->device->identity;
    among.drivers = model->drivers;
    FOR_EACH (const struct subject *, member, &model->members)
        if (!among.latest || strcmp((*member)->report->created, among.latest->created) > 0)
            among.latest = (*member)->report;
    return among;
}

void collection_add_references(struct arena *arena, struct collection *collection,
                               const struct reports *references)
{
    const struct models models = gather(arena, references);
    struct peers *peers = arena_alloc(arena, models.count, sizeof *peers);
    if (!peers || references->count == 0)
        return;
    for (size_t i = 0; i < models.count; i++)
        peers[i] = peers_without_workloads(arena, &models.items[i]);

    FOR_EACH (const struct report_summary, whole, &collection->reports) {
        FOR_EACH (struct device_summary, summary, &whole->devices) {
            const struct run run = {whole->report, summary->device};
            if (takes_references(run))
                summary->among_references = standing_of(arena, &models, peers, run);
        }
    }
}

/* Faults are found from medians alone, so the raw data need not be there. */
static void add_faults(struct arena *arena, const struct report *report,
                       struct device_report *device)
{
    struct arena scratch = {0};
    struct device_report fresh = *device;
    fresh.findings = (struct findings){0};
    fresh.notes = (struct strings){0};
    find_in_sweep(&(struct finder){&scratch, &report->host, &fresh});

    FOR_EACH (const struct finding, finding, &fresh.findings) {
        if (!finding->fault || findings_find(&device->findings, finding->id))
            continue;

        struct finding *added = LIST_ADD(arena, &device->findings);
        if (added)
            shape_copy_without_raw(arena, &finding_shape, finding, NULL, added);
        findings_rank(&device->findings);
    }
    arena_release_scratch(&scratch, arena);
}

static const char *blamed_result(const struct finding *finding)
{
    return finding->evidence.count > 0 ? finding->evidence.items[0] : NULL;
}

/* One id stands for a fault in any of several calls, so a fault must also be of the same result. */
static bool is_same_finding(const struct finding *own, const struct finding *theirs)
{
    if (own->fault && !string_equal(blamed_result(own), blamed_result(theirs)))
        return false;
    return !(own->time_lost_ns > MOST_USUAL_EXCESS * theirs->time_lost_ns);
}

/* Half of the references that ran its experiment must have it. NaN if none did. */
static double usual_among(const struct subject_group *references,
                          const struct device_report *device, const struct finding *finding)
{
    const struct result *evidence = results_find(&device->results, blamed_result(finding));
    if (!evidence || is_of_workload(evidence))
        return NAN;

    size_t could_have = 0;
    size_t have = 0;
    FOR_EACH (const struct subject *, reference, references) {
        if (!strings_has(&(*reference)->report->plan.experiments, evidence->experiment))
            continue;

        const struct finding *theirs = findings_find(&(*reference)->device->findings, finding->id);
        could_have++;
        have += theirs && is_same_finding(finding, theirs);
    }
    return could_have > 0 ? 2 * have >= could_have : (double)NAN;
}

static void mark_device(const struct models *models, struct run run)
{
    enum kinship kinship = KIN_NONE;
    const struct model *model = find_nearest(models, run, &kinship);

    /* What is usual for a CPU's driver depends on the CPU. */
    const bool is_cpu = string_equal(run.device->identity.type, "cpu");
    const bool has_references = model && kinship >= (is_cpu ? KIN_MODEL : KIN_DRIVER);
    FOR_EACH (struct finding, finding, &run.device->findings)
        finding->usual =
            has_references ? usual_among(&model->members, run.device, finding) : (double)NAN;
}

static void add_all_faults(struct arena *arena, const struct reports *reports)
{
    FOR_EACH (const struct report, report, reports)
        FOR_EACH (struct device_report, device, &report->devices)
            if (!device_is_trace(device))
                add_faults(arena, report, device);
}

void findings_mark_usual(struct arena *arena, const struct reports *reports,
                         const struct reports *references)
{
    add_all_faults(arena, reports);
    add_all_faults(arena, references);

    const struct models models = gather(arena, references);
    FOR_EACH (const struct report, report, reports)
        FOR_EACH (const struct device_report, device, &report->devices)
            if (!device_is_trace(device))
                mark_device(&models, (struct run){report, device});
}
