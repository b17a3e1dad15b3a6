#include "base/os/terminal.h"
#include "cli/commands.h"

int main(int count, char **words)
{
    struct arena arena = {0};
    int status = EXIT_USAGE;

    if (terminal_start(&arena, &count, &words))
        status = commands_dispatch((size_t)count - 1, (const char *const *)words + 1);
    else
        terminal_write(stderr, "cllatency: cannot start: out of memory or descriptors\n");

    arena_release(&arena);
    return status;
}
