/* arrival: the host watches its own memory for a kernel's first write. */
#include <dlfcn.h>
#include <string.h>

#include "bare.h"

static const char source[] = "kernel void hello(volatile global uint *word) { word[0] = 1; }";

static void take_function(void *function, const void *address)
{
    if (!address)
        die("the driver lacks a function that this kind of memory needs");
    memcpy(function, &address, sizeof address);
}

static volatile cl_uint *svm_word(cl_kernel kernel)
{
    enum { QUERY_SVM = 0x1053, HAS_ATOMICS = 8, FINE_GRAIN = 1 << 10, ATOMICS = 1 << 11 };
    void *(*svm_alloc)(cl_context, cl_bitfield, size_t, cl_uint) = NULL;
    cl_int (*set_pointer)(cl_kernel, cl_uint, const void *) = NULL;
    take_function(&svm_alloc, dlsym(RTLD_DEFAULT, "clSVMAlloc"));
    take_function(&set_pointer, dlsym(RTLD_DEFAULT, "clSetKernelArgSVMPointer"));

    cl_bitfield svm = 0;
    CHECK(clGetDeviceInfo, the_device(), QUERY_SVM, sizeof svm, &svm, NULL);
    const cl_bitfield flags = CL_MEM_READ_WRITE | FINE_GRAIN | (svm & HAS_ATOMICS ? ATOMICS : 0);
    void *word = svm_alloc(the_context(), flags, 64, 64);
    if (!word)
        die("there is no fine-grain SVM");
    CHECK(set_pointer, kernel, 0, word);
    return word;
}

static volatile cl_uint *nvidia_word(cl_command_queue queue, cl_kernel kernel)
{
    cl_platform_id platform = NULL;
    cl_mem (*create)(cl_context, cl_mem_flags, cl_bitfield, size_t, void *, cl_int *) = NULL;
    CHECK(clGetDeviceInfo, the_device(), CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform,
          NULL);
    take_function(&create, clGetExtensionFunctionAddressForPlatform(platform, "clCreateBufferNV"));

    cl_int status = CL_SUCCESS;
    cl_mem buffer = create(the_context(), CL_MEM_READ_WRITE, 1, 64, NULL, &status);
    check(status, "clCreateBufferNV");
    void *word = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, 64, 0,
                                    NULL, NULL, &status);
    check(status, "clEnqueueMapBuffer");
    CHECK(clSetKernelArg, kernel, 0, sizeof(cl_mem), &buffer);
    return word;
}

void run_arrival(void)
{
    const size_t untimed = 3;
    const size_t count = option("arrival.samples", 1000);
    cl_command_queue queue = new_queue(0);
    const struct launch launch = new_launch(build(source, ""), "hello", 1, 1);
    const bool is_nvidia = strcmp(option_text("memory", ""), "nvidia_host_buffer") == 0;
    volatile cl_uint *word =
        is_nvidia ? nvidia_word(queue, launch.kernel) : svm_word(launch.kernel);

    double *seen = new_samples(count);
    double *enqueues = new_samples(count);
    double *finishes = new_samples(count);
    for (size_t i = 0; i < untimed + count; i++) {
        *word = 0;
        const int64_t begin_ns = now_ns();
        enqueue(queue, &launch, NULL);
        const int64_t enqueued_ns = now_ns();
        CHECK(clFlush, queue);
        for (uint64_t looks = 0; !*word; looks++)
            if (looks >> 34)
                die("the kernel's write is not seen");
        const int64_t seen_ns = now_ns();
        CHECK(clFinish, queue);
        const int64_t done_ns = now_ns();

        if (i >= untimed) {
            seen[i - untimed] = (double)(seen_ns - begin_ns);
            enqueues[i - untimed] = (double)(enqueued_ns - begin_ns);
            finishes[i - untimed] = (double)(done_ns - seen_ns);
        }
    }

    print_median(seen, count, "arrival.seen");
    print_median(enqueues, count, "arrival.enqueue");
    print_median(finishes, count, "arrival.seen_to_finish");
}
