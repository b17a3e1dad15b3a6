/* What the preloaded clock library offers the simulated driver. */
#ifndef SIM_VIRTUAL_CLOCK_H
#define SIM_VIRTUAL_CLOCK_H

#include <stdint.h>

struct virtual_clock {
    int64_t (*now_ns)(void);
    void (*advance_to)(int64_t time_ns); /* Never goes back. */
    void (*charge)(int64_t cpu_ns);      /* Beyond the time that passes; negative for a sleep. */
};

/* Stops reads from advancing the clock. Returns NULL in a process that keeps real time. */
const struct virtual_clock *cllatency_sim_clock_attach(void);

#endif
