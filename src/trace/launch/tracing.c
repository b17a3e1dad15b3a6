/* Starts the program with the recorder in its environment, and makes a report of the spools. */
#include "trace/launch/tracing.h"

#include <math.h>
#include <stdlib.h>

#include "base/os/clock.h"
#include "base/os/file.h"
#include "base/string.h"
#include "sweep/launcher.h"
#include "trace/analysis/report.h"
#include "trace/launch/launch.h"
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

    /* If the worker failed there are no controls, and the trace goes ahead without them. */
    process->controls = outcome.surroundings.controls;
    return true;
}

/* The user's own value comes after the recorder, and so stays in force. */
static void name_recorder(struct arena *arena, const char *variable, const char *recorder,
                          struct strings *environment)
{
    const char *users = string_or(getenv(variable), "");
    LIST_PUSH(arena, environment, arena_format(arena, SAVED_PREFIX "%s=%s", variable, users));
    LIST_PUSH(arena, environment,
              arena_format(arena, "%s=%s%s%s", variable, recorder, *users ? ":" : "", users));
}

static MUST_CHECK bool run_program(struct arena *arena, struct tracing *tracing, const char *folder,
                                   struct error *error)
{
    const char *recorder = NULL;
    TRY(helper_find(arena, RECORDER_FILE, "src/trace/recorder", &recorder, error));
    TRY(program_library_path(arena, recorder, folder, &recorder, error));

    struct strings environment = {0};
    name_recorder(arena, LAYERS_VARIABLE, recorder, &environment);
    name_recorder(arena, DRIVERS_VARIABLE, recorder, &environment);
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
           "also misses a program that is set-user-ID, that is started without OPENCL_LAYERS and "
           "OCL_ICD_FILENAMES, as in a container, or that sets them itself. The loader must know "
           "one of the two, as ocl-icd does from 2.3, and Khronos's and CUDA's do";
}

static MUST_CHECK bool report_spools(const struct tracing *tracing, struct spool_reader *reader,
                                     const char *folder, const struct process *process,
                                     struct report *report, struct error *error)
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

    struct playing playing = {reader->arena, tracing->budget_ns, tracing->show_progress};
    const struct trace_player player = playing_begin(&playing);
    const bool is_reported =
        trace_report(reader->arena, &reader->trace, process, &player, report, error);
    playing_end(&playing);
    if (!is_reported)
        return false;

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
    const bool reported = report_spools(tracing, &reader, folder, process, report, error);
    arena_release(&reader.lists);
    return reported;
}

bool tracing_run(struct arena *arena, struct tracing *tracing, struct report *report,
                 struct error *error)
{
    struct process process = {.started = utc_now(arena), .load = NAN};
    report_begin(arena, report);
    TRY(time_controls(arena, &process, error));

    struct scratch_folder folder;
    TRY(scratch_folder_create(arena, &folder, error));

    program_hold_signals();
    const bool traced = trace_in(arena, tracing, folder.path, &process, report, error);
    scratch_folder_remove(&folder);
    program_release_signals();
    return traced;
}
