/* The console, the arguments and Ctrl-C. */
#include "base/os/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <wchar.h>

#include "base/os/win32/system.h"

#include <shellapi.h>

static volatile LONG interrupted;

/* The console outlives this program, so it is put back as it was. */
static struct {
    HANDLE screen;
    DWORD mode;
} console_before;

static HANDLE handle_of(FILE *stream)
{
    return GetStdHandle(stream == stdout ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
}

static void restore_console(void)
{
    SetConsoleMode(console_before.screen, console_before.mode);
}

/* Wine's console accepts the mode for escape sequences, and then prints them. */
static void prepare_console(void)
{
    console_before.screen = handle_of(stdout);
    if (!GetConsoleMode(console_before.screen, &console_before.mode))
        console_before.screen = handle_of(stderr);

    if (!wine_version() && GetConsoleMode(console_before.screen, &console_before.mode) &&
        atexit(restore_console) == 0)
        SetConsoleMode(console_before.screen, console_before.mode | ENABLE_PROCESSED_OUTPUT |
                                                  ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

/* main's own arguments have been through the ANSI code page, which loses characters. */
static bool read_arguments(struct arena *arena, int *count, char ***arguments)
{
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), count);
    if (!wide)
        return false;

    *arguments = arena_alloc(arena, (size_t)*count + 1, sizeof **arguments);
    for (int i = 0; *arguments && i < *count; i++)
        (*arguments)[i] = (char *)utf8_from_wide(arena, wide[i]);

    LocalFree(wide);
    return !arena->failed;
}

bool terminal_start(struct arena *arena, int *count, char ***arguments)
{
    /* Workers inherit this: a missing DLL or a crash must not wait for a click. */
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);

    /* Piped output is then the same bytes as a saved file. It fails only on a closed stream. */
    (void)_setmode(_fileno(stdout), _O_BINARY);

    prepare_console();
    return read_arguments(arena, count, arguments);
}

bool terminal_is_closed(FILE *stream)
{
    return !handle_or_null(handle_of(stream));
}

static bool write_to_console(HANDLE console, const wchar_t *wide)
{
    enum { MOST_AT_ONCE = 8192 };
    for (size_t left = wcslen(wide); left > 0;) {
        DWORD length = left < MOST_AT_ONCE ? (DWORD)left : MOST_AT_ONCE;
        if (length > 1 && IS_HIGH_SURROGATE(wide[length - 1]))
            length--; /* A pair must not be split. */

        if (!WriteConsoleW(console, wide, length, &length, NULL) || length == 0)
            return false;
        wide += length;
        left -= length;
    }
    return true;
}

/* The C library would pass the bytes through the console's code page. */
bool terminal_write(FILE *stream, const char *string)
{
    DWORD mode = 0;
    if (!GetConsoleMode(handle_of(stream), &mode))
        return fputs(string, stream) >= 0 && fflush(stream) == 0;

    struct arena scratch = {0};
    const bool written =
        write_to_console(handle_of(stream), wide_from_utf8(&scratch, string)) && !scratch.failed;
    arena_release(&scratch);

    if (!written)
        errno = EIO;
    return written;
}

bool terminal_is_interactive(FILE *stream)
{
    DWORD mode = 0;
    return GetConsoleMode(handle_of(stream), &mode) && (mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

size_t terminal_columns(FILE *stream)
{
    CONSOLE_SCREEN_BUFFER_INFO screen;
    if (!GetConsoleScreenBufferInfo(handle_of(stream), &screen))
        return 80;
    return (size_t)screen.srWindow.Right - (size_t)screen.srWindow.Left + 1;
}

static BOOL WINAPI note_interrupt(DWORD event)
{
    InterlockedExchange(&interrupted, 1);

    /* After a closed window the process ends when this returns, or else in a few seconds.
     * The main thread uses them to save the report. */
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT)
        Sleep(INFINITE);
    return TRUE;
}

bool terminal_catch_interrupts(void)
{
    return SetConsoleCtrlHandler(note_interrupt, TRUE);
}

bool terminal_was_interrupted(void)
{
    return InterlockedCompareExchange(&interrupted, 0, 0) != 0;
}
