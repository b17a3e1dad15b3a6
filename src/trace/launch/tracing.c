#include "trace/launch/tracing.h"

#include <math.h>
#include <stdlib.h>

#include "base/os/clock.h"
#include "base/os/file.h"
#include "base/string.h"
#include "sweep/helpers.h"
#include "sweep/worker.h"
#include "trace/analysis/report.h"
#include "trace/launch/costs.h"
#include "trace/launch/sites.h"
#include "trace/launch/spool_reader.h"
#include "trace/spool_format.h"

static MUST_CHECK bool time_controls(struct arena *arena, struct process *process,
                                     struct error *error)
{
    struct launcher launcher;
    struct worker_outcome outcome;
    struct job job;
    shape_clear(&job_shape, &job);
    job.kind = JOB_CONTROLS;

    TRY(launcher_init(arena, &launcher, error));
    TRY(worker_run(&launcher, &job, &outcome, error));

    /* A trace is worth having without them. */
    process->controls = outcome.surroundings.controls;
    return true;
}

/* The user's own value comes last, and so stays in force. */
static const char *put_first(struct arena *arena, const char *variable, const char *value)
{
    const char *earlier = string_or(getenv(variable), "");
    return arena_format(arena, "%s=%s%s%s", variable, value, *earlier ? ":" : "", earlier);
}

static MUST_CHECK bool add_library(struct arena *arena, const char *variable, const char *name,
                                   const char *folder, struct strings *environment,
                                   struct error *error)
{
    const char *path = NULL;
    TRY(helper_find(arena, name, "src/trace/recorder", &path, error));
    TRY(program_library_path(arena, path, folder, &path, error));
    LIST_PUSH(arena, environment, put_first(arena, variable, path));
    return true;
}

static MUST_CHECK bool run_program(struct arena *arena, struct tracing *tracing, const char *folder,
                                   struct error *error)
{
    struct strings environment = {0};
    TRY(add_library(arena, "OPENCL_LAYERS", SPOOL_LAYER_FILE, folder, &environment, error));
    TRY(add_library(arena, "LD_PRELOAD", SPOOL_PRELOAD_FILE, folder, &environment, error));

    /* A program built with AddressSanitizer would refuse to start after any preloaded library. */
    LIST_PUSH(arena, &environment, put_first(arena, "ASAN_OPTIONS", "verify_asan_link_order=0"));
    LIST_PUSH(arena, &environment, arena_format(arena, SPOOL_FOLDER_VARIABLE "=%s", folder));
    LIST_PUSH(arena, &environment,
              arena_format(arena, SPOOL_LIMIT_VARIABLE "=%zu", tracing->limit));
    LIST_PUSH(arena, &environment,
              arena_format(arena, SPOOL_LIGHT_VARIABLE "=%s", tracing->is_light ? "1" : ""));

    return program_run(arena, &tracing->command_line, &environment, &tracing->ending, error);
}

static const char *explain_nothing(const struct spool_reader *reader)
{
    if (reader->failure)
        return reader->failure;
    if (reader->spools > 0)
        return "the program used OpenCL, but enqueued no kernel, transfer, fill or map";
    return "the program made no OpenCL queue that the recorder could see. It may have found no "
           "device (see `cllatency list`), or use CUDA or HIP, which are not traced. The recorder "
           "also misses a program that is set-user-ID, has a loader linked into it, or is started "
           "without LD_PRELOAD and OPENCL_LAYERS, as in a container";
}

static MUST_CHECK bool report_spools(struct spool_reader *reader, const char *folder,
                                     const struct process *process, struct report *report,
                                     struct error *error)
{
    struct strings files = {0};
    TRY(folder_list(reader->arena, folder, &files, error));
    FOR_EACH (const char *, file, &files)
        if (string_ends_with(*file, SPOOL_SUFFIX))
            TRY(spool_read(reader, *file, error));

    if (reader->trace.devices.count == 0)
        return FAIL(error, ERROR_UNSUPPORTED, "nothing was recorded: %s", explain_nothing(reader));

    FOR_EACH (struct traced_device, device, &reader->trace.devices)
        device->failure = reader->failure;
    costs_measure(&reader->trace.devices);

    TRY(trace_report(reader->arena, &reader->trace, process, report, error));
    sites_resolve(reader->arena, folder, report);
    return arena_check(reader->arena, error);
}

static MUST_CHECK bool trace_in(struct arena *arena, struct tracing *tracing, const char *folder,
                                struct process *process, struct report *report, struct error *error)
{
    /* The program may change its folder, and TMPDIR may be relative. */
    TRY(program_absolute_path(arena, folder, &folder, error));
    TRY(run_program(arena, tracing, folder, error));

    if (tracing->ending.status != 0) {
        process->outcome = PROCESS_FAILED;
        process->reason = arena_format(arena, "the program %s", tracing->ending.description);
    }

    struct spool_reader reader = {arena, .trace = {.limit = tracing->limit,
                                                   .steady = tracing->steady,
                                                   .saw_calls = true,
                                                   .is_light = tracing->is_light}};
    const bool reported = report_spools(&reader, folder, process, report, error);
    arena_release(&reader.lists);
    return reported;
}

static void remove_folder(struct arena *arena, const char *folder)
{
    struct strings files = {0};
    if (folder_list(arena, folder, &files, &(struct error){0}))
        FOR_EACH (const char *, file, &files)
            file_remove(*file);
    file_remove(folder);
}

bool tracing_run(struct arena *arena, struct tracing *tracing, struct report *report,
                 struct error *error)
{
    struct process process = {.started = clock_utc_text(arena), .load = NAN};
    report_begin(arena, report);
    TRY(time_controls(arena, &process, error));

    const char *folder = NULL;
    program_hold_signals();
    const bool traced = folder_create_temporary(arena, &folder, error) &&
                        trace_in(arena, tracing, folder, &process, report, error);
    if (folder)
        remove_folder(arena, folder);
    program_release_signals();
    return traced;
}
