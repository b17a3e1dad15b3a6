"""Sweeps of real drivers. Nothing here depends on how fast they are."""
import json
import os
import shutil
import subprocess
import unittest
from pathlib import Path

from harness import PROGRAM, Case, results, slow
from report_schema import validate

# One small build of each kernel is most of the cost.
SHORT = ["--processes", 1, "--samples", 50, "--timeout", 120, "--set", "idle.pauses=1ms",
         "--set", "gap.launches=20", "--set", "sync.launches=50", "--set", "grid.groups=1,2,4",
         "--set", "objects.live=10,300", "--set", "soak.duration=100ms"]
EXPERIMENTS = {"cold", "launch", "sync", "observer", "grid", "gap", "pipeline", "idle",
               "transfer", "arguments", "waiting", "objects"}
INTEL_VENDORS = os.environ.get("CLLATENCY_TEST_INTEL_VENDORS")


class RealDrivers(Case):
    def check(self, report):
        """Every experiment gave figures on every device. Returns the devices by platform."""
        validate(report)
        self.assertTrue(report["complete"])
        on_request = {"contention", "soak"} & set(report["plan"]["experiments"])
        for entry in report["devices"]:
            self.assertFalse(entry["simulated"])
            self.assertNotIn("failed", {result["status"] for result in entry["results"]})
            measured = {result["experiment"] for result in entry["results"]
                        if result["status"] == "ok" or result.get("fault") == "early_return"}
            self.assertLessEqual(on_request, measured)
            # Whether a write is seen in time depends on the load, so arrival has a test of its own.
            self.assertEqual(measured - {"arrival"} - on_request,
                             EXPERIMENTS | ({"one_core"} if entry["type"] == "cpu" else set()))
        return {entry["platform"]: entry for entry in report["devices"]}

    def check_sound_stamps(self, entry):
        self.assertEqual(entry["timestamps"]["trust"], "ok", entry["timestamps"])
        self.assertNotIn("early_return", [finding["id"] for finding in entry["findings"]])
        found = {result["id"]: result for result in entry["results"]}
        parts = [found[f"launch.{name}"]["samples"][0] for name in
                 ("queued_to_submit", "submit_to_start", "start_to_end", "outside_stamps")]
        self.assertEqual(list(map(sum, zip(*parts))), found["launch.round_trip"]["samples"][0])

    def check_pocl_and_mesa(self, devices):
        self.check_sound_stamps(devices["Portable Computing Language"])
        self.assertIn("Clover", devices)
        rusticl = devices["rusticl"]
        if rusticl["driver_version"].startswith("22."):
            self.assertEqual(rusticl["timestamps"]["trust"], "unusable")
            statuses = {result["id"]: result["status"] for result in rusticl["results"]}
            self.assert_holds(statuses,
                              {"launch.round_trip": "ok", "launch.start_to_end": "untrusted",
                               "pipeline.flushed.total": "untrusted", "pipeline.async.total": "ok"})
            self.assertIn("early_return", [finding["id"] for finding in rusticl["findings"]])

    def test_one_sweep_measures_pocl_and_both_mesa_drivers(self):
        self.use_real_drivers("pocl", "rusticl", "mesa")
        self.check_pocl_and_mesa(self.check(self.sweep(*SHORT, "-e", "all", "--budget", 600)))

    @slow
    @unittest.skipUnless(INTEL_VENDORS, "CLLATENCY_TEST_INTEL_VENDORS names no vendors folder")
    def test_one_sweep_measures_intels_runtime_too(self):
        self.use_real_drivers("pocl", "rusticl", "mesa")
        for entry in Path(INTEL_VENDORS).glob("intel*.icd"):
            shutil.copy(entry, self.environment["OCL_ICD_VENDORS"])
        devices = self.check(self.sweep("--quick", "--timeout", 120, "-e", "all",
                                        "--set", "soak.duration=1s"))
        self.check_pocl_and_mesa(devices)
        self.check_sound_stamps(devices["Intel(R) OpenCL"])

    def test_pocl_gives_two_devices_for_one_context(self):
        self.use_real_drivers("pocl")
        self.environment["POCL_DEVICES"] = "pthread pthread"
        found = results(self.sweep(*SHORT, "-d", 0, "-e", "contention", "--budget", 600))
        self.assertEqual(found["contention.two_devices"]["count"], 10)
        self.assertGreater(found["contention.two_devices_at_once"]["median"], 0)
        self.assertEqual(found["contention.beside_process"]["count"], 10)

    def measure_arrival(self, memory):
        """On a busy machine the kernel may find no core beside the one that watches. The probe then
        says so, and that is the only reason for which another try is made."""
        for _ in range(30):
            found = results(self.sweep(*SHORT, "-e", "arrival",
                                       "--set", f"arrival.memory={memory}"))
            if found["arrival.seen"]["status"] == "ok":
                return found
            self.assertIn(f"{memory}: the write is not seen while", found["arrival.seen"]["reason"])
        self.fail(f"no write to {memory} was ever seen")

    @unittest.skipUnless(len(os.sched_getaffinity(0)) > 1, "the kernel needs a second core")
    def test_arrival_sees_a_write_on_pocl(self):
        self.use_real_drivers("pocl")
        for memory in ("fine_grain_svm", "mapped_buffer"):
            found = self.measure_arrival(memory)
            seen = found["arrival.seen"]
            self.assertEqual((seen["observed"]["host_memory"], seen["count"]), (memory, 50))
            for enqueue_ns, seen_ns in zip(found["arrival.enqueue"]["samples"][0],
                                           seen["samples"][0], strict=True):
                self.assertLessEqual(enqueue_ns, seen_ns)

    @unittest.skipUnless(shutil.which("oclgrind"), "Oclgrind is not installed")
    def test_the_kernels_are_clean_under_oclgrind(self):
        log = self.folder / "oclgrind.log"
        done = subprocess.run(
            ["oclgrind", "--check-api", "--data-races", "--uninitialized", "--log", log, PROGRAM,
             "run", "-o", "-", *map(str, SHORT), "--samples", "2", "--budget", "600",
             "--set", "launch.warm_up=2", "--set", "gap.launches=4", "--set", "sync.launches=2",
             "--set", "grid.group_size=8", "--set", "gap.group_size=8",
             "--set", "pipeline.steps=write:64,kernel:2:5us,read:64"],
            env=self.environment, capture_output=True, text=True, timeout=300)
        self.assertEqual(done.returncode, 0, done.stderr)
        report = json.loads(done.stdout)
        self.assertIn("Oclgrind", self.check(report))
        self.assertEqual(results(report)["launch.round_trip"]["count"], 2)
        self.assertEqual(log.read_text(), "")
