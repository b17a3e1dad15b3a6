"""Intel's real GPU driver, in its mode without hardware: its host code and compiler run, and no
kernel does. .dev/vendors.sh runs this."""
import json

from harness import Case, findings, results
from report_schema import validate

WITHOUT_HARDWARE = {"NEOReadDebugKeys": "1", "SetCommandStreamReceiver": "1",
                    "ProductFamilyOverride": "tgllp", "AUBDumpCaptureFileName": "/dev/null"}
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

    def test_a_sweep_does_not_crash_and_gives_no_figure_that_needs_a_kernel(self):
        report = self.sweep("--processes", 1, "--samples", 20, "--timeout", 120, status=3)
        validate(report)
        self.assertNotRegex(json.dumps(report), "SIG[A-Z]+|sign of life")

        with_figures = {name for name, result in results(report).items()
                        if result["status"] == "ok"}
        self.assertIn("sync.enqueue_only", with_figures)
        self.assertLessEqual(with_figures, NEED_NO_KERNEL)
        self.assertIn("have not run", findings(report)["early_return"]["summary"])
