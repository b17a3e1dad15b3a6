#include "cli/progress.h"

#include <stdio.h>

#include "base/os/clock.h"
#include "base/os/terminal.h"
#include "base/string.h"
#include "base/utf8.h"
#include "cli/output.h"

/* Drawing wakes the terminal, which competes with the worker for a core. */
enum { DRAWING_PERIOD_NS = 250000000, BAR_CELLS = 20 };

struct progress {
    bool is_interactive;
    int64_t begin_ns;
    int64_t next_drawing_ns;
    size_t drawn_width;
    const struct sweep_progress *printed_sweep; /* Of the last line, as is the count. */
    size_t printed_done;
};

static MUST_CHECK bool begin(void *user, struct error *error)
{
    *(struct progress *)user = (struct progress){
        .is_interactive = terminal_is_interactive(stderr),
        .begin_ns = clock_now_ns(),
    };

    if (!terminal_catch_interrupts())
        return FAIL(error, ERROR_SYSTEM, "cannot catch Ctrl-C");
    return true;
}

static void add_time_left(const struct progress *progress, const struct sweep_progress *sweep,
                          struct text *line)
{
    /* The worker under way counts as half done. */
    const double done = (double)sweep->workers_done + 0.5;
    const double spent_s = (double)(clock_now_ns() - progress->begin_ns) / NS_PER_S;
    const long left_s = 1 + (long)(spent_s * ((double)sweep->workers - done) / done);

    text_format(line, "%ld:%02ld left  ", left_s / 60, left_s % 60);
}

static void redraw(struct progress *progress, const char *line)
{
    /* A line that wrapped could not be drawn over. */
    const size_t columns = terminal_columns(stderr);
    const char *end = line;
    size_t width = 0;
    for (; *end && width + 1 < columns; width++)
        utf8_next(&end);

    const int padding = progress->drawn_width > width ? (int)(progress->drawn_width - width) : 0;
    progress->drawn_width = width;

    struct text drawing = {0};
    text_format(&drawing, "\r%.*s%*s\r", (int)(end - line), line, padding, "");
    IGNORE_FAILURE(terminal_write(stderr, text_string(&drawing)));
    text_release(&drawing);
}

static void draw_bar(struct progress *progress, const struct sweep_progress *sweep)
{
    const bool is_under_way = sweep->workers_done > 0 && sweep->workers_done < sweep->workers;
    const size_t filled = is_under_way ? BAR_CELLS * sweep->workers_done / sweep->workers : 0;

    struct text line = {0};
    text_repeat(&line, "█", filled);
    text_repeat(&line, "░", BAR_CELLS - filled);
    text_format(&line, " %zu/%zu  ", sweep->workers_done, sweep->workers);
    if (is_under_way)
        add_time_left(progress, sweep, &line);

    utf8_add_printable(&line, sweep->step);
    if (sweep->device) {
        text_add(&line, " · ");
        utf8_add_printable(&line, sweep->device);
    }

    redraw(progress, text_string(&line));
    text_release(&line);
}

/* One for each worker. */
static void print_line(struct progress *progress, const struct sweep_progress *sweep)
{
    if (!sweep->device ||
        (sweep == progress->printed_sweep && sweep->workers_done == progress->printed_done))
        return;
    progress->printed_sweep = sweep;
    progress->printed_done = sweep->workers_done;

    if (sweep->process == 0)
        output_tell("[%zu/%zu] %s: probing", sweep->workers_done + 1, sweep->workers,
                    sweep->device);
    else
        output_tell("[%zu/%zu] %s: process %zu", sweep->workers_done + 1, sweep->workers,
                    sweep->device, sweep->process);
}

static bool show(void *user, const struct sweep_progress *sweep)
{
    struct progress *progress = user;
    if (!progress->is_interactive) {
        print_line(progress, sweep);
    } else if (clock_now_ns() >= progress->next_drawing_ns) {
        progress->next_drawing_ns = clock_now_ns() + DRAWING_PERIOD_NS;
        draw_bar(progress, sweep);
    }

    return !terminal_was_interrupted();
}

static void erase_bar(void *user)
{
    struct progress *progress = user;
    if (progress->drawn_width > 0)
        redraw(progress, "");
}

/* There is one standard error, and so one state. */
const struct session_listener progress_listener = {
    .tell = output_tell,
    .begin_progress = begin,
    .show_progress = show,
    .end_progress = erase_bar,
    .user = &(struct progress){0},
};

void progress_of_playing(const struct sweep_progress *sweep)
{
    struct progress *progress = progress_listener.user;
    if (sweep && progress->begin_ns == 0) {
        *progress = (struct progress){terminal_is_interactive(stderr), clock_now_ns()};
        output_tell("replaying the program's loop, to measure what a change would gain");
    }

    if (!sweep)
        erase_bar(progress);
    else if (progress->is_interactive)
        (void)show(progress, sweep);
}
