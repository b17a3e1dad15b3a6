/* Looks offsets up in the symbols and debug information of their files, with elfutils. */
#include "trace/launch/launch.h"

#include <ctype.h>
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
    struct strings offsets; /* Each is asked for once. */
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

    struct answer answer = {library};
    FOR_EACH (const struct site, frame, frames)
        if (frame->offset && string_equal(frame->library, library) &&
            !strings_has(&answer.offsets, frame->offset))
            LIST_PUSH(arena, &answer.offsets, frame->offset);
    FOR_EACH (const char *, offset, &answer.offsets)
        LIST_PUSH(arena, &command_line, *offset);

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

/* The bare name, as in "launch inlined at a.c:20 in main", or "int cv::add<float>(cv::Mat const&)".
 */
static const char *function_of(struct arena *arena, const char *line)
{
    static const char unnamed_space[] = "(anonymous namespace)::";
    struct text name = {0};
    int open_brackets = 0;
    if (string_starts_with(line, "??"))
        return NULL;

    for (const char *at = line; *at && !string_starts_with(at, " inlined at "); at++) {
        const bool is_operator = string_ends_with(text_string(&name), "operator");
        if (string_starts_with(at, unnamed_space)) {
            at += strlen(unnamed_space) - 1;
        } else if (is_operator && !isalnum((unsigned char)*at) && *at != '_') {
            text_add_bytes(&name, at, strcspn(at + 1, " (") + 1);
            break;
        } else if (*at == '<' || *at == '>') {
            open_brackets += *at == '<' ? 1 : -1;
        } else if (open_brackets == 0) {
            if (*at == '(')
                break;
            if (*at == ' ')
                text_truncate(&name, 0);
            else
                text_add_bytes(&name, at, 1);
        }
    }
    return string_or(text_move_to_arena(&name, arena), NULL);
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

/* The first line after the one that repeats the offset. */
static size_t find_functions(const struct strings *lines, const char *offset)
{
    const unsigned long long wanted = strtoull(offset, NULL, 16);
    for (size_t i = 0; i < lines->count; i++)
        if (is_offset(lines->items[i]) && strtoull(lines->items[i], NULL, 16) == wanted)
            return i + 1;
    return lines->count;
}

static void add_functions(struct arena *arena, const struct strings *lines, struct site frame,
                          struct sites *sites)
{
    const size_t first = find_functions(lines, frame.offset);
    size_t used = first;
    for (; used + 1 < lines->count && !is_offset(lines->items[used]); used += 2) {
        struct site site = frame;
        site.function = function_of(arena, lines->items[used]);
        read_file_and_line(arena, lines->items[used + 1], &site);
        LIST_PUSH(arena, sites, site);
        frame.depth++;
    }
    if (used == first)
        LIST_PUSH(arena, sites, frame);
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
        if (!frame->offset) {
            LIST_PUSH(arena, &sites, *frame);
            continue;
        }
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
