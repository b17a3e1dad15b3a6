"""Uses PyOpenCL's own kernels, and one that counts its launches on the device."""
import numpy
import pyopencl
import pyopencl.array

queue = pyopencl.CommandQueue(pyopencl.Context(pyopencl.get_platforms()[0].get_devices()))
source = "kernel void tally(global int *count) { ++*count; }"
tally = pyopencl.Program(queue.context, source).build().tally
count = pyopencl.array.to_device(queue, numpy.zeros(1, numpy.int32))
for _ in range(37):
    tally(queue, (1,), None, count.data).wait()
total = count
for _ in range(5):
    total = total + count
print(count.get()[0], total.get()[0], queue.properties)
