/* Calls CLBlast, and prints how many kernels that has launched. The count comes from standing in
 * for the launch here, in front of the recorder. The test compiles this file itself. */
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#include "../bench/bare/bare.h"

/* From CLBlast's C interface, so that linting needs no CLBlast. */
int CLBlastSaxpy(size_t n, float alpha, cl_mem x, size_t x_offset, size_t x_step, cl_mem y,
                 size_t y_offset, size_t y_step, cl_command_queue *queue, cl_event *event);
int CLBlastSdot(size_t n, cl_mem dot, size_t dot_offset, cl_mem x, size_t x_offset, size_t x_step,
                cl_mem y, size_t y_offset, size_t y_step, cl_command_queue *queue, cl_event *event);

static unsigned launches;

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *global_work_offset, const size_t *global_work_size,
                              const size_t *local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event *event_wait_list, cl_event *event)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    const void *address = dlsym(RTLD_NEXT, "clEnqueueNDRangeKernel");
    __typeof__(clEnqueueNDRangeKernel) *next = NULL;
    memcpy(&next, &address, sizeof next);
    launches++;
    return next(command_queue, kernel, work_dim, global_work_offset, global_work_size,
                local_work_size, num_events_in_wait_list, event_wait_list, event);
}

int main(int count, char **words)
{
    enum { LENGTH_OF_VECTOR = 1000, ROUNDS = 12 };
    options_keep(words + (count > 0));
    find_device();
    float ones[LENGTH_OF_VECTOR];
    for (size_t i = 0; i < LENGTH_OF_VECTOR; i++)
        ones[i] = 1;
    cl_command_queue queue = new_queue(0);
    cl_mem x = new_buffer(sizeof ones, ones);
    cl_mem y = new_buffer(sizeof ones, ones);
    cl_mem dot = new_buffer(sizeof(float), NULL);
    float product = 0;
    for (int round = 0; round < ROUNDS; round++) {
        CHECK(CLBlastSaxpy, LENGTH_OF_VECTOR, 1, x, 0, 1, y, 0, 1, &queue, NULL);
        CHECK(CLBlastSdot, LENGTH_OF_VECTOR, dot, 0, x, 0, 1, y, 0, 1, &queue, NULL);
        CHECK(clEnqueueReadBuffer, queue, dot, CL_TRUE, 0, sizeof product, &product, 0, NULL, NULL);
    }
    printf("%u %d\n", launches, (int)product);
    return 0;
}
