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

static void add_help(struct text *help)
{
    text_add(help, "\nThe summary goes to standard error. The exit status is the program's, or 3 "
                   "if that is 0 and\nnothing was recorded. It sees OpenCL on Linux, and no CUDA "
                   "or HIP calls.\n");
}

const struct command trace_command = {
    .name = "trace",
    .operands = "-- PROGRAM [ARGUMENT]...",
    .summary = "Run a program, and show where its launches wait.",
    .options = {{options}},
    .runs_a_program = true,
    .add_help = add_help,
    .run = trace_program,
};
