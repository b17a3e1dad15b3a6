/* Event callbacks. They run on the host's own thread: virtual time has no other to wake. */
#ifndef SIM_CALLBACKS_H
#define SIM_CALLBACKS_H

/*
 * Runs the callbacks of events that are complete, and waits for and runs those of events that have
 * been flushed, since after a flush the host may block without another call. Takes the lock.
 */
void callbacks_deliver(void);

#endif
