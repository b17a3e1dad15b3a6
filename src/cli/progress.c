#include "cli/progress.h"

#include <stdio.h>

#include "base/os/clock.h"
#include "base/os/terminal.h"
#include "base/string.h"
#include "base/utf8.h"
#include "cli/output.h"

/* Drawing wakes the terminal, which competes with the worker for a core. */
enum { DRAWING_PERIOD_NS = 250000000, BAR_CELLS = 20 };

bool progress_begin(struct progress *progress, struct error *error)
{
    *progress = (struct progress){
        .is_interactive = terminal_is_interactive(stderr), .sweeps = 1, .begin_ns = clock_now_ns()};
    return terminal_catch_interrupts() || FAIL(error, ERROR_SYSTEM, "cannot catch Ctrl-C");
}

static void add_time_left(const struct progress *progress, const struct sweep_progress *sweep,
                          struct text *line)
{
    const double spent_s = (double)(clock_now_ns() - progress->begin_ns) / NS_PER_S;
    if (sweep->workers_done == 0 || sweep->workers_done >= sweep->workers)
        return;
    const double done = (double)sweep->workers_done + 0.5;
    const long left_s = 1 + (long)(spent_s * ((double)sweep->workers - done) / done);
    text_format(line, "%ld:%02ld left  ", left_s / 60, left_s % 60);
}

static void redraw(struct progress *progress, const char *line)
{
    const size_t columns = terminal_columns(stderr);
    const char *end = line;
    size_t width = 0;
    for (; *end && width + 1 < columns; width++)
        utf8_next(&end);
    const int padding = progress->drawn_width > width ? (int)(progress->drawn_width - width) : 0;
    struct text drawing = {0};
    text_format(&drawing, "\r%.*s%*s\r", (int)(end - line), line, padding, "");
    terminal_write(stderr, text_string(&drawing));
    text_release(&drawing);
    progress->drawn_width = width;
}

static void draw_bar(struct progress *progress, const struct sweep_progress *sweep)
{
    const size_t filled =
        sweep->workers > sweep->workers_done ? BAR_CELLS * sweep->workers_done / sweep->workers : 0;
    struct text line = {0};
    text_repeat(&line, "█", filled);
    text_repeat(&line, "░", BAR_CELLS - filled);
    text_format(&line, " %zu/%zu  ", sweep->workers_done * progress->sweeps,
                sweep->workers * progress->sweeps);
    add_time_left(progress, sweep, &line);
    utf8_add_printable(&line, sweep->step);
    text_add(&line, sweep->device ? " · " : "");
    utf8_add_printable(&line, string_or(sweep->device, ""));
    redraw(progress, text_string(&line));
    text_release(&line);
}

static void print_line(struct progress *progress, const struct sweep_progress *sweep)
{
    if (!sweep->device || (sweep == progress->last && sweep->workers_done == progress->last_done))
        return;
    progress->last = sweep;
    progress->last_done = sweep->workers_done;
    if (sweep->process == 0)
        output_tell("[%zu/%zu] %s: probing", sweep->workers_done + 1, sweep->workers,
                    sweep->device);
    else
        output_tell("[%zu/%zu] %s: process %zu", sweep->workers_done + 1, sweep->workers,
                    sweep->device, sweep->process);
}

bool progress_show(void *user, const struct sweep_progress *sweep)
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

void progress_end(struct progress *progress)
{
    if (progress->drawn_width > 0)
        redraw(progress, "");
}
