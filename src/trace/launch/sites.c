/* Turns the sampled stacks of a report's findings into the few named frames that a reader needs. */
#include "trace/launch/launch.h"

#include "base/number.h"
#include "base/os/file.h"
#include "base/string.h"
#include "base/utf8.h"

enum { MOST_STACKS = 3 };

/* The frames from `first` up to the next stack's. */
static struct sites stack_at(const struct sites *frames, size_t first)
{
    size_t end = first + 1;
    while (end < frames->count && frames->items[end].depth > 0)
        end++;
    return (struct sites){frames->items + first, end - first};
}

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

static const char *describe_frame(struct arena *arena, const struct site *site)
{
    const char *where = arena_format(arena, "%s+%s", site->library, site->offset);
    if (site->file)
        where = arena_format(arena, "%s:%s", path_name(site->file), number_exact(site->line).text);
    else if (site->function)
        where = site->library;

    return site->function ? arena_format(arena, "%s (%s)", site->function, where) : where;
}

/* Of a library without sources, a reader needs only the function by which it is entered. */
static bool is_inside_library(const struct sites *stack, const struct site *site)
{
    return site->depth == 0 && !site->own && !site->file && stack->count > 1 && !site[1].own;
}

/* Offsets are shown only where no frame has a name. */
static const char *describe_stack(struct arena *arena, const struct sites *stack)
{
    struct strings all = {0};
    struct strings named = {0};

    FOR_EACH (const struct site, site, stack) {
        const char *frame = describe_frame(arena, site);
        LIST_PUSH(arena, &all, frame);
        if ((site->function || site->file) && !is_inside_library(stack, site))
            LIST_PUSH(arena, &named, frame);
    }
    return strings_join(arena, named.count > 0 ? &named : &all, " from ");
}

static void resolve_finding(struct arena *arena, const char *folder, struct finding *finding,
                            bool *lacks_tool)
{
    const struct sites frames = symbols_look_up(arena, folder, &finding->sites, lacks_tool);
    struct strings described = {0};
    finding->sites = (struct sites){0};

    for (size_t first = 0; first < frames.count && described.count < MOST_STACKS;) {
        const struct sites stack = stack_at(&frames, first);
        const struct sites kept = prune(arena, &stack);
        const char *where = describe_stack(arena, &kept);
        first += stack.count;
        if (strings_has(&described, where))
            continue;

        LIST_PUSH(arena, &described, where);
        FOR_EACH (const struct site, site, &kept)
            LIST_PUSH(arena, &finding->sites, *site);
    }

    if (described.count > 0)
        finding->summary = arena_format(arena, "%s The call is in %s.", finding->summary,
                                        strings_join(arena, &described, "; and in "));
}

void sites_resolve(struct arena *arena, const char *folder, struct report *report)
{
    FOR_EACH (struct device_report, device, &report->devices) {
        bool lacks_tool = false;
        FOR_EACH (struct finding, finding, &device->findings)
            resolve_finding(arena, folder, finding, &lacks_tool);

        if (lacks_tool)
            LIST_PUSH(arena, &device->notes,
                      "For functions and lines in place of offsets, install elfutils.");
    }
}
