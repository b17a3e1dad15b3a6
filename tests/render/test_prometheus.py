"""--format prometheus, for node_exporter's textfile collector."""
import datetime
import json
import re
import shutil
import subprocess
import unittest

import harness
import saved_reports
from saved_reports import (GPU_REPORT, HOSTILE_SHOWN, empty_report, gpu_report, replicated_result,
                           small_report)

LABEL = r'(\w+)="((?:[^"\\]|\\["\\])*)"'


def report_of_every_kind():
    return small_report(results=[replicated_result("share", 0.5, unit="ratio"),
                                 replicated_result("growth", 4096, unit="bytes"),
                                 replicated_result("gap", -27, observed={"caveat": True})])


class Prometheus(saved_reports.Case):
    def scrape(self, *arguments):
        """Each family's samples, as (labels, value)."""
        families = {}
        for line in self.export("prometheus", *arguments).splitlines():
            if line.startswith("# TYPE"):
                self.assertNotIn(line.split()[2], families)
                family = families[line.split()[2]] = []
            elif not line.startswith("# HELP"):
                self.assertRegex(line, rf"^{list(families)[-1]}{{{LABEL}(,{LABEL})*}} \S+$")
                labels = {name: json.loads(f'"{text}"') for name, text in re.findall(LABEL, line)}
                self.assertNotIn(labels, [known for known, _ in family])
                family.append((labels, float(line.split()[-1])))
        return {name.removeprefix("cllatency_"): samples for name, samples in families.items()}

    def test_it_has_the_primary_medians_and_tails_in_seconds(self):
        families = self.scrape(GPU_REPORT)
        primary = [result for result in harness.results(gpu_report()).values()
                   if result["role"] == "primary"]
        for statistic in ("median", "p99"):
            self.assertEqual(
                {labels["result"]: value for labels, value in families[f"{statistic}_seconds"]},
                {result["id"]: result[statistic] / 1e9 for result in primary})

    def test_a_series_stays_whole_across_an_upgrade_and_has_the_latest_run(self):
        old = small_report(10000, 1, type="cpu", name="pthread-x", settings={"A": "1"})
        new = small_report(20000, 2, type="cpu", name="cpu-x", settings={"A": "1"}, uuid="u",
                           driver_version="7.1")
        (labels, _), = self.scrape(self.save(old))["median_seconds"]
        families = self.scrape(self.save_all([new, old]))
        self.assertEqual(families["median_seconds"], [(labels, 20000 / 1e9)])
        self.assertEqual([labels["driver_version"] for labels, _ in families["device_info"]],
                         ["7.1"])

    def test_each_variant_is_a_series_whatever_else_is_given(self):
        reports = [small_report(day=size, parameters={"novel.size": size}, settings=settings)
                   for size, settings in ((1, {"cpu_affinity": "0"}),
                                          (2, {"cpu_affinity": "0", "A": "x"}))]
        together = self.scrape(self.save_all(reports))["median_seconds"]
        self.assertEqual([labels["variant"] for labels, _ in together],
                         ["A=x,novel.size=2", "novel.size=1"])
        for report in reports:
            self.assertIn(self.scrape(self.save(report))["median_seconds"][0], together)

    def test_a_card_that_took_anothers_slot_gives_no_series_twice(self):
        families = self.scrape(self.save_all([
            small_report(day * 1000, day, name=name, uuid=name, pci="0000:01:00.0")
            for day, name in ((2, "New"), (1, "Old"))]))
        self.assertEqual([value for _, value in families["median_seconds"]], [2000 / 1e9])
        self.assertEqual([labels["name"] for labels, _ in families["device_info"]], ["New"])

    def test_a_failed_run_does_not_pass_for_the_one_before(self):
        failed = small_report(day=2, status="failed")
        failed["devices"][0]["results"] = []
        families = self.scrape(self.save_all([small_report(), failed]))
        self.assertEqual(set(families), {"device_info", "device_ok", "run_timestamp_seconds"})
        self.assertEqual(families["device_ok"][0][1], 0)

    def health(self, *reports):
        """device_ok by key, and the keys that have figures."""
        families = self.scrape(self.save_all(reports, f"f{len(list(self.folder.iterdir()))}"))
        return ({labels.get("key"): value for labels, value in families["device_ok"]},
                {labels["key"] for labels, _ in families.get("median_seconds", [])})

    def test_a_device_that_is_gone_is_not_ok_and_has_no_figures_until_it_is_back(self):
        nights = [small_report(), empty_report(2), small_report(day=3)]
        self.assertEqual(self.health(*nights[:2]), ({"maker-gpu": 0}, set()))
        self.assertEqual(self.health(*nights), ({"maker-gpu": 1}, {"maker-gpu"}))
        self.assertEqual(self.scrape(self.save_all(nights[:2]))["run_timestamp_seconds"][0][1],
                         datetime.datetime.fromisoformat("2026-01-02T03:00:00+00:00").timestamp())

    def test_one_of_two_drivers_is_gone_only_if_the_later_run_asked_for_it(self):
        def rival(day, *selectors, experiment="novel", host=None):
            report = small_report(day=day, name="Other", platform="Rival")
            report["plan"].update(selectors=selectors, experiments=[experiment])
            report["host"]["name"] = host or report["host"]["name"]
            return report

        both = small_report()
        both["devices"] += rival(1)["devices"]
        gone = ({"maker-gpu": 0, "rival-gpu": 1}, {"rival-gpu"})
        there = ({"maker-gpu": 1, "rival-gpu": 1}, {"maker-gpu", "rival-gpu"})
        for later, expected in (([rival(2)], gone), ([rival(2, "gpu")], gone),
                                ([rival(2), rival(3, "other")], gone),
                                ([rival(2, "other")], there), ([rival(2, "1")], there),
                                ([rival(2, experiment="trace")], there),
                                ([rival(2, host="elsewhere")], there)):
            self.assertEqual(self.health(both, *later), expected)

        both["plan"]["selectors"] = ["0", "1"]
        self.assertEqual(self.health(both, rival(2, "0", "1")), gone)

    def test_without_an_earlier_run_the_host_is_not_ok(self):
        self.assertEqual(self.health(empty_report(1)), ({None: 0}, set()))
        self.assertEqual(self.scrape(self.save(empty_report(1)))["device_ok"][0][0],
                         {"host": empty_report(1)["host"]["name"]})
        self.assertEqual(self.health(empty_report(1, devices=small_report()["devices"])),
                         ({None: 0, "maker-gpu": 1}, {"maker-gpu"}))
        self.assertEqual(self.health(empty_report(1), small_report(day=2)),
                         ({"maker-gpu": 1}, {"maker-gpu"}))

    def test_without_a_primary_result_the_secondary_ones_stand_in(self):
        results = [replicated_result(role, 1000, role=role) for role in ("secondary", "info")]
        failed = replicated_result("time", 1000, status="failed")
        samples = self.scrape(self.save(small_report(results=results)))["median_seconds"]
        self.assertEqual([labels["result"] for labels, _ in samples], ["novel.secondary"])
        self.assertNotIn("median_seconds",
                         self.scrape(self.save(small_report(results=[*results, failed]))))

    def test_shares_bytes_negative_times_and_caveats(self):
        families = self.scrape(self.save(report_of_every_kind()))
        self.assertEqual(families["median_bytes"][0][1], 4096)
        self.assertEqual(families["median_ratio"][0][1], 0.5)
        self.assertEqual(families["median_seconds"][0][1], -27 / 1e9)
        self.assertEqual([(labels["result"], value) for labels, value in families["caveat"]],
                         [("novel.gap", 1)])

    def test_the_time_of_the_run(self):
        for time in ("1970-01-01T00:00:00", "2024-02-29T23:59:59", "2100-03-01T01:02:03"):
            families = self.scrape(self.save({**small_report(), "created": f"{time}Z"}))
            self.assertEqual(families["run_timestamp_seconds"][0][1],
                             datetime.datetime.fromisoformat(f"{time}+00:00").timestamp())
        self.assertNotIn("run_timestamp_seconds",
                         self.scrape(self.save({**small_report(), "created": "2026-01"})))

    def test_other_peoples_text_stays_text(self):
        samples = self.scrape(self.save_all(saved_reports.hostile_folder()))["median_seconds"]
        self.assertEqual({labels[name] for labels, _ in samples for name in ("host", "result")},
                         {HOSTILE_SHOWN})
        self.assertIn(f"- {HOSTILE_SHOWN}=2,{HOSTILE_SHOWN}={HOSTILE_SHOWN}\\",
                      [labels["variant"] for labels, _ in samples])

    def test_anonymized_it_names_no_host(self):
        report = small_report()
        report["host"]["name"] = "orchid"
        self.assertIn("orchid", self.export("prometheus", self.save(report)))
        self.assertNotIn("orchid", self.export("prometheus", "--anonymize", self.save(report)))

    @unittest.skipUnless(shutil.which("promtool"), "promtool is not installed")
    def test_promtool_accepts_it(self):
        def check(text):
            return subprocess.run(["promtool", "check", "metrics"], input=text, encoding="utf-8",
                                  capture_output=True, check=False)

        folder = self.save_all([report_of_every_kind(), *saved_reports.hostile_folder()])
        text = self.export("prometheus", GPU_REPORT, folder)
        done = check(text)
        self.assertEqual((done.returncode, done.stdout + done.stderr), (0, ""))
        self.assertNotEqual(check(text.replace("_seconds", "_ns")).returncode, 0)
