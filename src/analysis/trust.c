/* Gives the verdict on a device's stamps as a whole: from their faults, and from what is known of
 * the driver. */
#include "analysis/audit.h"

#include <math.h>

#include "base/number.h"
#include "base/quantile.h"
#include "base/string.h"
#include "model/driver.h"

#define TOLERATED_SHARE 0.001

struct stamp_clock trust_begin(struct arena *scratch, const struct recordings *recordings,
                               double claimed_step_ns, struct fault_tally *tally)
{
    struct stamp_clock clock = {stamp_step_ns(scratch, recordings), claimed_step_ns};
    *tally = (struct fault_tally){.crossing = crossing_judge(scratch, recordings, clock)};
    clock.crossing = tally->crossing.fault;
    clock.jumps = tally->crossing.jumps;
    return clock;
}

void trust_count(struct fault_tally *tally, const struct audited_table *audited)
{
    for (size_t row = 0; row < audited->table->rows.count; row++) {
        tally->rows++;
        tally->by_fault[audit_row_fault(audited, row)]++;

        const struct row_faults *faults = &audited->faults[row];
        if (faults->of_stamp[STAMP_START] || faults->of_stamp[STAMP_END])
            tally->without_duration++;
    }
}

const char *trust_list_faults(struct arena *arena, const struct properties *counts)
{
    struct strings items = {0};
    FOR_EACH (const struct property, count, counts)
        LIST_PUSH(arena, &items,
                  arena_format(arena, "%s %s", number_exact(count->number).text, count->key));
    return strings_join(arena, &items, ", ");
}

static void add_arrivals(struct arena *arena, const struct numbers *sorted_ns,
                         struct timestamps *verdict)
{
    static const double shares[] = {0.05, 0.5, 0.95};
    if (sorted_ns->count == 0)
        return;

    LIST_PUSH(arena, &verdict->checked, stamp_fault_names[FAULT_AFTER_ARRIVAL]);
    for (size_t i = 0; i < COUNT_OF(shares); i++)
        LIST_PUSH(arena, &verdict->start_to_seen_ns,
                  round(quantile_of_sorted(sorted_ns->items, sorted_ns->count, shares[i])));
}

struct timestamps trust_judge(struct arena *arena, const struct fault_tally *tally, double step_ns,
                              double scale)
{
    struct timestamps verdict = {.events = tally->rows,
                                 .faulty = tally->rows - tally->by_fault[FAULT_NONE],
                                 .step_ns = step_ns,
                                 .scale = scale,
                                 .offset_ns = NAN};
    for (size_t fault = FAULT_NONE + 1; fault < FAULT_COUNT; fault++)
        if (tally->by_fault[fault] > 0)
            properties_set_number(arena, &verdict.faults, stamp_fault_names[fault],
                                  (double)tally->by_fault[fault]);
    if (isnan(scale))
        LIST_PUSH(arena, &verdict.not_run, "scale");
    add_arrivals(arena, &tally->crossing.start_to_seen_ns, &verdict);

    struct strings reasons = {0};
    const bool is_off_scale = !isnan(scale) && !stamp_scale_is_sound(scale);
    if (is_off_scale)
        LIST_PUSH(arena, &reasons,
                  arena_format(arena, "the stamps run at %s times the rate of the host's clock",
                               number_rounded(scale).text));

    size_t other_faults = verdict.faulty;
    if (tally->crossing.fault && !is_off_scale) {
        LIST_PUSH(arena, &reasons, crossing_describe(arena, &tally->crossing));
        verdict.offset_ns = tally->crossing.offset_ns;
        other_faults -= tally->by_fault[tally->crossing.fault];
    }

    if ((double)other_faults > TOLERATED_SHARE * (double)verdict.events)
        LIST_PUSH(arena, &reasons,
                  arena_format(arena, "%zu of %zu events have faulty stamps (%s)", verdict.faulty,
                               verdict.events, trust_list_faults(arena, &verdict.faults)));
    if (reasons.count > 0)
        verdict.reason = strings_join(arena, &reasons, "; ");

    if (is_off_scale || 2 * tally->without_duration > tally->rows)
        verdict.trust = TRUST_UNUSABLE;
    else if (tally->rows == 0)
        verdict.trust = TRUST_UNCHECKED;
    else
        verdict.trust = verdict.reason ? TRUST_DEGRADED : TRUST_OK;
    return verdict;
}

/* The first release of Intel's compute runtime whose stamps are all on the device's clock. */
#define INTEL_WITH_ONE_CALIBRATION 22.49

struct stamp_caveat stamp_caveat_of(const struct identity *identity,
                                    const struct capabilities *capabilities)
{
    const enum driver driver = driver_of(identity, capabilities);
    if (driver == DRIVER_RUSTICL)
        return (struct stamp_caveat){
            "With profiling on, rusticl waits after every command. So gaps by the event clock are "
            "those of a serial queue, which a program without profiling does not have.",
            .distorts_gaps = true};

    if (driver == DRIVER_AMD_PAL)
        return (struct stamp_caveat){
            "AMD's driver for Windows sets END to when its own thread noticed, and moves START "
            "with it. So QUEUED to START includes the host's waking, and gaps by the event clock "
            "are not the device's.",
            .distorts_dispatch = true, .distorts_gaps = true};

    if (driver == DRIVER_INTEL_GPU && driver_release(identity) < INTEL_WITH_ONE_CALIBRATION)
        return (struct stamp_caveat){
            "Intel's driver before 22.49 fits each event to the host's clock on its own. So gaps "
            "by the event clock include the errors of those fits.",
            .distorts_gaps = true};

    return (struct stamp_caveat){.lengthens_runs = driver == DRIVER_NVIDIA};
}
