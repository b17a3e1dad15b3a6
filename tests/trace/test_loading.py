"""A program runs under `trace` as it does without, however it finds OpenCL and under any loader."""
import os
import shutil
import subprocess
from pathlib import Path

import tracing
from harness import BUILD, PROGRAM, build_option, device, findings, results
from tracing import CLIENTS, LOADERS, counts, notes

SANITIZED = build_option("b_sanitize") != "none"


class Case(tracing.Case):
    plays_the_loop = False

    def setUp(self):
        super().setUp()
        self.simulate(device(), virtual_time=False)

    def drivers(self):
        return sorted(map(str, Path(self.environment["OCL_ICD_VENDORS"]).glob("*.so")))

    def assert_unnoticed_and_recorded(self, command):
        untraced = self.run_client(command)
        report = self.trace(command)
        self.assertEqual(self.done.stdout, untraced.stdout)
        stamped = results(report)["trace.write-buffer.start_to_end"]["count"]
        self.assertEqual((counts(report)["write-buffer"], stamped), (20, 20))

    def opener(self, *way, name="opener"):
        return [*self.client(name), *way]


class Ways(Case):
    def test_every_way_under_every_loader(self):
        ways = {way: self.opener(way)
                for way in ("local", "global", "deep", "reopens", "extension", "child")}
        ways["linked"] = self.opener("present", name="opener-linked")
        ways["forwarded"] = self.opener("present", name="opener-forwarded")
        ways["preloaded"] = ["env", "LD_PRELOAD=libOpenCL.so.1", *self.opener("present")]
        if SANITIZED:  # Its runtime refuses RTLD_DEEPBIND.
            del ways["deep"]

        for loader, prefix in LOADERS.items():
            for way, command in ways.items():
                with self.subTest(loader=loader, way=way):
                    self.assert_unnoticed_and_recorded(prefix + command)

    def test_a_module_that_brings_the_loader(self):
        command = self.opener("module", CLIENTS / "libtraced-module.so", "launches=20")
        for loader, prefix in LOADERS.items():
            with self.subTest(loader):
                report = self.trace(prefix + command)
                self.assertEqual(results(report)["trace.step_on.start_to_end"]["count"], 20)

    def test_a_loader_that_is_linked_statically_and_ignores_layers(self):
        self.simulate(device(name="First"), device(name="Second"), virtual_time=False)
        self.environment["OCL_ICD_FILENAMES"] = ":".join(self.drivers())
        self.assert_unnoticed_and_recorded(self.opener("present", name="opener-static"))
        self.assertIn("platforms: 2", self.done.stdout)

    def test_a_child_keeps_the_driver_that_a_loader_leaves_it(self):
        self.simulate(device(name="First"), device(name="Second"), virtual_time=False)
        self.environment["OCL_ICD_FILENAMES"] = ":".join(self.drivers())
        self.environment["OCL_ICD_VENDORS"] = self.vendors()
        shutil.copy(CLIENTS / "libplain-loader.so", self.folder / "libOpenCL.so.1")
        self.assert_unnoticed_and_recorded(
            ["env", f"LD_LIBRARY_PATH={self.folder}", *self.opener("child")])
        self.assertRegex(self.done.stdout, r"(?s)platforms: 2.*platforms: 1")

    def test_a_second_loader_as_a_python_wheel_brings(self):
        listing = self.run_client(["ldd", CLIENTS / "opener-linked"]).stdout
        system = next(line.split()[2] for line in listing.splitlines() if "libOpenCL" in line)
        shutil.copy(system, self.folder / "libOpenCL-0123.so.1")
        self.assert_unnoticed_and_recorded(self.opener("beside", "./libOpenCL-0123.so.1"))

    def test_a_driver_whose_name_is_like_a_loaders(self):
        driver = Path(self.drivers()[0])
        renamed = driver.rename(driver.with_name("libOpenCL_vendor.so.1"))
        Path(f"{driver}.conf").rename(f"{renamed}.conf")
        driver.with_suffix(".icd").write_text(f"{renamed}\n")
        for loader, prefix in LOADERS.items():
            with self.subTest(loader):
                self.assert_unnoticed_and_recorded(prefix + self.opener("local"))

    def test_a_queue_that_cannot_be_profiled_is_not_the_drivers_fault(self):
        report = self.trace(self.opener("unknown"))
        self.assertEqual(counts(report)["write-buffer"], 20)
        self.assertIn("could not turn profiling on", notes(report))
        self.assertNotIn("bad_timestamps", findings(report))
        self.assertNotIn("stamps unusable", self.said())


class Footprint(Case):
    def test_a_program_without_opencl_gets_no_library(self):
        command = ["sh", "-c", 'echo "$LD_PRELOAD"; grep -c cllatency- /proc/$$/maps; true']
        self.assertEqual(self.cllatency("trace", *command, status=3).stdout, "\n0\n")

    def test_the_recorder_brings_no_loader_and_no_names_of_its_own(self):
        layer = BUILD / "src/trace/recorder/libcllatency-layer.so"
        self.assertNotIn("libOpenCL", self.run_client(["readelf", "-d", layer]).stdout)
        symbols = self.run_client(["nm", "-D", "--defined-only", "-j", layer]).stdout.split()
        self.assertEqual([name for name in symbols if not name.startswith("_")],
                         ["clGetExtensionFunctionAddress", "clGetLayerInfo", "clInitLayer",
                          "clInitLayerWithProperties"])

    def test_sigkill_leaves_no_spool(self):
        script = '"$@"; echo ready; sleep 600'
        for kill in os.kill, os.killpg:
            with subprocess.Popen([PROGRAM, "trace", "sh", "-c", script, "sh", *self.client()],
                                  env=self.environment, stdout=subprocess.PIPE,
                                  start_new_session=True) as tracer:
                tracer.stdout.readline()
                self.assertTrue(list(self.temporary.glob("cllatency-*/*.spool")))
                kill(tracer.pid, 9)
                self.wait_until(lambda: not list(self.temporary.glob("cllatency-*")))
                os.killpg(tracer.pid, 9)  # The unreaped tracer still holds the group's number.
