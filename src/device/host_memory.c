/* Allocates each vendor's kind of host memory, and watches a kernel raise a flag in it. */
#include "device/kernel.h"

#include <string.h>

#include "base/string.h"
#include "kernel_sources.h"
#include "model/driver.h"

/* These constants of OpenCL 2.0 and of extensions are not in the headers of 1.2. */
enum {
    QUERY_SVM = 0x1053,
    SVM_HAS_FINE_GRAIN = 1 << 1,
    SVM_HAS_ATOMICS = 1 << 3,
    MEMORY_SVM_FINE_GRAIN = 1 << 10,
    MEMORY_SVM_ATOMICS = 1 << 11,
    MEMORY_ON_HOST_NV = 1 << 0,
    PROPERTY_FLAGS_INTEL = 0x10001,
    MEMORY_UNCACHED_INTEL = 1 << 18,
};

enum { CACHE_LINE_BYTES = 64, PAGE_BYTES = 4096 };

static MUST_CHECK bool find_extension_function(struct bench *bench, const char *extension,
                                               const char *name, any_function *function)
{
    bool is_listed = false;
    TRY(describe_extension(bench->arena, bench->device, extension, &is_listed, bench->error));
    if (!is_listed)
        return FAIL(bench->error, ERROR_UNSUPPORTED, "the device lacks %s", extension);

    cl_platform_id platform = NULL;
    TRY(bench_platform(bench, &platform));

    const void *address = clGetExtensionFunctionAddressForPlatform(platform, name);
    if (!address)
        return FAIL(bench->error, ERROR_UNSUPPORTED, "the driver lacks %s", name);
    memcpy(function, &address, sizeof *function);
    return true;
}

static MUST_CHECK bool free_pointer(void *handle, struct error *error)
{
    const struct host_memory *memory = handle;
    if (memory->free_usm)
        return opencl_check(error, "clMemBlockingFreeINTEL",
                            memory->free_usm(memory->context, memory->bytes));

    memory->free_svm(memory->context, memory->bytes);
    return true;
}

static MUST_CHECK bool adopt_pointer(struct bench *bench, struct host_memory *memory,
                                     const char *call, cl_int status)
{
    const struct object object = {OBJECT_OTHER, memory->bytes ? memory : NULL, free_pointer};
    return bench_adopt(bench, object, call, status);
}

/* With atomics, where there are any, the specification promises that a write is seen at once. */
static MUST_CHECK bool allocate_svm(struct bench *bench, struct host_memory *memory)
{
    typedef void *(CL_API_CALL * allocator)(cl_context, cl_bitfield, size_t, cl_uint);
    const allocator allocate = (allocator)bench_opencl_2_function(bench, "clSVMAlloc");
    memory->free_svm =
        (void(CL_API_CALL *)(cl_context, void *))bench_opencl_2_function(bench, "clSVMFree");
    memory->set_pointer =
        (pointer_setter)bench_opencl_2_function(bench, "clSetKernelArgSVMPointer");
    if (!allocate || !memory->free_svm || !memory->set_pointer)
        return FAIL(bench->error, ERROR_UNSUPPORTED, "SVM needs OpenCL 2.0");

    cl_bitfield svm = 0;
    TRY(CL_CALL(bench->error, clGetDeviceInfo, bench->device, QUERY_SVM, sizeof svm, &svm, NULL));
    if (!(svm & SVM_HAS_FINE_GRAIN))
        return FAIL(bench->error, ERROR_UNSUPPORTED, "the device has no fine-grain SVM");

    cl_bitfield flags = CL_MEM_READ_WRITE | MEMORY_SVM_FINE_GRAIN;
    if (svm & SVM_HAS_ATOMICS)
        flags |= MEMORY_SVM_ATOMICS;
    memory->bytes = allocate(bench->context, flags, memory->size, CACHE_LINE_BYTES);
    return adopt_pointer(bench, memory, "clSVMAlloc", CL_SUCCESS);
}

static MUST_CHECK bool allocate_usm_with(struct bench *bench, struct host_memory *memory,
                                         const cl_ulong *properties)
{
    typedef void *(CL_API_CALL * allocator)(cl_context, const cl_ulong *, size_t, cl_uint,
                                            cl_int *);
    const char *extension = "cl_intel_unified_shared_memory";
    any_function allocate = NULL;
    any_function release = NULL;
    any_function set_pointer = NULL;
    TRY(find_extension_function(bench, extension, "clHostMemAllocINTEL", &allocate));
    TRY(find_extension_function(bench, extension, "clMemBlockingFreeINTEL", &release));
    TRY(find_extension_function(bench, extension, "clSetKernelArgMemPointerINTEL", &set_pointer));
    memory->free_usm = (cl_int(CL_API_CALL *)(cl_context, void *))release;
    memory->set_pointer = (pointer_setter)set_pointer;

    cl_int status = CL_SUCCESS;
    memory->bytes =
        ((allocator)allocate)(bench->context, properties, memory->size, CACHE_LINE_BYTES, &status);
    return adopt_pointer(bench, memory, "clHostMemAllocINTEL", status);
}

static MUST_CHECK bool allocate_usm(struct bench *bench, struct host_memory *memory)
{
    return allocate_usm_with(bench, memory, NULL);
}

static MUST_CHECK bool allocate_uncached_usm(struct bench *bench, struct host_memory *memory)
{
    static const cl_ulong properties[] = {PROPERTY_FLAGS_INTEL, MEMORY_UNCACHED_INTEL, 0};
    return allocate_usm_with(bench, memory, properties);
}

static MUST_CHECK bool unmap(void *handle, struct error *error)
{
    const struct host_memory *memory = handle;
    TRY(CL_CALL(error, clEnqueueUnmapMemObject, memory->queue, memory->buffer, memory->bytes, 0,
                NULL, NULL));
    return CL_CALL(error, clFinish, memory->queue);
}

/* OpenCL does not define what a kernel does to a buffer that stays mapped, so a probe tries it. */
static MUST_CHECK bool adopt_and_map(struct bench *bench, struct host_memory *memory,
                                     const char *call, cl_int status)
{
    TRY(bench_adopt(bench, (struct object){OBJECT_BUFFER, memory->buffer}, call, status));

    memory->bytes =
        clEnqueueMapBuffer(memory->queue, memory->buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                           memory->size, 0, NULL, NULL, &status);
    const struct object mapping = {OBJECT_OTHER, memory->bytes ? memory : NULL, unmap};
    return bench_adopt(bench, mapping, "clEnqueueMapBuffer", status);
}

static MUST_CHECK bool allocate_nvidia_buffer(struct bench *bench, struct host_memory *memory)
{
    typedef cl_mem(CL_API_CALL * creator)(cl_context, cl_mem_flags, cl_bitfield, size_t, void *,
                                          cl_int *);
    any_function create = NULL;
    TRY(find_extension_function(bench, "cl_nv_create_buffer", "clCreateBufferNV", &create));

    cl_int status = CL_SUCCESS;
    memory->buffer = ((creator)create)(bench->context, CL_MEM_READ_WRITE, MEMORY_ON_HOST_NV,
                                       memory->size, NULL, &status);
    return adopt_and_map(bench, memory, "clCreateBufferNV", status);
}

/* ROCm's host memory is cached unless it has the flag for SVM atomics. clSVMAlloc refuses that
 * flag, but clCreateBuffer passes it on. The driver locks whole pages. */
static MUST_CHECK bool allocate_amd_buffer(struct bench *bench, struct host_memory *memory)
{
    char *room = arena_alloc(bench->arena, memory->size + 2 * (size_t)PAGE_BYTES, 1);
    if (!room)
        return FAIL_MEMORY(bench->error);
    char *page = room + PAGE_BYTES - (uintptr_t)room % PAGE_BYTES;

    const cl_mem_flags flags = CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR | MEMORY_SVM_ATOMICS;
    cl_int status = CL_SUCCESS;
    memory->buffer = clCreateBuffer(bench->context, flags, memory->size, page, &status);
    return adopt_and_map(bench, memory, "clCreateBuffer", status);
}

static MUST_CHECK bool allocate_mapped_buffer(struct bench *bench, struct host_memory *memory)
{
    cl_int status = CL_SUCCESS;
    memory->buffer = clCreateBuffer(bench->context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR,
                                    memory->size, NULL, &status);
    return adopt_and_map(bench, memory, "clCreateBuffer", status);
}

static const struct kind {
    const char *name;
    MUST_CHECK bool (*allocate)(struct bench *bench, struct host_memory *memory);
    enum driver only_for; /* For a kind that no extension announces. */
    const char *build_options;
} kinds[] = {
    {"fine_grain_svm", allocate_svm},
    {"amd_host_buffer", allocate_amd_buffer, DRIVER_AMD_ROCM},
    {"intel_uncached_store", allocate_usm, DRIVER_INTEL_GPU, "-DINTEL_UNCACHED_STORE"},
    {"intel_uncached_usm", allocate_uncached_usm, DRIVER_INTEL_GPU},
    {"intel_host_usm", allocate_usm},
    {"nvidia_host_buffer", allocate_nvidia_buffer},
    {MAPPED_BUFFER_NAME, allocate_mapped_buffer},
};

static const struct kind *find_kind(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (string_equal(kinds[i].name, name))
            return &kinds[i];
    return NULL;
}

bool host_memory_suits(const struct found_device *device, const char *name)
{
    const struct kind *kind = find_kind(name);
    return kind && (kind->only_for == DRIVER_OTHER || kind->only_for == device_driver(device));
}

bool host_memory_create(struct bench *bench, const char *name, cl_command_queue queue, size_t size,
                        struct host_memory **memory)
{
    const struct kind *kind = find_kind(name);
    if (!kind)
        return FAIL(bench->error, ERROR_USAGE, "there is no host memory '%s'", name);

    *memory = arena_alloc(bench->arena, 1, sizeof **memory);
    if (!*memory)
        return FAIL_MEMORY(bench->error);
    **memory = (struct host_memory){.size = size, .queue = queue, .context = bench->context};
    return kind->allocate(bench, *memory);
}

static MUST_CHECK bool set_first_argument(const struct host_memory *memory, cl_kernel kernel,
                                          struct error *error)
{
    if (memory->set_pointer)
        return opencl_check(error, "setting a pointer as an argument",
                            memory->set_pointer(kernel, 0, memory->bytes));
    return CL_CALL(error, clSetKernelArg, kernel, 0, sizeof(cl_mem), &memory->buffer);
}

bool flag_create(struct bench *bench, const char *memory, const char *kernel,
                 cl_command_queue queue, struct flag *flag)
{
    struct host_memory *allocation;
    TRY(bench_step(bench, "allocating host memory"));
    TRY(host_memory_create(bench, memory, queue, CACHE_LINE_BYTES, &allocation));
    flag->word = allocation->bytes;

    TRY(bench_step(bench, "building the arrival kernel"));
    const char *options = string_or(find_kind(memory)->build_options, "");
    TRY(kernel_create(bench, kernel, ARRIVE_SOURCE, options, &flag->kernel));
    return set_first_argument(allocation, flag->kernel.handle, bench->error);
}

/* Gives the time at which the flag went up, or 0 after the deadline. It never yields, because on a
 * busy host that would cost a whole time slice. */
static int64_t watch(struct flag *flag, int64_t deadline_ns)
{
    while ((flag->first_seen = *flag->word) == 0)
        if (clock_now_ns() > deadline_ns)
            return 0;
    return clock_now_ns();
}

bool flag_launch(struct bench *bench, cl_command_queue queue, struct flag *flag, double patience_ns,
                 struct command_row *row, cl_event *event)
{
    *flag->word = 0;

    row->host_begin = clock_now_ns();
    TRY(kernel_enqueue(bench, queue, &flag->kernel, event));
    row->host_enqueued = clock_now_ns();
    TRY(queue_flush(bench, queue));
    row->host_seen = watch(flag, row->host_enqueued + (int64_t)patience_ns);
    TRY(queue_finish_flushed(bench, queue));
    row->host_done = clock_now_ns();

    return bench_pulse(bench, row->host_done);
}
