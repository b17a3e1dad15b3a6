"""Verdicts for every kind of device, when the host changes, the driver does, or both."""
import random
import statistics

from comparing import TRIP, Case, rows, verdicts
from harness import results

EXPERIMENTS = ("-e", "sync,gap,one_core", "--processes", 10, "--set", "sync.launches=20",
               "--set", "gap.launches=20")
NVIDIA = {"vendor_id": "0x10DE"}
AMD = {"vendor_id": "0x1002", "clock": "amd_realtime"}
INTEL = {"vendor_id": "0x8086"}
CPU = {"type": "cpu", "clock": "cycle_counter"}
GPUS = (NVIDIA, AMD, INTEL)


def power_of(result):
    """How closely a result follows the host's speed, about as it does on real devices."""
    if result["clock"] == "kernel" or result["id"].startswith("gap."):
        return 0
    if result["clock"] == "event":
        return 0.2
    if result["experiment"] == "one_core":
        return 0.8
    return 0.9 if "launches" in result["observed"] else 0.5


class Hosts(Case):
    def setUp(self):
        super().setUp()
        self.chance = random.Random(1)

    def run_on(self, kind, host=1.0, driver=1.0, slowed="", has_controls=True):
        """A report with 1% of noise, from a host that takes `host` times as long."""
        report = self.measure(*EXPERIMENTS, **kind)
        entry, = report["devices"]
        for process in entry["processes"]:
            process["controls"] = {key: time * host for key, time in process["controls"].items()}

        for result in entry["results"]:
            result.pop("process_controls", None)
            if result["status"] != "ok":
                continue
            factor = host ** power_of(result) * (driver if result["id"].startswith(slowed) else 1)
            for key, summary in (("process_medians", "median"), ("process_p99s", "p99")):
                result[key] = [time * factor * self.chance.lognormvariate(0, 0.01)
                               for time in result[key]]
                result[summary] = statistics.median(result[key])
            if has_controls:
                result["process_controls"] = [2000 * host] * len(result["process_medians"])
        return report

    def test_each_kind_is_unchanged_against_itself(self):
        for kind in (*GPUS, CPU):
            with self.subTest(kind):
                self.compare(self.run_on(kind), self.run_on(kind), "--strict", verdict="unchanged")

    def test_a_gpu_that_is_a_sixth_slower_has_regressed(self):
        for kind in GPUS:
            with self.subTest(kind):
                self.compare(self.run_on(kind), self.run_on(kind, driver=1.17, slowed="sync.once"),
                             verdict="regressed")

    def test_a_slower_host_with_the_same_driver_is_said_to_be_that(self):
        sides = self.run_on(NVIDIA), self.run_on(NVIDIA, host=1.2)
        comparison = self.compare(*sides, verdict="unchanged")
        self.assertEqual(comparison["devices"][0]["host_ratio"], 1.2)
        self.assertAlmostEqual(rows(comparison)["sync.once"]["ratio"], 1.18, delta=0.02)
        self.assertAlmostEqual(rows(comparison)["sync.once"]["judged_ratio"], 1, delta=0.02)

        text = self.run_compare(*sides, status=0).stdout
        self.assertIn("A slower host with the same driver", text)
        self.assertNotRegex(text, "wake_ns|up to ×|cllatency ab")

    def test_no_host_excuses_a_slower_driver(self):
        for kind in (*GPUS, CPU):
            for host in (0.7, 1.4):
                with self.subTest(kind=kind, host=host):
                    self.compare(self.run_on(kind), self.run_on(kind, host, driver=2.5),
                                 verdict="regressed")

    def test_a_slower_host_excuses_little_once_the_baseline_has_met_it_too(self):
        base = self.run_on(NVIDIA)
        new = self.run_on(NVIDIA, host=1.1, driver=1.14, slowed="sync.once")
        self.compare(base, new, "--only", "sync.once", verdict="inconclusive")

        once = results(base)["sync.once"]
        once["process_controls"][0] *= 1.15
        once["process_medians"][0] *= 1.15**0.9
        self.compare(base, new, "--only", "sync.once", verdict="regressed")

    def test_a_faster_host_hides_no_slower_driver(self):
        new = self.run_on(NVIDIA, host=0.75, driver=1.3, slowed="sync.once")
        row = rows(self.compare(self.run_on(NVIDIA), new, verdict="regressed"))["sync.once"]
        self.assertAlmostEqual(row["ratio"], 1, delta=0.02)

    def test_a_faster_host_is_no_improvement_of_the_driver(self):
        for kind in (*GPUS, CPU):
            done = self.run_compare(self.run_on(kind), self.run_on(kind, host=0.6), status=0)
            self.assertNotIn("improved", done.stdout.lower())

    def test_nvidias_gaps_are_judged_whatever_the_host_does(self):
        for driver, verdict in ((1, "unchanged"), (1.25, "regressed")):
            self.compare(self.run_on(NVIDIA), self.run_on(NVIDIA, 1.8, driver),
                         "--only", "gap.*.kernel", "--threshold", 15, verdict=verdict)

    def test_a_launch_that_takes_twice_as_long_never_passes(self):
        comparison = self.compare(self.run_on(NVIDIA), self.run_on(NVIDIA, host=3),
                                  verdict="inconclusive", status=3)
        self.assertIn("the host may be to blame", comparison["problems"][0])

    def test_a_cpus_verdict_rests_on_one_core(self):
        base = self.run_on(CPU)
        self.compare(base, self.run_on(CPU, driver=1.3, slowed="one_core.each"),
                     verdict="regressed")

        comparison = self.compare(base, self.run_on(CPU, driver=1.3, slowed="launch."), "--strict",
                                  verdict="unchanged")
        self.assertEqual(verdicts(comparison)[TRIP], "inconclusive")
        said = self.run_compare(base, base, status=0).stdout
        self.assertIn("or more in the one_core results", said)
        self.assertEqual({name for name, row in rows(comparison).items() if row["decisive"]},
                         {"one_core.each", "one_core.once", "one_core.enqueue"})

    def test_unless_its_other_results_are_clearly_worse(self):
        self.compare(self.run_on(CPU), self.run_on(CPU, driver=4, slowed="launch."),
                     verdict="regressed")

    def test_on_several_cores_a_slower_host_may_cost_more_than_its_controls_show(self):
        new = self.run_on(CPU, host=1.75, driver=1.9, slowed="launch.")
        self.assertNotEqual(self.run_compare(self.run_on(CPU), new, status=None).returncode, 1)

    def test_no_tail_is_blamed_on_the_driver_while_the_host_is_in_another_state(self):
        stalling = self.run_on(NVIDIA)
        for process in stalling["devices"][0]["processes"]:
            process["controls"]["wake_ns"] *= 10
        for result in stalling["devices"][0]["results"]:
            result["process_p99s"] = [20 * time for time in result["process_p99s"]]
        tails = rows(self.compare(self.run_on(NVIDIA), stalling, verdict="unchanged"), "p99")
        self.assertIn("the host alone can move it as much", tails[TRIP]["reason"])

    def test_a_baseline_without_the_controls_between_blocks_still_serves(self):
        for kind in (*GPUS, CPU):
            with self.subTest(kind):
                base = self.run_on(kind, has_controls=False)
                self.run_compare(base, self.run_on(kind, host=1.5), status=0)
                self.run_compare(base, self.run_on(kind, driver=1.3), status=1)

    def test_another_machine_may_differ_by_a_third(self):
        for driver, verdict in ((1.3, "inconclusive"), (1.8, "regressed")):
            new = self.run_on(NVIDIA, driver=driver)
            new["host"]["name"] = "another"
            comparison = self.compare(self.run_on(NVIDIA), new, verdict=verdict)
            self.assertNotRegex(" ".join(comparison["notes"]), r"\bab\b")
