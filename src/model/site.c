/* Where a traced program makes a call. */
#include "base/number.h"
#include "base/os/file.h"
#include "base/string.h"
#include "model/result.h"

static const struct field site_fields[] = {
    {FIELD(site, function, FIELD_NULLABLE_TEXT)},
    {FIELD(site, file, FIELD_NULLABLE_TEXT)},
    {FIELD(site, line, FIELD_NUMBER)},
    {FIELD(site, library, FIELD_NULLABLE_TEXT)},
    {FIELD(site, offset, FIELD_NULLABLE_TEXT)},
    {FIELD(site, depth, FIELD_COUNT)},
    {FIELD(site, own, FIELD_FLAG)},
};
const struct shape site_shape = SHAPE(site, site_fields);

struct sites sites_stack_at(const struct sites *frames, size_t first)
{
    size_t end = first + 1;
    while (end < frames->count && frames->items[end].depth > 0)
        end++;
    return (struct sites){frames->items + first, end - first};
}

static const char *describe_frame(struct arena *arena, const struct site *site)
{
    const char *where =
        arena_format(arena, "%s+%s", string_or(site->library, "?"), string_or(site->offset, "?"));
    if (site->file)
        where = arena_format(arena, "%s:%s", path_name(site->file), number_exact(site->line).text);
    else if (site->function)
        where = string_or(site->library, "?");

    return site->function ? arena_format(arena, "%s (%s)", site->function, where) : where;
}

/* The user's frames come first. Of a library's, a reader needs only the one by which it is entered,
 * and an offset only where there is nothing else. */
static const char *describe_stack(struct arena *arena, const struct sites *stack)
{
    struct strings own = {0};
    const struct site *entry = NULL;
    FOR_EACH (const struct site, site, stack) {
        if (site->own)
            LIST_PUSH(arena, &own, describe_frame(arena, site));
        else if (site->function)
            entry = site;
    }
    if (own.count == 0)
        return describe_frame(arena, entry ? entry : stack->items);

    const char *frames = strings_join(arena, &own, " from ");
    if (!entry)
        return frames;
    return arena_format(arena, "%s, through %s", frames, describe_frame(arena, entry));
}

const char *sites_describe(struct arena *arena, const struct sites *sites)
{
    struct strings stacks = {0};
    for (size_t first = 0; first < sites->count;) {
        const struct sites stack = sites_stack_at(sites, first);
        LIST_PUSH(arena, &stacks, describe_stack(arena, &stack));
        first += stack.count;
    }
    return strings_join(arena, &stacks, "; and in ");
}
