/* Measures what a launch costs on the devices that a program has used, once it has ended. */
#pragma once

#include "model/trace.h"

/* A device that cannot be found or measured is left without costs. */
void costs_measure(struct traced_devices *devices);
