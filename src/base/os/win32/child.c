/* A worker's process and its channel, from both sides. The child's standard input is the channel,
 * both ways. The request follows its 64-bit length. */
#include "base/os/child.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/os/win32/system.h"
#include "base/string.h"

#define KILLED_STATUS 0xC000013AUL
#define MISSING_DLL_STATUS 0xC0000135UL

struct child {
    HANDLE job;
    HANDLE process;
    struct pipe channel;
    struct pipe output;
};

enum { CHANNEL_END, OUTPUT_END, END_COUNT };

/* The job dies with its last handle, which is this process's. It shows no crash dialog. */
static MUST_CHECK bool create_job(struct child *child)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                                                       JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION};

    child->job = CreateJobObjectW(NULL, NULL);
    if (!child->job)
        return false;
    return SetInformationJobObject(child->job, JobObjectExtendedLimitInformation, &limits,
                                   sizeof limits);
}

/* Suspended until it is in the job, so that no helper of the driver's is born outside.
 * In a group of its own, Ctrl-C misses it. */
static MUST_CHECK bool create_in_job(struct child *child, struct arena *scratch,
                                     const char *program, const struct strings *environment,
                                     STARTUPINFOEXW *startup)
{
    const DWORD flags = CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP | CREATE_UNICODE_ENVIRONMENT |
                        EXTENDED_STARTUPINFO_PRESENT;
    wchar_t *variables = environment_block_with(scratch, environment);
    const wchar_t *path = wide_path(scratch, program);
    if (!variables) {
        SetLastError(ERROR_NOT_ENOUGH_MEMORY);
        return false;
    }

    PROCESS_INFORMATION created;
    if (!CreateProcessW(path, NULL, NULL, NULL, TRUE, flags, variables, NULL, &startup->StartupInfo,
                        &created))
        return false;
    child->process = created.hProcess;

    const bool running = AssignProcessToJobObject(child->job, child->process) &&
                         ResumeThread(created.hThread) != (DWORD)-1;
    handle_close(&created.hThread);
    return running;
}

/* The child inherits its two ends and nothing else. */
static MUST_CHECK bool spawn(struct child *child, struct arena *scratch, const char *program,
                             const struct strings *environment, HANDLE ends[END_COUNT])
{
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(NULL, 1, 0, &size);
    STARTUPINFOEXW startup = {
        .StartupInfo = {.cb = sizeof startup,
                        .dwFlags = STARTF_USESTDHANDLES,
                        .hStdInput = ends[CHANNEL_END],
                        .hStdOutput = ends[OUTPUT_END],
                        .hStdError = ends[OUTPUT_END]},
        .lpAttributeList = arena_alloc(scratch, size, 1),
    };
    if (!startup.lpAttributeList ||
        !InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &size))
        return false;

    bool spawned = false;
    if (UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                  ends, END_COUNT * sizeof(HANDLE), NULL, NULL))
        spawned = create_in_job(child, scratch, program, environment, &startup);

    DeleteProcThreadAttributeList(startup.lpAttributeList);
    return spawned;
}

/* Opens the pipes, and leaves the request waiting in the channel. */
static MUST_CHECK bool connect_pipes(struct child *child, const struct text *request,
                                     HANDLE ends[END_COUNT])
{
    TRY(pipe_create(&child->channel, request->length, &ends[CHANNEL_END]));
    TRY(pipe_create(&child->output, 0, &ends[OUTPUT_END]));

    const uint64_t length = request->length;
    TRY(pipe_send(&child->channel, &length, sizeof length));
    return pipe_send(&child->channel, text_string(request), request->length);
}

static void child_free(struct child *child)
{
    pipe_close(&child->channel);
    pipe_close(&child->output);
    handle_close(&child->process);
    handle_close(&child->job);
    free(child);
}

bool child_start(const char *program, const struct strings *environment, const struct text *request,
                 struct child **child, struct error *error)
{
    struct child *started = calloc(1, sizeof *started);
    if (!started)
        return FAIL_MEMORY(error);

    struct arena scratch = {0};
    HANDLE ends[END_COUNT] = {NULL, NULL};
    bool running = true;
    if (!create_job(started) || !connect_pipes(started, request, ends) ||
        !spawn(started, &scratch, program, environment, ends))
        running = fail_with_last_error(error, ERROR_SYSTEM, "start", program);

    arena_release(&scratch);
    handle_close(&ends[CHANNEL_END]);
    handle_close(&ends[OUTPUT_END]);
    if (running) {
        *child = started;
        return true;
    }

    if (started->process)
        TerminateProcess(started->process, KILLED_STATUS);
    child_free(started);
    return false;
}

static DWORD wait_ms(int64_t wait_ns)
{
    const int64_t milliseconds = wait_ns > 0 ? wait_ns / 1000000 : 0;
    return milliseconds < INFINITE ? (DWORD)milliseconds : INFINITE - 1;
}

static bool await_end(const struct child *child, int64_t patience_ns)
{
    return WaitForSingleObject(child->process, wait_ms(patience_ns)) != WAIT_TIMEOUT;
}

bool child_receive(struct child *child, int64_t wait_ns, struct text *answer, struct text *printed)
{
    /* Asked first: all that an ended child wrote is then sure to be seen below. */
    const bool ended = await_end(child, 0);

    HANDLE events[] = {child->process, NULL, NULL};
    DWORD count = 1;
    struct pipe *pipes[] = {&child->channel, &child->output};
    for (size_t i = 0; i < COUNT_OF(pipes); i++) {
        events[count] = pipe_await(pipes[i]);
        if (events[count])
            count++;
    }
    if (count == 1 || WaitForMultipleObjects(count, events, FALSE, wait_ms(wait_ns)) == WAIT_FAILED)
        return false;

    const bool answered = pipe_take(&child->channel, answer);
    const bool has_printed = pipe_take(&child->output, printed);
    return answered || has_printed || !ended;
}

/* Only ntdll can suspend and resume all threads of a process at once. */
static void call_ntdll(const char *name, HANDLE process)
{
    typedef LONG(NTAPI * process_call)(HANDLE);
    const process_call call = (process_call)module_function(GetModuleHandleW(L"ntdll.dll"), name);
    if (call)
        call(process);
}

void child_hold(struct child *child)
{
    call_ntdll("NtSuspendProcess", child->process);
}

/* A child that has died shows in child_receive. */
void child_resume(struct child *child)
{
    call_ntdll("NtResumeProcess", child->process);
    IGNORE_FAILURE(pipe_send(&child->channel, "", 1));
}

static const char *status_meaning(DWORD status)
{
    static const struct {
        DWORD status;
        const char *meaning;
    } meanings[] = {
        {EXCEPTION_ACCESS_VIOLATION, "an access violation"},
        {EXCEPTION_ILLEGAL_INSTRUCTION, "an illegal instruction"},
        {EXCEPTION_INT_DIVIDE_BY_ZERO, "a division by zero"},
        {EXCEPTION_STACK_OVERFLOW, "a stack overflow"},
        {EXCEPTION_BREAKPOINT, "a breakpoint"},
        {0xC0000374UL, "a corrupted heap"},
        {0xC0000409UL, "an abort"},
        {0xE06D7363UL, "a C++ exception"},
        {0xC0000139UL, "a function that OpenCL.dll lacks"},
        {MISSING_DLL_STATUS, "a missing OpenCL.dll"},
        {KILLED_STATUS, "a request to terminate"},
    };

    for (size_t i = 0; i < COUNT_OF(meanings); i++)
        if (meanings[i].status == status)
            return meanings[i].meaning;
    return status >= 0x80000000UL ? "an exception" : NULL;
}

struct child_ending child_finish(struct child *child, int64_t grace_ns)
{
    await_end(child, grace_ns);
    TerminateJobObject(child->job, KILLED_STATUS);

    struct child_ending ending = {.description = "could not be killed"};
    DWORD status = 0;
    if (await_end(child, KILL_PATIENCE_NS) && GetExitCodeProcess(child->process, &status)) {
        const char *meaning = status_meaning(status);
        ending.succeeded = status == 0;
        if (meaning)
            string_format(ending.description, sizeof ending.description,
                          "died of %s (status 0x%08lX)", meaning, status);
        else
            string_format(ending.description, sizeof ending.description, "exited with status %lu",
                          status);
    }

    child_free(child);
    return ending;
}

/* The child's side, from here on. */
static HANDLE parents_channel;

/* Ctrl-Break reaches every process on the console. The parent decides when this one ends. */
static BOOL WINAPI ignore_break(DWORD event)
{
    return event == CTRL_BREAK_EVENT;
}

/* Off standard input, where neither the driver nor its helpers can touch it. */
static bool take_channel(void)
{
    HANDLE input = GetStdHandle(STD_INPUT_HANDLE);
    HANDLE self = GetCurrentProcess();
    if (GetFileType(input) != FILE_TYPE_PIPE ||
        !DuplicateHandle(self, input, self, &parents_channel, 0, FALSE, DUPLICATE_SAME_ACCESS))
        return false;

    return freopen("NUL", "r", stdin) != NULL;
}

static bool read_exactly(void *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        DWORD received = 0;
        if (!ReadFile(parents_channel, (char *)bytes + done, (DWORD)(length - done), &received,
                      NULL))
            return false;
        done += received;
    }
    return true;
}

bool parent_connect(struct text *request, struct error *error)
{
    uint64_t left = 0;
    if (!take_channel() || !read_exactly(&left, sizeof left))
        return FAIL(error, ERROR_USAGE, "no channel to a parent");
    SetConsoleCtrlHandler(ignore_break, TRUE);

    while (left > 0) {
        char chunk[4096];
        const size_t length = left < sizeof chunk ? (size_t)left : sizeof chunk;
        if (!read_exactly(chunk, length))
            return fail_with_last_error(error, ERROR_SYSTEM, "read", "the request");

        text_add_bytes(request, chunk, length);
        left -= length;
    }

    return text_check(request, error);
}

bool parent_send(const struct text *answer)
{
    return handle_write_all(parents_channel, answer->bytes, answer->length);
}

bool parent_await_resume(void)
{
    char token = 0;
    return read_exactly(&token, sizeof token);
}

_Noreturn void parent_leave(int status)
{
    /* _Exit alone would still run every DLL's clean-up. */
    TerminateProcess(GetCurrentProcess(), (UINT)status);
    _Exit(status);
}
