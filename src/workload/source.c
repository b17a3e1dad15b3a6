/* The OpenCL C of a workload: delay kernels with more arguments, and the kernels in a user's file.
 */
#include "workload/workload.h"

#include <string.h>

#include "base/string.h"

enum { OWN_BUFFERS = 1, OWN_SCALARS = 3 };

#define WORD_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

static size_t beyond(size_t count, size_t own)
{
    return count > own ? count - own : 0;
}

struct extra_arguments workload_extra_arguments(const struct workload *workload,
                                                const struct workload_step *launch)
{
    const struct workload_kernel *kernel = &workload->kernels.items[launch->target];
    const size_t used = launch->uses.count;
    return (struct extra_arguments){used + beyond(kernel->buffers, OWN_BUFFERS + used),
                                    beyond(kernel->scalars, OWN_SCALARS)};
}

const char *workload_delay_name(struct arena *arena, struct extra_arguments extra)
{
    if (extra.buffers + extra.scalars == 0)
        return "delay";
    return arena_format(arena, "delay_%zu_%zu", extra.buffers, extra.scalars);
}

/* Only a work-item in a second dimension would touch the extra arguments. There is none, but the
 * compiler cannot know that, and so must keep them. */
static void add_delay_kernel(struct text *source, const char *name, struct extra_arguments extra)
{
    text_format(source, "kernel void %s(global ulong *readings, uint slot, ulong ticks, ", name);
    text_add(source, "ulong max_spins");
    for (size_t i = 0; i < extra.buffers; i++)
        text_format(source, ", global uchar *b%zu", i);
    for (size_t i = 0; i < extra.scalars; i++)
        text_format(source, ", uint s%zu", i);

    text_add(source, ")\n{\n    delay(readings, slot, ticks, max_spins);\n");
    text_add(source, "    if (get_global_id(1)) {");
    for (size_t i = 0; i < extra.buffers; i++)
        text_format(source, " *b%zu = 1;", i);
    for (size_t i = 0; i < extra.scalars; i++)
        text_format(source, " *readings += s%zu;", i);
    text_add(source, " }\n}\n");
}

void workload_add_delay_kernels(const struct workload *workload, struct text *source)
{
    struct arena scratch = {0};
    struct strings added = {0};
    LIST_PUSH(&scratch, &added, "delay");

    FOR_EACH (const struct workload_step *, step, &workload->written) {
        if ((*step)->kind != STEP_LAUNCH)
            continue;

        const struct extra_arguments extra = workload_extra_arguments(workload, *step);
        const char *name = workload_delay_name(&scratch, extra);
        if (!strings_has(&added, name)) {
            LIST_PUSH(&scratch, &added, name);
            add_delay_kernel(source, name, extra);
        }
    }

    source->failed |= scratch.failed;
    arena_release(&scratch);
}

/* The length of the word, the comment or the single character that the source begins with. */
static size_t token_length(const char *source)
{
    if (string_starts_with(source, "//"))
        return strcspn(source, "\n");
    if (string_starts_with(source, "/*")) {
        const char *end = strstr(source + 2, "*/");
        return end ? (size_t)(end + 2 - source) : strlen(source);
    }

    const size_t length = strspn(source, WORD_LETTERS);
    return length > 0 ? length : 1;
}

/* After `kernel`, the name is the first word before a bracket that is no attribute. */
struct strings source_find_kernels(struct arena *arena, const char *source)
{
    struct strings names = {0};
    char word[WORKLOAD_MOST_NAME_BYTES + 2] = "";
    bool is_in_heading = false;
    int depth = 0;

    for (; *source; source += token_length(source)) {
        if (strchr(WORD_LETTERS, *source)) {
            string_format(word, sizeof word, "%.*s", (int)token_length(source), source);
            if (string_equal(word, "kernel") || string_equal(word, "__kernel"))
                is_in_heading = true;
        } else if (is_in_heading && *source == ')') {
            depth--;
        } else if (is_in_heading && *source == '(') {
            is_in_heading = depth > 0 || string_starts_with(word, "__attribute");
            if (is_in_heading)
                depth++;
            else if (!strings_has(&names, word) && names.count < WORKLOAD_MOST_NAMES)
                LIST_PUSH(arena, &names, arena_copy(arena, word));
        }
    }
    return names;
}
