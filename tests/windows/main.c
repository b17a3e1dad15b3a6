#include <stdio.h>

#include "base/os/process.h"
#include "expect.h"

static int checks;
static int failures;

bool expect_at(bool holds, const char *condition, const char *file, int line)
{
    checks++;
    failures += !holds;
    if (!holds)
        printf("%s:%d: expected %s\n", file, line, condition);
    return holds;
}

int main(void)
{
    struct arena arena = {0};
    const char *role = environment_get(&arena, "TEST_ROLE");
    if (role)
        return act_as_child(&arena, role);
    test_adapter();
    test_child(&arena);
    test_file(&arena);
    test_machine(&arena);
    EXPECT(!arena.failed);
    arena_release(&arena);
    printf("Win32 layer: %d checks, %d failed\n", checks, failures);
    return failures > 0;
}
