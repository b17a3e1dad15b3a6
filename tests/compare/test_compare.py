"""Which changes `compare` calls a regression, and under which name."""
import json
import math
import random

from comparing import TRIP, Case, rows, scaled, verdicts
from harness import results
from saved_reports import gpu_report

CATALYST_13_3 = dict(driver_version="13.3", queued_to_submit=6000, submit_to_start=456000,
                     start_to_end=4000)
CATALYST_13_4 = dict(driver_version="13.4", queued_to_submit=10000, submit_to_start=79000,
                     start_to_end=4000)


def with_verdict(comparison, verdict, statistic="median"):
    return {name for name, given in verdicts(comparison, statistic).items() if given == verdict}


class Phases(Case):
    def test_a_driver_against_itself_is_unchanged(self):
        comparison = self.compare(self.measure(), self.measure(), "--strict", verdict="unchanged")
        self.assertEqual({row["verdict"] for row in comparison["devices"][0]["results"]},
                         {"unchanged"})
        self.assert_holds(comparison["devices"][0], {"changed": [], "moved_most": None})

    def test_the_slow_catalyst_is_a_regression_in_submit_to_start(self):
        sides = self.measure(**CATALYST_13_4), self.measure(**CATALYST_13_3)
        comparison = self.compare(*sides, verdict="regressed")
        self.assertEqual(with_verdict(comparison, "regressed"),
                         {TRIP, "launch.queued_to_start", "launch.submit_to_start"})
        self.assert_holds(rows(comparison)["launch.submit_to_start"], {
            "base": 79000, "new": 456000, "delta": 377000, "ratio": round(456 / 79, 6)})
        self.assertIn({"key": "driver_version", "base": "13.4", "new": "13.3"},
                      comparison["devices"][0]["changed"])
        self.assertRegex(self.run_compare(*sides, status=1).stdout,
                         r"(?s)^REGRESSED.*13\.4 → 13\.3.*Largest change: [^\n]*submit_to_start")

    def test_the_other_way_round_is_an_improvement(self):
        comparison = self.compare(self.measure(**CATALYST_13_3), self.measure(**CATALYST_13_4),
                                  verdict="improved")
        self.assertEqual(comparison["devices"][0]["moved_most"], "launch.submit_to_start")

    def test_a_slower_enqueue_alone_is_caught(self):
        comparison = self.compare(self.measure(), self.measure(enqueue=8000), verdict="regressed")
        self.assertEqual(with_verdict(comparison, "regressed"), {"launch.enqueue"})
        self.assertEqual(comparison["devices"][0]["moved_most"], "launch.enqueue")

    def test_a_stall_in_three_launches_of_a_hundred_is_caught_in_the_tail(self):
        sides = self.measure(), self.measure(stall=500000, stall_every=33)
        comparison = self.compare(*sides, verdict="regressed")
        self.assertEqual(set(verdicts(comparison).values()), {"unchanged"})
        self.assertEqual(with_verdict(comparison, "regressed", "p99"),
                         {TRIP, "launch.queued_to_start", "launch.submit_to_start"})
        self.assertIn("launch.submit_to_start p99", self.run_compare(*sides, status=1).stdout)

    def test_a_tail_needs_enough_samples(self):
        few = self.measure("--samples", 50)
        self.assertEqual(rows(self.compare(few, few, verdict="unchanged"), "p99"), {})

    def test_time_that_only_crosses_submit_is_reported_and_no_regression(self):
        sides = self.measure(), self.measure(queued_to_submit=6000, submit_to_start=1000)
        row = rows(self.compare(*sides, "--strict", verdict="unchanged"))["launch.queued_to_submit"]
        self.assertEqual(row["delta"], 3000)
        self.assertIn("moved into", row["reason"])
        self.assertIn("moved into", self.run_compare(*sides, status=0).stdout)

    def test_nor_is_it_one_when_only_that_part_is_asked_for(self):
        sides = self.measure(), self.measure(queued_to_submit=6000, submit_to_start=1000)
        comparison = self.compare(*sides, "--only", "*.queued_to_submit", verdict="unchanged")
        self.assertEqual(verdicts(comparison), {"launch.queued_to_start": "unchanged",
                                                "launch.queued_to_submit": "not_compared"})

    def test_a_part_that_grows_alone_counts_though_the_whole_hides_it(self):
        comparison = self.compare(self.measure(**CATALYST_13_3),
                                  self.measure(**{**CATALYST_13_3, "queued_to_submit": 30000}),
                                  verdict="regressed")
        self.assertEqual(with_verdict(comparison, "regressed"), {"launch.queued_to_submit"})

    def test_a_part_that_moved_by_under_two_percent_of_its_whole_is_shown_and_passes(self):
        sides = [self.measure(queued_to_submit=time, enqueue=50, submit_to_start=46000)
                 for time in (66, 201)]
        row = rows(self.compare(*sides, "--strict", verdict="unchanged"))["launch.queued_to_submit"]
        self.assertEqual(row["delta"], 135)
        self.assertIn("moved by 135 ns, which is under 2% of launch.",
                      self.run_compare(*sides, status=0).stdout)

    def test_batches_of_other_lengths_are_not_compared(self):
        sides = [self.measure("-e", "sync", "--set", f"sync.launches={count}")
                 for count in (10, 500)]
        row = rows(self.compare(*sides, verdict="inconclusive"))["sync.once"]
        said = " ".join(self.run_compare(*sides, "--strict", status=3).stdout.split())
        self.assertRegex(said, r"^INCONCLUSIVE: [^.]*but sync.once could not be compared")
        self.assertEqual(row["verdict"], "not_compared")
        self.assertRegex(row["reason"], "launches=10, then .*launches=500")


class FirstLine(Case):
    def test_it_says_what_could_have_been_seen_and_names_the_largest_increase(self):
        sides = self.measure(jitter=10), self.measure(jitter=10, start_to_end=5260)
        entry, = self.compare(*sides, verdict="unchanged")["devices"]
        self.assertTrue(1.02 < entry["resolution"] <= 1.1)
        percent = math.ceil(100 * entry["resolution"] - 100)
        self.assertEqual(self.run_compare(*sides, status=0).stdout.split("\n")[0],
                         f"UNCHANGED: there is no slowdown of {percent}% or more; "
                         f"largest increase: {TRIP}, +2.0%.")

    def test_a_slowdown_of_the_stated_size_is_indeed_caught(self):
        caught = 0
        options = ("--only", TRIP, "--threshold", 1, "-f", "json")
        for seed in range(20):
            chance = random.Random(seed)
            base, same, other = (self.report(scaled(self.gpu(), 1, chance, 0.05)) for _ in range(3))
            entry, = json.loads(self.run_compare(base, same, *options, status=0).stdout)["devices"]
            scaled(other["devices"][0], entry["resolution"])
            caught += self.run_compare(base, other, *options, status=None).returncode == 1
        self.assertGreaterEqual(caught, 12)

    def test_figures_are_those_of_the_reports(self):
        base, new = gpu_report(), gpu_report()
        for statistic in ("median", "p99"):
            done = self.run_compare(base, new, "-f", "json", status=0)
            self.assertEqual(rows(json.loads(done.stdout), statistic)[TRIP]["base"],
                             results(base)[TRIP][statistic])


class Limits(Case):
    def slowed(self, factor, *options, verdict):
        return self.compare(self.report(), self.report(self.gpu(factor=factor)), "--only", TRIP,
                            *options, verdict=verdict)

    def test_a_regression_must_exceed_the_threshold(self):
        self.slowed(1.05, verdict="unchanged")
        self.slowed(1.1, verdict="inconclusive")
        self.slowed(1.11, verdict="regressed")
        self.slowed(4, "--threshold", "350%", verdict="unchanged")
        self.assertEqual(self.slowed(4, "--threshold", 50, verdict="regressed")["threshold"], 0.5)

    def test_a_bad_threshold_is_refused(self):
        for text in ("ten", "-1", "2,5", "", "nan", "10us"):
            done = self.run_compare(self.report(), self.report(), f"--threshold={text}", status=2)
            self.assertIn("not a percentage", done.stderr)

    def test_one_step_of_the_clock_is_no_change(self):
        new = self.report(self.gpu(factor=4))
        for step, verdict in ((20000, "unchanged"), (1000, "regressed")):
            new["devices"][0]["timestamps"]["step_ns"] = step
            self.compare(self.report(), new, "--only", "launch.start_to_end", verdict=verdict)

    def test_a_gap_that_is_not_positive_has_no_ratio(self):
        comparison = self.compare(self.report(self.gpu(factor=-0.1)), self.report(),
                                  verdict="regressed")
        self.assert_holds(rows(comparison)[TRIP],
                          {"delta": 14300, "ratio": None, "ratio_low": None, "ratio_high": None})

    def test_a_very_wide_interval_waits_for_verbose_and_is_then_given_in_factors(self):
        noisy = self.report(scaled(self.gpu(), 1, random.Random(1), 3))
        text = self.run_compare(self.report(), noisy, status=0).stdout
        self.assertIn("too wide", text)
        self.assertNotRegex(text, r" to ×\d\d")

        text = self.run_compare(self.report(), noisy, "--verbose", status=0).stdout
        self.assertRegex(text, r"×0\.\d+ to ×\d\d")
        self.assertNotRegex(text, r"\d{4}%")

    def test_a_result_that_can_only_have_gained_says_so(self):
        faster = self.report(scaled(self.gpu(), 0.92, random.Random(1), 0.02))
        row = rows(self.compare(self.report(), faster, verdict="inconclusive"))[TRIP]
        self.assertIn("perhaps faster", row["reason"])

    def test_noise_is_inconclusive(self):
        noisy = self.report(scaled(self.gpu(), 1, random.Random(1), 0.5))
        comparison = self.compare(self.report(), noisy, verdict="inconclusive")
        self.assertEqual(rows(comparison)[TRIP]["reason"], "too noisy to tell")
        self.run_compare(self.report(), noisy, "--strict", status=3)
        self.run_compare(self.report(), noisy, "--bisect", status=125)

    def test_an_info_result_never_fails(self):
        base = self.report()
        results(base)["launch.enqueue"]["role"] = "info"
        new = self.report()
        results(new)["launch.enqueue"]["process_medians"] = [90000] * 5
        comparison = self.compare(base, new, verdict="unchanged")
        self.assertEqual(verdicts(comparison)["launch.enqueue"], "regressed")


class Properties(Case):
    def random_side(self, chance):
        return self.report(*(
            scaled(self.gpu(number), chance.choice([1, 1, 1.1, 6]), chance, chance.random() / 8)
            for number in range(6)))

    def outcome(self, base, new):
        return self.run_compare(base, new, "--format", "json", status=None).stdout

    def test_the_order_of_devices_and_processes_changes_nothing(self):
        for seed in range(4):
            chance = random.Random(seed)
            sides = self.random_side(chance), self.random_side(chance)
            scaled(sides[1]["devices"][seed], 100)
            before = self.outcome(*sides)
            for side in sides:
                chance.shuffle(side["devices"])
                for entry in side["devices"]:
                    for result in entry["results"]:
                        chance.shuffle(result["process_medians"])
                        chance.shuffle(result["process_p99s"])
            self.assertIn('"regressed"', before)
            self.assertEqual(self.outcome(*sides), before)

    def test_swapping_the_sides_mirrors_every_verdict(self):
        mirror = {"regressed": "improved", "improved": "regressed"}
        chance = random.Random(5)
        one, other = self.random_side(chance), self.random_side(chance)
        one["devices"][0], other["devices"][0] = self.gpu(0), self.gpu(0, 6)
        one["devices"][1], other["devices"][1] = self.gpu(1, 6), self.gpu(1)
        forth = self.compare(one, other, verdict="regressed")["devices"]
        back = self.compare(other, one, verdict="regressed")["devices"]
        for left, right in zip(forth, back, strict=True):
            given = [row["verdict"] for row in left["results"]]
            self.assertEqual([mirror.get(verdict, verdict) for verdict in given],
                             [row["verdict"] for row in right["results"]])
