/* Turns the timelines of one device into its results and notes. */
#pragma once

#include "analysis/audit.h"
#include "model/report.h"
#include "trace/analysis/account.h"
#include "trace/analysis/gains.h"

struct result_builder {
    struct arena *arena;
    struct arena scratch;
    struct arena transient; /* For samples that the report does not keep. */
    const struct trace *trace;
    bool keeps_samples;
    struct stamp_caveat caveat;
    struct timelines timelines;
    struct account account;
    struct gains *gains;
    struct device_report *device;
};

/* Begins a result with room for its samples, made from the spec's id (after "trace."), label,
 * description, clock, unit, role, part_of and series. Give it to builder_close before the next. */
struct result builder_open(struct result_builder *builder, struct result spec);

/* NaN with a fault counts as an excluded sample. NaN without a fault is ignored. */
void builder_sample(struct result_builder *builder, struct result *result, double sample,
                    enum stamp_fault fault);

/* Adds the result to the device. Without samples it is skipped for the reason, if there is one,
 * and otherwise left out. Returns the added result, which moves when the next is added, or NULL. */
struct result *builder_close(struct result_builder *builder, struct result *result,
                             const char *reason_if_empty);

/* Opens, fills and closes a result of one sample. */
struct result *builder_figure(struct result_builder *builder, double value, struct result spec);

/* A command's name as a part of an id, and the id of a part of the account. */
const char *name_in_id(struct arena *arena, const char *name);
const char *part_id(struct arena *arena, enum part part);

/* Each adds one family of results, which docs/tracing.md lists. */
void add_span_results(struct result_builder *builder);
void add_steady_results(struct result_builder *builder);
void add_predictions(struct result_builder *builder); /* Once the findings are there. */
void add_call_results(struct result_builder *builder);
void add_command_results(struct result_builder *builder);
void add_idle_results(struct result_builder *builder);
void add_host_results(struct result_builder *builder);

/* The steady part's span and its parts, by the stamps. False where starvation cannot be told. */
bool add_steady_span_results(struct result_builder *builder);

/* The table of a process's calls, with up to `most_rows` of them. Only the first `event_rows` of
 * its commands with stamps are in the report. */
struct call_table call_columns(struct arena *arena, const struct timeline *timeline,
                               size_t most_rows, size_t event_rows);

/* Says what the trace lacks, and what it cost. Call it once the results are there. */
void add_trace_notes(const struct result_builder *builder, const struct traced_device *traced);
