/* Small programs with faults, and their mended twins:
 *
 *     twins program=NAME [mend=FINDING] [steps=N]
 *
 * A twin does what the finding of that id advises. Each prints its loop's time, as loop_ns. */
#pragma once

#include "../bare/bare.h"

#define NO_EVENTS 0, NULL, NULL

enum { DATA_ITEMS = 1024, DATA_BYTES = 4 * DATA_ITEMS };

struct program {
    const char *name;
    void (*run)(void);
};

/* Each list ends with an empty entry. */
extern const struct program tuning_programs[];
extern const struct program held_out_programs[];

extern cl_command_queue queue;
extern cl_mem data;

bool is_mended(const char *finding);

/* A kernel of that name, on `data`, whose first item works for so many rounds. */
cl_program build_stage(const char *name, cl_uint rounds);
struct launch stage_of(cl_program program, const char *name);
struct launch new_stage(const char *name, cl_uint rounds);

/* DATA_BYTES to read into. The advice for a read that does not block is to pin them. */
char *memory_for_reads(cl_bool blocks);

void work_on_host(int64_t duration_ns);

/* Ends the start-up, and gives the number of steps. */
size_t begin_loop(size_t usual_steps);
