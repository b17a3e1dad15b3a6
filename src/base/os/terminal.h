/* The standard streams and Ctrl-C. This is for programs only: the library never prints, and leaves
 * signals alone. */
#pragma once

#include <stdio.h>
#include <stdlib.h>

#include "base/arena.h"
#include "base/string.h"

/* First in main: makes the arguments UTF-8, and prepares the console and the standard streams. */
bool terminal_start(struct arena *arena, int *count, char ***arguments);

/* Whether the program was started without this stream. Writing to it fails. */
bool terminal_is_closed(FILE *stream);

/* Writes UTF-8 to stdout or stderr, and flushes. A failure leaves its cause in errno. */
bool terminal_write(FILE *stream, const char *string);

/* Whether the stream is a terminal on which a line can be redrawn. */
bool terminal_is_interactive(FILE *stream);

static inline bool terminal_wants_colour(FILE *stream)
{
    return terminal_is_interactive(stream) && !string_or(getenv("NO_COLOR"), NULL);
}

size_t terminal_columns(FILE *stream);

/* From now on Ctrl-C or a request to terminate only sets a flag, so that results can be saved. */
bool terminal_catch_interrupts(void);
bool terminal_was_interrupted(void);
