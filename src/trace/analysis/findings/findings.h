/* What a traced program could change, where, and what that would gain.
 *
 * Each rule looks for its pattern in the device's results and timelines. It writes a draft, which
 * names the change to predict and the calls to point at, and gives that to `conclude`. */
#pragma once

#include "findings/findings.h"
#include "trace/analysis/builder.h"

/* Call it once the device has its results. */
void add_trace_findings(const struct result_builder *builder, const struct machine *host);

#define FEWEST_REPEATS 10.0
#define WORTHWHILE_SHARE 0.1 /* Idle time matters from this share of the kernel's run time. */
enum { MOST_NAMED = 3 };

struct trace_finder {
    const struct finder *finder;
    const struct result_builder *builder;
};

/* Whether the call is one that the program would have to change. */
typedef bool call_filter(const struct step *step, const void *context);

struct draft {
    struct finding finding;
    const char *evidence;   /* More of it, as for add_finding. */
    struct what_if what_if; /* MEND_NOTHING where the gain cannot be known. */
    const char *if_mended;  /* As in "Without those waits". */
    bool lost_is_gain;      /* The stamps do not show the time lost, so the model's stands in. */
    call_filter *is_to_change;
    const void *context; /* For is_to_change. */
};

/* The frames of the commonest stacks of such calls, with only a file's path and an offset. */
struct sites sample_sites(const struct trace_finder *trace, call_filter *is_to_change,
                          const void *context);

/* The same for the results that `compare --counts` counts, so that it can say where one rose. */
void add_result_sites(const struct result_builder *builder);

/* Adds the finding, with its gain and its sites. */
void conclude(const struct trace_finder *trace, struct draft draft);

/* NaN where there is no such result. */
double observed(const struct result *result, const char *key);

/* As in "4.10 ms, 12% of the span". */
const char *in_all(const struct finder *finder, double lost_ns);

/* The rules. */
void find_waits(const struct trace_finder *trace);
void find_short_kernels(const struct trace_finder *trace);
void find_first_launches(const struct trace_finder *trace);
void find_crossings(const struct trace_finder *trace);
void find_unflushed(const struct trace_finder *trace);
void find_small_transfers(const struct trace_finder *trace);
void find_host_calls(const struct trace_finder *trace);
void find_host_work(const struct trace_finder *trace);
void find_growth(const struct trace_finder *trace);
