/* An LD_PRELOAD library that raises CLLATENCY_SIM_SIGNAL just when a file is half written. */
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

int fsync(int fd)
{
    const char *number = getenv("CLLATENCY_SIM_SIGNAL");
    if (number && raise((int)strtol(number, NULL, 10)) != 0)
        return -1;
    return fdatasync(fd);
}
