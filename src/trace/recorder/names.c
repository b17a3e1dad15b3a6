/* Gives each name of a kernel or a kind of command a number, so that a record need not hold it. */
#include "trace/recorder/recorder.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/os/clock.h"
#include "base/string.h"

/* Half of the names are kept for each device's other commands, and for its "other-kernels". */
enum { MOST_KERNEL_NAMES = SPOOL_MOST_NAMES / 2, SLOTS = 2 * SPOOL_MOST_NAMES };

static struct spool_name names[SPOOL_MOST_NAMES];
static const struct spool_name *slots[SLOTS];
static uint32_t name_count;

/* Asking for the name at each launch would be much of what a light trace costs. */
enum { RECENT_KERNELS = 509 };
static struct recent_kernel {
    cl_kernel kernel;
    uint32_t device;
    uint32_t number;
} recent_kernels[RECENT_KERNELS];

static bool shorten_name_of_kernel(cl_kernel kernel, char name[SPOOL_NAME_BYTES])
{
    size_t size = 0;
    if (below.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, 0, NULL, &size) != CL_SUCCESS)
        return false;

    char *whole = calloc(size + 1, 1);
    const bool is_known = whole && below.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, size,
                                                         whole, NULL) == CL_SUCCESS;
    if (is_known)
        string_format(name, SPOOL_NAME_BYTES, "%.200s-%016" PRIx64, whole,
                      string_hash(STRING_HASH_SEED, whole));
    free(whole);
    return is_known;
}

/* A name that does not fit keeps its beginning, and gets a hash of the whole. */
static void name_of_kernel(cl_kernel kernel, char name[SPOOL_NAME_BYTES])
{
    name[0] = name[SPOOL_NAME_BYTES - 1] = '\0';
    if (below.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, SPOOL_NAME_BYTES - 1, name, NULL) !=
            CL_SUCCESS &&
        !shorten_name_of_kernel(kernel, name))
        string_format(name, SPOOL_NAME_BYTES, "unnamed-kernel");
}

static const struct spool_name **find_slot(uint32_t device, const char *text)
{
    size_t slot = string_hash(STRING_HASH_SEED + device, text) % SLOTS;
    while (slots[slot] && (slots[slot]->device != device || strcmp(slots[slot]->text, text) != 0))
        slot = (slot + 1) % SLOTS;
    return &slots[slot];
}

static const struct spool_name *add_name(uint32_t device, enum command_kind kind, const char *text)
{
    if (name_count == SPOOL_MOST_NAMES) {
        spool_fail(ENOMEM);
        return NULL;
    }

    struct spool_name *name = &names[name_count];
    *name = (struct spool_name){device, kind};
    string_format(name->text, sizeof name->text, "%s", text);
    if (!spool_add(SPOOL_NAME, name, sizeof *name))
        return NULL;

    name_count++;
    return name;
}

bool name_number(uint32_t device, enum command_kind kind, const char *text, uint32_t *number)
{
    const struct spool_name **slot = find_slot(device, text);
    if (!*slot && kind == COMMAND_KERNEL && name_count >= MOST_KERNEL_NAMES) {
        text = TRACE_OTHER_KERNELS;
        slot = find_slot(device, text);
    }

    if (!*slot)
        *slot = add_name(device, kind, text);
    if (*slot)
        *number = (uint32_t)(*slot - names);
    return *slot != NULL;
}

static struct recent_kernel *recent_of(cl_kernel kernel)
{
    return &recent_kernels[(uintptr_t)kernel % RECENT_KERNELS];
}

bool name_number_of_kernel(uint32_t device, cl_kernel kernel, uint32_t *number)
{
    struct recent_kernel *recent = recent_of(kernel);
    if (recent->kernel == kernel && recent->device == device) {
        *number = recent->number;
        return true;
    }

    char name[SPOOL_NAME_BYTES];
    layer_unlock();
    name_of_kernel(kernel, name);
    layer_lock();

    if (!name_number(device, COMMAND_KERNEL, name, number))
        return false;
    *recent = (struct recent_kernel){kernel, device, *number};
    return true;
}

/* The driver may give the handle to another kernel as soon as it has it back. */
cl_int traced_clReleaseKernel(cl_kernel kernel)
{
    layer_lock();
    recent_of(kernel)->kernel = NULL;
    layer_unlock();

    const int64_t begin_ns = clock_now_ns();
    const cl_int status = below.clReleaseKernel(kernel);
    call_record_plain(FUNCTION_clReleaseKernel, begin_ns);
    return status;
}

void names_forget(void)
{
    memset(recent_kernels, 0, sizeof recent_kernels);
    memset(slots, 0, sizeof slots);
    name_count = 0;
}
