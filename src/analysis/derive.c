#include "analysis/derive.h"

#include <math.h>

#include "analysis/summary.h"

static double idle_share(const struct audited_table *audited, size_t first, size_t rows,
                         enum stamp_fault *fault)
{
    const size_t last = first + rows - 1;
    const double whole_ns = audit_span(audited, (struct stamp_place){first, STAMP_START},
                                       (struct stamp_place){last, STAMP_END}, fault);

    double idle_ns = 0;
    for (size_t row = first; row < last && !*fault; row++)
        idle_ns += fmax(0, audit_span(audited, (struct stamp_place){row, STAMP_END},
                                      (struct stamp_place){row + 1, STAMP_START}, fault));

    if (*fault)
        return NAN;
    return whole_ns > 0 ? idle_ns / whole_ns : 0;
}

static double sample_at(const struct audited_table *audited, const struct derivation *derivation,
                        size_t row, enum stamp_fault *fault)
{
    if (derivation->source == FROM_IDLE_SHARE)
        return idle_share(audited, row, derivation->period, fault);

    const double span_ns =
        audit_span(audited, (struct stamp_place){row, derivation->from_stamp},
                   (struct stamp_place){row + derivation->reach, derivation->to_stamp}, fault);
    if (derivation->source != FROM_OUTSIDE_STAMPS)
        return span_ns;

    const struct command_row *command = &audited->table->rows.items[row];
    return (double)(command->host_done - command->host_begin) - span_ns;
}

void derive_samples(struct arena *arena, const struct audited_table *audited,
                    const struct derivation *derivation, struct result *result,
                    struct numbers *samples)
{
    const size_t period = derivation->period;
    const size_t rows = derivation->source == FROM_IDLE_SHARE ? 1 : derivation->rows;
    if (derivation->first + rows + derivation->reach > period || period == 0)
        return;

    LIST_RESERVE(arena, samples, audited->table->rows.count / period * rows);
    for (size_t begin = 0; begin + period <= audited->table->rows.count; begin += period) {
        for (size_t i = 0; i < rows; i++) {
            enum stamp_fault fault = FAULT_NONE;
            const double sample =
                sample_at(audited, derivation, begin + derivation->first + i, &fault);
            LIST_PUSH(arena, samples, sample);
            if (fault)
                summary_exclude(arena, result, stamp_fault_names[fault]);
        }
    }
}
