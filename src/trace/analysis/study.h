/* What the parts of a trace's analysis share. */
#pragma once

#include "model/report.h"
#include "trace/analysis/timeline.h"

LIST_TYPE(timelines, struct timeline);
LIST_TYPE(selection, const struct timed_command *);

struct trace_study {
    struct arena *arena;
    struct arena scratch;
    struct arena passing; /* For samples that the report does not keep. */
    bool saw_calls;
    bool keeps_samples;
    struct timelines timelines;
    struct device_report *device;
};

/* A result of the trace, with room for its samples. Give it to study_close before the next. */
struct result study_open(struct trace_study *study, const char *id_ending, const char *label,
                         const char *description);

/* NaN with a fault is a sample left out; without one it is no sample. */
void study_sample(struct trace_study *study, struct result *result, double sample,
                  enum stamp_fault fault);

/* Adds the result to the device. Without samples it is skipped for the reason, if there is one,
 * and otherwise left out. Gives the result as it stands there until the next is added, or NULL. */
struct result *study_close(struct trace_study *study, struct result *result,
                           const char *reason_if_empty);

void study_span(struct trace_study *study);
void study_names(struct trace_study *study);
void study_idle_pairs(struct trace_study *study);
void study_host_calls(struct trace_study *study);
