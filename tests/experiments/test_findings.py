"""Five cases from public forums, and every other finding, on the simulated driver."""
from harness import FindingCase, findings, medians, results

NVIDIA = "0x10DE"
FORUM_STEPS = "write:4KiB,kernel:150:3.7us,kernel:120:11.7ms,kernel:190:42us,read:4KiB"


class ForumCases(FindingCase):
    def test_a_healthy_device_has_no_finding(self):
        for keys in ({}, dict(vendor_id=NVIDIA, jitter=2000, stamp_step=32, per_group=0.6,
                              event_gap=2200, cross_queue_gap=300, first_launch=55000)):
            with self.subTest(**keys):
                self.assertEqual(findings(self.sweep_device(**keys)), {})

    def test_slow_dispatch(self):
        report = self.sweep_device(queued_to_submit=6000, submit_to_start=456000,
                                   start_to_end=4000, completion=10000, first_launch=474000)
        self.assert_holds(medians(report), {
            "launch.round_trip": 476000,
            "launch.submit_to_start": 456000,
            "cold.cached.first_launch.submit_to_start": 930000,
        })
        self.assertIn("456 µs", self.finding(report, "slow_dispatch")["summary"])
        self.assertIn("950 µs", self.finding(report, "warm_up")["summary"])

    def test_a_gap_of_25_us_between_queues(self):
        for vendor, clock in ((NVIDIA, "kernel"), ("0x1002", "event")):
            with self.subTest(clock=clock):
                report = self.sweep_device(vendor_id=vendor, gap=2000, cross_queue_gap=23000)
                gaps = {f"gap.two_queues.{clock}": 25000, f"gap.one_queue_events.{clock}": 2000}
                self.assert_holds(medians(report), gaps)
                finding = self.finding(report, "cross_queue_gap")
                self.assertCountEqual(finding["evidence"], gaps)
                self.assertIn("25.0 µs → 2.00 µs", finding["advice"])

    def test_a_gap_of_2_us_between_queues(self):
        report = self.sweep_device(vendor_id=NVIDIA, gap=2000)
        self.assertEqual(medians(report)["gap.two_queues.kernel"], 2000)
        self.assertNotIn("cross_queue_gap", findings(report))

    def test_what_events_cost_is_not_blamed_on_the_second_queue(self):
        report = self.sweep_device("-e", "gap", vendor_id=NVIDIA, event_gap=23000)
        self.assertNotIn("cross_queue_gap", findings(report))

    def test_the_gap_is_found_without_stamps_or_a_kernel_clock(self):
        report = self.sweep_device("-e", "gap", stamp_fault="zero", cross_queue_gap=23000)
        self.assertIn("gap.two_queues.host_period",
                      self.finding(report, "cross_queue_gap")["evidence"])

    def test_idle_after_kernels(self):
        report = self.sweep_device("--set", f"pipeline.steps={FORUM_STEPS}", vendor_id=NVIDIA,
                                   gap=8000, idle_after_kernel=775000)
        found = medians(report)
        self.assert_holds(found, {
            "pipeline.async.1_write.idle_after": 8000,
            "pipeline.async.2_kernel.duration": 3700,
            "pipeline.async.2_kernel.idle_after": 783000,
            "pipeline.async.3_kernel.duration": 11700000,
            "pipeline.flushed.4_kernel.idle_after": 783000,
        })
        idle = 8000 + 3 * 783000
        self.assertAlmostEqual(found["pipeline.async.idle_share"],
                               idle / (idle + 3700 + 11700000 + 42000 + 2 * 3000), places=5)
        finding = self.finding(report, "idle_after_kernels")
        self.assertIn("783 µs", finding["summary"])
        self.assertNotIn("clFlush", finding["advice"])
        self.assertNotIn("Profiling itself", finding["advice"])

    def test_idle_time_that_the_profiler_causes(self):
        report = self.sweep_device("-e", "pipeline", idle_after_kernel_profiled=780000)
        found = medians(report)
        self.assertEqual(found["pipeline.async.total"] - found["pipeline.async.total_unprofiled"],
                         3 * 780000)
        self.assertIn("Profiling itself", self.finding(report, "idle_after_kernels")["advice"])

    def test_which_timer(self):
        report = self.sweep_device(per_group=12)
        self.assert_holds(medians(report), {
            "grid.groups_4096.event": 5000 + 12 * 4096,
            "grid.fixed.event": 5000,
            "grid.fixed.host": 13000,
            "grid.per_group.event": 12,
            "grid.per_group.host": 12,
        })
        self.assertEqual(results(report)["grid.per_group.event"]["observed"]["fit_r_squared"], 1)
        self.assertIn("12 ns", self.finding(report, "grid_cost")["summary"])

    def test_where_to_wait(self):
        report = self.sweep_device(completion=15000)
        self.assert_holds(medians(report), {"sync.each": 27000, "sync.once": 6021})
        finding = self.finding(report, "sync_dominates")
        self.assertIn("27.0 µs with a wait after each", finding["summary"])
        self.assertIn("6.02 µs", finding["advice"])


class OtherFindings(FindingCase):
    def test_observer_effect(self):
        report = self.sweep_device("-e", "observer", profiling_event=24000)
        self.assertEqual(medians(report), {"observer.plain": 13000,
                                           "observer.profiling_queue": 13000,
                                           "observer.profiling_events": 26000})
        self.assertIn("26.0 µs → 13.0 µs", self.finding(report, "observer_effect")["advice"])

    def test_needs_flush(self):
        report = self.sweep_device(needs_flush=1)
        self.assertIn("clFlush", self.finding(report, "needs_flush")["advice"])

    def test_idle_penalty(self):
        report = self.sweep_device("-e", "idle", idle_penalty=87000)
        self.assert_holds(medians(report),
                          {"idle.after_1000us": 13000, "idle.after_10000us": 100000})
        self.assertIn("every 1.00 ms", self.finding(report, "idle_penalty")["advice"])

    def test_two_modes(self):
        report = self.sweep_device("-e", "launch", slow=20000, slow_every=10, slow_run=3)
        self.assertIn("30% take about 33.0 µs", self.finding(report, "two_modes")["summary"])
        self.assertNotIn("two_modes", findings(self.sweep_device("-e", "launch", jitter=40000)))

    def test_stalls_of_seconds_after_idling_stay_in_the_tail(self):
        report = self.sweep_device("-e", "launch", stall=3000000000, stall_every=500)
        self.assert_holds(results(report)["launch.submit_to_start"],
                          {"median": 4000, "max": 3000004000, "excluded": 0})
        self.assertIn("3.00 s", self.finding(report, "stalls")["summary"])
        report = self.sweep_device("-e", "idle", idle_penalty=2000000000, idle_after=50000000)
        self.assertIn("2.00 s", self.finding(report, "idle_penalty")["summary"])

    def test_stalls_count_in_any_result(self):
        report = self.sweep_device("-e", "observer", stall=5000000, stall_every=400)
        self.assertRegex(self.finding(report, "stalls")["summary"], "of observer.* 5.01 ms")
        self.assertNotIn("stalls", findings(self.sweep_device("-e", "observer", stall=900000,
                                                              stall_every=400)))

    def test_bad_timestamps(self):
        report = self.sweep_device("-e", "launch", stamp_fault="zero")
        self.assertIn("unusable", self.finding(report, "bad_timestamps")["summary"])

    def test_a_remedy_that_did_not_help_is_not_offered(self):
        report = self.sweep_device(submit_to_start=60000, enqueue=200000)
        self.assertNotIn("before waiting", self.finding(report, "slow_dispatch")["advice"])

    def test_findings_are_ranked_and_the_summary_stays_short(self):
        report = self.sweep_device(submit_to_start=456000, cross_queue_gap=23000, per_group=12,
                                   idle_after_kernel=775000, idle_penalty=900000, needs_flush=1)
        losses = [finding["time_lost_ns"] for finding in findings(report).values()]
        self.assertGreater(len(losses), 4)
        self.assertEqual(losses, sorted(losses, reverse=True))
        brief = self.cllatency("run", "--quick").stdout.splitlines()
        self.assertLessEqual(len(brief), 62)
        self.assertLessEqual(max(map(len, brief)), 100)
        verbose = " ".join(self.cllatency("run", "--quick", "--verbose").stdout.split())
        for finding in findings(report).values():
            self.assertIn(finding["summary"], verbose)
