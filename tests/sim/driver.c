#include "driver.h"

#include "host_time.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static struct driver driver;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void die(const char *format, ...)
{
    char message[2 * PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    dprintf(STDERR_FILENO, "simulated driver: %s\n", message);
    abort();
}

/* Each process adds a byte to a file beside the configuration. */
static int64_t count_this_process(const char *config_path)
{
    char path[PATH_MAX + sizeof ".processes"];
    (void)snprintf(path, sizeof path, "%s.processes", config_path);
    const int descriptor = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (descriptor < 0 || write(descriptor, ".", 1) != 1)
        die("cannot count processes in %s", path);
    const off_t count = lseek(descriptor, 0, SEEK_CUR);
    close(descriptor);
    return count;
}

static void load_config(void)
{
    Dl_info library;
    if (!dladdr(&dispatch_table, &library))
        die("cannot tell which file was loaded");
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s.conf", library.dli_fname) >= (int)sizeof path)
        die("the path %s is too long", library.dli_fname);
    config_load(&driver.config, path);
    for (size_t i = 0; i < driver.config.fault_count && driver.process == 0; i++)
        if (driver.config.faults[i].process > 0)
            driver.process = count_this_process(path);
}

static void start(void)
{
    load_config();
    host_time_start();
    for (size_t i = 0; i < driver.config.platform_count; i++)
        driver.platforms[i] =
            (struct _cl_platform_id){&dispatch_table, &driver.config.platforms[i]};
    for (size_t i = 0; i < driver.config.device_count; i++) {
        const struct device_config *config = &driver.config.devices[i];
        driver.devices[i] = (struct _cl_device_id){
            .dispatch = &dispatch_table,
            .config = config,
            .platform = &driver.platforms[config->platform_index],
        };
    }
}

struct driver *driver_get(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
    return &driver;
}

void driver_lock(void)
{
    pthread_mutex_lock(&lock);
}

void driver_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

/* The count is atomic, but ThreadSanitizer sees only the locks of a library that was built without
 * it. It would take the last thread's `free` for a race with another's earlier use. */
bool object_drop(struct object *object)
{
    static pthread_mutex_t dropping = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&dropping);
    const bool was_last = --object->references == 0;
    pthread_mutex_unlock(&dropping);

    if (was_last)
        object->device->live_object_count--;
    return was_last;
}
