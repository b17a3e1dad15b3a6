/* The work given to one worker, or to the library in its caller's process. */
#pragma once

#include "model/identity.h"
#include "model/plan.h"

enum job_kind {
    JOB_LIST,      /* Enumerate. */
    JOB_PROBE,     /* Tasks are probes, and improve the profile. */
    JOB_MEASURE,   /* Tasks are experiments. */
    JOB_CONTROLS,  /* Only time the host's controls. */
    JOB_NEIGHBOUR, /* Keep the device busy, until it is killed. */
};

struct job {
    enum job_kind kind;
    struct found_device device;
    struct profile profile;
    struct properties values;
    struct workloads workloads; /* The plan's, and its variants. */
    struct strings sources;     /* For each kernel of the first; NULL for the delay kernel. */
    struct strings tasks;
    size_t process;
    size_t processes;
    const char *pin;
    const char *worker; /* The program that does it; NULL in the library. */
    bool is_confined;   /* To one of the CPUs that it may use. */
    bool takes_turns;   /* With another worker, block by block. */
};

extern const struct shape job_shape;

/* From the front. */
void job_drop_tasks(struct job *job, size_t count);

/* A probe is one of these, or the name of a kernel clock or of a kind of host memory. */
#define PROBE_SPEED "speed"
#define PROBE_WAITS "waits"
#define PROBE_ORDER "order"
#define PROBE_LOOP DELAY_LOOP_NAME
#define PROBE_SCALE "scale"
#define PROBE_COPY "copy"
#define PROBE_THROUGHPUT "throughput"
#define PROBE_WORKLOAD WORKLOAD_EXPERIMENT
#define PROBE_EMPTY_RUN "empty_run"
#define PROBE_CACHE "cache"
#define PROBE_HOST_MEMORY "host_memory" /* In a spec, for all its kinds. */
#define PROBE_LIVE "live_"              /* In a spec, for each such as live_events_1000. */

bool probe_is_clock(const char *probe);
bool probe_is_host_memory(const char *probe);
bool probe_is_of_live_objects(const char *probe);

/* For a probe that only tries one of several ways, where its failure is noted; else NULL. */
struct properties *probe_rejections(struct profile *profile, const char *probe);
