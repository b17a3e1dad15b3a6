"""A device against its peers: the references, and the other hosts of a fleet."""
import csv
import io
import json
import random
import subprocess
import sys

import harness
from harness import device, findings
from report_schema import validate
from saved_reports import HOSTILE, Case, gpu_report, replicated_result, small_report

REFERENCES = sorted((harness.SOURCE / "data/references").glob("*.json"))


def of_host(host, median=10000, other=50000, **fields):
    """With a primary result, `novel.time`, and a secondary one, `novel.other`."""
    report = small_report(results=[replicated_result("time", median),
                                   replicated_result("other", other, role="secondary")], **fields)
    report["host"]["name"] = host
    return report


def healthy_fleet(hosts, scatter=0.02, seed=1):
    draw = random.Random(seed)
    return [of_host(f"node{host}", 10000 * draw.lognormvariate(0, scatter))
            for host in range(hosts)]


class Reading(Case):
    def said(self, *arguments):
        return " ".join(self.cllatency("report", *arguments).stdout.split())

    def said_of(self, reports, *arguments):
        name = f"set{len(list(self.folder.iterdir()))}"
        return self.said(self.save_all(reports, name), *arguments)


class InstalledReferences(Reading):
    def test_each_is_a_small_ordinary_report_that_the_build_installs(self):
        self.assertGreater(len(REFERENCES), 0)
        for path in REFERENCES:
            with self.subTest(path.name):
                validate(json.loads(path.read_text()))
                self.assertLess(path.stat().st_size, 100000)
                self.assertNotIn('"samples":[', path.read_text())
                # Each is held against the others of its model. The two of Intel's CPU runtime
                # differ by three times in the gap between kernels.
                if "intel" in path.name:
                    self.assertRegex(self.said(path), r" is not usual, [^:]*: gap\.")
                else:
                    self.assertIn(" is usual in ", self.said(path))
                self.assertTrue((harness.BUILD / "data/references" / path.name).exists())

    def test_what_the_references_share_is_a_tip_but_a_fault_stays_one(self):
        warnings, tips = self.said(self.save(gpu_report())).split("Tips. ")
        self.assertTrue(warnings.startswith("NVIDIA H200 is usual in "))
        self.assertRegex(warnings, r"A fault, which the references have too: .*\[slow_wait\]")
        self.assertIn("[busy_wait]", tips)
        self.assertNotIn("Nap for", tips)
        self.assertIn("Nap for", self.said("report.json", "--verbose"))

    def test_a_finding_is_usual_only_if_it_is_of_the_usual_size(self):
        report = gpu_report()
        findings(report)["idle_penalty"]["time_lost_ns"] *= 100
        marked = findings(json.loads(self.export("json", self.save(report))))
        self.assert_holds({name: finding["usual"] for name, finding in marked.items()},
                          {"busy_wait": True, "idle_penalty": False})

    def test_a_fault_in_another_call_is_not_the_usual_one(self):
        report = gpu_report()
        results = harness.results(report)
        results["waiting.wait_event.late"].update(median=3e7, process_medians=[3e7] * 10)
        self.assertRegex(self.said(self.save(report)), "is not usual.* A fault: .* clWaitForEvents")

    def test_a_busy_host_is_named_in_the_sentence_that_calls_a_device_not_usual(self):
        report = gpu_report()
        harness.results(report)["sync.once"].update(median=3e4, process_medians=[3e4] * 10)
        self.assertNotIn("measure again", self.said(self.save(report)))

        found = report["devices"][0]["findings"]
        found.append({**found[0], "id": "noisy_host", "time_lost_ns": None})
        self.assertRegex(self.said(self.save(report)), "is not usual.*measure again.* cllatency 1")

    def test_another_model_gets_context_and_no_verdict(self):
        report = gpu_report()
        report["devices"][0]["name"] = "NVIDIA H9"
        said = self.said(self.save(report))
        self.assertRegex(said, r"^There is no reference for NVIDIA H9. For context only.*H200")
        self.assertNotRegex(said, "is (not )?usual(,| in)")

        report["devices"][0]["platform"] = "Another"
        marked = findings(json.loads(self.export("json", self.save(report))))
        self.assertEqual({finding["usual"] for finding in marked.values()}, {None})

    def test_a_cpu_reference_holds_only_for_its_cpu(self):
        path = next(path for path in REFERENCES if '"type":"cpu"' in path.read_text())
        for key, value in ("cpu", "Another"), ("cpu_count", 64):
            report = json.loads(path.read_text())
            report["host"][key] = value
            said = self.said(self.save(report))
            self.assertTrue(said.startswith("There is no reference"))
            self.assertNotIn("Tips, ", said)

    def test_a_simulated_device_is_never_held_against_a_real_one(self):
        report = gpu_report()
        report["devices"][0]["simulated"] = True
        self.assertRegex(self.said(self.save(report)), r"^There is no reference for [^.]*\. cllat")

    def test_one_command_makes_a_reference_of_a_fit_sweep(self):
        def add(report):
            return subprocess.run([sys.executable, harness.SOURCE / ".dev/add-reference.py",
                                   self.save(report), "--program", harness.PROGRAM,
                                   "--folder", self.folder / "own"],
                                  env=self.environment, capture_output=True, text=True)

        (self.folder / "own").mkdir()
        report = gpu_report()
        report["host"]["name"] = "secret-host"
        self.assertEqual(add(report).returncode, 0)
        self.assertNotIn("secret-host", (self.folder / "own/nvidia-h200-1.json").read_text())
        self.assertIn("against 1 reference ", self.said("report.json", "--against", "own"))

        report["devices"][0]["simulated"] = True
        self.assertIn("it is simulated", add(report).stderr)


class OwnReferences(Reading):
    def run_against(self, *arguments, **keys):
        self.simulate(device(**{"busy_wait": 1, **keys}))
        return self.cllatency("run", "-e", "launch,sync,waiting", "--processes", 5,
                              "--samples", 100, *arguments).stdout

    def test_a_sweep_with_5_us_more_in_each_enqueue_is_not_usual(self):
        self.run_against("-o", "base.json")
        self.assertIsNone(findings(json.loads((self.folder / "base.json").read_text()))
                          ["busy_wait"]["usual"])

        same = self.run_against("--against", "base.json", "-o", "same.json", enqueue=2200)
        self.assertRegex(same, r"^\[simulated\] Simulated GPU is usual in")
        self.assertIs(findings(json.loads((self.folder / "same.json").read_text()))
                      ["busy_wait"]["usual"], True)

        slow = " ".join(self.run_against("--against", "base.json", enqueue=7000).split())
        self.assertRegex(slow, r"^[^.]* is not usual, against 1 reference .*"
                               r"launch.enqueue is 7.00 µs against 2.00 µs \(×3.50\)")

    def test_nothing_is_called_usual_that_could_not_have_been_odd(self):
        self.save(of_host("a"), "a.json")
        few, other = of_host("b", 90000), of_host("b", 90000)
        for result in few["devices"][0]["results"]:
            del result["process_medians"][2:]
        for result in other["devices"][0]["results"]:
            result["method_version"] = 9

        self.assertRegex(self.said(self.save(few), "--against", "a.json"),
                         "^It takes five processes .* ×9.00")
        self.assertRegex(self.said(self.save(other), "--against", "a.json"), "^No result of Card")

    def test_a_result_whose_processes_disagree_is_odd_only_if_most_of_them_are(self):
        self.save(of_host("a"), "a.json")
        for odd_ns in 10000, 250000:
            for odd_processes, verdict in (6, "is usual"), (8, "is not usual"):
                with self.subTest(odd_ns=odd_ns, odd_processes=odd_processes):
                    report = of_host("b", other=odd_ns)
                    medians = [odd_ns] * odd_processes + [50000] * (10 - odd_processes)
                    harness.results(report)["novel.other"]["process_medians"] = medians
                    self.assertIn(verdict, self.said(self.save(report), "--against", "a.json"))

    def test_a_level_that_many_processes_of_the_reference_had_is_usual(self):
        self.save(of_host("b", other=10000))
        for low_processes, verdict in (4, "is usual"), (1, "is not usual"):
            with self.subTest(low_processes=low_processes):
                reference = of_host("a")
                medians = [10000] * low_processes + [50000] * (10 - low_processes)
                harness.results(reference)["novel.other"]["process_medians"] = medians
                self.save(reference, "a.json")
                self.assertIn(verdict, self.said("report.json", "--against", "a.json"))

    def test_a_report_does_not_vouch_for_itself(self):
        folder = self.save_all([of_host("slow", 20000), of_host("fast")])
        for options in (), ("--anonymize",):
            self.assertIn("is not usual, against 1 reference",
                          self.said(folder / "000.json", "--against", folder, *options))

    def test_references_that_cannot_be_read_stop_a_run_before_it_measures(self):
        folder = self.save_all([of_host("a")])
        (folder / "cut.json").write_text('{"format": "cllatency-report"')
        for path, cause in (folder, "cut.json"), ("nowhere", "nowhere"):
            self.assertRegex(self.cllatency("run", "--against", path, status=2).stderr,
                             f"the references: .*{cause}")

    def test_a_reference_is_never_replaced(self):
        self.save(of_host("a"), "a.json")
        self.assertIn("would replace the input",
                      self.cllatency("run", "--against", "a.json", "-o", "a.json", status=2).stderr)


class Fleet(Reading):
    def test_the_odd_host_is_named_first_and_all_fits_a_screen(self):
        folder = self.save_all([*healthy_fleet(39), of_host("slow", 13000)])
        lines = self.cllatency("report", folder).stdout.splitlines()
        self.assertEqual(lines[0], "1 of 40 hosts is odd: slow.")
        self.assertRegex(lines[1], r"slow \(Card.*novel.time is 13.0 µs against .* \(×1.3")
        self.assertLess(len(lines), 20)
        self.assertEqual(self.said(folder, "--verbose").count(" · 2026-01-01T"), 40)

    def test_healthy_fleets_name_nobody_however_they_scatter(self):
        for hosts, scatter in (5, 0.05), (12, 0.08), (25, 0.02), (60, 0.1), (60, 0.25):
            with self.subTest(hosts=hosts, scatter=scatter):
                self.assertRegex(self.said_of(healthy_fleet(hosts, scatter, seed=hosts)),
                                 f"^None of {hosts} hosts is odd")

    def test_odd_hosts_do_not_hide_each_other(self):
        for healthy, slow in (4, 1), (8, 2), (32, 8):
            reports = healthy_fleet(healthy) + [of_host(f"slow{i}", 18000) for i in range(slow)]
            self.assertRegex(self.said_of(reports),
                             f"^{slow} of {healthy + slow} hosts .* odd: slow")

    def test_the_devices_of_one_host_count_once_among_the_peers(self):
        slow = of_host("slow", 18000)
        slow["devices"] = [{**slow["devices"][0], "id": f"card-{i}"} for i in range(8)]
        self.assertRegex(self.said_of([*healthy_fleet(4), slow]), "^1 of 5 hosts is odd: slow.")

    def test_another_result_must_have_doubled(self):
        fleet = healthy_fleet(30)
        self.assertRegex(self.said_of([*fleet, of_host("x", other=80000)]), "^None")
        self.assertIn("novel.other is 150 µs", self.said_of([*fleet, of_host("x", other=150000)]))

    def test_models_are_not_each_others_peers(self):
        said = self.said_of([*healthy_fleet(6), of_host("old", 90000, name="Old Card")])
        self.assertRegex(said, "^None of 7 hosts is odd. 1 of 7 devices could not be held against")
        self.assertIn("Old Card 1 device on 1 host", said)

    def test_lasting_steps_follow_the_odd_hosts(self):
        reports = [of_host(f"node{host}", 20000 if host == 2 and day > 4 else 10000, day=day,
                           driver_version="2.0" if host == 2 and day > 4 else "1.0")
                   for host in range(5) for day in range(1, 9)]
        self.assertRegex(self.said_of(reports),
                         "odd: node2.* Lasting steps node2 .* since 2026-01-05: novel.time: "
                         "10.0 µs → 20.0 µs.*Driver changed: 1.0 → 2.0.* medians")

    def test_a_fleet_that_is_slow_throughout_is_told_by_the_references(self):
        self.save(of_host("reference", 4000), "reference.json")
        self.assertIn("Against 1 reference, 0 of 6 are usual",
                      self.said_of(healthy_fleet(6), "--against", "reference.json"))

    def test_the_page_and_the_exports(self):
        folder = self.save_all([*healthy_fleet(9, scatter=0), of_host(HOSTILE, 20000)])
        page = self.export("html", folder)
        self.assertRegex(page, r'data-chart="fleet".*<text class="value"[^>]*>=1\+1')
        self.assertNotIn("<script>alert", page)

        rows = csv.DictReader(io.StringIO(self.export("csv", folder)))
        ratios = [row["fleet_ratio"] for row in rows if row["id"] == "novel.time"]
        self.assertEqual(ratios, ["1"] * 9 + ["2"])
        metrics = self.export("prometheus", folder)
        self.assertRegex(metrics, r'cllatency_fleet_ratio{.*host="=1.*result="novel.time".*} 2\n')
        self.assertRegex(metrics, r'cllatency_fleet_odd_results{.*host="node0".*} 0\n')


class LongHistories(Reading):
    def history(self, name, days, order=1):
        """`novel.other` was ten times as slow until the last 50 runs."""
        reports = [of_host("a", other=50000 if day >= days - 50 else 500000) for day in range(days)]
        for day, report in enumerate(reports):
            report["created"] = f"{2000 + day}-01-01T00:00:00Z"
        return self.save_all(reports[::order], name)

    def test_old_runs_count_only_for_primary_results_in_whatever_order_they_are_read(self):
        self.save(of_host("a"), "new.json")
        for name, order in ("forwards", 1), ("backwards", -1):
            folder = self.history(name, 120, order)
            done = self.cllatency("compare", folder, "new.json", "-f", "json")
            (compared,) = json.loads(done.stdout)["devices"]
            self.assertEqual(len(compared["base_files"]), 120)
            self.assertEqual({result["base"] for result in compared["results"]
                              if result["statistic"] == "median"}, {10000, 50000})

    def test_the_latest_run_is_whole_on_a_page_and_every_run_in_a_table(self):
        folder = self.history("history", 30)
        latest = json.loads((folder / "029.json").read_text())
        latest["devices"][0]["results"][1]["samples"] = [list(range(49900, 50100))]
        self.save(latest, "history/029.json")

        self.assertIn('data-chart="histogram"', self.export("html", folder))
        self.assertEqual(self.export("csv", folder).count("novel.other"), 30)
