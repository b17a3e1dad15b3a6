/* The value of pipeline.steps, as in "write:4KiB,kernel:150:3.7us,read:4KiB". */
#pragma once

#include "base/text.h"

#define LONGEST_DELAY_NS (500 * NS_PER_MS) /* Windows resets a GPU after 2 s. */

enum step_kind { STEP_WRITE, STEP_KERNEL, STEP_READ };
enum { MAX_PIPELINE_STEPS = 32 };

struct pipeline_step {
    enum step_kind kind;
    size_t size; /* Bytes of a transfer, or groups of a kernel. */
    double duration_ns;
};

struct pipeline_steps {
    struct pipeline_step items[MAX_PIPELINE_STEPS];
    size_t count;
};

extern const char *const step_kind_names[];

MUST_CHECK bool pipeline_steps_parse(const char *text, struct pipeline_steps *steps,
                                     struct error *error);
void pipeline_steps_spell(const struct pipeline_steps *steps, struct text *text);
