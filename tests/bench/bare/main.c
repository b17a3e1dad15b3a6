/* bare-loop [KEY=VALUE]...: one process's medians in nanoseconds, a line for each result id. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bare.h"

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } loops[] = {{"cold", run_cold},          {"launch", run_launch},
                 {"sync", run_sync},          {"observer", run_observer},
                 {"grid", run_grid},          {"gap", run_gap},
                 {"pipeline", run_pipeline},  {"arrival", run_arrival},
                 {"transfer", run_transfer},  {"arguments", run_arguments},
                 {"waiting", run_waiting},    {"objects", run_objects},
                 {"idle", run_idle},          {"objects", run_live_objects},
                 {"sync", run_callback},      {"one_core", run_one_core},
                 {"position", print_position}};
    options_keep(argv + (argc > 0));
    const char *wanted = option_text("experiments", "launch");
    find_device();
    for (size_t i = 0; i < LENGTH(loops); i++)
        if (strstr(wanted, loops[i].name))
            loops[i].run();
    if (fflush(stdout) != 0 || ferror(stdout))
        die("cannot write the medians");
    _Exit(EXIT_SUCCESS); /* A driver's exit handlers only cost time. */
}
