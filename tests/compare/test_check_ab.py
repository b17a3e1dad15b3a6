"""The commands that measure and then compare."""
import json
import os
import signal
import subprocess
import threading
import time
from pathlib import Path

from comparing import PLAN, TRIP, Case, rows, verdicts
from harness import PROGRAM, device, medians, slow

SLOW = {"submit_to_start": 400000}


class Measuring(Case):
    def saved(self, pattern):
        return [json.loads(path.read_bytes()) for path in self.folder.glob(pattern)]

    def hang(self, process):
        return f"clFinish hang process={process} once={self.folder / 'struck'}"

    def interrupt_once_hung(self, *arguments):
        with subprocess.Popen([PROGRAM, *map(str, arguments)], cwd=self.folder,
                              env=self.environment, stderr=subprocess.DEVNULL) as program:
            try:
                while not (self.folder / "struck").exists() and program.poll() is None:
                    time.sleep(0.01)
                program.send_signal(signal.SIGINT)
                self.assertEqual(program.wait(60), 130)
            finally:
                program.kill()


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
        comparison = self.check(verdict="regressed", **SLOW)
        self.assertIn("Two measurements agree", comparison["notes"][-1])
        self.assertEqual([medians(report)[TRIP] for report in self.saved("kept/*")], [409000] * 2)

    def check_changing_driver(self, first, second, verdict):
        """The driver's configuration is a pipe, which says `first` until a report is saved."""
        base = self.write("base", self.measure())
        self.simulate(second)
        path = Path(self.environment["OCL_ICD_VENDORS"], "sim0.so.conf")
        lasting = path.rename(self.folder / "second.conf")
        os.mkfifo(path)

        def serve():
            while path.is_fifo():
                with path.open("w") as pipe:
                    is_second = (self.folder / "now.json").exists()
                    os.mkfifo(self.folder / "next")
                    (lasting if is_second else self.folder / "next").replace(path)
                    pipe.write(second if is_second else first)

        threading.Thread(target=serve, daemon=True).start()
        comparison = self.judge("check", base, "--save", "now.json", verdict=verdict)
        self.assertIn("does not confirm", comparison["notes"][-1])
        return comparison

    def test_a_regression_that_does_not_repeat_passes(self):
        self.check_changing_driver(device(**SLOW), device(), "unchanged")

    def test_two_different_regressions_do_not_confirm_each_other(self):
        comparison = self.check_changing_driver(device(**SLOW), device(enqueue=8000),
                                                "inconclusive")
        self.assertIn("only one of two", rows(comparison)["launch.enqueue"]["reason"])

    def test_a_device_that_was_gone_only_once_passes(self):
        once = f"clGetDeviceIDs crash once={self.folder / 'struck'}"
        base = self.write("base", self.measure())
        self.simulate(f"fault={once}\n" + device())
        comparison = self.judge("check", base, verdict="unchanged")
        self.assertIn("does not confirm", comparison["notes"][-1])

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


class Ab(Measuring):
    def sides(self, a, b):
        self.simulate()
        return ("ab", *PLAN, "--a", f"OCL_ICD_VENDORS={self.vendors(a)}",
                "--b", f"OCL_ICD_VENDORS={self.vendors(b)}")

    def test_two_drivers_are_compared_and_saved(self):
        comparison = self.judge(*self.sides(device(), device(**SLOW)), "--save", "kept",
                                verdict="regressed")
        self.assertEqual(comparison["devices"][0]["moved_most"], "launch.submit_to_start")
        again = self.judge("compare", "kept/a", "kept/b", verdict="regressed")
        self.assertEqual(rows(again)[TRIP]["delta"], rows(comparison)[TRIP]["delta"])

    def test_it_does_not_advise_itself(self):
        noisy = device(process_jitter=1000000)
        done = self.cllatency(*self.sides(noisy, noisy), "--verbose", status=None)
        self.assertIn("launch.round_trip", done.stdout)
        self.assertNotIn("cllatency ab", done.stdout)

    def test_an_empty_value_unsets_a_variable(self):
        self.simulate(device())
        self.environment["POCL_AFFINITY"] = "1"
        comparison = self.judge("ab", *PLAN, "--b", "POCL_AFFINITY=", "--b", "LP_CL=a=b",
                                "--a", "LP_CL=", verdict="unchanged")
        self.assertCountEqual(comparison["devices"][0]["changed"],
                              [{"key": "POCL_AFFINITY", "base": "1", "new": None},
                               {"key": "LP_CL", "base": None, "new": "a=b"}])

    def turns(self, processes):
        """The dynamic linker leaves a file for each process, named by its side."""
        self.simulate(device())
        self.cllatency("ab", *PLAN, "--processes", processes, "--samples", 5, *(
            word for side in "ab" for word in
            (f"--{side}=LD_DEBUG=statistics", f"--{side}=LD_DEBUG_OUTPUT={self.folder}/{side}")))
        logs = sorted(self.folder.glob("[ab].*"),
                      key=lambda path: (path.stat().st_mtime_ns, int(path.suffix[1:])))
        order = "".join(path.stem for path in logs)[-2 * processes:]
        return {order[at:at + 4] for at in range(0, 2 * processes, 4)}

    def test_the_workers_take_turns_in_balanced_order(self):
        self.assertLessEqual(self.turns(6), {"abba", "baab"})

    @slow
    def test_either_side_may_begin(self):
        self.assertEqual(self.turns(48), {"abba", "baab"})

    def test_other_devices_are_compared_only_if_paired(self):
        sides = self.sides(device(name="One"), device(name="Two", type="cpu"))
        self.assertIn("--pair", self.cllatency(*sides, status=2).stderr)
        self.judge(*sides, "--pair", "One=Two", verdict="unchanged")

    def test_a_side_without_a_device_and_a_bad_variable_are_named(self):
        sides = self.sides(device(), "[platform]")
        self.assertIn("side b", self.cllatency(*sides, status=4).stderr)
        self.assertIn("NAME=VALUE", self.cllatency("ab", "--b", "POCL_AFFINITY", status=2).stderr)

    def test_an_interruption_keeps_both_sides(self):
        self.interrupt_once_hung(*self.sides(device(), device(fault=self.hang(5))), "--save=kept/")
        for side in "ab":
            report, = self.saved(f"kept/{side}/*.json.partial")
            self.assertEqual((report["complete"], medians(report)[TRIP]), (False, 13000))


class RealDriver(Measuring):
    def test_each_command_runs_on_pocl(self):
        """The threshold is out of any noise's reach."""
        self.use_real_drivers("pocl")
        loose = ("--threshold", 1000000)
        plan = (*PLAN, "--samples", 20)
        for arguments in (("ab", *plan, "--b", "POCL_MAX_PTHREAD_COUNT=1", "--save", "kept/"),
                          ("compare", "kept/a", "kept/b"), ("check", "kept/a")):
            comparison = json.loads(self.cllatency(*arguments, *loose, "-f", "json").stdout)
            self.assert_holds(comparison["devices"][0], {"simulated": False, "new_processes": 5})
            self.assertIn(verdicts(comparison)[TRIP], ("unchanged", "inconclusive"))
            self.assertGreater(rows(comparison)[TRIP]["new"], 0)
