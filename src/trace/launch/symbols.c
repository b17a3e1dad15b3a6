/* Looks offsets up in the symbols and debug information of their files, with elfutils. */
#include "trace/launch/launch.h"

#include <stdlib.h>
#include <string.h>

#include "base/os/file.h"
#include "base/os/program.h"
#include "base/string.h"
#include "base/utf8.h"

enum { LONGEST_ANSWER = 16 << 20, LONGEST_LINE = 4096, NOT_FOUND_STATUS = 127 };

/* What eu-addr2line printed for one file: each offset on a line, and then two lines for each
 * function there. */
struct answer {
    const char *library;
    struct strings lines;
    bool lacks_tool;
};

LIST_TYPE(answers, struct answer);

static struct strings split_lines(struct arena *arena, const char *text)
{
    struct strings lines = {0};
    char line[LONGEST_LINE];

    while (string_next_item(&text, '\n', line, sizeof line))
        LIST_PUSH(arena, &lines, utf8_clean(arena, line));
    return lines;
}

/* Without the tool there are no lines. It is kept from asking servers for debug information. */
static struct answer ask(struct arena *arena, const char *folder, const char *library,
                         const struct sites *frames)
{
    const char *path = path_join(arena, folder, "symbols");
    const char *script = "exec eu-addr2line -afiC -e \"$@\" >\"$0\" 2>/dev/null </dev/null";
    struct strings command_line = STRINGS("sh", "-c", script, path, library);

    FOR_EACH (const struct site, frame, frames)
        if (string_equal(frame->library, library))
            LIST_PUSH(arena, &command_line, frame->offset);

    struct answer answer = {library};
    struct text content = {0};
    struct program_ending ending = {0};
    struct error ignored = {0};
    if (program_run(arena, &command_line, &STRINGS("DEBUGINFOD_URLS="), &ending, &ignored) &&
        file_read(path, LONGEST_ANSWER, &content, &ignored))
        answer.lines = split_lines(arena, text_string(&content));

    answer.lacks_tool = ending.status == NOT_FOUND_STATUS;
    text_release(&content);
    return answer;
}

static bool is_offset(const char *line)
{
    return string_starts_with(line, "0x");
}

/* As in "launch inlined at a.c:20 in main", or "cv::add(cv::Mat const&)". */
static const char *function_of(struct arena *arena, const char *line)
{
    if (string_starts_with(line, "??"))
        return NULL;

    const char *end = strstr(line, " inlined at ");
    if (!end)
        end = line + strlen(line);

    const char *parameters = strchr(line, '(');
    if (parameters && string_starts_with(parameters, "(anonymous namespace)"))
        parameters = strchr(parameters + 1, '(');
    if (parameters && parameters < end)
        end = parameters;
    return arena_format(arena, "%.*s", (int)(end - line), line);
}

/* As in "/src/a.c:20:5", where the column may be missing; or "??:0". */
static void read_file_and_line(struct arena *arena, const char *line, struct site *site)
{
    for (const char *colon = strchr(line, ':'); colon; colon = strchr(colon + 1, ':')) {
        if (colon[1] >= '1' && colon[1] <= '9' && colon[strspn(colon, ":0123456789")] == '\0') {
            site->file = arena_format(arena, "%.*s", (int)(colon - line), line);
            site->line = (double)strtoul(colon + 1, NULL, 10);
            return;
        }
    }
}

/* Takes the answer's next offset, which is that of the frame. */
static void add_functions(struct arena *arena, struct strings *lines, struct site frame,
                          struct sites *sites)
{
    size_t used = at_most(lines->count, 1);
    for (; used + 1 < lines->count && !is_offset(lines->items[used]); used += 2) {
        struct site site = frame;
        site.function = function_of(arena, lines->items[used]);
        read_file_and_line(arena, lines->items[used + 1], &site);
        LIST_PUSH(arena, sites, site);
        frame.depth++;
    }

    if (used <= 1)
        LIST_PUSH(arena, sites, frame);
    if (used > 0)
        *lines = (struct strings){lines->items + used, lines->count - used};
}

static struct answer *find_answer(const struct answers *answers, const char *library)
{
    FOR_EACH (struct answer, answer, answers)
        if (string_equal(answer->library, library))
            return answer;
    return NULL;
}

struct sites symbols_look_up(struct arena *arena, const char *folder, const struct sites *frames,
                             bool *lacks_tool)
{
    struct answers answers = {0};
    struct sites sites = {0};

    FOR_EACH (const struct site, frame, frames) {
        if (!find_answer(&answers, frame->library))
            LIST_PUSH(arena, &answers, ask(arena, folder, frame->library, frames));

        struct answer *answer = find_answer(&answers, frame->library);
        if (answer)
            add_functions(arena, &answer->lines, *frame, &sites);
    }

    FOR_EACH (const struct answer, answer, &answers)
        *lacks_tool |= answer->lacks_tool;
    return sites;
}
