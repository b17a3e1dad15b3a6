#include "experiments/phases.h"

static const struct phase {
    const char *name;
    const char *label;
    const char *description;
    enum sample_source source;
    enum stamp from;
    enum stamp to;
    enum result_role role;
} phases[] = {
    {"queued_to_start", "queued → start", "QUEUED to START: from the enqueue until the kernel runs",
     FROM_SPAN, STAMP_QUEUED, STAMP_START, ROLE_PRIMARY},
    {"queued_to_submit", "queued → submit",
     "QUEUED to SUBMIT: until the driver hands the launch to the device", FROM_SPAN, STAMP_QUEUED,
     STAMP_SUBMIT},
    {"submit_to_start", "submit → start",
     "SUBMIT to START: from the hand-over until the kernel runs", FROM_SPAN, STAMP_SUBMIT,
     STAMP_START},
    {"start_to_end", "start → end", "START to END: the kernel's run as the driver sees it",
     FROM_SPAN, STAMP_START, STAMP_END},
    {"outside_stamps", "outside the stamps",
     "The round trip less QUEUED to END: entering the driver, and waking the host",
     FROM_OUTSIDE_STAMPS, STAMP_QUEUED, STAMP_END},
};

void declare_phases(const struct declaring *out, struct phased_launch launch)
{
    const char *dispatch_id = arena_format(out->arena, "%s.queued_to_start", launch.prefix);
    for (const struct phase *phase = phases; phase < phases + COUNT_OF(phases); phase++) {
        /* Vendors put SUBMIT at different points between QUEUED and START. */
        const bool meets_submit = phase->from == STAMP_SUBMIT || phase->to == STAMP_SUBMIT;
        const struct declaration declaration = {
            .label = phase->label,
            .description = phase->description,
            .clock = ON_EVENT_CLOCK,
            .role = launch.is_info ? ROLE_INFO : phase->role,
            .part_of = meets_submit ? dispatch_id : launch.whole_id,
            .split_varies = meets_submit,
            .derivation = {phase->source, launch.variant, phase->from, phase->to,
                           .period = launch.period, .rows = 1},
        };
        declare(out, declaration, "%s.%s", launch.prefix, phase->name);
    }
}
