"""One result of a CPU device against the others that its processes timed beside it."""
import random
import statistics

from comparing import Case, verdicts

SMALL = "transfer.write.bytes_8"


class Peers(Case):
    def setUp(self):
        super().setUp()
        self.chance = random.Random(1)

    def transfers(self, scheduler=1.0, small=1.0):
        """The scheduler slows each process by another factor, and all of its results alike."""
        report = self.measure("-e", "transfer", "--processes", 10, type="cpu")
        states = [scheduler * self.chance.lognormvariate(0, 0.3) for _ in range(10)]
        for result in report["devices"][0]["results"]:
            factor = small if result["id"] == SMALL else 1
            result["process_medians"] = [time * state * factor * self.chance.lognormvariate(0, 0.03)
                                         for time, state in zip(result["process_medians"], states)]
            result["median"] = statistics.median(result["process_medians"])
        return report

    def changes(self, base, new, verdict):
        compared, = self.compare(base, new, verdict=verdict)["devices"]
        return {name: found for name, found in verdicts(compared).items()
                if found in ("regressed", "improved")}

    def test_one_that_leaves_its_peers_has_changed(self):
        plain, slowed = self.transfers(), self.transfers(small=1.8)
        self.assertEqual(self.changes(plain, slowed, "regressed"), {SMALL: "regressed"})
        self.assertEqual(self.changes(slowed, plain, "improved"), {SMALL: "improved"})

    def test_all_moving_together_is_no_change(self):
        self.assertEqual(self.changes(self.transfers(), self.transfers(1.8), "inconclusive"), {})

    def test_one_that_stays_while_its_peers_move_has_not_changed(self):
        others_faster = self.transfers(scheduler=0.6, small=1 / 0.6)
        self.assertEqual(self.changes(self.transfers(), others_faster, "inconclusive"), {})
