/* The state of one loaded copy of the library. */
#ifndef SIM_DRIVER_H
#define SIM_DRIVER_H

#include "objects.h"

struct driver {
    struct config config;
    int64_t process; /* Counts from 1 among those that loaded the driver, if a fault asks. */
    struct _cl_platform_id platforms[MAX_PLATFORMS];
    struct _cl_device_id devices[MAX_DEVICES];
};

/* Reads the configuration on first use. */
struct driver *driver_get(void);

/* Never held during a wait, a callback or a fault. */
void driver_lock(void);
void driver_unlock(void);

/* For a mistake in the test, or in the program under test: prints the message and aborts. */
__attribute__((format(printf, 1, 2))) _Noreturn void die(const char *format, ...);

#endif
