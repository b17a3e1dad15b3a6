#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "twins.h"

cl_command_queue queue;
cl_mem data;

static int64_t loop_begin_ns;

bool is_mended(const char *finding)
{
    return strcmp(option_text("mend", ""), finding) == 0;
}

cl_program build_stage(const char *name, cl_uint rounds)
{
    static const char source[] = "kernel void NAME(global uint *data, uint value) {\n"
                                 "    const size_t item = get_global_id(0);\n"
                                 "    uint state = data[item] + value;\n"
                                 "    for (uint i = 0; item == 0 && i < ROUNDS; i++)\n"
                                 "        state = (state ^ state >> 13) * 1664525 + i;\n"
                                 "    data[item] = state;\n"
                                 "}\n";
    char options[128];

    if (snprintf(options, sizeof options, "-DNAME=%s -DROUNDS=%uu", name, rounds) < 0)
        die("cannot make the options");
    return build(source, options);
}

struct launch stage_of(cl_program program, const char *name)
{
    const struct launch stage = new_launch(program, name, DATA_ITEMS / 64, 64);
    const cl_uint value = 1;

    CHECK(clSetKernelArg, stage.kernel, 0, sizeof(cl_mem), &data);
    CHECK(clSetKernelArg, stage.kernel, 1, sizeof value, &value);
    return stage;
}

struct launch new_stage(const char *name, cl_uint rounds)
{
    const struct launch stage = stage_of(build_stage(name, rounds), name);
    round_trip(queue, &stage, NULL);
    return stage;
}

char *memory_for_reads(cl_bool blocks)
{
    static char pageable[DATA_BYTES];
    if (blocks)
        return pageable;

    cl_int status = CL_SUCCESS;
    cl_mem buffer = clCreateBuffer(the_context(), CL_MEM_ALLOC_HOST_PTR, DATA_BYTES, NULL, &status);
    check(status, "clCreateBuffer");
    char *pinned = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                      DATA_BYTES, NO_EVENTS, &status);
    check(status, "clEnqueueMapBuffer");
    return pinned;
}

void work_on_host(int64_t duration_ns)
{
    const int64_t end_ns = now_ns() + duration_ns;
    while (now_ns() < end_ns)
        continue;
}

size_t begin_loop(size_t usual_steps)
{
    const size_t steps = option("steps", usual_steps);
    loop_begin_ns = now_ns();
    return steps;
}

static const struct program *find_program(const struct program *programs)
{
    for (; programs->name; programs++)
        if (strcmp(programs->name, option_text("program", "")) == 0)
            return programs;
    return NULL;
}

int main(int count, char **words)
{
    options_keep(words + (count > 0));
    const struct program *program = find_program(tuning_programs);
    if (!program)
        program = find_program(held_out_programs);
    if (!program)
        die("there is no such program");

    static cl_uint zeros[DATA_ITEMS];
    find_device();
    queue = new_queue(0);
    data = new_buffer(sizeof zeros, zeros);

    program->run();
    CHECK(clFinish, queue);
    printf("loop_ns %" PRId64 "\n", now_ns() - loop_begin_ns);
    return 0;
}
