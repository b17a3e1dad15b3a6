/* Finds OpenCL in the way that its arguments name, and writes to a buffer twenty times. All that it
 * learns of its own process is printed, and must be the same traced and untraced.
 *
 *   opener local|global|deep   opens libOpenCL.so.1 in that mode
 *   opener reopens             opens it, uses it and closes it, four times
 *   opener present             uses the functions that are linked in or preloaded
 *   opener beside FILE         uses libOpenCL.so.1 and another loader in turn
 *   opener extension           makes its queue with clCreateCommandQueueWithPropertiesKHR
 *   opener unknown             makes it with an extension that the recorder does not know
 *   opener child               uses it, and then runs `opener local`
 *   opener module FILE ...     runs the traced program as a module, as Python does PyOpenCL */
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { WRITES = 20, ROUNDS = 4, MOST_PLATFORMS = 8 };

static void require(bool holds, const char *what)
{
    if (holds)
        return;
    (void)fprintf(stderr, "opener: failed at %s\n", what);
    exit(EXIT_FAILURE);
}

static void find(void *library, const char *name, void *function)
{
    const void *address = library ? dlsym(library, name) : NULL;
    require(address != NULL, name);
    memcpy(function, &address, sizeof address);
}

#define FIND(function)                             \
    __typeof__(function) *found_##function = NULL; \
    find(loader, #function, (void *)&found_##function)

static void tell_whether_loaded(void)
{
    printf("in scope: %d\n", dlsym(RTLD_DEFAULT, "clFinish") != NULL);
}

static cl_platform_id first_platform(void *loader)
{
    FIND(clGetPlatformIDs);
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    require(found_clGetPlatformIDs(MOST_PLATFORMS, platforms, &count) == CL_SUCCESS, "platforms");
    printf("platforms: %u\n", count);
    return platforms[0];
}

static cl_command_queue create_queue(void *loader, const char *extension, cl_context *context)
{
    FIND(clGetDeviceIDs);
    FIND(clCreateContext);
    FIND(clCreateCommandQueue);
    FIND(clGetExtensionFunctionAddressForPlatform);
    cl_platform_id platform = first_platform(loader);
    cl_device_id device = NULL;
    require(found_clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) == CL_SUCCESS,
            "finding a device");

    *context = found_clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    if (!extension)
        return found_clCreateCommandQueue(*context, device, 0, NULL);

    cl_command_queue (*create)(cl_context, cl_device_id, const cl_ulong *, cl_int *) = NULL;
    const void *address = found_clGetExtensionFunctionAddressForPlatform(platform, extension);
    require(address != NULL, extension);
    memcpy((void *)&create, &address, sizeof address);
    return create(*context, device, NULL, NULL);
}

static void write_through(void *loader, const char *extension, int writes)
{
    FIND(clCreateBuffer);
    FIND(clEnqueueWriteBuffer);
    FIND(clGetCommandQueueInfo);
    cl_context context = NULL;
    cl_command_queue queue = create_queue(loader, extension, &context);
    cl_mem buffer = found_clCreateBuffer(context, 0, sizeof(int), NULL, NULL);
    for (int i = 0; i < writes; i++)
        require(found_clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, sizeof i, &i, 0, NULL,
                                           NULL) == CL_SUCCESS,
                "writing");

    cl_command_queue_properties properties = 0;
    require(found_clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties,
                                        NULL) == CL_SUCCESS,
            "asking about the queue");
    printf("queue: %u\n", (unsigned)properties);
    tell_whether_loaded();
}

static void *open_loader(int mode)
{
    return dlopen("libOpenCL.so.1", mode);
}

static void reopen(void)
{
    for (int round = 0; round < ROUNDS; round++) {
        void *loader = open_loader(RTLD_NOW | RTLD_GLOBAL);
        write_through(loader, NULL, WRITES / ROUNDS);
        require(dlclose(loader) == 0, "closing");
        tell_whether_loaded();
    }
}

static void use_and_run_child(char *program)
{
    write_through(open_loader(RTLD_NOW), NULL, 0);
    require(fflush(stdout) == 0, "printing");
    execv("/proc/self/exe", (char *[]){program, (char[]){"local"}, NULL});
    require(false, "running the child");
}

static void run_module(char **words)
{
    int (*program_main)(char **) = NULL;
    find(dlopen(words[0], RTLD_NOW | RTLD_LOCAL), "program_main", (void *)&program_main);
    exit(program_main(words + 1)); /* A return would be a jump, and leave no frame here. */
}

#define WAY_IS(name) (strcmp(words[1], name) == 0)

int main(int count, char **words)
{
    require(count > 1, "reading the arguments");
    if (WAY_IS("module"))
        run_module(words + 2);

    tell_whether_loaded();
    if (WAY_IS("local"))
        write_through(open_loader(RTLD_LAZY | RTLD_LOCAL), NULL, WRITES);
    if (WAY_IS("global"))
        write_through(open_loader(RTLD_NOW | RTLD_GLOBAL), NULL, WRITES);
    if (WAY_IS("deep"))
        write_through(open_loader(RTLD_NOW | RTLD_DEEPBIND), NULL, WRITES);
    if (WAY_IS("present"))
        write_through(dlopen(NULL, RTLD_NOW), NULL, WRITES);
    if (WAY_IS("extension"))
        write_through(open_loader(RTLD_NOW), "clCreateCommandQueueWithPropertiesKHR", WRITES);
    if (WAY_IS("unknown"))
        write_through(open_loader(RTLD_NOW), "clCreateCommandQueueSIMULATED", WRITES);
    if (WAY_IS("reopens"))
        reopen();
    if (WAY_IS("child"))
        use_and_run_child(words[0]);
    if (WAY_IS("beside")) {
        write_through(open_loader(RTLD_NOW), NULL, WRITES / 2);
        write_through(dlopen(words[2], RTLD_NOW), NULL, WRITES / 2);
    }
    return EXIT_SUCCESS;
}
