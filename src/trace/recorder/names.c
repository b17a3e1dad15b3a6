/* Gives each name of a kernel or a kind of command a number, so that a record need not hold it. */
#include "trace/recorder/recorder.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/string.h"

/* Half of the names are kept for each device's other commands, and for its "other-kernels". */
enum { MOST_KERNEL_NAMES = SPOOL_MOST_NAMES / 2, SLOTS = 2 * SPOOL_MOST_NAMES };

static struct spool_name names[SPOOL_MOST_NAMES];
static const struct spool_name *slots[SLOTS];
static uint32_t name_count;

/* Asking for the name at each launch would be much of what a light trace costs. */
enum { RECENT_KERNELS = 4096 };
static struct recent_kernel {
    const void *kernel; /* Or the constant text of another command. */
    uint32_t device;
    uint32_t number;
} recent_kernels[RECENT_KERNELS];

static void count_arguments(cl_kernel kernel, struct spool_name *name)
{
    cl_uint count = 0;
    if (below.clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL) != CL_SUCCESS)
        return;

    name->arguments = (uint16_t)count;
    for (cl_uint i = 0; i < name->arguments; i++)
        name->buffer_arguments += kernel_has_buffer(kernel, i);
}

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

static const struct spool_name *add_name(const struct spool_name *wanted)
{
    if (name_count == SPOOL_MOST_NAMES) {
        spool_fail(ENOMEM);
        return NULL;
    }

    struct spool_name *name = &names[name_count];
    *name = *wanted;
    if (!spool_add(SPOOL_NAME, name, sizeof *name))
        return NULL;

    name_count++;
    return name;
}

static bool find_or_add(struct spool_name *name, uint32_t *number)
{
    const struct spool_name **slot = find_slot(name->device, name->text);
    if (!*slot && name->kind == COMMAND_KERNEL && name_count >= MOST_KERNEL_NAMES) {
        string_format(name->text, sizeof name->text, TRACE_OTHER_KERNELS);
        slot = find_slot(name->device, name->text);
    }

    if (!*slot)
        *slot = add_name(name);
    if (*slot)
        *number = (uint32_t)(*slot - names);
    return *slot != NULL;
}

static struct recent_kernel *recent_of(const void *kernel)
{
    return &recent_kernels[handle_slot(kernel, RECENT_KERNELS)];
}

SELDOM static bool look_up(uint32_t device, cl_kernel kernel, const struct command *command,
                           uint32_t *number)
{
    struct spool_name name = {device, command->kind};
    if (command->name) {
        string_format(name.text, sizeof name.text, "%s", command->name);
    } else {
        layer_unlock();
        name_of_kernel(kernel, name.text);
        count_arguments(kernel, &name);
        layer_lock();
    }
    return find_or_add(&name, number);
}

bool name_number(uint32_t device, cl_kernel kernel, const struct command *command, uint32_t *number)
{
    const void *key = command->name ? (const void *)command->name : kernel;
    struct recent_kernel *recent = recent_of(key);
    if (recent->kernel != key || recent->device != device) {
        if (!look_up(device, kernel, command, number))
            return false;
        *recent = (struct recent_kernel){key, device, *number};
    }

    *number = recent->number;
    return true;
}

void kernel_forget_name(cl_kernel kernel)
{
    layer_lock();
    recent_of(kernel)->kernel = NULL;
    layer_unlock();
}

void names_forget(void)
{
    memset(recent_kernels, 0, sizeof recent_kernels);
    memset(slots, 0, sizeof slots);
    name_count = 0;
}
