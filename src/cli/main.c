#include "cli/commands.h"

int main(int count, char **words)
{
    return commands_dispatch((size_t)count - 1, (const char *const *)words + 1);
}
