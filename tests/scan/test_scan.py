"""`scan --vary KEY=A,B,...`: variants in turns, and their ranking."""
import json
import re

from comparing import SLOW, TRIP, workers_of
from harness import SOURCE, device, medians, slow
from report_schema import validate
from scanning import SMALL, Case, column, ranking


class Parameters(Case):
    def test_sizes_are_ranked_with_their_true_ratios_and_drawn_in_order(self):
        self.simulate(device(per_group=10))
        scan = self.scan("--vary", "launch.items=64000,640,6400,704")
        self.assertEqual(scan["devices"][0]["rankings"][0]["id"], TRIP)
        self.assertEqual(list(column(scan, "rank").items()),
                         [("launch.items=640", 1), ("launch.items=704", 1),
                          ("launch.items=6400", 3), ("launch.items=64000", 4)])
        self.assert_holds(ranking(scan)["launch.items=6400"],
                          {"values": {"launch.items": 6400}, "base": 23000, "new": 14000,
                           "verdict": "improved", "judged_ratio": round(14 / 23, 6)})

        self.assertIn("Best: launch.items=640, at 13.1 µs, but not told apart from 1 other.",
                      self.text)

        curve = re.findall(r"(?m)^ +(\d+) +[\d.]+ µs  (█+)$", self.printed)
        self.assertEqual([(x, len(bar)) for x, bar in curve],
                         [("640", 28), ("704", 29), ("6400", 30), ("64000", 50)])
        self.assertLessEqual(max(map(len, self.printed.splitlines())), 100)

    def test_keys_cross_and_each_variant_is_an_ordinary_report(self):
        self.simulate(device(per_group=10))
        self.environment["OWN_KNOB"] = "inherited"
        self.scan("--vary", "launch.items=640,6400", "--vary", r"OWN_KNOB=,1\,2", "--save", "kept")
        self.assertEqual(self.text.count(f"{TRIP} against launch.items, with OWN_KNOB"), 2)

        reports = self.saved("kept/*.json")
        self.assertCountEqual([(report["plan"]["parameters"]["launch.items"],
                                report["devices"][0]["settings"].get("OWN_KNOB"),
                                medians(report)[TRIP]) for report in reports],
                              [(640, None, 13100), (640, "1,2", 13100),
                               (6400, None, 14000), (6400, "1,2", 14000)])
        self.assertEqual(len({report["pairing"] for report in reports}), 1)
        validate(reports[0])
        self.judge("check", next(self.folder.glob("kept/*")), verdict="unchanged")

    def test_another_result_may_decide(self):
        self.simulate(device(per_group=10))
        scan = self.scan("--vary", "launch.items=640,6400", "--by", "launch.queued_to_start")
        self.assertEqual(set(column(scan, "verdict").values()), {"unchanged"})
        self.assertIn(f"{TRIP} differs too", self.text)

    def test_all_variants_get_the_counts_of_the_slowest(self):
        self.obey(device(), {'[ "$KNOB" ]': device(start_to_end=2000000)})
        self.scan("--vary", "KNOB=,1", "--quick", "--save", "kept")
        first, second = (report["plan"]["devices"][0]["counts"] for report in self.saved("kept/*"))
        self.assertEqual(first, second)
        self.assertLess(first["sync.launches"], 1000)

    def test_each_device_has_its_own_ranking(self):
        self.simulate(device(name="Flat") + device(name="Steep", per_group=100))
        scan = self.scan("--vary", "launch.items=640,6400")
        self.assertEqual({found["name"]: found["rankings"][0]["variants"][1]["rank"]
                          for found in scan["devices"]}, {"Flat": 1, "Steep": 2})

    def test_a_scan_too_large_is_refused_before_it_measures(self):
        values = ",".join(map(str, range(30)))
        for arguments in (("--vary", f"A={values}", "--budget", 5),
                          ("--vary", f"A={values}", "--vary", f"B={values}")):
            done = self.run_scan(*arguments, status=2)
            self.assertRegex(done.stderr, "too large for its budget|900 variants")

        self.simulate(device(per_group=1000))
        done = self.run_scan("--vary", "launch.items=64,6400000", "--set", "launch.samples=1000",
                             "--save", "kept", status=2)
        self.assertIn("launch.items=6400000 do not fit", done.stderr)
        self.assertEqual((self.saved("kept/*"), "process 1" in done.stderr), ([], False))

    def test_bad_usage_is_named(self):
        self.simulate(device())
        for arguments, words in (
                ("", "say what to vary"), ("--vary launch.items", "write KEY=A,B"),
                ("--vary launch.itms=1,2", "choose from launch.kernel"),
                ("--vary launch.items=64,x", "'x' is not a whole number"),
                ("--vary launch.items=64,100", "launch.items=100: "),
                ("--vary launch.delay=1ms,1000us", "there twice"), ("--vary A=1", "two values"),
                ("--vary A=1,2 --vary A=3,4", "varied twice"), ("--vary =1,2", "neither"),
                ("--vary samples=10,20", "would change nothing"),
                ("--vary grid.groups=1,8", "run --set"),
                ("--vary transfer.bytes=8,16", "run --set"),
                ("--vary settings --vary A=1,2", "cannot be crossed"),
                ("--vary launch.items=64,128 -e sync", "which -e leaves out"),
                ("--vary launch.items=64,128 --set launch.items=64", "both --set and --vary"),
                ("--vary A=1,2 --by sync.eahc", "choose from"),
                ("--vary A=1,2 -o page.html", "cllatency report")):
            with self.subTest(arguments):
                self.assertIn(words, self.run_scan(*arguments.split(), status=2).stderr)

    def test_run_points_here_when_it_is_given_several_values(self):
        for assignment, points in (("launch.items=64,128", True), ("launch.items=x", False),
                                   ("grid.groups=1,x", False)):
            refusal = self.cllatency("run", "--set", assignment, status=2).stderr
            self.assertEqual("scan --vary" in refusal, points, refusal)

    def test_the_manual_names_every_key_of_the_json(self):
        self.simulate(device())
        scan = json.loads(self.run_scan("--vary", "A=1,2", "-o", "-").stdout)
        found = scan["devices"][0]
        manual = (SOURCE / "docs/scanning.md").read_text(encoding="utf-8")
        keys = {*scan, *found, *found["rankings"][0], *found["rankings"][0]["variants"][0]}
        self.assertEqual({key for key in keys if f"`{key}`" not in manual}, set())


class Variables(Case):
    def test_the_value_that_helps_comes_first_and_an_empty_one_unsets(self):
        self.obey(device(), {'[ "$KNOB" = fast ]': device(submit_to_start=1000),
                             '[ -z "${KNOB+set}" ]': device(**SLOW)})
        self.environment["KNOB"] = "inherited"
        scan = self.scan("--vary", "KNOB=usual,,fast")
        self.assertEqual(list(column(scan, "verdict").items()),
                         [("KNOB=fast", "improved"), ("KNOB=usual", "unchanged"),
                          ("KNOB unset", "regressed")])
        self.assertIn("Best: KNOB=fast, at 10.0 µs.", self.text)
        self.assertEqual(scan["notes"], [])

    def test_a_key_without_effect_is_doubted_and_its_values_stay_text(self):
        self.simulate(device())
        self.scan("--vary", "POCL_AFFINTY=\x1b[2J%s,b\nc")
        self.assertIn("No real difference", self.text)
        self.assertIn("POCL_AFFINTY is no setting", self.text)
        self.assertNotIn("\x1b", self.printed)

    def test_rounds_are_added_until_it_is_settled_unless_it_is_quick(self):
        self.simulate(device())
        few = ("--vary", "A=1,2", "--processes", 2, "--budget", 300)
        self.assertTrue(self.scan(*few)["devices"][0]["rankings"][0]["settled"])
        self.assert_holds(self.scan(*few, "--quick")["devices"][0]["rankings"][0],
                          {"settled": False, "rounds": 2})
        self.assertIn("no difference is sure", self.text)

    def test_one_worker_runs_while_the_rest_of_its_heat_is_stopped(self):
        self.simulate(device(fault=f"clFinish hang after=50 process=17 once={self.folder}/struck"))
        with self.hung("scan", *SMALL, "--vary", "A=1,2,3,4,5,6,7,8") as program:
            states = [worker["State"][0] for worker in workers_of(program)]
        self.assertEqual((len(states), states.count("T")), (4, 3))

    @slow
    def test_a_variant_that_breaks_the_driver_spares_the_others(self):
        for broken in "ac":
            self.obey(device(), {f'[ "$KNOB" = {broken} ]': device(fault="clCreateContext error"),
                                 '[ "$KNOB" = b ]': device(**SLOW)})
            scan = self.scan("--vary", "KNOB=a,b,c", status=3)
            self.assertEqual(list(column(scan, "rank").values()), [1, 2, 0])
            self.assertEqual(ranking(scan)[f"KNOB={broken}"]["verdict"], "failed")
            self.assertRegex(scan["problems"][0], f"^KNOB={broken}: .*clCreateContext")
            self.assertEqual(scan["devices"][0]["notes"], [])

    def test_other_devices_are_ranked_only_if_paired(self):
        self.obey(device(name="One"), {'[ "$KNOB" = 2 ]': device(name="Two", type="cpu"),
                                       '[ "$KNOB" = 3 ]': "[platform]"})
        self.assertIn("--pair", self.run_scan("--vary", "KNOB=1,2", status=2).stderr)
        self.assertIn("KNOB=3: no OpenCL", self.run_scan("--vary", "KNOB=1,3", status=4).stderr)
        self.assertTrue(self.scan("--vary", "KNOB=1,2", "--pair", "One=Two")["complete"])

    def test_an_interruption_keeps_every_variant(self):
        self.simulate(device(fault=self.hang(11)))
        self.interrupt_once_hung("scan", *SMALL, "--vary", "A=1,2,3", "--save", "kept")
        self.assertCountEqual([report["devices"][0]["settings"]["A"]
                               for report in self.saved("kept/*.partial")], "123")
