/* Turns the sampled stacks of findings and results into the few named frames that a reader needs.
 */
#include "trace/launch/launch.h"

#include "base/os/file.h"
#include "base/string.h"
#include "base/utf8.h"

enum { MOST_STACKS = 3 };

/* The library's function that was called from outside it, as near as its symbols tell. */
static const struct site *find_entry(const struct sites *stack, size_t end)
{
    const struct site *entry = NULL;
    for (size_t i = 1; i < end; i++) {
        const struct site *frame = &stack->items[i];
        if (frame->function && !string_starts_with(path_name(frame->library), "libc.so"))
            entry = frame;
    }
    return entry;
}

static void add_frame(struct arena *arena, struct sites *kept, const struct site *frame)
{
    if (!frame)
        return;

    struct site site = *frame;
    site.library = utf8_clean(arena, path_name(frame->library));
    site.depth = kept->count;
    LIST_PUSH(arena, kept, site);
}

/* The frame that makes the call, a library's entry, and the program's own frame above them. */
static struct sites prune(struct arena *arena, const struct sites *stack)
{
    size_t own = 1;
    while (own < stack->count && !stack->items[own].own)
        own++;

    struct sites kept = {0};
    add_frame(arena, &kept, stack->items);
    add_frame(arena, &kept, find_entry(stack, own));
    if (own < stack->count && !string_equal(stack->items[own].function, "_start"))
        add_frame(arena, &kept, &stack->items[own]);
    return kept;
}

static size_t count_stacks(const struct sites *frames)
{
    size_t count = 0;
    FOR_EACH (const struct site, frame, frames)
        count += frame->depth == 0;
    return count;
}

/* Replaces the offsets of `sites` with as many stacks from the front of `named`. */
static void take_stacks(struct arena *arena, struct sites *named, struct sites *sites)
{
    struct strings described = {0};
    size_t left = count_stacks(sites);
    *sites = (struct sites){0};

    for (; left > 0 && named->count > 0; left--) {
        const struct sites stack = sites_stack_at(named, 0);
        *named = (struct sites){named->items + stack.count, named->count - stack.count};

        const struct sites kept = prune(arena, &stack);
        const char *where = sites_describe(arena, &kept);
        if (described.count == MOST_STACKS || strings_has(&described, where))
            continue;

        LIST_PUSH(arena, &described, where);
        FOR_EACH (const struct site, site, &kept)
            LIST_PUSH(arena, sites, *site);
    }
}

static void add_all(struct arena *arena, const struct sites *sites, struct sites *all)
{
    FOR_EACH (const struct site, site, sites)
        LIST_PUSH(arena, all, *site);
}

/* All are looked up at once, since reading a large library's symbols takes seconds. */
static void resolve_device(struct arena *arena, const char *folder, struct device_report *device)
{
    struct sites frames = {0};
    FOR_EACH (const struct finding, finding, &device->findings)
        add_all(arena, &finding->sites, &frames);
    const bool has_findings_with_sites = frames.count > 0;
    FOR_EACH (const struct result, result, &device->results)
        add_all(arena, &result->sites, &frames);

    bool lacks_tool = false;
    struct sites named = symbols_look_up(arena, folder, &frames, &lacks_tool);
    FOR_EACH (struct finding, finding, &device->findings) {
        take_stacks(arena, &named, &finding->sites);
        if (finding->sites.count > 0)
            finding->summary = arena_format(arena, "%s The call is in %s.", finding->summary,
                                            sites_describe(arena, &finding->sites));
    }
    FOR_EACH (struct result, result, &device->results)
        take_stacks(arena, &named, &result->sites);

    if (lacks_tool && has_findings_with_sites)
        LIST_PUSH(arena, &device->notes,
                  "For functions and lines in place of offsets, install elfutils.");
}

void sites_resolve(struct arena *arena, const char *folder, struct report *report)
{
    FOR_EACH (struct device_report, device, &report->devices)
        resolve_device(arena, folder, device);
}
