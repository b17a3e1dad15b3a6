"""The one rule for ways of doing one thing, on the simulated driver."""
import json

from harness import FindingCase, findings


class Faults(FindingCase):
    def test_a_late_callback(self):
        report = self.sweep_device("-e", "waiting,sync", late_callback=18000000)
        finding = self.finding(report, "slow_wait")
        self.assertLessEqual({"waiting.callback.late", "sync.callback"}, set(finding["evidence"]))
        self.assertRegex(finding["advice"], "^Wait with clFinish: 18.0 ms → [0-9.]+ µs here.$")
        self.assertTrue(finding["fault"])

    def test_a_late_callback_is_not_advised_against_a_busy_wait(self):
        report = self.sweep_device("-e", "waiting", late_callback=18000000, busy_wait=1)
        self.assertIn("Nap for", self.finding(report, "busy_wait")["advice"])

    def test_a_slow_fill(self):
        report = self.sweep_device("-e", "transfer", slow_fill=1000000)
        finding = self.finding(report, "slow_transfer")
        self.assertEqual(finding["evidence"], ["transfer.fill.bytes_8", "transfer.copy.bytes_8"])
        self.assertIn("1.01 ms with a fill, against 11.0 µs with a copy", finding["summary"])

    def test_slow_asynchronous_transfers_are_not_blamed_on_the_kernels(self):
        report = self.sweep_device("-e", "pipeline", slow_async=480000)
        self.assertEqual(list(findings(report)), ["slow_async_transfers"])
        self.assertIn("Use blocking transfers",
                      self.finding(report, "slow_async_transfers")["advice"])

    def test_waits_that_are_all_late_are_held_against_the_same_calls_elsewhere(self):
        report = self.sweep_device("-e", "waiting,sync")
        for result in report["devices"][0]["results"]:
            if result["id"].endswith(".late") and result["status"] == "ok":
                result.update(median=1e6, process_medians=[1e6, 1e6])
        (self.folder / "late.json").write_text(json.dumps(report))

        shown = json.loads(self.cllatency("report", "late.json", "-f", "json").stdout)
        finding = self.finding(shown, "slow_wait")
        self.assertIn("1.00 ms with clFinish. The same call takes 13.0 µs in sync.each.",
                      finding["summary"])
        self.assertIn("No other way", finding["advice"])

    def test_a_large_factor_on_a_short_time_is_no_fault(self):
        report = self.sweep_device("-e", "waiting,transfer", late_callback=300000, slow_fill=90000)
        self.assertEqual(findings(report), {})
