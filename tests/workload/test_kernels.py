"""Users' kernels and the C file, on a real driver. Nothing here rests on how fast it is."""
import json
import shutil
import subprocess
import unittest

from harness import results
from workloads import EVERYTHING, EXAMPLES, FINISH, Case, launch, launches, workload

# It crashes unless every argument has arrived, with room for the grid.
CHECKED = """/* kernel void old(void); */
typedef float real;
__kernel __attribute__((reqd_work_group_size(4, 2, 1)))
void work(global float4 *x, real by, int3 v, ulong big, char c, local int *tmp, constant int *k)
{
    const size_t item = get_global_id(1) * get_global_size(0) + get_global_id(0);
    tmp[get_local_id(0)] = k[16383];
    const bool is_right = by == 2.5f && v.z == 3 && big == ULONG_MAX && c == -128 && RADIUS == 3;
    x[is_right ? 2 * item + 1 : -(1L << 42)] += tmp[0];
}
"""
ARGUMENTS = {"by": "float:2.5", "v": "1,2,3", "big": str(2**64 - 1), "c": "-128"}
QUICK = "--processes", 1, "--samples", 4
MINGW = "x86_64-w64-mingw32-gcc"


class RealDriver(Case):
    def setUp(self):
        super().setUp()
        self.use_real_drivers("pocl")
        self.save(CHECKED, "k.cl")


class Kernels(RealDriver):
    def options(self, **changes):
        given = {**ARGUMENTS, **changes}
        return ["--kernel", "k.cl", "--global", "256,128", "--local", "4,2",
                "--build-options=-DRADIUS=3",
                *(f"--arg={name}={value}" for name, value in given.items() if value)]

    def test_it_gets_its_arguments_and_a_report_never_holds_its_source(self):
        self.cllatency("run", *self.options(), *QUICK, "-o", "base.json")
        text = (self.folder / "base.json").read_text()
        self.assertEqual(results(json.loads(text))["workload.work.start_to_end"]["status"], "ok")
        self.assertNotIn("is_right", text)

        self.assertIn("give k.cl again", self.cllatency("check", "base.json", status=2).stderr)
        self.assertIn("holds no source",
                      self.cllatency("report", "base.json", "-f", "c", status=2).stderr)
        posted = self.cllatency("report", "base.json", "--anonymize", "-f", "json").stdout
        self.assertNotRegex(posted, r'k\.cl|RADIUS|2\.5"|"work"|\.work\.|"big"')

        # One process a side is too few for a verdict.
        self.cllatency("check", "base.json", *self.options(), status=3)
        self.save(CHECKED + "// changed", "k.cl")
        self.assertIn("has changed",
                      self.cllatency("check", "base.json", *self.options(), status=2).stderr)

    def test_a_mistake_in_an_argument_is_named(self):
        for changes, words in (({"c": None}, "`char c` of work: it has no value"),
                               ({"c": 128}, "'128' is no char"),
                               ({"v": "1,2"}, "one for each of 3 components"),
                               ({"by": 2.5}, "as in float:2.5"),
                               ({"bye": 1}, "no argument 'bye'; it has x, by, v")):
            with self.subTest(words):
                done = self.cllatency("run", *self.options(**changes), *QUICK, status=2)
                self.assertIn(words, done.stderr)

    def test_a_crash_costs_one_worker(self):
        report = self.sweep(*self.options(c=1), status=3)
        self.assertEqual(report["devices"][0]["status"], "failed")
        self.assertIn("SIGSEGV", report["devices"][0]["reason"])
        self.assertNotIn("failures", report["devices"][0]["reason"])

    def test_a_build_error_shows_the_whole_log(self):
        self.save("kernel void one(void) { first = 1; }\nkernel void two(void) { second = 2; }",
                  "k.cl")
        self.assertIn("it shows one, two",
                      self.cllatency("run", "--kernel", "k.cl", "--global", 1, status=2).stderr)
        done = self.cllatency("run", "--kernel", "k.cl:two", "--global", 1, status=2)
        self.assertRegex(done.stderr, r"(?s)k.cl does not build.*first.*second")

    def test_every_step_and_example_plays(self):
        for path in self.save(workload(**EVERYTHING)), EXAMPLES / "slow-dispatch.json":
            found = results(self.sweep("--workload", path, *QUICK))
            self.assertEqual(found["workload.iteration"]["status"], "ok")


class Reproducer(RealDriver):
    WARNINGS = "-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Werror"

    def write_c(self, content):
        self.cllatency("report", self.save(content), "-o", "loop.c")

    def output_of(self, *command, status=0):
        done = subprocess.run(command, cwd=self.folder, env=self.environment, capture_output=True,
                              encoding="utf-8", timeout=300, check=False)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stdout

    def build_and_run(self, content, status=0):
        self.write_c(content)
        self.output_of("cc", *self.WARNINGS, "-O2", "-pthread", "-o", "loop", "loop.c", "-lOpenCL")
        return self.output_of("./loop", status=status)

    def test_every_step_on_two_threads_and_any_note(self):
        note = 'größe */ "); abort(); // ??/ %s \\'
        steps = [{**step, "thread": thread} for thread in (0, 1) for step in EVERYTHING["steps"]]
        printed = self.build_and_run(workload(**{**EVERYTHING, "steps": steps}, notes=[note]))
        self.assertIn(f"\n{note}\n", printed)
        self.assertRegex(printed, r"One iteration: median [\d.]+ us")

    def test_a_kernel_from_a_file_gets_its_arguments(self):
        def content(**changes):
            grid = {"global": [256, 128], "local": [4, 2]}
            step = launch(arguments={**ARGUMENTS, "x": "big", "tmp": "1KiB", **changes}, **grid)
            return {**launches({"new": "big"}, step, FINISH, file="k.cl", options="-DRADIUS=3"),
                    "buffers": {"big": "1MiB"}}
        self.build_and_run(content())
        self.build_and_run(content(c=1), status=-11)

    def test_it_has_only_the_helpers_that_it_needs(self):
        for step in {"fill": "x"}, launch():
            self.write_c(launches(step))
            self.output_of("cc", *self.WARNINGS, "-c", "loop.c")

    @unittest.skipUnless(shutil.which(MINGW), "MinGW is not installed")
    def test_it_builds_with_mingw(self):
        shutil.copytree("/usr/include/CL", self.folder / "CL")
        for content in workload(**EVERYTHING), launches(launch(**{"global": [8]}), file="k.cl"):
            self.write_c(content)
            self.output_of(MINGW, *self.WARNINGS, "-O2", "-I.", "-c", "loop.c")
