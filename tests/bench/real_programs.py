"""Loops on other people's libraries, from tests/programs/real, as far as those are installed.

Each takes `steps=N` and prints `loop_ns N`, as the twins do. Python libraries are looked for in the
interpreters that BENCH_PYTHONS lists, separated by colons, or else in the python3 on PATH.
"""

import os
import shutil
import subprocess

from benchlib import ROOT, execute
from tracelib import device_words

SOURCES = ROOT / "tests/programs/real"
SCRIPTS = {"openmm": "openmm_particles.py", "pyopencl": "pyopencl_arrays.py",
           "tinygrad": "tinygrad_training.py"}
# The source, a header that shows whether the library is installed, and what to link.
COMPILED = {"clblast": ("clblast_products.c", "clblast_c.h", ["-lclblast"]),
            "viennacl": ("viennacl_solver.cpp", "viennacl/version.hpp", ["-lstdc++", "-lm"])}
FLAGS = ["-O2", "-g", "-D_GNU_SOURCE", "-DCL_TARGET_OPENCL_VERSION=120"]


def succeeds(*command):
    return shutil.which(command[0]) and subprocess.run(
        command, capture_output=True, check=False).returncode == 0


def python_with(module):
    pythons = os.environ.get("BENCH_PYTHONS", "python3").split(":")
    return next((python for python in pythons if succeeds(python, "-c", f"import {module}")), None)


def compiled(name, folder):
    """The program's path, or None without its library. It is built again when it is outdated."""
    source, header, libraries = COMPILED[name]
    if not succeeds("c++", "-E", "-x", "c++", "-include", header, os.devnull):
        return None

    sources = [SOURCES / source, *(ROOT / "tests/bench/bare" / part
                                   for part in ("device.c", "support.c"))]
    program = folder / sources[0].stem
    if not program.exists() or any(path.stat().st_mtime > program.stat().st_mtime
                                   for path in sources):
        execute(["cc", *FLAGS, *sources, "-o", program, *libraries, "-lOpenCL"])
    return program


def command(programs, device, name):
    """The program's command line, or None if it cannot run on the device."""
    if name in COMPILED:
        program = compiled(name, programs.build)
        return program and [program, *device_words(device)]

    position = programs.bare(device, {"experiments": "position"})
    python = python_with(name)
    if not python or (name == "tinygrad" and position["platform_index"] > 0):
        return None

    indices = [f"{key}={int(position[key])}" for key in ("platform_index", "device_index")]
    return [python, "-B", SOURCES / SCRIPTS[name], *indices]
