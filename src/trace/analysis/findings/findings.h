/* What a traced program could change, and where.
 *
 * The account says where the time went. A rule only recognizes a cause: its draft says which
 * entries of the account that explains, what would mend it, and at which calls. `conclude` adds up
 * those entries, and the findings are ranked by that sum. Whatever holds a fifth of the time and is
 * left unexplained becomes a finding too (shares.c). */
#pragma once

#include "findings/findings.h"
#include "trace/analysis/builder.h"

/* Call it once the device has its results. */
void add_trace_findings(const struct result_builder *builder, const struct machine *host);
void rank_trace_findings(struct device_report *device);

#define FEWEST_REPEATS 10.0
enum { MOST_NAMED = 3 };

struct trace_finder {
    const struct finder *finder;
    const struct result_builder *builder;
};

/* How much of that part of the command's entry a cause explains. INFINITY stands for all of it. */
typedef double claim(const struct timed_command *timed, enum part part, const void *context);

struct draft {
    struct finding finding; /* The claims give its time_lost_ns, unless that is set. */
    const char *evidence;   /* As for add_finding. The share that holds most of the time follows. */
    claim *explains;

    /* The time of a fault is its alone. That of ordinary launches may have several remedies. */
    bool is_fault;
    bool saves_half;       /* Of the time that it explains. */
    enum mend mend;        /* MEND_NOTHING where the gain cannot be known. */
    const char *if_mended; /* As in "Without those waits". */
    call_filter *is_to_change;
    const void *context; /* For `explains` and `is_to_change`. */
};

/* The frames of the commonest stacks of such calls, with only a file's path and an offset. */
struct sites sample_sites(const struct trace_finder *trace, call_filter *is_to_change,
                          const void *context);

/* The same for the results that `compare --counts` counts, so that it can say where one rose. */
void add_result_sites(const struct result_builder *builder);

/* Adds the finding, with its time and its sites, and proposes its change for gains.h to measure. */
void conclude(const struct trace_finder *trace, struct draft draft);

/* NaN where there is no such result. */
double observed(const struct result *result, const char *key);

/* The id of the result that holds the share's time. */
const char *evidence_of(const struct trace_finder *trace, struct share share);

/* Whether the part is the ordinary cost of launching the command: a remedy for many launches does
 * not explain why one kind of command takes far longer than the others. */
bool is_plain_launching(const struct account *account, const struct timed_command *timed,
                        enum part part);

/* The rules. */
void find_first_launches(const struct trace_finder *trace);
void find_unflushed(const struct trace_finder *trace);
void find_crossings(const struct trace_finder *trace);
void find_growth(const struct trace_finder *trace);
void find_small_transfers(const struct trace_finder *trace);
void find_waits(const struct trace_finder *trace);
void find_short_kernels(const struct trace_finder *trace);
void find_host_calls(const struct trace_finder *trace);
void find_large_shares(const struct trace_finder *trace);
