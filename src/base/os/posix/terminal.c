#include "base/os/terminal.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/string.h"

static volatile sig_atomic_t interrupted;

bool terminal_start(struct arena *arena, int *count, char ***arguments)
{
    (void)arena;
    (void)count;
    (void)arguments;
    return true;
}

bool terminal_write(FILE *stream, const char *string)
{
    return fputs(string, stream) >= 0 && fflush(stream) == 0;
}

bool terminal_is_interactive(FILE *stream)
{
    return isatty(fileno(stream)) && !string_equal(getenv("TERM"), "dumb");
}

bool terminal_wants_colour(FILE *stream)
{
    return terminal_is_interactive(stream) && !string_or(getenv("NO_COLOR"), NULL);
}

size_t terminal_columns(FILE *stream)
{
    struct winsize size;
    return ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

static void note_interrupt(int number)
{
    (void)number;
    interrupted = 1;
}

static bool set_handler(int number, void (*handler)(int))
{
    struct sigaction action = {.sa_handler = handler};
    return sigemptyset(&action.sa_mask) == 0 && sigaction(number, &action, NULL) == 0;
}

/* nohup ignores the hang-up so that the run goes on. */
static bool catch_hang_up(void)
{
    struct sigaction before;
    return sigaction(SIGHUP, NULL, &before) == 0 &&
           (before.sa_handler == SIG_IGN || set_handler(SIGHUP, note_interrupt));
}

bool terminal_catch_interrupts(void)
{
    /* A closed pipe or a file size limit must fail the write, not kill what was measured.
     * An inherited "ignore" of SIGCHLD would hide how a worker ended. */
    return set_handler(SIGINT, note_interrupt) && set_handler(SIGTERM, note_interrupt) &&
           catch_hang_up() && set_handler(SIGPIPE, SIG_IGN) && set_handler(SIGXFSZ, SIG_IGN) &&
           set_handler(SIGCHLD, SIG_DFL);
}

bool terminal_was_interrupted(void)
{
    return interrupted != 0;
}
