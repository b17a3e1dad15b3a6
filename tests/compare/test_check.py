"""`check`: a baseline's plan, repeated until the comparison is settled."""
import json
import os
import random
import subprocess
import threading
from pathlib import Path

from comparing import PLAN, SLOW, TRIP, Measuring, scaled, verdicts
from harness import PROGRAM, SOURCE, device, medians


class Check(Measuring):
    def check(self, *options, verdict, status=None, **keys):
        base = self.write("base", self.measure())
        self.simulate(device(**keys))
        return self.judge("check", base, "--save", "kept/", *options, verdict=verdict,
                          status=status)

    def test_it_repeats_the_plan_and_not_the_environment(self):
        base = self.measure("--set", "launch.items=64")
        base["devices"][0]["settings"]["POCL_AFFINITY"] = "1"
        self.simulate(device())
        self.environment.pop("POCL_AFFINITY", None)
        comparison = self.judge("check", self.write("base", base), "--save", "now.json",
                                "--label", "again", verdict="unchanged")
        self.assertIn({"key": "POCL_AFFINITY", "base": "1", "new": None},
                      comparison["devices"][0]["changed"])
        now, = self.saved("now.json")
        self.assertEqual((now["plan"], now["label"]), (base["plan"], "again"))

    def test_a_pass_is_measured_once(self):
        self.check(verdict="unchanged")
        self.assertEqual(len(self.saved("kept/*")), 1)

    def test_a_regression_is_measured_twice(self):
        self.check(verdict="regressed", **SLOW)
        self.assertEqual([medians(report)[TRIP] for report in self.saved("kept/*")], [409000] * 2)

    def check_changing_driver(self, first, later, *options):
        """The driver's configuration is a pipe, which says `first` until `check` measures again.
        Gives the exit status and the comparison, once `compare` has agreed with them."""
        base = self.write("base", self.measure())
        self.simulate(later)
        path = Path(self.environment["OCL_ICD_VENDORS"], "sim0.so.conf")
        lasting = path.rename(self.folder / "later.conf")
        os.mkfifo(path)
        log = self.folder / "log"

        def serve():
            while path.is_fifo():
                with path.open("w") as pipe:
                    is_later = "measuring again" in log.read_text()
                    os.mkfifo(self.folder / "next")
                    (lasting if is_later else self.folder / "next").replace(path)
                    pipe.write(later if is_later else first)

        with log.open("w") as errors:
            threading.Thread(target=serve, daemon=True).start()
            command = [PROGRAM, "check", base, "--save", "kept/", "-f", "json", *options]
            done = subprocess.run(command, cwd=self.folder, env=self.environment,
                                  stdout=subprocess.PIPE, stderr=errors, check=False)
        comparison = json.loads(done.stdout)
        self.judge("compare", base, self.write("new", self.saved("kept/*")),
                   verdict=comparison["verdict"], status=done.returncode)
        return done.returncode, comparison

    def test_a_regression_that_does_not_repeat_passes(self):
        status, comparison = self.check_changing_driver(device(**SLOW), device(), "--budget", "1h")
        self.assertEqual((status, comparison["verdict"]), (0, "unchanged"))

    def test_a_later_regression_of_another_kind_is_settled_by_further_runs(self):
        status, comparison = self.check_changing_driver(device(**SLOW), device(enqueue=8000),
                                                        "--budget", "1h")
        self.assertEqual((status, verdicts(comparison)["launch.enqueue"]), (1, "regressed"))
        self.assertNotEqual(verdicts(comparison)[TRIP], "regressed")

    def test_without_time_for_those_a_doubled_result_is_still_no_pass(self):
        status, comparison = self.check_changing_driver(device(**SLOW), device(enqueue=8000),
                                                        "--budget", "1ms")
        self.assertEqual((status, comparison["verdict"]), (3, "inconclusive"))

    def noisy_baseline(self):
        base = self.measure()
        scaled(base["devices"][0], 1, random.Random(1), 0.2)
        self.simulate(device())
        return self.write("base", base)

    def test_it_measures_on_while_nothing_is_settled_and_asks_for_no_more_processes(self):
        comparison = self.judge("check", self.noisy_baseline(), "--budget", "1h", "--save", "kept/",
                                verdict="inconclusive")
        self.assertEqual(comparison["devices"][0]["new_processes"], 8 * 5)
        self.assertEqual(len(self.saved("kept/*")), 8)
        self.assertNotIn("--processes", json.dumps(comparison))

    def test_runs_that_look_slower_do_not_join_the_baseline_though_nothing_is_settled(self):
        base = self.write("base", [self.measure(type="accelerator")])
        self.simulate(device(type="accelerator", submit_to_start=5500, enqueue=2800))
        self.judge("check", base, "--save", "base/", "--budget", "1h", verdict="inconclusive")
        self.assertEqual(len(self.saved("base/*.json")), 1)
        self.assertEqual(len(self.saved("base/regressed/*.json")), 8)

    def test_its_budget_ends_that(self):
        comparison = self.judge("check", self.noisy_baseline(), "--budget", "1ms",
                                verdict="inconclusive")
        self.assertEqual(comparison["devices"][0]["new_processes"], 5)

    def test_a_baseline_of_the_first_release_is_still_checked(self):
        baseline = SOURCE / "tests/data/baseline-1.0.0.json"
        for keys, verdict in (({}, "unchanged"), ({"enqueue": 4000}, "regressed")):
            self.simulate(device(vendor_id="0x10DE", **keys))
            entry, = self.judge("check", baseline, verdict=verdict)["devices"]
            self.assertLessEqual({row["verdict"] for row in entry["results"] if row["decisive"]},
                                 {"unchanged", "regressed"})
            self.assertEqual(sum(row["decisive"] for row in entry["results"]), 7)

    def test_a_baseline_of_1_1_0_is_still_checked(self):
        baseline = SOURCE / "tests/data/baseline-1.1.0.json"
        for keys, verdict in (({}, "unchanged"), ({"submit_to_start": 12000}, "regressed")):
            self.simulate(device(vendor_id="0x10DE", **keys))
            entry, = self.judge("check", baseline, verdict=verdict)["devices"]
            self.assertEqual(verdicts(entry)["arrival.seen"], verdict)

    def test_a_device_that_was_gone_only_once_is_neither_a_regression_nor_a_pass(self):
        once = f"clGetDeviceIDs crash once={self.folder / 'struck'}"
        base = self.write("base", self.measure())
        self.simulate(f"fault={once}\n" + device())
        comparison = self.judge("check", base, verdict="inconclusive", status=3)
        self.assertIn("part of its sweep failed", comparison["problems"][0])

    def test_no_device_left_is_a_regression_and_keeps_an_earlier_report(self):
        base = self.write("base", self.measure())
        self.write("kept", self.measure())
        self.simulate()
        comparison = self.judge("check", base, "--save", "kept.json", verdict="regressed")
        self.assertEqual(comparison["devices"][0]["verdict"], "missing")
        self.assertEqual(self.saved("kept.json"), [self.measure()])
        self.cllatency("check", base, "--bisect", status=125)

    def test_it_follows_a_renamed_device_and_measures_no_newcomer(self):
        base = self.write("base", self.measure())
        self.simulate(device(name="Renamed", driver_version="2.0") + device(type="cpu"))
        entry, = self.judge("check", base, verdict="unchanged")["devices"]
        self.assertIn({"key": "name", "base": "Simulated GPU", "new": "Renamed"}, entry["changed"])

    def test_of_a_fleet_it_takes_this_host(self):
        base = self.write("base", [self.report(host="a"), self.measure(), self.report(host="~")])
        others = self.write("others", [self.report(host="a"), self.report(host="~")])
        self.simulate(device())
        entry, = self.judge("check", base, verdict="unchanged")["devices"]
        self.assertEqual(entry["base_files"], ["base/1.json"])
        self.assertIn("none of this one", self.cllatency("check", others, status=2).stderr)

    def test_slips_are_refused_before_anything_is_measured(self):
        base = self.write("base", self.measure())
        self.simulate(device(fault=f"clCreateContext print once={self.folder / 'struck'}"))
        for options in (["-d", "Radeon"], ["--save", "-"], ["--save", "absent/new.json"],
                        ["--pair", "a=b"], ["--save", base], ["--save=x.json", "-o", "x.json"]):
            with self.subTest(options):
                self.cllatency("check", base, *options, status=2)
                self.assertFalse((self.folder / "struck").exists())

    def test_an_interruption_keeps_what_was_measured_and_blames_no_driver(self):
        base = self.write("base", self.measure("-e", "observer"))
        self.simulate(device(fault=self.hang(4)))
        self.interrupt_once_hung("check", base, "--save", "now.json")
        self.judge("compare", base, "now.json.partial", verdict="inconclusive", status=3)

    def test_a_device_that_an_interruption_kept_waiting_has_not_failed(self):
        self.simulate(device(name="A") + device(name="B"))
        self.cllatency("run", *PLAN, "-o", "base.json")
        self.simulate(device(name="A") + device(name="B", fault=self.hang(5)))
        self.interrupt_once_hung("check", "base.json", "--save", "now.json")
        self.judge("compare", "base.json", "now.json.partial", verdict="inconclusive", status=3)
