/* libcllatency: measures the launch latency of OpenCL devices that the caller holds, and reads and
 * writes cllatency's reports.
 *
 * It has no global state, and never prints or exits. A session is for one thread at a time. Texts
 * are UTF-8. All that a report hands out lives until cll_report_destroy. Functions that read from a
 * handle accept NULL, and then give 0, NULL or NaN. */
#ifndef CLLATENCY_H
#define CLLATENCY_H

#include <stddef.h>

#ifndef CLL_API
#define CLL_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTNEXTLINE(*-reserved-identifier,cert-dcl*): cl_device_id, without OpenCL's headers. */
struct _cl_device_id;
/* NOLINTNEXTLINE(*-reserved-identifier,cert-dcl*): cl_event. */
struct _cl_event;

typedef struct cll_session cll_session;
typedef struct cll_report cll_report;
typedef struct cll_device cll_device;
typedef struct cll_result cll_result;
typedef struct cll_finding cll_finding;

/* Later releases may add errors. */
typedef enum cll_status {
    CLL_OK = 0,
    CLL_ERROR_USAGE = 1,
    CLL_ERROR_FILE = 2,
    CLL_ERROR_MEMORY = 3,
    CLL_ERROR_SYSTEM = 4,
    CLL_ERROR_DRIVER = 5,
    CLL_CANCELLED = 6
} cll_status;

/* Called on the measuring thread, between samples. Return anything but 0 to cancel. */
typedef int (*cll_progress)(void *user, const char *step, double fraction_done);

CLL_API const char *cll_version(void);

/* A session holds options and the latest error. NULL if memory runs out. */
CLL_API cll_session *cll_session_create(void);
CLL_API void cll_session_destroy(cll_session *session);

/* Why the session's latest call failed, or "". Valid until its next call. */
CLL_API const char *cll_session_error(const cll_session *session);

/* The keys of `cllatency run --set`, and "experiments", "samples", "budget", "raw", "label",
 * "side_effects" and "workload". The last takes the path of a workload, which is read at once. */
CLL_API cll_status cll_session_set(cll_session *session, const char *key, const char *value);
CLL_API void cll_session_on_progress(cll_session *session, cll_progress progress, void *user);

/* Measures each device in a context of its own, in this process: one replicate, without `cold`.
 * It leaves the process as it found it: results whose measurement can slow the process's later
 * launches, such as sync.callback, are skipped unless "side_effects" is "true".
 * After CLL_ERROR_DRIVER or CLL_CANCELLED, `*report` may still hold what was measured; otherwise a
 * failure leaves it NULL. */
CLL_API cll_status cll_measure(cll_session *session, struct _cl_device_id *const *devices,
                               size_t count, cll_report **report);

/* Hands over the event of a kernel, transfer, fill or map, in the order of enqueueing, from a queue
 * with CL_QUEUE_PROFILING_ENABLE. Events of one name are summarized together. The session retains
 * the event until it has completed and its stamps are read; it never waits or flushes. */
CLL_API cll_status cll_trace_add(cll_session *session, struct _cl_event *event, const char *name);

/* Makes the report of `cllatency trace` from the events handed over, and starts afresh. Finish the
 * queues first: a command that has not completed is only counted. */
CLL_API cll_status cll_trace_report(cll_session *session, cll_report **report);

CLL_API cll_status cll_report_load(cll_session *session, const char *path, cll_report **report);

/* Replaces the file atomically. `format` is as for `cllatency report --format`; NULL picks it by
 * the file's extension, and else JSON. Only JSON may replace a report. */
CLL_API cll_status cll_report_save(cll_session *session, const cll_report *report, const char *path,
                                   const char *format);
CLL_API void cll_report_destroy(cll_report *report);

/* Items by position: NULL past the last. */
CLL_API const cll_device *cll_report_device(const cll_report *report, size_t index);
CLL_API const cll_result *cll_device_result(const cll_device *device, size_t index);
CLL_API const cll_finding *cll_device_finding(const cll_device *device, size_t index);

/* By its id, such as "launch.round_trip", or NULL. */
CLL_API const cll_result *cll_device_find_result(const cll_device *device, const char *id);

/* Fields by their JSON names, with dots for nested ones: "median", "timestamps.trust". What is
 * absent, null or of another type gives NULL or NaN. True and false are 1 and 0. */
CLL_API const char *cll_report_text(const cll_report *report, const char *field);
CLL_API double cll_report_number(const cll_report *report, const char *field);
CLL_API const char *cll_device_text(const cll_device *device, const char *field);
CLL_API double cll_device_number(const cll_device *device, const char *field);
CLL_API const char *cll_result_text(const cll_result *result, const char *field);
CLL_API double cll_result_number(const cll_result *result, const char *field);
CLL_API const char *cll_finding_text(const cll_finding *finding, const char *field);

/* One process's samples in the order measured, NaN where one was left out. Returns their count. */
CLL_API size_t cll_result_samples(const cll_result *result, size_t process, const double **samples);

#ifdef __cplusplus
}
#endif

#endif
