/* The host's clock on Windows. */
#include "base/os/clock.h"

#include "base/os/win32/system.h"

int64_t clock_now_ns(void)
{
    /* Neither call can fail since Windows XP. */
    LARGE_INTEGER ticks;
    LARGE_INTEGER rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return ticks.QuadPart / rate.QuadPart * (int64_t)NS_PER_S +
           ticks.QuadPart % rate.QuadPart * (int64_t)NS_PER_S / rate.QuadPart;
}

/* Windows 10 before 1803 has only Sleep, which wakes on the system's tick of 15.6 ms. */
static bool wait_on_precise_timer(int64_t duration_ns)
{
    enum { HIGH_RESOLUTION = 2 };
    HANDLE timer = CreateWaitableTimerExW(NULL, NULL, HIGH_RESOLUTION, TIMER_ALL_ACCESS);
    const LARGE_INTEGER due = {.QuadPart = -(duration_ns / 100)};
    const bool has_waited = timer && SetWaitableTimer(timer, &due, 0, NULL, NULL, FALSE) &&
                            WaitForSingleObject(timer, INFINITE) == WAIT_OBJECT_0;
    handle_close(&timer);
    return has_waited;
}

/* Even the best timer wakes about half a millisecond late, so the end is spent spinning.
 * timeBeginPeriod is avoided: it would change the driver's own waits. */
void clock_sleep_ns(int64_t duration_ns)
{
    const int64_t spin_ns = 1000000;
    const int64_t tick_ns = 16000000;
    const int64_t deadline_ns = clock_now_ns() + duration_ns;
    const int64_t asleep_ns = duration_ns - spin_ns;
    if (asleep_ns > 0 && !wait_on_precise_timer(asleep_ns) && asleep_ns > tick_ns)
        Sleep((DWORD)((asleep_ns - tick_ns) / 1000000));
    while (clock_now_ns() < deadline_ns)
        YieldProcessor();
}

void clock_nap_ns(int64_t duration_ns)
{
    if (!wait_on_precise_timer(duration_ns))
        Sleep((DWORD)(1 + duration_ns / 1000000));
}

uint64_t clock_nonce(void)
{
    /* The counter moves in steps of 100 ns, within which a second call could come. */
    const int64_t entered_ns = clock_now_ns();
    while (clock_now_ns() == entered_ns)
        YieldProcessor();
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    const uint64_t caller = (uint64_t)GetCurrentThreadId() << 40 ^ (uint64_t)now.dwHighDateTime
                                                                       << 20;
    const uint64_t mixed = ((uint64_t)entered_ns ^ caller) * UINT64_C(0x9E3779B97F4A7C15);
    return mixed ^ mixed >> 32;
}
