#include "faults.h"

#include "driver.h"
#include "host_time.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* What Mesa exits with when its compiler gives up. */
enum { FATAL_EXIT_STATUS = 8 };

enum { SLOW_CALL_NS = 1000000 };

static _Atomic int64_t calls_seen[MAX_FAULTS];

static void announce(FILE *stream, const char *action, const char *call)
{
    (void)fprintf(stream, "simulated driver: %s in %s\n", action, call);
    (void)fflush(stream);
}

void hang_in(const char *call)
{
    announce(stderr, "hang", call);
    for (;;)
        pause();
}

void exit_in(const char *call)
{
    announce(stderr, "exit", call);
    exit(FATAL_EXIT_STATUS);
}

static _Noreturn void crash_in(const char *call)
{
    announce(stderr, "crash", call);
    /* A sanitizer's handler would turn the signal into an exit status. */
    (void)signal(SIGSEGV, SIG_DFL);
    (void)raise(SIGSEGV);
    abort();
}

static void act(enum fault_action action, const char *call)
{
    switch (action) {
    case FAULT_CRASH:
        crash_in(call);
    case FAULT_EXIT:
        exit_in(call);
    case FAULT_EXIT0:
        announce(stderr, "exit0", call);
        exit(0);
    case FAULT_HANG:
        hang_in(call);
    case FAULT_PRINT:
        announce(stdout, "print", call);
        announce(stderr, "print", call);
        break;
    case FAULT_SLOW:
        host_spend(SLOW_CALL_NS);
        break;
    case FAULT_ERROR:
        break;
    }
}

static bool create_exclusively(const char *path)
{
    const int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (descriptor < 0)
        return false;
    close(descriptor);
    return true;
}

static bool concerns(const struct fault *fault, cl_device_id device, const char *call)
{
    const bool is_in_scope = !fault->device || (device && device->config == fault->device);
    const bool is_its_turn = fault->process == 0 || fault->process == driver_get()->process;
    return is_in_scope && is_its_turn && strcmp(fault->call, call) == 0;
}

bool call_fails(cl_device_id device, const char *call)
{
    const struct config *config = &driver_get()->config;
    bool fails = false;
    for (size_t i = 0; i < config->fault_count; i++) {
        const struct fault *fault = &config->faults[i];
        if (!concerns(fault, device, call) || ++calls_seen[i] <= fault->after)
            continue;
        if (fault->once_path.length > 0 && !create_exclusively(fault->once_path.bytes))
            continue;
        act(fault->action, call);
        fails = fails || fault->action == FAULT_ERROR;
    }
    return fails;
}
