/* Reads the text of pipeline.steps. */
#include "experiments/pipeline/steps.h"

#include <math.h>

#include "base/number.h"
#include "base/string.h"

const char *const step_kind_names[] = {
    [STEP_LAUNCH] = "kernel", [STEP_WRITE] = "write", [STEP_READ] = "read"};

static bool parse_kernel(const char *groups, const char *duration, double *size,
                         double *duration_ns)
{
    if (!duration || !number_parse_duration(duration, duration_ns) || !number_parse(groups, size))
        return false;
    return *duration_ns >= 0 && *duration_ns <= LONGEST_DELAY_NS && *size == floor(*size) &&
           *size <= 0x1p20;
}

static bool parse_step(const char *rest, struct pipeline_step *step)
{
    char kind[16];
    char size_text[48];
    if (!string_next_item(&rest, ':', kind, sizeof kind) ||
        !string_next_item(&rest, ':', size_text, sizeof size_text))
        return false;

    double size = 0;
    bool is_valid = false;
    if (string_equal(kind, "kernel")) {
        step->kind = STEP_LAUNCH;
        is_valid = parse_kernel(size_text, rest, &size, &step->duration_ns);
    } else if (string_equal(kind, "read") || string_equal(kind, "write")) {
        step->kind = string_equal(kind, "read") ? STEP_READ : STEP_WRITE;
        is_valid = !rest && number_parse_size(size_text, &size) && size <= 0x1p30;
    }
    if (!is_valid || size < 1)
        return false;

    step->size = (size_t)size;
    return true;
}

static MUST_CHECK bool parse_steps(const char *text, struct pipeline_steps *steps,
                                   struct error *error)
{
    double total_ns = 0;
    char item[96];
    for (; string_next_item(&text, ',', item, sizeof item); steps->count++) {
        if (steps->count == MAX_PIPELINE_STEPS)
            return FAIL(error, ERROR_USAGE, "more than %d steps", MAX_PIPELINE_STEPS);

        struct pipeline_step *step = &steps->items[steps->count];
        if (!parse_step(item, step))
            return FAIL(error, ERROR_USAGE,
                        "'%s' is not write:SIZE, read:SIZE or kernel:GROUPS:DURATION, as in "
                        "write:4KiB,kernel:150:3.7us (at most 1GiB, 1048576 groups and 500ms)",
                        item);
        string_format(step->name, sizeof step->name, "%zu_%s", steps->count + 1,
                      step_kind_names[step->kind]);
        total_ns += step->duration_ns;
    }

    if (total_ns > NS_PER_S)
        return FAIL(error, ERROR_USAGE,
                    "the kernels add up to more than 1 s, after which a system may reset the GPU");
    return true;
}

bool pipeline_steps_normalize(const char *text, struct text *normal, struct error *error)
{
    struct pipeline_steps steps = {0};
    TRY(parse_steps(text, &steps, error));

    for (size_t i = 0; i < steps.count; i++) {
        const struct pipeline_step *step = &steps.items[i];
        text_format(normal, "%s%s:%zu", i ? "," : "", step_kind_names[step->kind], step->size);
        if (step->kind == STEP_LAUNCH)
            text_format(normal, ":%sns", number_exact(step->duration_ns).text);
    }
    return true;
}

struct pipeline_steps pipeline_steps_of(const struct properties *values)
{
    struct pipeline_steps steps = {0};
    IGNORE_FAILURE(
        parse_steps(properties_text(values, "pipeline.steps"), &steps, &(struct error){0}));
    return steps;
}

static struct workload_step add_kernel(struct arena *arena, const struct pipeline_step *step,
                                       size_t group_size, struct workload *workload)
{
    const struct workload_kernel kernel = {arena_copy(arena, step->name),
                                           .delay = (size_t)step->duration_ns};
    LIST_PUSH(arena, &workload->kernels, kernel);

    struct workload_step launch = {.launch = kernel.name};
    LIST_PUSH(arena, &launch.global, (double)(step->size * group_size));
    LIST_PUSH(arena, &launch.local, (double)group_size);
    return launch;
}

static struct workload_step add_transfer(struct arena *arena, const struct pipeline_step *step,
                                         bool blocks, struct workload *workload)
{
    const struct workload_buffer buffer = {arena_copy(arena, step->name), step->size};
    LIST_PUSH(arena, &workload->buffers, buffer);

    if (step->kind == STEP_WRITE)
        return (struct workload_step){.write = buffer.name, .blocking = blocks};
    return (struct workload_step){.read = buffer.name, .blocking = blocks};
}

struct workload pipeline_workload(struct arena *arena, const struct pipeline_steps *steps,
                                  const char *variant, size_t group_size)
{
    struct workload workload = EMPTY_WORKLOAD;
    for (const struct pipeline_step *step = steps->items; step < steps->items + steps->count;
         step++) {
        const struct workload_step command =
            step->kind == STEP_LAUNCH
                ? add_kernel(arena, step, group_size, &workload)
                : add_transfer(arena, step, string_equal(variant, "blocking"), &workload);
        LIST_PUSH(arena, &workload.steps, command);
        if (string_equal(variant, "flushed"))
            LIST_PUSH(arena, &workload.steps, (struct workload_step){.flush = true});
    }

    LIST_PUSH(arena, &workload.steps, (struct workload_step){.finish = true});
    return workload;
}
