"""Which of a stack's frames are the user's, in scripts and in C++.

TEST_PYTHONS may list more interpreters, separated by colons. Each is tested like the one that runs
this file."""
import os
import sys

import harness
import tracing
from harness import BUILD, SOURCE

PYTHONS = [sys.executable, *filter(None, os.environ.get("TEST_PYTHONS", "").split(":"))]
RECORDER = BUILD / "src/trace/recorder/libcllatency-layer.so"

PACKAGE = """\
from ctypes import CDLL, byref, c_size_t, c_uint64, c_void_p
cl = CDLL("libOpenCL.so.1")
cl.clCreateContext.restype = cl.clCreateCommandQueue.restype = cl.clCreateBuffer.restype = c_void_p
platform, device, word = c_void_p(), c_void_p(), c_uint64()
cl.clGetPlatformIDs(1, byref(platform), None)
cl.clGetDeviceIDs(platform, c_uint64(0xffffffff), 1, byref(device), None)
context = c_void_p(cl.clCreateContext(None, 1, byref(device), None, None, None))
queue = c_void_p(cl.clCreateCommandQueue(context, device, c_uint64(0), None))
data = c_void_p(cl.clCreateBuffer(context, c_uint64(1), c_size_t(8), None, None))
def write():
    cl.clEnqueueWriteBuffer(queue, data, 0, c_size_t(0), c_size_t(8), byref(word), 0, None, None)
def drain(): cl.clFinish(queue)
def synchronize(): drain()
write()
"""

HEADER = """\
#include <CL/cl.h>
namespace library {
template <class Queue> struct waiter {
    void operator()(Queue queue) { status = clFinish(queue); }
    volatile int status;
};
template <class Queue> int synchronize(Queue queue) { waiter<Queue>()(queue); return 0; }
}
"""

CPP_PROGRAM = """\
#include <library.hpp>
#define _Noreturn
extern "C" {
#include "bare.h"
}
static cl_command_queue queue;
static volatile int calls;
namespace {
void inner_wrapper() { library::synchronize(queue); calls = 1; }
}
__attribute__((noinline)) void middle_wrapper() { inner_wrapper(); calls = 2; }
__attribute__((noinline)) void outer_wrapper() { middle_wrapper(); calls = 3; }
void early() { outer_wrapper(); calls = 4; }
void late() { outer_wrapper(); calls = 5; }
int main(int, char **words)
{
    options_keep(words + 1);
    find_device();
    queue = new_queue(0);
    const launch kernel = new_empty_launch(1, 1);
    enqueue(queue, &kernel, NULL);
    early();
    late();
}
"""


class Case(tracing.Case):
    plays_the_loop = False

    def setUp(self):
        super().setUp()
        if harness.build_option("b_sanitize") != "none":
            self.skipTest("a sanitized layer loads only into a sanitized program")
        self.simulate(harness.device(), virtual_time=False)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def waits(self, command):
        """Each stack that calls clFinish, as the function, line and ownership of its frames."""
        stacks = []
        for site in harness.results(self.trace(command))["trace.call.clFinish"]["sites"]:
            if site["depth"] == 0:
                stacks.append([])
            stacks[-1].append((site["function"], site["line"], site["own"]))
        return stacks


class Python(Case):
    def setUp(self):
        super().setUp()
        self.environment["PYTHONPATH"] = str(self.write("site-packages/gpu.py", PACKAGE).parent)

    def test_every_frame_is_read_as_python_gives_it(self):
        for python in PYTHONS:
            done = self.run_client([python, "-B", SOURCE / "tests/programs/python_stack.py",
                                    tracing.CLIENTS / "libpython-stack.so"])
            self.assertGreater(int(done.stdout), 1000, python)

    def test_the_recorder_calls_nothing_of_pythons_that_locks(self):
        symbols = self.run_client(["nm", "-Du", "--format=just-symbols", RECORDER]).stdout.split()
        self.assertEqual({name for name in symbols if "Py" in name and "_Type" not in name},
                         {"PyGILState_GetThisThreadState", "Py_GetVersion"})

    def test_the_site_is_the_scripts_line_above_its_package(self):
        script = self.write("job.py", "import gpu, threading\n"
                                      "def step():\n"
                                      "    gpu.synchronize()\n"
                                      "step()\n"
                                      "threading.Thread(target=step).start()\n")
        for python in PYTHONS:
            common = [("synchronize", 13, False), ("step", 3, True)]
            self.assertEqual([stack[1:] for stack in self.waits([python, script])],
                             [[*common, ("<module>", 4, True)], common], python)

    def test_without_a_file_of_the_users_it_is_the_packages_line(self):
        stacks = self.waits([sys.executable, "-c", "import gpu; gpu.synchronize()"])
        self.assertEqual(stacks[0][1:], [("drain", 12, False)])

    def test_a_thread_without_a_script_has_no_line(self):
        script = self.write("job.py", "import ctypes, gpu\n"
                                      "c, thread = ctypes.CDLL(None), ctypes.c_void_p()\n"
                                      "c.pthread_create(ctypes.byref(thread), None,"
                                      " gpu.cl.clFinish, gpu.queue)\n"
                                      "c.pthread_join(thread, None)\n")
        for python in PYTHONS:
            stacks = self.waits([python, script])
            self.assertEqual({own for stack in stacks for _, _, own in stack}, {False})

    def test_an_unknown_version_or_a_bad_address_gives_no_line(self):
        """The program poses as an interpreter, whose own frames are never the user's."""
        for version in "3.99.0", "3.12.0":
            source = self.write("pose.c", f'char *Py_GetVersion(void) {{ return "{version}"; }}\n'
                                "void *PyGILState_GetThisThreadState(void) { return (void *)8; }")
            self.run_client(["cc", "-rdynamic", source, tracing.CLIENTS / "libtraced-program.a",
                             "-lOpenCL", "-o", "python"])
            report = self.trace(["./python", "launches=3"])
            self.assertNotIn("sites", harness.results(report)["trace.call.clFinish"])

    def test_odd_names_stay_text_and_are_anonymized(self):
        text = ("import gpu\n"
                "def größte_rose():\n"
                "    gpu.write()\n"
                "    gpu.synchronize()\n"
                "for _ in range(3): größte_rose()\n")
        script = self.write("tulip\n:7 x\t\x1b.py", text)
        report = self.trace([sys.executable, script])
        site = harness.results(report)["trace.call.clFinish"]["sites"][2]
        self.assert_holds(site, {"function": "größte_rose", "line": 4, "offset": None,
                                 "file": f"{self.folder}/tulip\ufffd:7 x\ufffd\ufffd.py"})

        posted = self.cllatency("report", "trace.json", "--anonymize", "-f", "json").stdout
        for secret in "tulip", "_rose", "gpu.py", "synchronize", str(self.folder):
            self.assertNotIn(secret, posted)


class Compiled(Case):
    def waits_with_header_in(self, folder):
        bare = SOURCE / "tests/bench/bare"
        self.run_client(["cc", "-O2", "-g", "-D_GNU_SOURCE", "-DCL_TARGET_OPENCL_VERSION=120",
                         f"-I{bare}", f"-I{self.write(f'{folder}/library.hpp', HEADER).parent}",
                         self.write("program.cpp", CPP_PROGRAM), bare / "device.c",
                         bare / "support.c", "-o", "program", "-lOpenCL", "-lstdc++"])
        return self.waits(["./program"])

    def test_installed_headers_are_passed_over_and_a_wrappers_callers_told_apart(self):
        for name in "bin", "share":
            (self.folder / "prefix" / name).mkdir(parents=True)
        common = [("library::waiter::operator()", 4, False), ("library::synchronize", 7, False),
                  ("inner_wrapper", 9, True), ("middle_wrapper", 11, True)]
        self.assertEqual(self.waits_with_header_in("prefix/include"),
                         [[*common, ("early", 13, True)], [*common, ("late", 14, True)]])

    def test_a_projects_own_headers_are_its_code(self):
        self.assertEqual(self.waits_with_header_in("project/include")[0][0],
                         ("library::waiter::operator()", 4, True))
