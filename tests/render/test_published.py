"""What the project shows as measured."""
import json

from harness import SOURCE, Case, findings, results


def published_reports():
    documents = {path: json.loads(path.read_bytes()) for path in (SOURCE / "data").rglob("*.json")}
    return {path: document for path, document in documents.items()
            if document.get("format") == "cllatency-report"}


class Published(Case):
    def test_every_report_in_data_is_readable_and_not_simulated(self):
        self.assertTrue(published_reports())
        for path, report in published_reports().items():
            with self.subTest(path.name):
                self.assertFalse(any(entry["simulated"] for entry in report["devices"]))
                self.assertIn(report["devices"][0]["name"], self.cllatency("report", path).stdout)

    def test_an_nvidia_gpu_has_run_every_experiment(self):
        sweeps = [report for report in published_reports().values()
                  if "NVIDIA" in report["devices"][0]["vendor"]
                  and len(report["plan"]["experiments"]) >= 8]
        self.assertTrue(sweeps)
        for report in sweeps:
            self.assertTrue(report["complete"])
            self.assertEqual(report["devices"][0]["timestamps"]["trust"], "ok")
            self.assertEqual(results(report)["gap.two_queues.kernel"]["status"], "ok")
            self.assertLessEqual({"observer_effect", "idle_penalty"}, set(findings(report)))
            self.assertNotIn("cross_queue_gap", findings(report))
