"""What holds of the judge for any reports. Each test draws its own, from a fixed seed."""
import json
import math
import random
import re
import statistics
from dataclasses import dataclass, replace
from xml.etree import ElementTree

from comparing import Case, rows
from saved_reports import replicated_result, small_report

ROUNDS = 60
TIME = "novel.time"
MIRRORED = {"regressed": "improved", "improved": "regressed"}
# Exit 3 lies between a pass and a failure.
SEVERITY = {0: 0, 3: 1, 1: 2}


@dataclass
class Run:
    times: list
    control: float
    load: float

    def slowed(self, factor):
        return replace(self, times=[time * factor for time in self.times])


@dataclass
class World:
    type: str
    is_confined: bool
    base: list
    new: list

    def slowed(self, factor):
        return replace(self, new=[run.slowed(factor) for run in self.new])


def draw_world(chance, most_runs=4):
    """From a calm GPU to a CPU whose runs differ severalfold, with any change of the driver."""
    between_processes = chance.choice((0.005, 0.05, 0.4))
    between_runs = chance.choice((0, 0.03, 0.3))
    of_host = chance.choice((0, 0.05, 0.3))
    load = chance.choice((0, 0, 0, 1000))

    def draw_run(level):
        host = chance.lognormvariate(0, of_host)
        level *= host**0.5 * chance.lognormvariate(0, between_runs)
        return Run([level * chance.lognormvariate(0, between_processes) for _ in range(10)],
                   2000 * host, load)

    change = chance.choice((1, 1, 1.08, 1.15, 1.5, 3, 1 / 1.15, 1 / 3))
    return World(chance.choice(("gpu", "cpu")), chance.random() < 0.5,
                 [draw_run(20000) for _ in range(chance.randint(1, most_runs))],
                 [draw_run(20000 * change) for _ in range(chance.randint(1, most_runs))])


def report_of(world, run, day, **identity):
    result = replicated_result("time", statistics.median(run.times), process_medians=run.times,
                               process_p99s=[2 * time for time in run.times],
                               process_controls=[run.control] * 10, confined=world.is_confined)
    report = small_report(day=day, results=[result], type=world.type, **identity)
    report["devices"][0]["processes"] = [{"outcome": "ok", "load": run.load}] * 10
    return report


class Properties(Case):
    def worlds(self, seed, **options):
        chance = random.Random(seed)
        return [draw_world(chance, **options) for _ in range(ROUNDS)]

    def run_on(self, base, new, *options):
        return self.run_compare(base, new, *options, status=None)

    def sides(self, world):
        return ([report_of(world, run, 1) for run in world.base],
                [report_of(world, run, 1) for run in world.new])

    def outcome(self, base, new):
        done = self.run_on(base, new, "-f", "json")
        return done.returncode, rows(json.loads(done.stdout))[TIME]["verdict"]

    def test_a_slower_report_never_gets_a_milder_verdict(self):
        statuses = set()
        for world in self.worlds(1):
            outcomes = [self.outcome(*self.sides(world.slowed(factor)))
                        for factor in (1, 1.1, 1.4, 2.5, 10, 100)]
            severities = [SEVERITY[status] for status, _ in outcomes]
            self.assertEqual(severities, sorted(severities), world)
            gains = [verdict == "improved" for _, verdict in outcomes]
            self.assertEqual(gains, sorted(gains, reverse=True), world)
            statuses.update(status for status, _ in outcomes)
        self.assertEqual(statuses, set(SEVERITY))

    def test_a_still_slower_run_does_not_excuse_a_regression(self):
        regressions = 0
        for world in self.worlds(2, most_runs=1):
            if self.outcome(*self.sides(world))[0] == 1:
                regressions += 1
                world.new.append(world.new[0].slowed(30))
                self.assertEqual(self.outcome(*self.sides(world)), (1, "regressed"), world)
        self.assertGreater(regressions, 3)

    def test_tenfold_never_passes(self):
        for world in self.worlds(3):
            world.new = [run.slowed(10) for run in world.base]
            self.assertNotEqual(self.outcome(*self.sides(world))[0], 0, world)

    def test_more_runs_like_those_it_has_never_blunt_a_verdict(self):
        """They refine the estimate too, which may carry it over a threshold that it was near."""
        settled = set()
        for world in self.worlds(4):
            base, new = self.sides(world)
            row = rows(json.loads(self.run_on(base, new, "-f", "json").stdout))[TIME]
            verdict = row["verdict"]
            if verdict == "inconclusive" or 0.045 < abs(math.log(row["judged_ratio"])) < 0.115:
                continue
            settled.add(verdict)
            for times in 2, 3:
                self.assertEqual(self.outcome(base * times, new * times)[1], verdict, world)
        self.assertEqual(settled, {"regressed", "improved", "unchanged"})

    def test_swapping_the_sides_mirrors_the_verdict(self):
        for world in self.worlds(5):
            base, new = self.sides(world)
            _, verdict = self.outcome(base, new)
            self.assertEqual(self.outcome(new, base)[1], MIRRORED.get(verdict, verdict), world)

    def test_report_tells_apart_what_compare_does(self):
        words = {"regressed": "1 slower", "improved": "1 faster"}
        for world in self.worlds(6, most_runs=1):
            base = report_of(world, world.base[0], 1)
            new = report_of(world, world.new[0], 2, settings={"KNOB": "1"})
            _, verdict = self.outcome(base, new)
            text = " ".join(self.cllatency("report", "base.json", "new.json").stdout.split())
            expected = words.get(verdict, "1 not told apart")
            self.assertIn(f"1 primary result: {expected}", text, world)

    def test_the_words_agree_with_the_exit_status(self):
        for world in self.worlds(7):
            sides = self.sides(world)
            done = self.run_on(*sides)
            said = 0
            if done.stdout.startswith("REGRESSED"):
                said = 1
            elif re.match(r"[A-Z]+: incomplete", done.stdout):
                said = 3
            self.assertEqual(said, done.returncode, done.stdout)

            junit = ElementTree.fromstring(self.run_on(*sides, "-f", "junit").stdout)
            faults = junit.findall(".//failure") + junit.findall(".//error")
            self.assertEqual(bool(faults), done.returncode != 0, world)


class Examples(Case):
    def test_an_improvement_says_how_much_is_left_open(self):
        def side(time, other):
            return small_report(results=[
                replicated_result("time", time),
                replicated_result("other", other, spread=0.9, role="secondary")])

        text = " ".join(self.run_compare(side(20000, 10000), side(10000, 12500), status=0)
                        .stdout.split())
        self.assertRegex(text, r"^IMPROVED: .* 1 of 2 results are inconclusive, among them "
                               r"novel.other with \+25%")

    def test_a_level_that_a_pause_sets_for_minutes_fails_only_on_evidence(self):
        def run(level, created, **fields):
            after = replicated_result("after", level, id="idle.after_10000us", experiment="idle",
                                      role="secondary")
            report = small_report(results=[replicated_result("time", 10000), after])
            return {**report, "created": created, **fields}

        def status(base, new):
            for name, side in ("base", base), ("new", new):
                (self.folder / name).mkdir(exist_ok=True)
                for number, report in enumerate(side):
                    self.write(f"{name}/{number}", report)
            return self.cllatency("compare", "base", "new", status=None).returncode

        def series(level, time):
            return [run(level + step, f"2026-01-01T{time.format(step)}Z") for step in range(3)]

        self.assertEqual(status(series(20000, "01:0{}:00")[:1], series(60000, "01:0{}:30")[:1]), 0)
        self.assertEqual(status([run(20000, "2026-01-01T01:00:00Z", pairing="ab")],
                                [run(60000, "2026-01-01T01:00:00Z", pairing="ab")]), 1)
        self.assertEqual(status(series(20000, "01:0{}:00"), series(60000, "02:0{}:00")), 0)
        self.assertEqual(status(series(20000, "0{}:00:00"), series(60000, "0{}:30:00")), 1)
