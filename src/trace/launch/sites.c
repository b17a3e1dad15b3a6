/* Turns the sampled stacks of findings and results into the few named frames that a reader needs.
 *
 * A reader wants a line that they can change. So one rule, the same for machine code and scripts,
 * says which frames are the user's: those with a source file, or in the program's executable, whose
 * source is not installed. The innermost of them is the site. It may be a wrapper that everything
 * goes through, so the frames at which its callers part are kept too: its forks. */
#include "trace/launch/launch.h"

#include <string.h>

#include "base/os/file.h"
#include "base/string.h"
#include "base/utf8.h"

enum { MOST_STACKS = 3, MOST_FORKS = 3 };

LIST_TYPE(stacks, struct sites);

/* Python puts a name in angle brackets where code has no file, and Rust gives /rustc for its own.
 */
static const char *const installed_files[] = {
    "/lib/*",
    "/lib64/*",
    "*/lib*/python3*/*",
    "*/site-packages/*",
    "*/include/c++/*",
    "/nix/store/*",
    "*/.cargo/*",
    "/rustc/*",
    "<*",
};

/* Such as /usr, /opt/rocm or a conda environment. */
static bool is_prefix(struct arena *arena, const char *folder)
{
    return file_kind(path_join(arena, folder, "bin")) == FILE_FOLDER &&
           file_kind(path_join(arena, folder, "share")) == FILE_FOLDER;
}

static bool is_installed(struct arena *arena, const char *path)
{
    for (size_t i = 0; i < COUNT_OF(installed_files); i++)
        if (string_matches_glob(path, installed_files[i]))
            return true;

    for (const char *rest = strchr(path, '/'); rest && *path == '/'; rest = strchr(rest + 1, '/'))
        if ((string_starts_with(rest, "/lib/") || string_starts_with(rest, "/lib64/") ||
             string_starts_with(rest, "/include/")) &&
            is_prefix(arena, arena_format(arena, "%.*s/", (int)(rest - path), path)))
            return true;
    return false;
}

/* The linker adds _start to every executable. */
static bool is_users(struct arena *arena, const struct site *frame)
{
    const bool is_in_executable = frame->own;
    if (string_equal(frame->function, "_start"))
        return false;
    if (!frame->file)
        return is_in_executable;
    return !is_installed(arena, frame->file) &&
           (is_in_executable || !is_installed(arena, frame->library));
}

/* A position past the stack's end stands for no frame. */
static size_t next_own(const struct sites *stack, size_t from)
{
    while (from < stack->count && !stack->items[from].own)
        from++;
    return at_most(from, stack->count);
}

/* The user's first frame in the executable or script that the stack begins in. */
static size_t first_in_program(const struct sites *stack)
{
    size_t first = stack->count;
    for (size_t i = stack->count; i-- > 0;)
        if (stack->items[i].own &&
            (first == stack->count ||
             string_equal(stack->items[i].library, stack->items[first].library)))
            first = i;
    return first;
}

static bool is_same_place(const struct site *left, const struct site *right)
{
    if (left->file && right->file)
        return string_equal(left->file, right->file) && (size_t)left->line == (size_t)right->line;
    return string_equal(left->library, right->library) && string_equal(left->offset, right->offset);
}

/* The first of the user's frames in which two stacks differ. */
static size_t find_fork(const struct sites *stack, const struct sites *other)
{
    size_t ours = next_own(stack, 0);
    for (size_t theirs = next_own(other, 0); ours < stack->count && theirs < other->count;) {
        if (!is_same_place(&stack->items[ours], &other->items[theirs]))
            return ours;
        ours = next_own(stack, ours + 1);
        theirs = next_own(other, theirs + 1);
    }
    return stack->count;
}

/* The library's function that the user's frame calls, as near as names tell. A stack without the
 * user's code gives its innermost frame of a script, or else its innermost with a name. */
static size_t find_entry(const struct sites *stack, size_t own)
{
    size_t entry = 0;
    for (size_t i = 0; i < own; i++) {
        const struct site *frame = &stack->items[i];
        const struct site *best = &stack->items[entry];
        const bool is_first_of_script = !frame->offset && best->offset;
        if (frame->function && (own < stack->count || !best->function || is_first_of_script))
            entry = i;
    }
    return entry;
}

static struct sites prune(struct arena *arena, const struct stacks *all, const struct sites *stack)
{
    struct sites kept = {0};
    bool *is_fork = arena_alloc(arena, stack->count + 1, sizeof *is_fork);
    if (!is_fork)
        return kept;
    FOR_EACH (const struct sites, other, all)
        is_fork[find_fork(stack, other)] = true;

    const size_t own = next_own(stack, 0);
    const size_t entry = find_entry(stack, own);
    const size_t caller = next_own(stack, own + 1);
    const size_t in_program = first_in_program(stack);
    for (size_t i = 0, forks = 0; i < stack->count; i++) {
        const bool is_needed = i == 0 || i == entry || i == own || i == caller || i == in_program;
        if (!is_needed && !(is_fork[i] && forks++ < MOST_FORKS))
            continue;

        struct site site = stack->items[i];
        site.library = utf8_clean(arena, path_name(site.library));
        site.depth = kept.count;
        LIST_PUSH(arena, &kept, site);
    }
    return kept;
}

static struct stacks split_stacks(struct arena *arena, const struct sites *frames)
{
    struct stacks stacks = {0};
    for (size_t first = 0; first < frames->count; first++)
        if (frames->items[first].depth == 0)
            LIST_PUSH(arena, &stacks, sites_stack_at(frames, first));
    return stacks;
}

static void add_all(struct arena *arena, const struct sites *sites, struct sites *all)
{
    FOR_EACH (const struct site, site, sites)
        LIST_PUSH(arena, all, *site);
}

/* Replaces the sampled stacks with the first few that read differently. They are those of `all`
 * from `next` on. */
static void name_sites(struct arena *arena, const struct stacks *all, size_t *next,
                       struct sites *sites)
{
    const size_t end = at_most(*next + split_stacks(arena, sites).count, all->count);
    struct strings described = {0};
    *sites = (struct sites){0};

    for (size_t i = *next; i < end && described.count < MOST_STACKS; i++) {
        const struct sites kept = prune(arena, all, &all->items[i]);
        const char *where = sites_describe(arena, &kept);
        if (!strings_has(&described, where)) {
            LIST_PUSH(arena, &described, where);
            add_all(arena, &kept, sites);
        }
    }
    *next = end;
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
    FOR_EACH (struct site, frame, &named)
        frame->own = is_users(arena, frame);

    const struct stacks all = split_stacks(arena, &named);
    size_t next = 0;
    FOR_EACH (struct finding, finding, &device->findings) {
        name_sites(arena, &all, &next, &finding->sites);
        if (finding->sites.count > 0)
            finding->summary = arena_format(arena, "%s The call is in %s.", finding->summary,
                                            sites_describe(arena, &finding->sites));
    }
    FOR_EACH (struct result, result, &device->results)
        name_sites(arena, &all, &next, &result->sites);

    if (lacks_tool && has_findings_with_sites)
        LIST_PUSH(arena, &device->notes,
                  "For functions and lines in place of offsets, install elfutils.");
}

void sites_resolve(struct arena *arena, const char *folder, struct report *report)
{
    FOR_EACH (struct device_report, device, &report->devices)
        resolve_device(arena, folder, device);
}
