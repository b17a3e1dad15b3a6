#include "cli/trace.h"

static const struct option options[] = {
    {"output", 'o', "FILE|DIR/", "also save the JSON"},
    {"label", 0, "TEXT", "name the run in its report (default: the program's name)"},
    {"light", 0, NULL, "profile only in short bursts, so that the program keeps its speed"},
    {"from", 0, "DURATION", "begin the steady part so long after the first OpenCL call"},
    {"until", 0, "DURATION", "end it so long after that call (default: both are found)"},
    {"max-commands", 0, "N", "record so many commands, then only count (default 2000000)"},
    {"budget", 0, "SECONDS", "time to measure the gains afterwards; 0 for none (default 5)"},
    {"verbose", 'v', NULL, "show every command, result and finding"},
    {0},
};

const struct command trace_command = {
    .name = "trace",
    .operands = "-- PROGRAM [ARGUMENT]...",
    .summary = "Run your program, and name the lines at which it loses time to OpenCL.",
    .examples = {{"trace -- ./program", "find the line to change, and the gain"},
                 {"trace --light -o trace.json -- python3 fit.py",
                  "slow it less, and save the report"}},
    .options = {{options}},
    .runs_a_program = true,
    .remarks = "The summary goes to standard error. The exit status is the program's, or 3 if it "
               "succeeded\n"
               "and nothing was recorded. It sees OpenCL on Linux, and no CUDA or HIP calls.\n",
    .run = trace_program,
};
