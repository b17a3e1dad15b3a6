"""The host's clock is audited too: a wait may return before the work has ended."""
from comparing import Case, verdicts
from harness import findings, medians, results


def untrusted(report):
    return {name for name, result in results(report).items() if result["status"] == "untrusted"}


class Waits(Case):
    def assert_only_the_wait_is_blamed(self, report, words):
        self.assertEqual(report["devices"][0]["timestamps"]["trust"], "ok")
        self.assertEqual(report["devices"][0]["status"], "ok")
        self.assertNotIn("bad_timestamps", findings(report))
        self.assertIn(words, findings(report)["early_return"]["summary"])

    def test_a_sound_driver_has_no_such_finding(self):
        self.assertNotIn("early_return", findings(self.sweep_device(needs_flush=1)))

    def test_a_finish_that_does_nothing_after_a_flush(self):
        report = self.sweep_device(early_wait="flushed_finish")
        self.assertEqual(untrusted(report), {
            "pipeline.flushed.total", "pipeline.flushed.total_unprofiled", "arrival.seen_to_finish",
            "gap.one_queue.host_period", "gap.one_queue_events.host_period",
            "gap.two_queues.host_period"})
        self.assert_only_the_wait_is_blamed(report, "clFinish after clFlush returned")
        self.assert_holds(medians(report), {"sync.each": 13000, "gap.one_queue.event": 1000,
                                            "pipeline.flushed.3_kernel.duration": 100000})

    def test_it_is_never_offered_as_a_remedy(self):
        report = self.sweep_device("-e", "pipeline", early_wait="flushed_finish",
                                   idle_after_kernel=780000)
        self.assertNotIn("lush", findings(report)["idle_after_kernels"]["advice"])

    def test_a_finish_that_never_waits(self):
        report = self.sweep_device(early_wait="finish")
        self.assertLessEqual({"launch.round_trip", "launch.outside_stamps", "sync.each",
                              "sync.once", "observer.plain", "grid.fixed.host", "idle.no_pause",
                              "pipeline.async.total"}, untrusted(report))
        self.assert_only_the_wait_is_blamed(report, "clFinish returned")
        self.assert_holds(medians(report), {"launch.enqueue": 2000, "launch.start_to_end": 5000,
                                            "arrival.seen": 7500, "sync.wait_event": 13000})

    def test_a_wait_for_an_event_that_does_not(self):
        report = self.sweep_device(early_wait="event")
        self.assertEqual(untrusted(report), {"sync.wait_event", "waiting.wait_event.late",
                                             "waiting.wait_event.cpu_share"})
        self.assert_only_the_wait_is_blamed(report, "clWaitForEvents returned")

    def test_one_that_is_early_every_few_times(self):
        for way, name in (("event", "sync.wait_event"), ("finish", "launch.round_trip"),
                          ("flushed_finish", "arrival.seen_to_finish")):
            with self.subTest(way):
                report = self.sweep_device(early_wait=way, early_wait_every=4)
                self.assertIn(name, untrusted(report))
                self.assert_only_the_wait_is_blamed(report, "returned")

    def test_one_that_is_early_more_rarely_is_caught_by_the_works_length(self):
        report = self.sweep_device("-e", "pipeline", vendor_id="0x10DE",
                                   early_wait="flushed_finish", early_wait_every=7)
        self.assert_holds(results(report)["pipeline.flushed.total_unprofiled"],
                          {"status": "untrusted", "fault": "early_return"})
        self.assertIn("early_return", findings(report))

    def test_a_driver_that_runs_no_kernel_gets_no_figure_that_needs_one(self):
        report = self.sweep_device("-e", "sync,observer,grid,idle,arrival", runs_nothing=1)
        self.assertEqual({name for name, median in medians(report).items() if median is not None},
                         {"sync.enqueue_only"})
        self.assertIn("have not run", findings(report)["early_return"]["summary"])

    def test_a_failed_calibration_is_called_that(self):
        report = self.sweep_device("-e", "pipeline", spin=0, status=3)
        self.assertRegex(results(report)["pipeline.async.total"]["reason"],
                         r": pipeline: the delay kernel could not be calibrated: ")

    def test_a_comparison_takes_it_for_a_failure_and_no_improvement(self):
        base, new = (self.measure("-e", "pipeline", **keys)
                     for keys in ({}, {"early_wait": "flushed_finish"}))
        comparison = self.compare(base, new, verdict="regressed")
        self.assertEqual(verdicts(comparison)["pipeline.flushed.total"], "failed")

        del base["devices"][0]["timestamps"]["checked"]
        comparison = self.compare(base, new, verdict="unchanged")
        self.assertEqual(verdicts(comparison)["pipeline.flushed.total"], "not_compared")
