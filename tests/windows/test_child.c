#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/os/child.h"
#include "base/os/clock.h"
#include "base/os/process.h"
#include "base/os/win32/system.h"
#include "base/string.h"
#include "expect.h"

static const int64_t patience_ns = 30000000000;

struct outcome {
    struct text answer;
    struct text printed;
    struct child_ending ending;
};

static struct child *start(struct arena *arena, const char *role, const struct text *request)
{
    struct strings changes = {0};
    LIST_PUSH(arena, &changes, "TEST_ROLE=overruled");
    LIST_PUSH(arena, &changes, arena_format(arena, "test_role=%s", role));
    LIST_PUSH(arena, &changes, "TEST_SET=" ACCENTED);
    LIST_PUSH(arena, &changes, "Test_Unset=");
    struct child *child = NULL;
    struct error error;
    if (!EXPECT(child_start(module_path(arena, NULL), &changes, request, &child, &error)))
        exit(EXIT_FAILURE);
    return child;
}

/* Listens to its end, or only until its first answer if it is one that stays. */
static struct outcome run(struct arena *arena, const char *role, const struct text *request)
{
    const bool stays = string_starts_with(role, "stay");
    struct outcome outcome = {0};
    struct child *child = start(arena, role, request);
    const int64_t deadline_ns = clock_now_ns() + patience_ns;
    while (!(stays && outcome.answer.length > 0) && clock_now_ns() < deadline_ns &&
           child_receive(child, patience_ns, &outcome.answer, &outcome.printed))
        continue;
    outcome.ending = child_finish(child, stays ? 0 : patience_ns);
    return outcome;
}

static bool answer_with(const char *string)
{
    return parent_send(&(struct text){.bytes = (char *)string, .length = strlen(string)});
}

/* As a driver's helper would be: outside any job of this process's making. */
static DWORD start_helper(struct arena *arena)
{
    STARTUPINFOW startup = {.cb = sizeof startup};
    PROCESS_INFORMATION created = {0};
    SetEnvironmentVariableW(L"TEST_ROLE", L"helper");
    CreateProcessW(wide_from_utf8(arena, module_path(arena, NULL)), NULL, NULL, NULL, FALSE, 0,
                   NULL, NULL, &startup, &created);
    return created.dwProcessId;
}

int act_as_child(struct arena *arena, const char *role)
{
    struct text request = {0};
    struct error error;
    if (string_equal(role, "helper"))
        Sleep(120000);
    if (!parent_connect(&request, &error))
        return 2;
    if (string_equal(role, "echo"))
        return parent_send(&request) && printf("out") > 0 && fprintf(stderr, "err") > 0 ? 0 : 1;
    if (string_equal(role, "variables"))
        return !answer_with(arena_format(arena, "%s|%s|%s", environment_get(arena, "TEST_SET"),
                                         string_or(environment_get(arena, "TEST_UNSET"), "unset"),
                                         environment_get(arena, "TEST_KEPT")));
    if (string_equal(role, "crash") && answer_with("last words"))
        RaiseException(EXCEPTION_ACCESS_VIOLATION, EXCEPTION_NONCONTINUABLE, 0, NULL);
    if (string_equal(role, "stay") && answer_with(arena_format(arena, "%lu", start_helper(arena))))
        Sleep(120000);
    parent_leave(8);
}

static void test_channels_stay_apart(struct arena *arena)
{
    struct text request = {0};
    for (size_t i = 0; i < 300000; i++)
        text_add_bytes(&request, &(unsigned char){(unsigned char)(i % 251)}, 1);
    const struct outcome echo = run(arena, "echo", &request);
    EXPECT(echo.ending.succeeded);
    EXPECT(echo.answer.length == request.length &&
           memcmp(text_string(&echo.answer), text_string(&request), request.length) == 0);
    EXPECT(echo.printed.length == 6 && strstr(text_string(&echo.printed), "out"));
    text_release(&request);
}

static bool ends_soon(DWORD process_id)
{
    HANDLE process = OpenProcess(SYNCHRONIZE, FALSE, process_id);
    const bool ended = !process || WaitForSingleObject(process, 30000) == WAIT_OBJECT_0;
    handle_close(&process);
    return ended;
}

static void test_endings(struct arena *arena)
{
    const struct text nothing = {0};
    const struct outcome left = run(arena, "leave", &nothing);
    EXPECT(!left.ending.succeeded && string_equal(left.ending.description, "exited with status 8"));
    const struct outcome crash = run(arena, "crash", &nothing);
    EXPECT(!crash.ending.succeeded && strstr(crash.ending.description, "access violation"));
    EXPECT(string_equal(text_string(&crash.answer), "last words"));
    const struct outcome hang = run(arena, "stay", &nothing);
    const DWORD helper = strtoul(text_string(&hang.answer), NULL, 10);
    EXPECT(!hang.ending.succeeded && strstr(hang.ending.description, "terminate"));
    EXPECT(helper != 0 && ends_soon(helper));

    struct child *child = NULL;
    struct error error;
    EXPECT(!child_start("absent.exe", &(struct strings){0}, &nothing, &child, &error) &&
           string_starts_with(error.message, "cannot start absent.exe: "));
}

void test_child(struct arena *arena)
{
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    test_channels_stay_apart(arena);
    test_endings(arena);
    EXPECT(SetEnvironmentVariableW(L"TEST_UNSET", L"1") &&
           SetEnvironmentVariableW(L"TEST_KEPT", L"a=b"));
    const struct outcome seen = run(arena, "variables", &(struct text){0});
    EXPECT(string_equal(text_string(&seen.answer), ACCENTED "|unset|a=b"));
}
