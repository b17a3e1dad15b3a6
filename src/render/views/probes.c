/* What a device turned out to do, where cllatency could only assume it from a driver's source. */
#include "render/views/views.h"

static void add_fact(struct block *fold, const char *name, const char *text)
{
    doc_add(fold, (struct block){BLOCK_FACT, text, .name = name});
}

static void add_choice(struct block *fold, const char *name, const char *chosen,
                       const struct properties *rejected)
{
    if (!chosen && rejected->count == 0)
        return;

    add_fact(fold, name, string_or(chosen, "none works"));
    FOR_EACH (const struct property, candidate, rejected)
        add_fact(
            fold, "rejected",
            arena_format(fold->arena, "%s: %s", candidate->key, string_or(candidate->text, "")));
}

void view_probes(struct block *parent, const struct device_report *device)
{
    struct arena *arena = parent->arena;
    const struct delay_profile *delay = &device->delay;
    if (!delay->clock && delay->rejected.count == 0)
        return;

    struct block *fold = doc_add(parent, (struct block){BLOCK_FOLD, "What the probes found"});
    doc_break(fold);
    const char *steadiness = delay->steady ? "steady" : "not steady";
    add_choice(fold, "clock",
               delay->clock ? arena_format(arena, "%s, %s", delay->clock, steadiness) : NULL,
               &delay->rejected);
    add_choice(fold, "memory", device->host_memory.kind, &device->host_memory.rejected);

    const struct numbers *spans_ns = &device->timestamps.start_to_seen_ns;
    if (spans_ns->count == 3)
        add_fact(fold, "START",
                 arena_format(arena,
                              "%s before the host sees the kernel run (%s to %s in nine launches "
                              "of ten); below zero, the stamps are off",
                              number_duration(spans_ns->items[1]).text,
                              number_duration(spans_ns->items[0]).text,
                              number_duration(spans_ns->items[2]).text));
}
