"""`ab`: two environments, measured in pairs."""
import json

from comparing import PLAN, SLOW, TRIP, Measuring, rows, verdicts, workers_of
from harness import device, medians, results, slow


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
        self.assertTrue(again["devices"][0]["paired"])
        self.assertEqual(again["devices"][0]["results"], comparison["devices"][0]["results"])

    def test_pairs_see_a_change_of_a_few_percent(self):
        sides = self.sides(device(), device(start_to_end=5400))
        comparison = self.judge(*sides, "--threshold", 2, "--only", TRIP, verdict="regressed")
        self.assertAlmostEqual(rows(comparison)[TRIP]["judged_ratio"], 13400 / 13000, places=5)

    def test_reports_of_two_runs_are_no_pairs(self):
        for folder in ("one", "two"):
            self.cllatency(*self.sides(device(), device()), "--save", folder)
        comparison = self.judge("compare", "one/a", "two/b", verdict="unchanged")
        self.assertFalse(comparison["devices"][0]["paired"])

    def test_it_adds_pairs_until_it_has_enough(self):
        comparison = self.judge(*self.sides(device(), device()), "--processes", 2, "--budget", 300,
                                verdict="unchanged")
        self.assertGreaterEqual(comparison["devices"][0]["new_processes"], 5)

    def test_the_side_that_rests_is_stopped(self):
        hanging = device(fault=self.hang(3).replace("hang", "hang after=100"))
        with self.hung(*self.sides(device(), hanging)) as program:
            states = sorted(worker["State"][0] for worker in workers_of(program))
        self.assertIn(states, (["S", "T"], ["R", "T"]))

    def test_sides_that_cannot_share_the_device_take_turns_by_process(self):
        lock = self.folder / "lock"
        sides = self.sides(device(exclusive=lock), device(exclusive=lock, **SLOW))
        comparison = self.judge(*sides, "--save", "kept", verdict="regressed")
        self.assertIn("took turns by process", comparison["notes"][-1])
        report, = self.saved("kept/a/*")
        self.assertTrue(report["complete"])
        self.assertIn("could not share", report["devices"][0]["notes"][0])

    def test_intel_gpus_take_turns_by_process_as_a_stopped_worker_keeps_them_busy(self):
        ring = {"shared": self.folder / "ring", "beside_process": 50000}
        for vendor, expected in (("0x8086", 13000), ("0x1002", 63000)):
            self.simulate(device(vendor_id=vendor, **ring))
            self.cllatency("ab", "-e", "launch", "--processes", 5, "--samples", 50,
                           "--save", vendor)
            report, = self.saved(f"{vendor}/a/*")
            self.assertEqual(results(report)[TRIP]["median"], expected)
            self.assertEqual("by process" in str(report["devices"][0]["notes"]), vendor == "0x8086")

    def test_cold_and_idle_have_the_device_to_themselves(self):
        alone = device(exclusive=self.folder / "lock")
        self.simulate(alone)
        self.cllatency("ab", "-e", "cold,idle", "--processes", 5, "--save", "kept")
        report, = self.saved("kept/a/*")
        self.assertEqual((report["complete"], report["devices"][0].get("notes", [])), (True, []))

    def test_a_crash_of_one_side_leaves_the_other_whole(self):
        crashing = device(fault="clFinish crash after=100 process=4")
        self.cllatency(*self.sides(device(), crashing), "--save", "kept", status=3)
        medians_a, medians_b = (results(self.saved(f"kept/{side}/*")[0])[TRIP]["process_medians"]
                                for side in "ab")
        self.assertEqual(medians_a, [13000] * 5)
        self.assertEqual(medians_b, [13000, None, 13000, 13000, 13000])

    def test_a_side_that_never_measured_is_not_said_to_have_lost_its_settings(self):
        sides = self.sides(device(), device(fault="clFinish crash"))
        done = self.cllatency(*sides, "-f", "json", status=1)
        changed = json.loads(done.stdout)["devices"][0]["changed"]
        self.assertNotIn("cpu_affinity", [change["key"] for change in changed])

    def test_a_failure_in_the_first_pair_is_not_put_down_to_sharing(self):
        for fault in ("crash after=5", "error after=100"):
            with self.subTest(fault):
                (self.folder / "struck").unlink(missing_ok=True)
                failing = device(fault=f"clFinish {fault} process=3 once={self.folder / 'struck'}")
                self.cllatency(*self.sides(device(), failing), status=3)

    def test_a_parameter_is_refused_as_a_variable(self):
        done = self.cllatency("ab", "--b", "launch.items=64", status=2)
        self.assertIn("launch.items names a parameter", done.stderr)

    def test_sides_that_turn_out_the_same_are_said_to(self):
        self.simulate(device())
        done = self.cllatency("ab", *PLAN, "--b", "POCL_AFFINTY=1")
        self.assertIn("BOTH SIDES ARE THE SAME", done.stdout)
        other = self.sides(device(), device(driver_version="2.0"))
        self.assertEqual(self.judge(*other, verdict="unchanged")["warnings"], [])

    def test_it_does_not_advise_itself(self):
        noisy = device(process_jitter=1000000)
        done = self.cllatency(*self.sides(noisy, noisy), "--verbose", "--budget", 2, status=None)
        self.assertIn("launch.round_trip", done.stdout)
        self.assertNotRegex(done.stdout, "cllatency ab|--processes")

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
        self.cllatency("ab", "-e", "idle", "--processes", processes, *(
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
        plan = (*PLAN, "-e", "one_core", "--samples", 20)
        for arguments in (("ab", *plan, "--b", "POCL_MAX_PTHREAD_COUNT=1", "--save", "kept/"),
                          ("compare", "kept/a", "kept/b"), ("check", "kept/a")):
            comparison = json.loads(self.cllatency(*arguments, *loose, "-f", "json").stdout)
            self.assert_holds(comparison["devices"][0], {"simulated": False})
            # On a noisy host, `ab` and `check` add processes to narrow a wide interval.
            self.assertGreaterEqual(comparison["devices"][0]["new_processes"], 5)
            self.assertIn(verdicts(comparison)["one_core.each"], ("unchanged", "inconclusive"))
            self.assertGreater(rows(comparison)[TRIP]["new"], 0)
