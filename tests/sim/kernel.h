#ifndef SIM_KERNEL_H
#define SIM_KERNEL_H

#include "objects.h"

bool kernel_has_all_arguments(cl_kernel kernel);

#endif
