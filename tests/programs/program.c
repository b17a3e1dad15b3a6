#include "program.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool option_is(const char *key, const char *value)
{
    return strcmp(option_text(key, ""), value) == 0;
}

struct launch named_launch(const char *name)
{
    char source[1024];
    if (snprintf(source, sizeof source, "kernel void %s(void) {}", name) >= (int)sizeof source)
        die("the kernel's name is too long");
    return new_launch(build(source, ""), name, option("groups", 2), 4);
}

static void play_nothing(void)
{
    new_queue(0);
}

int program_main(char **arguments)
{
    static const struct {
        const char *name;
        void (*play)(void);
    } scenarios[] = {
        {"loop", play_loop},
        {"many_names", play_many_names},
        {"threads", play_threads},
        {"fork", play_fork},
        {"commands", play_every_command},
        {"user_event", play_user_event},
        {"questions", play_questions},
        {"timed", play_timed_loop},
        {"start_up", play_start_up},
        {"habit", play_habit},
        {"leak", play_leak},
        {"renaming", play_renaming},
        {"command_buffer", play_command_buffer},
        {"usm", play_usm},
        {"nothing", play_nothing},
    };
    options_keep(arguments);
    find_device();
    size_t chosen = 0;
    while (strcmp(option_text("scenario", "loop"), scenarios[chosen].name) != 0)
        if (++chosen == LENGTH(scenarios))
            die("there is no such scenario");
    scenarios[chosen].play();
    if (fflush(stdout) != 0 || (option("signal", 0) && raise((int)option("signal", 0)) != 0))
        die("cannot end as asked");
    return (int)option("status", 0);
}

int main(int count, char **words)
{
    return program_main(words + (count > 0));
}
