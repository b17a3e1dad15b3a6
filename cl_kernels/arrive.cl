/* `flag` is in the host's memory, where the host is watching it. */

#ifdef INTEL_UNCACHED_STORE
/* Intel's compiler has this from Xe-HPG on. The last argument passes by both caches. */
void __builtin_IB_lsc_store_global_uint(global uint *base, int offset, uint value, int caching);
#define store(flag, value) __builtin_IB_lsc_store_global_uint((global uint *)(flag), 0, value, 1)
#else
#define store(flag, value) *(flag) = value
#endif

kernel void arrive(volatile global uint *flag)
{
    store(flag, 1);
}

/* A cache that keeps the writes until the kernel ends lets the host see only the second. The
 * counter is volatile so that the loop stays between them, and local so that it evicts nothing. */
kernel void arrive_and_stay(volatile global uint *flag)
{
    volatile local uint rounds;
    store(flag, 1);
    for (rounds = 0; rounds < 8192; rounds++) {
    }
    store(flag, 2);
}
