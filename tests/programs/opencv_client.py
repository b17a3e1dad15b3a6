"""Finds edges in some frames with OpenCV's OpenCL paths, and prints a digest of the results."""
import hashlib

import cv2
import numpy

FRAMES = 200

assert cv2.ocl.useOpenCL(), "set OPENCV_OPENCL_DEVICE"
generator = numpy.random.default_rng(1)
digest = hashlib.sha256()

for _ in range(FRAMES):
    frame = cv2.UMat(generator.integers(0, 256, (48, 64, 3), dtype=numpy.uint8))
    grey = cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY)
    edges = cv2.absdiff(grey, cv2.blur(grey, (3, 3)))
    _, mask = cv2.threshold(edges, 40, 255, cv2.THRESH_BINARY)
    digest.update(mask.get().tobytes())

print(digest.hexdigest())
