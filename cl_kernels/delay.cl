/* Keeps the device busy for a while. Built with one of the DELAY_CLOCK_ macros. */

#if defined(DELAY_CLOCK_GLOBALTIMER)
ulong read_clock(void)
{
    ulong now;
    __asm__ __volatile__("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}
#elif defined(DELAY_CLOCK_AMD_REALTIME)
#if !__has_builtin(__builtin_amdgcn_s_memrealtime)
#error "this GPU has no s_memrealtime"
#endif
#define read_clock() __builtin_amdgcn_s_memrealtime()
#elif defined(DELAY_CLOCK_AMD_SENDMSG)
#define MESSAGE_GET_REALTIME 0x83
#define read_clock() __builtin_amdgcn_s_sendmsg_rtnl(MESSAGE_GET_REALTIME)
#elif defined(DELAY_CLOCK_KHR_KERNEL_CLOCK)
#define read_clock() clock_read_device()
#elif defined(DELAY_CLOCK_STEADY_COUNTER)
#define read_clock() __builtin_readsteadycounter()
#elif defined(DELAY_CLOCK_CYCLE_COUNTER)
#define read_clock() __builtin_readcyclecounter()
#elif defined(DELAY_CLOCK_INTEL_CYCLE_COUNTER)
ulong __attribute__((overloadable)) intel_get_cycle_counter(void);
#define read_clock() intel_get_cycle_counter()
#endif

/* A long body, because llvmpipe ends any loop after 65535 rounds. */
#define MIX(state) state = (state ^ (state >> 15)) * 0x2C1B3C6Du
#define FOUR_TIMES(statement) statement; statement; statement; statement

/* One item spins, so the duration does not depend on the size of the launch.
 * It stops at `max_spins` whatever the clock does. */
kernel void delay(global ulong *readings, uint slot, ulong ticks, ulong max_spins)
{
    if (get_global_id(0) != 0)
        return;
    ulong spins = 0;
    uint state = slot + 1;
#ifdef DELAY_CLOCK_LOOP
    const ulong start = 0;
    const ulong now = 0;
    for (; spins < max_spins; spins++) {
        FOUR_TIMES(FOUR_TIMES(FOUR_TIMES(MIX(state))));
    }
#else
    const ulong start = read_clock();
    ulong now = start;
    for (; spins < max_spins && now - start < ticks; spins++)
        now = read_clock();
#endif
    readings[4 * slot] = start;
    readings[4 * slot + 1] = now;
    readings[4 * slot + 2] = spins;
    readings[4 * slot + 3] = state; /* Or the compiler would drop the loop. */
}
