/* The slow program of docs/walkthrough.md. It shrinks a residual until that is small enough, and
 * asks the device for it after every CHECK_EVERY steps. */
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef CHECK_EVERY
#define CHECK_EVERY 1
#endif

static const char *source = "kernel void relax(global float *residual) { *residual *= 0.9999f; }";

static void check(cl_int status, const char *what)
{
    if (status == CL_SUCCESS)
        return;
    (void)fprintf(stderr, "%s failed with %d\n", what, status);
    exit(EXIT_FAILURE);
}

static int solve(cl_command_queue queue, cl_kernel relax, cl_mem buffer)
{
    const size_t items = 1;
    int steps = 0;
    cl_float residual = 1;

    while (residual > 0.01F) {
        cl_int status = clEnqueueNDRangeKernel(queue, relax, 1, NULL, &items, NULL, 0, NULL, NULL);
        check(status, "the launch");
        steps++;
        if (steps % CHECK_EVERY != 0)
            continue;

        status = clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4, &residual, 0, NULL, NULL);
        check(status, "the read");
    }
    return steps;
}

int main(void)
{
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    check(clGetPlatformIDs(1, &platform, NULL), "finding a platform");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "finding a device");

    cl_int status = CL_SUCCESS;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "making a context");
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
    check(status, "making a queue");

    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    check(status, "making the program");
    check(clBuildProgram(program, 1, &device, "", NULL, NULL), "the build");
    cl_kernel relax = clCreateKernel(program, "relax", &status);
    check(status, "making the kernel");

    cl_float residual = 1;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 4, &residual, &status);
    check(status, "making the buffer");
    check(clSetKernelArg(relax, 0, sizeof(cl_mem), &buffer), "setting the argument");

    return printf("solved in %d steps\n", solve(queue, relax, buffer)) < 0;
}
