#include "experiments/pipeline/steps.h"

#include <math.h>

#include "base/number.h"
#include "base/string.h"

const char *const step_kind_names[] = {"write", "kernel", "read"};

static bool parse_step(const char *text, struct pipeline_step *step)
{
    char kind[16];
    char size_text[48];
    double size = 0;
    TRY(string_next_item(&text, ':', kind, sizeof kind) &&
        string_next_item(&text, ':', size_text, sizeof size_text));
    *step = (struct pipeline_step){.kind = string_equal(kind, "read") ? STEP_READ : STEP_WRITE};
    if (string_equal(kind, "kernel")) {
        step->kind = STEP_KERNEL;
        TRY(text && number_parse_duration(text, &step->duration_ns) && step->duration_ns >= 0 &&
            step->duration_ns <= LONGEST_DELAY_NS);
        TRY(number_parse(size_text, &size) && size == floor(size) && size <= 0x1p20);
    } else {
        TRY(string_equal(kind, step_kind_names[step->kind]) && !text);
        TRY(number_parse_size(size_text, &size) && size <= 0x1p30);
    }
    TRY(size >= 1);
    step->size = (size_t)size;
    return true;
}

bool pipeline_steps_parse(const char *text, struct pipeline_steps *steps, struct error *error)
{
    steps->count = 0;
    double total_ns = 0;
    char item[96];
    while (string_next_item(&text, ',', item, sizeof item)) {
        if (steps->count == MAX_PIPELINE_STEPS)
            return FAIL(error, ERROR_USAGE, "more than %d steps", MAX_PIPELINE_STEPS);
        if (!parse_step(item, &steps->items[steps->count]))
            return FAIL(error, ERROR_USAGE,
                        "'%s' is not write:SIZE, read:SIZE or kernel:GROUPS:DURATION, as in "
                        "write:4KiB,kernel:150:3.7us (at most 1GiB, 1048576 groups and 500ms)",
                        item);
        total_ns += steps->items[steps->count++].duration_ns;
    }
    if (total_ns > NS_PER_S)
        return FAIL(error, ERROR_USAGE,
                    "the kernels add up to more than 1 s, after which a system may reset the GPU");
    return true;
}

void pipeline_steps_spell(const struct pipeline_steps *steps, struct text *text)
{
    for (size_t i = 0; i < steps->count; i++) {
        const struct pipeline_step *step = &steps->items[i];
        text_format(text, "%s%s:%zu", i ? "," : "", step_kind_names[step->kind], step->size);
        if (step->kind == STEP_KERNEL)
            text_format(text, ":%sns", number_exact(step->duration_ns).text);
    }
}
