#include "experiments/phases.h"

struct phase {
    const char *name;
    const char *label;
    const char *description;
    enum stamp from;
    enum stamp to;
};

static const struct phase phases[] = {
    {"queued_to_start", "queued → start", "QUEUED to START: from the enqueue until the kernel runs",
     STAMP_QUEUED, STAMP_START},
    {"queued_to_submit", "queued → submit",
     "QUEUED to SUBMIT: until the driver hands the launch to the device", STAMP_QUEUED,
     STAMP_SUBMIT},
    {"submit_to_start", "submit → start",
     "SUBMIT to START: from the hand-over until the kernel runs", STAMP_SUBMIT, STAMP_START},
    {"start_to_end", "start → end", "START to END: the kernel's run as the driver sees it",
     STAMP_START, STAMP_END},
    {"outside_stamps", "outside the stamps",
     "The round trip less QUEUED to END: entering the driver, and waking the host", STAMP_QUEUED,
     STAMP_END},
};

void declare_phases(struct bench *bench, struct recording *recording, struct phased_launch launch)
{
    const char *dispatch_id = arena_format(bench->arena, "%s.queued_to_start", launch.prefix);
    for (const struct phase *phase = phases; phase < phases + COUNT_OF(phases); phase++) {
        const bool meets_submit = phase->from == STAMP_SUBMIT || phase->to == STAMP_SUBMIT;
        const bool is_dispatch = phase->from == STAMP_QUEUED && phase->to == STAMP_START;
        struct declaration declaration = {
            .label = phase->label,
            .description = phase->description,
            .clock = ON_EVENT_CLOCK,
            .role = launch.is_info ? ROLE_INFO
                    : is_dispatch  ? ROLE_PRIMARY
                                   : ROLE_SECONDARY,
            .part_of = meets_submit ? dispatch_id : launch.whole_id,
            .split_varies = meets_submit,
            .derivation = each_row(launch.variant, phase->from, phase->to),
        };
        declaration.derivation.period = launch.period;
        if (phase->from == STAMP_QUEUED && phase->to == STAMP_END)
            declaration.derivation.source = FROM_OUTSIDE_STAMPS;
        declare(bench, recording, declaration, "%s.%s", launch.prefix, phase->name);
    }
}
