"""PyOpenCL: arithmetic on arrays of 4 MiB, which makes a new array for each operation."""
import numpy
import pyopencl
import pyopencl.array
from loop import option, timed_steps

platform = pyopencl.get_platforms()[option("platform_index")]
context = pyopencl.Context([platform.get_devices()[option("device_index")]])
queue = pyopencl.CommandQueue(context)
ones = pyopencl.array.to_device(queue, numpy.ones(option("items", 1 << 20), numpy.float32))

state = ones
for _ in timed_steps(200, queue.finish):
    halved = state * numpy.float32(0.5)
    state = halved + ones
