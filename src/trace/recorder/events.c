#include "trace/recorder/events.h"

#include <string.h>

enum { SLOTS = 4093 };

static struct slot {
    cl_event event;
    uint32_t command;
} slots[SLOTS];

static struct slot *slot_of(cl_event event)
{
    return &slots[(uintptr_t)event % SLOTS];
}

void event_remember(cl_event event, uint32_t command)
{
    *slot_of(event) = (struct slot){event, command};
}

uint32_t event_command(cl_event event)
{
    const struct slot *slot = slot_of(event);
    return slot->event == event ? slot->command : 0;
}

void events_forget(void)
{
    memset(slots, 0, sizeof slots);
}
