"""Histories and fleets."""
import gzip
import json
import os
import random
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from comparing import TRIP, Case, rows, scaled
from harness import device


class History(Case):
    def runs(self, *factors):
        return [self.report(self.gpu(factor=factor)) for factor in factors]

    def test_the_spread_between_runs_widens_the_interval(self):
        new, = self.runs(2)
        steady = self.compare(self.runs(1, 1, 1), new, verdict="regressed")
        self.assert_holds(steady["devices"][0], {
            "base_files": ["base/0.json", "base/1.json", "base/2.json"], "base_processes": 15})
        row = rows(self.compare(self.runs(0.5, 1, 2), new, verdict="inconclusive"))[TRIP]
        self.assertLess(row["ratio_low"], 1)

    def test_mixed_driver_versions_are_refused_with_the_files(self):
        renamed = {"id": "other", "name": "Renamed"}
        for change in ({}, renamed):
            base = [self.report(), self.report(self.gpu(driver_version="2.0", **change))]
            complaint = self.run_compare(base, self.report(), status=2).stderr
            self.assertRegex(complaint, r"  1\.0, .*: base/0.json")
            self.assertRegex(complaint, r"  2\.0, .*: base/1.json")

    def test_other_builds_and_settings_are_not_pooled_either(self):
        settings = self.gpu()["settings"]
        for change in ({"driver_library": "/new/libdriver.so"},
                       {"settings": {**settings, "POCL_AFFINITY": "1"}},
                       {"settings": {**settings, "gpu_scheduling": "on"}}):
            base = [self.report(), self.report(self.gpu(**change))]
            self.assertIn("mixes drivers or settings",
                          self.run_compare(base, self.report(), status=2).stderr)

        # A scheduler gives each job other cores, and other numbers for the same GPU.
        placed = {**settings, "CUDA_VISIBLE_DEVICES": "3", "cpu_affinity": "8-15"}
        self.compare([self.report(), self.report(self.gpu(settings=placed))], self.report(),
                     verdict="unchanged")

    def test_the_latest_run_is_found_whatever_the_offset_of_its_time(self):
        for name, created, factor in (("early", "2031-01-01T09:00:00.5+05:30", 1),
                                      ("late", "2030-12-31T23:00:00-05:00", 3)):
            self.write(name, {**self.report(self.gpu(factor=factor)), "created": created})
        metrics = self.cllatency("report", "late.json", "early.json", "-f", "prometheus").stdout
        self.assertEqual(metrics, self.cllatency("report", "late.json", "-f", "prometheus").stdout)
        self.assertRegex(metrics, r"run_timestamp_seconds\S* 1925006400\n")

    def test_an_unreadable_file_is_named_and_makes_it_incomplete(self):
        base = self.write("base", self.runs(1, 1))
        (self.folder / base / "cut.json").write_text('{"format": "cllatency-report"')
        (self.folder / base / "notes.txt").write_text("not a report")
        same, slower = (self.write(f"new{by}", *self.runs(by)) for by in (1, 5))
        problem, = self.judge("compare", base, same, verdict="inconclusive", status=3)["problems"]
        self.assertIn("cut.json", problem)
        self.assertFalse(self.judge("compare", base, slower, verdict="regressed")["complete"])

    def test_a_report_is_not_part_of_its_own_baseline(self):
        history = self.write("history", self.runs(1) + [
            self.report(self.gpu(factor=5, driver_version="2.0"))])
        (self.folder / "link").symlink_to(history)
        for folder in (history, f"{history}/", f"./{history}", self.folder / history, "link"):
            entry, = self.judge("compare", folder, "history/1.json", verdict="regressed")["devices"]
            self.assertEqual([Path(name).name for name in entry["base_files"]], ["0.json"])

    def test_nor_is_a_copy_of_it(self):
        history = self.write("history", self.runs(1, 5))
        shutil.copy(self.folder / "history/1.json", self.folder / "new.json")
        comparison = self.judge("compare", history, "new.json", verdict="regressed")
        self.assertIn("same report): history/1.json", comparison["notes"][0])
        (self.folder / "before").mkdir()
        shutil.copy(self.folder / "history/0.json", self.folder / "before")
        self.judge("compare", "before", history, verdict="regressed")

    def test_a_report_against_itself_says_so(self):
        name = self.write("only", self.report())
        self.assertIn("Compared with itself", self.cllatency("compare", name, name).stdout)

    def test_a_report_counts_under_any_name(self):
        base = self.write("base", self.report())
        for name in ("Y.JSON", "report", "after.txt", ".hidden.json"):
            new = self.folder / self.write("new", self.runs(5))
            (new / "0.json").rename(new / name)
            self.judge("compare", base, new, verdict="regressed")

    def test_a_copy_counts_once_however_it_is_saved(self):
        base = self.folder / self.write("base", self.runs(1))
        report = {**json.loads((base / "0.json").read_text()), "label": "a copy"}
        (base / "1.json").write_text(json.dumps(report, indent=2, sort_keys=True), "utf-16")
        (base / "2.json").symlink_to("0.json")
        comparison = self.judge("compare", "base", self.write("new", self.report()),
                                verdict="unchanged")
        self.assertEqual(comparison["devices"][0]["base_processes"], 5)
        self.assertIn("counts once): base/1.json, base/2.json", comparison["notes"][0])

    def test_what_may_hide_a_report_is_named_and_makes_it_incomplete(self):
        base, new = self.write("base", self.report()), self.write("new", self.runs(1))
        (self.folder / "new/x.json.gz").write_bytes(gzip.compress(b"{}"))
        (self.folder / "new/gone.json").symlink_to("nowhere")
        os.mkfifo(self.folder / "new/pipe.json")
        problems = self.judge("compare", base, new, verdict="inconclusive", status=3)["problems"]
        self.assertRegex("\n".join(problems),
                         "^cannot read new/gone.json.*\nnew/pipe.json.*\nnew/x.json.gz is compr")

    def test_all_else_is_named_and_changes_nothing(self):
        base, new = self.write("base", self.report()), self.write("new", self.runs(1))
        for name in ("out.json", "out.json", "out.html"):
            self.cllatency("compare", base, new, "-o", f"new/{name}")
        (self.folder / "new/old").mkdir()
        (self.folder / "new/._0.json").write_bytes(b"\0\5\x16\7")
        (self.folder / "new/1.json.partial").write_text(json.dumps(*self.runs(5)))
        notes = " ".join(self.judge("compare", base, new, verdict="unchanged")["notes"])
        for name in set(os.listdir(self.folder / "new")) - {"0.json"}:
            self.assertIn(f"new/{name}", notes)

    def test_simultaneous_writers_never_collide(self):
        self.simulate(device())
        run = ("run", "-e", "launch", "--processes", 1, "-o", "common/deep/", "--samples")
        with ThreadPoolExecutor(6) as pool:
            list(pool.map(lambda samples: self.cllatency(*run, samples), range(10, 16)))
        entry, = self.judge("compare", "common/deep", "common/deep", verdict="unchanged")["devices"]
        self.assertEqual(len(entry["base_files"]), 6)


class Fleet(Case):
    def fleet(self, seed, factor=1, hosts=12, noise=0.02):
        """Its hosts differ by far more than any change looked for."""
        chance = random.Random(seed)
        return [self.report(*(scaled(self.gpu(number), factor * (1 + host), chance, noise)
                              for number in range(2)), host=f"node{host:02}")
                for host in range(hosts)]

    def test_each_device_is_held_against_itself(self):
        comparison = self.compare(self.fleet(1), self.fleet(2)[::-1], "--threshold", 20,
                                  verdict="unchanged")
        model, = comparison["models"]
        self.assert_holds(model, {"name": "Simulated GPU", "hosts": 12, "verdict": "unchanged"})
        self.assertEqual(len(comparison["devices"]), 24)

    def test_the_model_shows_a_change_that_no_single_device_could(self):
        comparison = self.compare(self.fleet(1, hosts=30, noise=0.25),
                                  self.fleet(2, 1.3, hosts=30, noise=0.25), verdict="regressed")
        model, = comparison["models"]
        self.assertEqual(rows(model)[TRIP]["verdict"], "regressed")
        self.assertAlmostEqual(rows(model)[TRIP]["ratio"], 1.3, delta=0.12)
        self.assertNotIn("regressed", {entry["verdict"] for entry in comparison["devices"]})

    def test_one_bad_gpu_is_named(self):
        base, new = self.fleet(1), self.fleet(2)
        scaled(new[7]["devices"][1], 4)
        comparison = self.compare(base, new, verdict="regressed")
        self.assertEqual([(entry["host"], entry["id"]) for entry in comparison["devices"]
                          if entry["verdict"] == "regressed"], [("node07", "gpu-1")])
        self.assertEqual(comparison["models"][0]["verdict"], "unchanged")
        text = self.run_compare(base, new, status=1).stdout
        self.assertIn("0000:01:00.0 on node07: regressed", text)
        self.assertNotIn("node06", text)

    def test_an_interval_far_narrower_than_its_peers_does_not_convict(self):
        base, new = self.fleet(1, noise=0.3), self.fleet(2, noise=0.3)
        base[0], new[0] = (self.report(self.gpu(factor=factor), host="node00")
                           for factor in (1, 1.3))
        self.compare(base[0], new[0], verdict="regressed")
        judged = json.loads(self.run_compare(base, new, "-f", "json", status=None).stdout)
        self.assertEqual(judged["devices"][0]["verdict"], "inconclusive")
        self.assertLess(rows(judged["devices"][0])[TRIP]["judged_low"], 1)

    def test_it_is_named_though_its_name_and_address_are_shared(self):
        base, new = (self.report(self.gpu(1, pci=None), self.gpu(2, factor, pci=None))
                     for factor in (1, 5))
        self.assertIn("(gpu-2) on node: regressed", self.run_compare(base, new, status=1).stdout)

    def test_a_missing_host_is_incomplete_and_a_new_one_is_noted(self):
        whole, short = self.fleet(1, hosts=3, noise=0), self.fleet(1, hosts=2, noise=0)
        comparison = self.compare(whole, short, verdict="inconclusive", status=3)
        self.assertEqual(comparison["problems"], ["the host node02 has no new report"])
        self.assertEqual(comparison["models"], [])
        self.assertIn("node02", self.compare(short, whole, verdict="unchanged")["notes"][0])
