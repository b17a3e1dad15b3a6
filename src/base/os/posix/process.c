/* This process on Linux: its environment, libraries, threads and use of the machine. */
#include "base/os/process.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "base/number.h"
#include "base/os/file.h"
#include "base/os/posix/posix.h"
#include "base/utf8.h"

const char *environment_get(struct arena *arena, const char *name)
{
    return arena_copy(arena, getenv(name));
}

static bool is_changed_from(const struct strings *changes, size_t first, const char *variable)
{
    const size_t length = strcspn(variable, "=") + 1;
    for (size_t i = first; i < changes->count; i++)
        if (strncmp(changes->items[i], variable, length) == 0)
            return true;
    return false;
}

char **environment_with(struct arena *arena, const struct strings *changes)
{
    struct strings variables = {0};
    for (char **variable = environ; *variable; variable++)
        if (!is_changed_from(changes, 0, *variable))
            LIST_PUSH(arena, &variables, *variable);
    for (size_t i = 0; i < changes->count; i++) {
        const char *equals = strchr(changes->items[i], '=');
        if (equals && equals[1] && !is_changed_from(changes, i + 1, changes->items[i]))
            LIST_PUSH(arena, &variables, changes->items[i]);
    }
    LIST_PUSH(arena, &variables, NULL);
    return arena->failed ? NULL : (char **)variables.items;
}

const char *library_path(struct arena *arena, const void *address)
{
    Dl_info library;
    char path[PATH_MAX];
    if (!dladdr(address, &library) || !library.dli_fname || !realpath(library.dli_fname, path))
        return NULL;
    return utf8_clean(arena, path);
}

any_function library_opencl_function(const char *name)
{
    const void *address = dlsym(RTLD_DEFAULT, name);
    any_function function = NULL;
    memcpy(&function, &address, sizeof function);
    return function;
}

struct thread {
    pthread_t handle;
    void (*function)(void *);
    void *argument;
};

struct semaphore {
    sem_t handle;
};

static void *run_thread(void *started)
{
    const struct thread *thread = started;
    thread->function(thread->argument);
    return NULL;
}

bool thread_start(void (*function)(void *), void *argument, struct thread **thread,
                  struct error *error)
{
    struct thread *started = malloc(sizeof *started);
    if (!started)
        return FAIL_MEMORY(error);
    *started = (struct thread){.function = function, .argument = argument};
    const int cause = pthread_create(&started->handle, NULL, run_thread, started);
    if (cause) {
        free(started);
        return FAIL(error, ERROR_SYSTEM, "cannot start a thread: %s", strerror(cause));
    }
    *thread = started;
    return true;
}

void thread_join(struct thread *thread)
{
    if (pthread_join(thread->handle, NULL) == 0)
        free(thread);
}

void thread_yield(void)
{
    sched_yield();
}

bool semaphore_create(struct semaphore **semaphore, struct error *error)
{
    struct semaphore *created = malloc(sizeof *created);
    if (!created || sem_init(&created->handle, 0, 0) != 0) {
        free(created);
        return FAIL_MEMORY(error);
    }
    *semaphore = created;
    return true;
}

void semaphore_destroy(struct semaphore *semaphore)
{
    if (semaphore)
        sem_destroy(&semaphore->handle);
    free(semaphore);
}

void semaphore_post(struct semaphore *semaphore)
{
    sem_post(&semaphore->handle);
}

void semaphore_wait(struct semaphore *semaphore)
{
    while (sem_wait(&semaphore->handle) != 0 && errno == EINTR)
        continue;
}

static double timespec_ns(struct timespec time)
{
    return (double)time.tv_sec * NS_PER_S + (double)time.tv_nsec;
}

/* The kernel adds a running thread's time to the process's only at the next tick, or when that
 * thread's own clock is read. So each thread's clock is read first. */
static bool charge_threads(void)
{
    enum { SCHEDULER_CLOCK_OF_THREAD = 6 };
    DIR *threads = opendir("/proc/self/task");
    if (!threads)
        return false;

    for (const struct dirent *entry = readdir(threads); entry; entry = readdir(threads)) {
        const unsigned id = (unsigned)strtoul(entry->d_name, NULL, 10);
        struct timespec unused;
        (void)clock_gettime((clockid_t)(~id << 3 | SCHEDULER_CLOCK_OF_THREAD), &unused);
    }
    return closedir(threads) == 0;
}

double usage_cpu_ns(void)
{
    struct timespec used;
    if (!charge_threads() || clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used) != 0)
        return NAN;
    return timespec_ns(used);
}

double usage_cpu_step_ns(void)
{
    struct timespec step;
    if (clock_getres(CLOCK_PROCESS_CPUTIME_ID, &step) != 0)
        return NAN;
    return timespec_ns(step);
}

/* The first numbers of a file of /proc. */
static bool read_numbers(const char *path, double *numbers, size_t count)
{
    const size_t limit = (size_t)16 << 20;
    struct text content = {0};
    bool is_read = file_read(path, limit, &content, &(struct error){0});

    const char *cursor = text_string(&content);
    for (size_t i = 0; i < count && is_read; i++) {
        cursor += strcspn(cursor, "0123456789");
        is_read = number_scan(&cursor, &numbers[i]);
    }

    text_release(&content);
    return is_read;
}

static double used_ns(int who)
{
    struct rusage usage;
    if (getrusage(who, &usage) != 0)
        return NAN;

    return rusage_cpu_ns(&usage);
}

double usage_others_cpu_ns(void)
{
    enum { USER, NICE, SYSTEM, COLUMNS };
    double ticks[COLUMNS];
    if (!read_numbers("/proc/stat", ticks, COLUMNS))
        return NAN;

    const double tick_ns = NS_PER_S / (double)sysconf(_SC_CLK_TCK);
    const double all_ns = (ticks[USER] + ticks[NICE] + ticks[SYSTEM]) * tick_ns;
    return all_ns - used_ns(RUSAGE_SELF) - used_ns(RUSAGE_CHILDREN);
}

double usage_resident_bytes(void)
{
    enum { MAPPED, RESIDENT, COLUMNS };
    double pages[COLUMNS];
    if (!read_numbers("/proc/self/statm", pages, COLUMNS))
        return NAN;
    return pages[RESIDENT] * (double)sysconf(_SC_PAGESIZE);
}
