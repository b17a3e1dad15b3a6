/* The standard streams, and the signals that interrupt a run. */
#include "base/os/terminal.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/string.h"

static volatile sig_atomic_t interrupted;

static void note_interrupt(int number)
{
    (void)number;
    interrupted = 1;
}

static void do_nothing(int number)
{
    (void)number;
}

static bool set_handler(int number, void (*handler)(int))
{
    struct sigaction action = {.sa_handler = handler};
    return sigemptyset(&action.sa_mask) == 0 && sigaction(number, &action, NULL) == 0;
}

/* nohup, for one, ignores a signal so that the run goes on. */
static bool set_handler_unless_ignored(int number, void (*handler)(int))
{
    struct sigaction before;
    if (sigaction(number, NULL, &before) != 0)
        return false;
    return before.sa_handler == SIG_IGN || set_handler(number, handler);
}

bool terminal_start(struct arena *arena, int *count, char ***arguments)
{
    (void)arena;
    (void)count;
    (void)arguments;

    /* The next file or pipe would take the number of a closed stream. Its stand-in can be neither
     * read nor written, and a traced program does not inherit it. */
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0 && open("/dev/null", O_PATH | O_CLOEXEC) < 0)
            return false;

    /* A file size limit must fail the write, not kill. A traced program would inherit SIG_IGN. */
    return set_handler_unless_ignored(SIGXFSZ, do_nothing);
}

bool terminal_is_closed(FILE *stream)
{
    return (fcntl(fileno(stream), F_GETFL) & O_PATH) != 0;
}

bool terminal_write(FILE *stream, const char *string)
{
    return fputs(string, stream) >= 0 && fflush(stream) == 0;
}

bool terminal_is_interactive(FILE *stream)
{
    return isatty(fileno(stream)) && !string_equal(getenv("TERM"), "dumb");
}

size_t terminal_columns(FILE *stream)
{
    struct winsize size;
    return ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

bool terminal_catch_interrupts(void)
{
    /* Batch systems warn with these before they kill a job. */
    static const int warnings[] = {SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU};
    bool caught = set_handler(SIGINT, note_interrupt) && set_handler(SIGTERM, note_interrupt);
    for (size_t i = 0; i < COUNT_OF(warnings); i++)
        caught &= set_handler_unless_ignored(warnings[i], note_interrupt);
    for (int number = SIGRTMIN; number < SIGRTMAX; number++) /* Valgrind keeps the last. */
        caught &= set_handler_unless_ignored(number, note_interrupt);

    /* A closed pipe must fail the write, not kill what was measured. An inherited "ignore" of
     * SIGCHLD would hide how a worker ended. */
    return caught && set_handler(SIGPIPE, SIG_IGN) && set_handler(SIGCHLD, SIG_DFL);
}

bool terminal_was_interrupted(void)
{
    return interrupted != 0;
}
