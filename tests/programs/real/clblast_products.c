/* CLBlast: products of small matrices, with a wait after each. */
#include <inttypes.h>
#include <stdio.h>

#include "../../bench/bare/bare.h"

/* From CLBlast's C interface, so that linting needs no CLBlast. */
enum { ROW_MAJOR = 101, NOT_TRANSPOSED = 111 };
int CLBlastSgemm(int layout, int a_transpose, int b_transpose, size_t m, size_t n, size_t k,
                 float alpha, cl_mem a, size_t a_offset, size_t a_stride, cl_mem b, size_t b_offset,
                 size_t b_stride, float beta, cl_mem c, size_t c_offset, size_t c_stride,
                 cl_command_queue *queue, cl_event *event);

enum { SIDE = 32, WARM_UP_STEPS = 5 };

int main(int count, char **words)
{
    static float zeros[SIDE * SIDE];
    options_keep(words + (count > 0));
    find_device();
    cl_command_queue queue = new_queue(0);
    cl_mem factor = new_buffer(sizeof zeros, zeros);
    cl_mem product = new_buffer(sizeof zeros, zeros);

    const size_t steps = option("steps", 3000);
    int64_t begin_ns = now_ns();
    for (size_t step = 0; step < WARM_UP_STEPS + steps; step++) {
        CHECK(CLBlastSgemm, ROW_MAJOR, NOT_TRANSPOSED, NOT_TRANSPOSED, SIDE, SIDE, SIDE, 1, factor,
              0, SIDE, factor, 0, SIDE, 0, product, 0, SIDE, &queue, NULL);
        CHECK(clFinish, queue);
        if (step < WARM_UP_STEPS)
            begin_ns = now_ns();
    }
    printf("loop_ns %" PRId64 "\n", now_ns() - begin_ns);
    return 0;
}
