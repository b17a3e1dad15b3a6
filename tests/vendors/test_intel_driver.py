"""Intel's real GPU driver, in its mode without hardware: its host code and compiler run, and no
kernel does. .dev/vendors.sh runs this."""
import json
import shutil

from harness import SOURCE, Case, findings, results
from report_schema import validate

WITHOUT_HARDWARE = {"NEOReadDebugKeys": "1", "SetCommandStreamReceiver": "1",
                    "ProductFamilyOverride": "tgllp", "AUBDumpCaptureFileName": "/dev/null"}
# Without its slices, cores and units, this GPU would take groups of no items.
ARC = {"ProductFamilyOverride": "dg2", "HardwareInfoOverride": "8x4x16"}
COPY = SOURCE / "docs/examples/workloads/copy.cl"
NOT_SEEN = "the write is not seen while the host spins"
NEED_NO_KERNEL = {"cold.context", "cold.cached.build", "cold.uncached.build", "launch.enqueue",
                  "sync.enqueue_only", "objects.create_kernel", "objects.create_queue"}


class IntelDriver(Case):
    def setUp(self):
        super().setUp()
        self.use_real_drivers("intel")
        self.environment.update(WITHOUT_HARDWARE)

    def test_it_is_listed_as_a_gpu(self):
        entry, = json.loads(self.cllatency("list", "--json").stdout)["devices"]
        self.assert_holds(entry, {"type": "gpu", "simulated": False})
        self.assertEqual(entry["capabilities"]["vendor_id"], 0x8086)

    def sweep_without_kernels(self, *arguments):
        """It does not crash, and gives no figure that needs a kernel."""
        report = self.sweep("--processes", 1, "--samples", 20, "--timeout", 120, *arguments,
                            status=3)
        validate(report)
        self.assertNotRegex(json.dumps(report), "SIG[A-Z]+|sign of life|CL_INVALID")

        with_figures = {name for name, result in results(report).items()
                        if result["status"] == "ok"}
        self.assertLessEqual(with_figures, NEED_NO_KERNEL)
        return report

    def test_a_whole_sweep_of_an_integrated_gpu(self):
        report = self.sweep_without_kernels("-e", "default,contention", "--anonymize")
        self.assertEqual(results(report)["contention.beside_process"]["status"], "untrusted")
        self.assertEqual(results(report)["sync.enqueue_only"]["status"], "ok")
        self.assertIn("have not run", findings(report)["early_return"]["summary"])

        rejected = report["devices"][0]["host_memory"]["rejected"]
        self.assertIn("LSC not supported", rejected["intel_uncached_store"])
        self.assertEqual(rejected["intel_uncached_usm"], NOT_SEEN)

    def test_a_whole_sweep_of_an_arc_gpu(self):
        self.environment.update(ARC)
        rejected = self.sweep_without_kernels()["devices"][0]["host_memory"]["rejected"]
        self.assert_holds(rejected, {"intel_uncached_store": NOT_SEEN,
                                     "intel_uncached_usm": NOT_SEEN})

    def assert_only_enqueue_calls_are_timed(self, *arguments):
        report = self.sweep("--processes", 1, "--samples", 20, "--timeout", 120, *arguments)
        validate(report)
        for name, result in results(report).items():
            self.assertEqual(result["status"], "ok" if name.endswith(".enqueue") else "untrusted")
        self.assertEqual(results(report)["workload.copy.enqueue"]["status"], "ok")

    def test_a_users_kernel(self):
        self.assert_only_enqueue_calls_are_timed("--kernel", COPY, "--global", 1024)

    def test_a_workload_of_two_queues(self):
        """It has no delay kernel, which cannot be calibrated where no kernel runs."""
        launch = {"launch": "copy", "global": [1024], "arguments": {"source": "a", "target": "b"}}
        workload = {"format": "cllatency-workload", "format_version": 1,
                    "buffers": {"a": "4KiB", "b": "4KiB"}, "kernels": {"copy": {"file": "copy.cl"}},
                    "steps": [{"write": "a", "event": "written"}, {"flush": True},
                              {**launch, "queue": 1, "after": ["written"]},
                              {"barrier": True, "queue": 1},
                              {"read": "b", "queue": 1, "blocking": True}]}
        shutil.copy(COPY, self.folder)
        (self.folder / "loop.json").write_text(json.dumps(workload))
        self.assert_only_enqueue_calls_are_timed("--workload", "loop.json")
