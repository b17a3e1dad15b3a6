#include <math.h>

#include "base/os/clock.h"
#include "base/string.h"
#include "plan/planner.h"
#include "session/scan/internal.h"

/* A device of the first variant. */
struct target {
    const struct device_run *run;
    struct strings result_ids;
    struct strings open_experiments; /* Those that are to get another round. */
};

LIST_TYPE(targets, struct target);

struct scanner {
    struct arena *arena;
    const struct scanning *scanning;
    const struct scan_variants *variants;
    struct scan *scan;
    int64_t begin_ns;
    struct session session;
    struct turns turns;
    struct targets targets;
};

static MUST_CHECK bool follow_first(struct scanner *scanner, size_t variant, struct error *error)
{
    struct session_side *side = &scanner->session.sides[variant];
    const struct sweep *first = scanner->turns.sweeps[0];
    TRY(counterparts_follow(&side->sweep, first, &scanner->scanning->pairs, error));
    if (side->sweep.runs.count > 0)
        return true;

    side->destination = NULL;
    if (scanner->scan->tries_settings)
        return true;

    TRY(discovery_require_device(scanner->arena, &side->sweep.inventory, error));
    return FAIL(error, ERROR_USAGE,
                "none of the first variant's devices is there; to rank different ones, say so as "
                "in --pair %s=%s",
                first->runs.items[0].found.identity.id,
                side->sweep.inventory.devices.items[0].identity.id);
}

/* One that cannot even launch would pass for a sign that the device cannot be shared. */
static void give_up_the_broken(const struct turns *turns)
{
    for (size_t i = 0; i < turns->count; i++)
        FOR_EACH (struct device_run, run, &turns->sweeps[i]->runs)
            if (run->failures.count > 0 && isnan(run->profile.speed.launch_ns))
                run->plan.processes = 0;
}

static MUST_CHECK bool choose_targets(struct scanner *scanner, struct error *error)
{
    FOR_EACH (const struct device_run, run, &scanner->turns.sweeps[0]->runs) {
        struct target target = {run};
        TRY(scan_result_ids(scanner->arena, scanner->variants->items, run, scanner->scanning->by,
                            &target.result_ids, error));
        LIST_PUSH(scanner->arena, &scanner->targets, target);
    }
    return true;
}

static MUST_CHECK bool choose_devices(void *user, struct error *error)
{
    struct scanner *scanner = user;
    const struct turns *turns = &scanner->turns;
    TRY(sweep_select(turns->sweeps[0], error));
    for (size_t i = 1; i < turns->count; i++)
        if (!follow_first(scanner, i, error))
            return FAIL_IN(error, "%s", scanner->variants->items[i].name);

    TRY(sweep_probe(turns->sweeps[0], error));
    TRY(choose_targets(scanner, error));
    for (size_t i = 1; i < turns->count; i++)
        TRY(sweep_probe(turns->sweeps[i], error));

    if (!scanner->scanning->is_sequel)
        TRY(fitting_check_devices(turns, scanner->variants, error));
    fitting_equalize(turns);
    give_up_the_broken(turns);
    return true;
}

/* The variant's run of the target's device, as its report has it now. */
static struct run run_of(const struct scanner *scanner, size_t variant, const struct target *target)
{
    static const struct device_report absent = {.status = DEVICE_FAILED,
                                                .reason = "the device is not there"};
    const struct sweep *sweep = scanner->turns.sweeps[variant];
    const struct device_run *run = sweep_counterpart(sweep, target->run);
    const struct report *report = &sweep->report;
    return (struct run){report, run ? &report->devices.items[run - sweep->runs.items] : &absent};
}

static struct rankings rank(const struct scanner *scanner, const struct target *target,
                            struct run runs[])
{
    struct scanned_runs scanned = {
        .runs = runs, .threshold = scanner->scan->threshold, .devices = scanner->targets.count};
    for (size_t i = 0; i < scanner->variants->count; i++) {
        const struct scan_variant *variant = &scanner->variants->items[i];
        runs[i] = run_of(scanner, i, target);
        LIST_PUSH(
            scanner->arena, &scanned.variants,
            ((struct ranked_variant){variant->name, variant->values, .point = variant->point}));
    }
    return variants_rank(scanner->arena, &scanned, &target->result_ids);
}

static MUST_CHECK bool judge_so_far(void *user, bool *is_open, struct error *error)
{
    struct scanner *scanner = user;
    for (size_t i = 0; i < scanner->turns.count; i++)
        TRY(sweep_conclude(scanner->turns.sweeps[i], error));

    FOR_EACH (struct target, target, &scanner->targets) {
        struct run runs[MOST_SIDES];
        const struct rankings rankings = rank(scanner, target, runs);
        target->open_experiments.count = 0;
        if (rankings.count == 0 || rankings.items[0].settled ||
            !turns_may_add_round(&scanner->turns, target->run))
            continue;

        LIST_PUSH(scanner->arena, &target->open_experiments,
                  rankings.items[0].variants.items[0].change.experiment);
        *is_open = true;
    }
    return arena_check(scanner->arena, error);
}

static MUST_CHECK bool add_round(void *user, bool *may_grow, struct error *error)
{
    const struct scanner *scanner = user;
    FOR_EACH (const struct target, target, &scanner->targets) {
        if (target->open_experiments.count == 0)
            continue;

        TRY(turns_add_round(&scanner->turns, target->run, &target->open_experiments, error));
        *may_grow &= turns_may_add_round(&scanner->turns, target->run);
    }
    return true;
}

static MUST_CHECK bool measure_rounds(struct scanner *scanner, struct error *error)
{
    TRY(turns_measure_plan(&scanner->turns, error));

    const struct extension extension = {
        .begin_ns = scanner->begin_ns,
        .budget_ns = scanner->scanning->budget_ns * (double)scanner->targets.count,
        .rounds = 1 + scanner->variants->items[0].plan.processes,
        .judge = judge_so_far,
        .add_round = add_round,
        .user = scanner,
    };
    return scanner->scanning->is_quick || extend_until_settled(&extension, error);
}

/* Workers record only a fixed list, but a report must say what makes it this variant's. */
static void record_variables(struct arena *arena, const struct scan_variant *variant,
                             const struct sweep *sweep)
{
    FOR_EACH (struct device_run, run, &sweep->runs)
        FOR_EACH (const struct property, value, &variant->values)
            if (value->kind == PROPERTY_TEXT &&
                !properties_find(&variant->plan.parameters, value->key))
                properties_set(arena, &run->settings, *value);
}

static MUST_CHECK bool measure(void *user, struct error *error)
{
    struct scanner *scanner = user;
    const bool is_finished = measure_rounds(scanner, error);
    for (size_t i = 0; i < scanner->turns.count; i++)
        record_variables(scanner->arena, &scanner->variants->items[i], scanner->turns.sweeps[i]);
    return is_finished;
}

static void add_notes(const struct scanner *scanner, const struct device_run *run,
                      struct strings *notes)
{
    const char *shrinking =
        budget_describe(scanner->arena, &scanner->variants->items[0].plan, &run->plan);
    if (shrinking && run->plan.processes > 0)
        LIST_PUSH(scanner->arena, notes, shrinking);
    if (run->cannot_share)
        LIST_PUSH(scanner->arena, notes, device_run_sharing_note(scanner->arena, run));
}

#define ADD_SCAN_PROBLEM(scanner, ...)                      \
    LIST_PUSH((scanner)->arena, &(scanner)->scan->problems, \
              arena_format((scanner)->arena, __VA_ARGS__))

static void add_device(const struct scanner *scanner, const struct target *target)
{
    const struct identity *identity = &target->run->found.identity;
    struct run runs[MOST_SIDES];
    struct scanned_device device = {identity->id, identity->name,
                                    .rankings = rank(scanner, target, runs)};
    add_notes(scanner, target->run, &device.notes);

    for (size_t i = 0; i < scanner->variants->count; i++) {
        device.simulated |= runs[i].device->identity.simulated;
        if (runs[i].device->status != DEVICE_OK)
            ADD_SCAN_PROBLEM(scanner, "%s: %s", scanner->variants->items[i].name,
                             runs[i].device->reason);
    }

    const char *wanted = scanner->scanning->by;
    if (device.rankings.count == 0 ||
        (wanted && !string_equal(device.rankings.items[0].id, wanted)))
        ADD_SCAN_PROBLEM(scanner, "no variant has %s on %s", string_or(wanted, "a figure"),
                         identity->name);
    LIST_PUSH(scanner->arena, &scanner->scan->devices, device);
}

static bool found_a_difference(const struct scan *scan)
{
    FOR_EACH (const struct scanned_device, device, &scan->devices)
        FOR_EACH (const struct ranking, ranking, &device->rankings)
            FOR_EACH (const struct ranked_variant, row, &ranking->variants)
                if (row->rank > 1)
                    return true;
    return false;
}

static void prepare_session(struct scanner *scanner)
{
    const struct scanning *scanning = scanner->scanning;
    struct session *session = &scanner->session;
    session->arena = scanning->arena;
    session->listener = scanning->listener;
    session->label = scanning->label;
    session->followers = scanner->variants->count - 1;
    session->hooks = (struct session_hooks){choose_devices, measure, .user = scanner};

    struct session_side *side = session->sides;
    FOR_EACH (const struct scan_variant, variant, scanner->variants)
        *side++ = (struct session_side){variant->name, variant->environment, scanning->destination,
                                        &variant->plan, .label = variant->name};
    scanner->turns = session_turns(session);
}

bool scan_run(const struct scanning *scanning, const struct scan_variants *variants,
              struct scan *scan, struct error *error)
{
    struct scanner scanner = {scanning->arena, scanning, variants, scan, clock_now_ns()};
    fitting_share_budget(variants, scanning->budget_ns);
    if (!scanning->is_sequel)
        TRY(fitting_check_plans(scanning->arena, variants, scanning->budget_ns, error));

    prepare_session(&scanner);
    TRY(session_run(&scanner.session, error));

    FOR_EACH (const struct target, target, &scanner.targets)
        add_device(&scanner, target);
    if (!found_a_difference(scan))
        scan->notes = variant_doubts(scanning->arena, variants->items);
    return arena_check(scanning->arena, error);
}
