#include <string.h>

#include "base/os/clock.h"
#include "base/os/machine.h"
#include "base/os/process.h"
#include "base/string.h"
#include "expect.h"

/* The shortest of many is free of the machine's load. Sleep() would take a millisecond or more. */
static void test_pauses(void)
{
    const int64_t short_ns = 100000;
    int64_t shortest_ns = INT64_MAX;
    for (int i = 0; i < 200; i++) {
        const int64_t begin_ns = clock_now_ns();
        clock_sleep_ns(short_ns);
        const int64_t slept_ns = clock_now_ns() - begin_ns;
        shortest_ns = slept_ns < shortest_ns ? slept_ns : shortest_ns;
    }
    EXPECT(shortest_ns >= short_ns && shortest_ns < 2 * short_ns);
    const int64_t begin_ns = clock_now_ns();
    clock_sleep_ns(20000000);
    EXPECT(clock_now_ns() - begin_ns >= 20000000);
}

/* Half of the time is enough: the timer need not go by the host's clock. */
static void test_naps(void)
{
    const int64_t begin_ns = clock_now_ns();
    for (int i = 0; i < 100; i++)
        clock_nap_ns(100000);
    EXPECT(clock_now_ns() - begin_ns >= 5000000);
}

static void post_semaphore(void *semaphore)
{
    semaphore_post(semaphore);
}

static void test_threads(void)
{
    struct error error;
    struct semaphore *semaphore = NULL;
    struct thread *thread = NULL;
    if (EXPECT(semaphore_create(&semaphore, &error) &&
               thread_start(post_semaphore, semaphore, &thread, &error))) {
        semaphore_wait(semaphore);
        thread_join(thread);
    }
    semaphore_destroy(semaphore);
}

static void test_pinning(struct arena *arena)
{
    struct error error;
    struct cpu_list list;
    EXPECT(cpu_list_parse("8, 0-2,3,10-11", &list, &error) &&
           string_equal(cpu_list_text(arena, &list), "0-3,8,10-11"));
    EXPECT(!machine_check_pin("0,999", &error) && strstr(error.message, "available"));
    EXPECT(!machine_check_pin("two", &error) && strstr(error.message, "not a list"));
    EXPECT(machine_pin("0", &error) && string_equal(machine_affinity(arena), "0"));
}

void test_machine(struct arena *arena)
{
    static const char in_this_program;
    const struct machine machine = machine_describe(arena);
    EXPECT(machine.kernel && string_matches_glob(machine.kernel, "Windows NT *.*.????*.*"));
    EXPECT(machine.name && machine.system && machine.cpu && machine.cpu_count >= 1);
    EXPECT(string_matches_glob(utc_now(arena), "2*-*-*T*:*:*Z"));
    const uint64_t nonce = clock_nonce();
    EXPECT(nonce != clock_nonce());
    EXPECT(string_ends_with(string_or(library_path(arena, &in_this_program), ""), ".exe"));
    test_pauses();
    test_naps();
    test_threads();
    test_pinning(arena);
}
