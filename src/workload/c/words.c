/* Lines, literals and identifiers of the C file. */
#include "workload/c/writer.h"

#include <string.h>

/* Well within what every compiler takes in one literal. */
enum { LONGEST_LITERAL = 1000 };

void c_line(const struct writer *writer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_repeat(writer->out, "    ", writer->depth);
    text_format(writer->out, "%s\n", arena_vformat(writer->arena, format, arguments));
    va_end(arguments);
}

/* A question mark could begin a trigraph. */
static const char *literal_of(struct arena *arena, const char *text, size_t length)
{
    struct text literal = {0};
    text_add(&literal, "\"");
    for (const char *letter = text; letter < text + length; letter++) {
        if (*letter == '\n')
            text_add(&literal, "\\n");
        else if (*letter < ' ' || *letter > '~')
            text_format(&literal, "\\%03o", (unsigned char)*letter);
        else
            text_format(&literal, "%s%c", strchr("\"\\?", *letter) ? "\\" : "", *letter);
    }
    text_add(&literal, "\"");
    return text_move_to_arena(&literal, arena);
}

const char *c_literal(struct arena *arena, const char *text)
{
    return literal_of(arena, text, strlen(text));
}

void c_add_source(const struct writer *writer, const char *variable, const char *source)
{
    c_line(writer, "\nstatic const char *%s[] = {", variable);
    while (*source) {
        const size_t to_end = strcspn(source, "\n");
        const size_t length = at_most(to_end + (source[to_end] != '\0'), LONGEST_LITERAL);
        c_line(writer, "    %s,", literal_of(writer->arena, source, length));
        source += length;
    }
    c_line(writer, "};");
}

/* The number keeps "a-b" apart from "a_b". */
static const char *identifier(struct arena *arena, const char *kind, size_t number,
                              const char *name)
{
    char *text = (char *)arena_format(arena, "%s%zu_%s", kind, number, name);
    for (char *hyphen = strchr(text, '-'); hyphen; hyphen = strchr(hyphen, '-'))
        *hyphen = '_';
    return text;
}

const char *c_variable(const struct writer *writer, const char *kind, size_t position,
                       size_t thread)
{
    const struct workload *workload = writer->workload;
    const char *name = string_equal(kind, "event") ? workload->events.items[position]
                                                   : workload->buffers.items[position].name;
    const char *text = identifier(writer->arena, kind, position, name);
    return workload->thread_count > 1 ? arena_format(writer->arena, "%s[%zu]", text, thread) : text;
}

const char *c_kernel(const struct writer *writer, const struct workload_step *step)
{
    return identifier(writer->arena, "kernel", step->number, step->launch);
}

bool c_is_from_file(const struct writer *writer, const struct workload_step *step)
{
    return step->kind == STEP_LAUNCH && writer->workload->kernels.items[step->target].file;
}
