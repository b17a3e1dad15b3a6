/* Lets a script ask the recorder's reader of Python frames what it sees, as often as it likes. */
#include "base/string.h"
#include "trace/recorder/python.h"

__attribute__((visibility("default"))) void describe_stack(char *description, size_t size);

void describe_stack(char *description, size_t size)
{
    struct python_stack stack = {0};
    struct text lines = {0};
    python_read_stack(&stack);
    for (size_t i = 0; i < stack.count; i++)
        python_write_frame(&stack.frames[i], &lines);

    string_format(description, size, "%s", text_string(&lines));
    text_release(&lines);
}
