"""The time until a kernel runs, by its write to host memory."""
import json

from comparing import Case, verdicts
from harness import device, findings, medians, results

FIGURES = {"arrival.seen": 7500, "arrival.enqueue": 2000, "arrival.seen_to_finish": 5500,
           "arrival.seen_profiled": 7500}
INTEL = {"vendor_id": "0x8086"}
CACHED = "the write is seen only once the kernel has ended"


class Arrival(Case):
    def test_each_vendors_memory_gives_the_same_figures(self):
        kinds = {"svm": "fine_grain_svm", "usm": "intel_host_usm", "nvidia": "nvidia_host_buffer",
                 "mapped": "mapped_buffer"}
        for setting, kind in kinds.items():
            with self.subTest(kind):
                report = self.sweep_device("-e", "arrival", host_memory=setting)
                self.assertEqual(medians(report), FIGURES)
                seen = results(report)["arrival.seen"]
                self.assert_holds(seen, {"role": "primary", "clock": "host", "count": 2000})
                self.assertEqual(seen["observed"], {"host_memory": kind})

    def test_memory_that_shows_the_write_only_at_the_kernels_end_is_passed_over(self):
        for keys, kind, rejected in (
                ({"host_memory": "rocm"}, "amd_host_buffer", {"fine_grain_svm": CACHED}),
                ({"host_memory": "xe_hpg", **INTEL}, "intel_uncached_store", {}),
                ({"host_memory": "xe_lp", **INTEL}, "intel_uncached_usm",
                 {"amd_host_buffer": None})):
            with self.subTest(kind):
                report = self.sweep_device("-e", "arrival", **keys)
                self.assertEqual(medians(report), FIGURES)
                found = report["devices"][0]["host_memory"]
                self.assertEqual(found["kind"], kind)
                self.assert_holds(found["rejected"], rejected)

    def test_where_all_memory_is_cached_there_is_no_figure(self):
        for kind, chosen, keys in (
                ("fine_grain_svm", "auto", {"host_memory": "pal", "driver_version": "1 (PAL,LC)"}),
                ("intel_host_usm", "intel_host_usm", {"host_memory": "xe_hpg", **INTEL})):
            with self.subTest(kind):
                report = self.sweep_device("-e", "arrival", "--set", f"arrival.memory={chosen}",
                                           **keys)
                seen = results(report)["arrival.seen"]
                self.assert_holds(seen, {"status": "unsupported", "median": None})
                self.assertIn(f"{kind}: {CACHED}", seen["reason"])

    def test_it_needs_no_stamps_and_pays_for_no_profiling(self):
        report = self.sweep_device("-e", "arrival", stamp_fault="zero", profiling_event=10000)
        self.assert_holds(medians(report), {"arrival.seen": 7500, "arrival.seen_profiled": 12000})

    def test_a_driver_that_holds_commands_is_flushed(self):
        report = self.sweep_device("-e", "arrival", needs_flush=1)
        self.assertEqual(medians(report)["arrival.seen"], 2000 + 7500)

    def test_where_no_write_is_seen_it_says_why_and_nothing_fails(self):
        report = self.sweep_device("-e", "arrival,launch", host_memory="none")
        seen = results(report)["arrival.seen"]
        self.assertEqual(seen["status"], "unsupported")
        self.assertIn("mapped_buffer: the write is not seen while the host spins", seen["reason"])
        self.assertIn("no fine-grain SVM", seen["reason"])
        self.assertEqual(report["devices"][0]["status"], "ok")

    def test_a_kind_of_memory_that_kills_its_probe_is_merely_not_used(self):
        report = self.sweep_device("-e", "arrival", host_memory="mapped",
                                   fault="clEnqueueMapBuffer crash")
        self.assertRegex(results(report)["arrival.seen"]["reason"], "mapped_buffer: .*SIGSEGV")
        self.assertTrue(report["complete"])

    def test_a_named_kind_is_the_only_one_tried(self):
        report = self.sweep_device("-e", "arrival", "--set", "arrival.memory=intel_host_usm")
        self.assertRegex(results(report)["arrival.seen"]["reason"],
                         r"\(intel_host_usm: the device lacks cl_intel_unified_shared_memory\)$")

    def test_it_shows_slow_dispatch_without_stamps(self):
        report = self.sweep_device("-e", "arrival,launch", stamp_fault="zero",
                                   submit_to_start=79000)
        self.assertIn("82.5 µs until its kernel runs", findings(report)["slow_dispatch"]["summary"])

    def test_a_probe_that_a_busy_host_kept_from_seeing_it_is_no_regression(self):
        base, new = self.measure("-e", "arrival"), self.measure("-e", "arrival", host_memory="none")
        comparison = self.compare(base, new, verdict="unchanged")
        self.assertEqual(verdicts(comparison)["arrival.seen"], "not_compared")

    def test_it_leads_every_view(self):
        self.simulate(device(name="One") + device(name="Two", submit_to_start=6000))
        (self.folder / "report.json").write_text(json.dumps(self.sweep("--quick")))
        text, markdown, page = (self.cllatency("report", "report.json", "-f", form).stdout
                                for form in ("text", "markdown", "html"))

        self.assertRegex(text, r"Medians +until it runs +round trip.*\n.*One +7.50 µs +13.0 µs")
        self.assertRegex(text, r"no profiling .*\n +until it runs +9.50 µs.*\n +A profiled copy")
        self.assertRegex(markdown, r"no profiling .*\n.*\n\| until it runs \| 7.50 µs \|")
        self.assertRegex(page, r">7.50 µs</a> from the enqueue call to a running kernel")
        self.assertLess(page.index("When does a kernel really"), page.index("Where does one"))
