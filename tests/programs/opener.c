/* Links no loader. `opener MODULE [OPTION]...` runs the traced program as a module, as Python does
 * PyOpenCL; `opener` alone opens the loader and looks its functions up by name. */
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void require(int holds, const char *what)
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

static void write_through(void *loader)
{
    FIND(clGetPlatformIDs);
    FIND(clGetDeviceIDs);
    FIND(clCreateContext);
    FIND(clCreateCommandQueue);
    FIND(clCreateBuffer);
    FIND(clEnqueueWriteBuffer);
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    require(found_clGetPlatformIDs(1, &platform, NULL) == CL_SUCCESS &&
                found_clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) == CL_SUCCESS,
            "finding a device");
    cl_context context = found_clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = found_clCreateCommandQueue(context, device, 0, NULL);
    cl_mem buffer = found_clCreateBuffer(context, 0, sizeof(int), NULL, NULL);
    for (int i = 0; i < 20; i++)
        require(found_clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, sizeof i, &i, 0, NULL,
                                           NULL) == CL_SUCCESS,
                "writing");
}

int main(int count, char **words)
{
    /* Seen from this program, the next dlsym is the first that any library has. Seen from a
     * preloaded dlsym that had called the real one, it would be another. */
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    require(dlsym(RTLD_NEXT, "clFinish") == dlsym(RTLD_DEFAULT, "clFinish"), "RTLD_NEXT");
    if (count < 2) {
        write_through(dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_LOCAL));
        return EXIT_SUCCESS;
    }
    int (*program_main)(char **) = NULL;
    find(dlopen(words[1], RTLD_NOW | RTLD_LOCAL), "program_main", (void *)&program_main);
    exit(program_main(words + 2)); /* A return would be a jump, and leave no frame here. */
}
