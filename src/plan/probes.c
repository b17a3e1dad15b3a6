/* Chooses the probes that a plan needs. */
#include "plan/planner.h"

#include "base/string.h"
#include "experiments/catalog.h"

static bool is_needed(const struct plan *plan, const char *probe)
{
    FOR_EACH (const char *, name, &plan->experiments)
        if (string_equal(catalog_find(*name)->probe, probe))
            return true;
    return false;
}

/* OpenCL leaves a kernel's use of a mapped buffer undefined, so the library does not try it
 * unasked. */
static void add_host_memories(struct arena *arena, const struct plan *plan, bool may_die,
                              struct strings *probes)
{
    const char *wanted = properties_text(&plan->parameters, "arrival.memory");
    char kind[32];
    for (const char *rest = HOST_MEMORY_NAMES; string_next_item(&rest, ',', kind, sizeof kind);) {
        const bool may_try = may_die || !string_equal(kind, MAPPED_BUFFER_NAME);
        if (string_equal(wanted, kind) || (may_try && string_equal(wanted, "auto")))
            LIST_PUSH(arena, probes, arena_copy(arena, kind));
    }
}

/* These probes come last, because a driver that has run out of objects may not recover. */
static void add_live_objects(struct arena *arena, const struct plan *plan, struct strings *probes)
{
    static const char *const kinds[] = {"buffers", "events"};
    const struct number_set counts = parameter_items(&plan->parameters, "objects.live");
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++)
        for (size_t i = 0; i < counts.count; i++)
            LIST_PUSH(
                arena, probes,
                arena_format(arena, PROBE_LIVE "%s_%zu", kinds[kind], (size_t)counts.items[i]));
}

struct strings plan_probes(struct arena *arena, const struct plan *plan, bool may_die)
{
    struct strings probes = {0};
    LIST_PUSH(arena, &probes, PROBE_SPEED);
    LIST_PUSH(arena, &probes, PROBE_WAITS);

    const char *wanted = properties_text(&plan->parameters, "delay.clock");
    const bool tries_all = may_die && string_equal(wanted, "auto");
    char clock[32];
    for (const char *rest = KERNEL_CLOCK_NAMES; string_next_item(&rest, ',', clock, sizeof clock);)
        if (tries_all || string_equal(wanted, clock))
            LIST_PUSH(arena, &probes, arena_copy(arena, clock));
    LIST_PUSH(arena, &probes, PROBE_LOOP);
    LIST_PUSH(arena, &probes, PROBE_SCALE);

    static const char *const optional[] = {PROBE_COPY, PROBE_THROUGHPUT, PROBE_CACHE,
                                           PROBE_WORKLOAD};
    for (size_t i = 0; i < COUNT_OF(optional); i++)
        if (is_needed(plan, optional[i]))
            LIST_PUSH(arena, &probes, optional[i]);
    if (is_needed(plan, PROBE_HOST_MEMORY))
        add_host_memories(arena, plan, may_die, &probes);
    if (is_needed(plan, PROBE_LIVE) && may_die)
        add_live_objects(arena, plan, &probes);
    return probes;
}
