/* This process on Windows: its environment, libraries, threads and use of the machine. */
#include "base/os/process.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "base/os/win32/system.h"
#include "base/utf8.h"

/* It needs what windows.h declares. */
#include <psapi.h>

LIST_TYPE(wide_strings, const wchar_t *);

const char *environment_get(struct arena *arena, const char *name)
{
    const wchar_t *wide_name = wide_from_utf8(arena, name);
    const DWORD size = GetEnvironmentVariableW(wide_name, NULL, 0);
    wchar_t *value = size > 0 ? arena_alloc(arena, size, sizeof *value) : NULL;
    return value && GetEnvironmentVariableW(wide_name, value, size) < size
               ? utf8_from_wide(arena, value)
               : NULL;
}

/* The current folder of each drive is kept under a name that starts with "=". */
static int name_length(const wchar_t *variable)
{
    return *variable ? 1 + (int)wcscspn(variable + 1, L"=") : 0;
}

/* Names are compared without case, and Windows wants them in this order. */
static int compare_names(const void *left, const void *right)
{
    const wchar_t *first = *(const wchar_t *const *)left;
    const wchar_t *second = *(const wchar_t *const *)right;
    return CompareStringOrdinal(first, name_length(first), second, name_length(second), TRUE) -
           CSTR_EQUAL;
}

static void apply_change(struct arena *arena, struct wide_strings *variables, const char *change)
{
    const wchar_t *wide = wide_from_utf8(arena, change);
    size_t kept = 0;
    for (size_t i = 0; i < variables->count; i++)
        if (compare_names(&variables->items[i], &wide) != 0)
            variables->items[kept++] = variables->items[i];
    variables->count = kept;
    const char *equals = strchr(change, '=');
    if (equals && equals[1])
        LIST_PUSH(arena, variables, wide);
}

static wchar_t *join_into_block(struct arena *arena, const struct wide_strings *variables)
{
    size_t size = 2;
    for (size_t i = 0; i < variables->count; i++)
        size += wcslen(variables->items[i]) + 1;
    wchar_t *block = arena_alloc(arena, size, sizeof *block);
    for (size_t i = 0, used = 0; block && i < variables->count; i++) {
        const size_t length = wcslen(variables->items[i]);
        wmemcpy(block + used, variables->items[i], length);
        used += length + 1;
    }
    return arena->failed ? NULL : block;
}

wchar_t *environment_block_with(struct arena *arena, const struct strings *changes)
{
    wchar_t *own = GetEnvironmentStringsW();
    if (!own)
        return NULL;
    struct wide_strings variables = {0};
    for (const wchar_t *variable = own; *variable; variable += wcslen(variable) + 1)
        LIST_PUSH(arena, &variables, variable);
    for (size_t i = 0; i < changes->count; i++)
        apply_change(arena, &variables, changes->items[i]);
    LIST_SORT(&variables, compare_names);
    wchar_t *block = join_into_block(arena, &variables);
    FreeEnvironmentStringsW(own);
    return block;
}

const char *library_path(struct arena *arena, const void *address)
{
    const DWORD flags =
        GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
    HMODULE module = NULL;
    const char *path =
        address && GetModuleHandleExW(flags, address, &module) ? module_path(arena, module) : NULL;
    return path ? utf8_clean(arena, path) : NULL;
}

any_function library_opencl_function(const char *name)
{
    return module_function(GetModuleHandleW(L"OpenCL.dll"), name);
}

struct thread {
    HANDLE handle;
    void (*function)(void *);
    void *argument;
};

/* A semaphore is just its handle. */

static DWORD WINAPI run_thread(void *started)
{
    const struct thread *thread = started;
    thread->function(thread->argument);
    return 0;
}

bool thread_start(void (*function)(void *), void *argument, struct thread **thread,
                  struct error *error)
{
    *thread = malloc(sizeof **thread);
    if (!*thread)
        return FAIL_MEMORY(error);

    **thread = (struct thread){.function = function, .argument = argument};
    (*thread)->handle = CreateThread(NULL, 0, run_thread, *thread, 0, NULL);
    if ((*thread)->handle)
        return true;

    IGNORE_FAILURE(fail_with_last_error(error, ERROR_SYSTEM, "start", "a thread"));
    free(*thread);
    *thread = NULL;
    return false;
}

void thread_join(struct thread *thread)
{
    if (WaitForSingleObject(thread->handle, INFINITE) != WAIT_OBJECT_0)
        return;

    handle_close(&thread->handle);
    free(thread);
}

void thread_yield(void)
{
    SwitchToThread();
}

bool semaphore_create(struct semaphore **semaphore, struct error *error)
{
    *semaphore = CreateSemaphoreW(NULL, 0, LONG_MAX, NULL);
    if (!*semaphore)
        return fail_with_last_error(error, ERROR_SYSTEM, "create", "a semaphore");
    return true;
}

void semaphore_destroy(struct semaphore *semaphore)
{
    if (semaphore)
        CloseHandle(semaphore);
}

void semaphore_post(struct semaphore *semaphore)
{
    ReleaseSemaphore(semaphore, 1, NULL);
}

void semaphore_wait(struct semaphore *semaphore)
{
    WaitForSingleObject(semaphore, INFINITE);
}

static double filetime_ns(FILETIME time)
{
    return 100 * (ldexp(time.dwHighDateTime, 32) + time.dwLowDateTime);
}

double usage_cpu_ns(void)
{
    FILETIME created;
    FILETIME ended;
    FILETIME in_kernel;
    FILETIME in_user;
    if (!GetProcessTimes(GetCurrentProcess(), &created, &ended, &in_kernel, &in_user))
        return NAN;
    return filetime_ns(in_kernel) + filetime_ns(in_user);
}

/* A whole tick is charged to whichever thread it finds running. */
double usage_cpu_step_ns(void)
{
    return NS_PER_S / 64;
}

/* Windows keeps no sum for a process's children. */
double usage_others_cpu_ns(void)
{
    return NAN;
}

double usage_resident_bytes(void)
{
    PROCESS_MEMORY_COUNTERS counters;
    if (!K32GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters))
        return NAN;
    return (double)counters.WorkingSetSize;
}
