/* A report in memory. docs/report-format.md says what each field means. */
#pragma once

#include "base/os/machine.h"
#include "model/identity.h"
#include "model/plan.h"
#include "model/profile.h"
#include "model/result.h"

#define REPORT_FORMAT "cllatency-report"
enum { REPORT_FORMAT_VERSION = 1 };

/* What the reader accepts, and so what a run may produce. */
enum { REPORT_MAX_BYTES = 256 << 20, REPORT_MAX_VALUES = 20000000, REPORT_MAX_DEPTH = 64 };

enum device_status { DEVICE_OK, DEVICE_PARTIAL, DEVICE_FAILED };
enum stamp_trust { TRUST_OK, TRUST_DEGRADED, TRUST_UNUSABLE, TRUST_UNCHECKED };
enum process_outcome { PROCESS_OK, PROCESS_FAILED, PROCESS_INTERRUPTED };

struct timestamps {
    enum stamp_trust trust;
    const char *reason;
    size_t events;
    size_t faulty;
    struct properties faults;
    double step_ns;
    double scale;
    double offset_ns; /* Where START does not fit QUEUED: by how much. Else NaN. */
    /* How much longer `arrival`'s write took to be seen than QUEUED to START: the 5th percentile,
     * the median and the 95th. Empty where that was not measured. */
    struct numbers start_to_seen_ns;
    struct strings not_run; /* Checks that could not be made. */
    struct strings checked; /* The faults that were looked for, of those that 1.0.0 did not know. */
};

/* The controls of a process, which are timed before it loads a driver. */
#define WAKE_KEY "wake_ns"
#define ALLOCATOR_KEY "allocator_ns"

struct process {
    const char *started;
    struct properties controls; /* Nanoseconds for fixed work that involves no driver. */
    double load;                /* The CPUs that other programs kept busy meanwhile. */
    enum process_outcome outcome;
    const char *reason;
};

/* Columns of equal length; one that holds nothing is empty. */
struct event_table {
    const char *experiment;
    const char *variant;
    size_t process;
    const char *origin;
    const char *host_origin;
    struct strings names;
    struct numbers name;
    struct numbers queue;
    struct numbers queued;
    struct numbers submit;
    struct numbers start;
    struct numbers end;
    struct numbers host_begin;
    struct numbers host_enqueued;
    struct numbers host_done;
    struct strings fault;
};

/* The OpenCL calls of a traced process, in columns as above. */
struct call_table {
    const char *variant; /* Of the event table with its commands, whose host_origin it shares. */
    size_t left_out;
    struct strings names;
    struct numbers name;
    struct numbers thread;
    struct numbers begin;
    struct numbers end;
    struct numbers count;
    struct numbers command;
};

struct finding {
    const char *id;
    const char *summary;
    struct strings evidence;
    const char *advice;
    double time_lost_ns;
    bool fault;   /* The driver is wrong, however many devices share it. */
    double usual; /* 1 if the references have it too, 0 if not, and NaN without references. */

    /* The rest is for traces. */
    double predicted_gain_ns;
    double predicted_gain_low_ns;
    double predicted_gain_high_ns;
    bool minor;
    struct sites sites;
};

LIST_TYPE(processes, struct process);
LIST_TYPE(event_tables, struct event_table);
LIST_TYPE(call_tables, struct call_table);
LIST_TYPE(findings, struct finding);

struct device_report {
    struct identity identity;
    struct capabilities capabilities;
    struct properties settings;
    enum device_status status;
    const char *reason;
    struct strings notes;
    struct timestamps timestamps;
    struct delay_profile delay;
    struct host_memory_profile host_memory;
    struct processes processes;
    struct results results;
    struct event_tables events;
    struct call_tables calls;
    struct findings findings;
    struct workload workload; /* The loop of a traced program. */
};

LIST_TYPE(device_reports, struct device_report);

struct report {
    const char *format;
    size_t format_version;
    struct properties tool;
    const char *created;
    const char *label;
    const char *pairing; /* The same in two reports whose processes were measured as pairs. */
    const char *side;    /* Of `ab`: the same where it was given the same variables and program. */
    bool complete;
    struct machine host;
    struct plan plan;
    struct platforms platforms;
    struct device_reports devices;
    const char *file; /* Where a side of a comparison got it. Not saved. */
};

LIST_TYPE(reports, struct report);

extern const char *const device_status_names[];
extern const char *const stamp_trust_names[];
extern const struct shape process_shape;
extern const struct shape event_table_shape;
extern const struct shape call_table_shape;
extern const struct shape finding_shape;
extern const struct shape device_report_shape;
extern const struct shape report_shape;

/* An empty report of this tool, on this machine, now. */
void report_begin(struct arena *arena, struct report *report);

/* Whether the results are of a traced program, and not of experiments. */
bool device_is_trace(const struct device_report *device);

/* Who recorded a trace, and how: "recorder", "light" or "library". NULL for experiments. */
const char *device_source(const struct device_report *device);

struct finding *findings_find(const struct findings *findings, const char *id);

bool device_has_figures(const struct device_report *device);
bool report_has_figures(const struct report *report);

/* The same for every copy of one measurement, however it is formatted or labelled, and with or
 * without its raw data. */
uint64_t report_fingerprint(const struct report *report);

void report_drop_raw(struct report *report);
size_t event_table_row_count(const struct event_table *table);
