"""A trace's stamps are held against the host's waits."""
import tracing
from harness import device, findings, medians, results


class Stamps(tracing.Case):
    def audit(self, client=None, **keys):
        self.simulate(device(**keys))
        self.report = self.trace_client(**(client or {}))
        return self.report["devices"][0]["timestamps"]

    def assert_unusable(self, stamps):
        self.assertEqual(stamps["trust"], "unusable")
        self.assertEqual(results(self.report)["trace.step_on.start_to_end"]["status"], "untrusted")
        self.assertNotIn("short_kernels", findings(self.report))
        self.assertIn("bad_timestamps", findings(self.report))

    def test_sound_stamps_pass_with_their_scale(self):
        self.assert_holds(self.audit(), {"trust": "ok", "scale": 1})

    def test_a_long_kernel_whose_start_is_its_end(self):
        stamps = self.audit(stamp_fault="start_is_end", start_to_end=4000000)
        self.assertEqual(stamps["faults"], {"no_duration": 100})
        self.assert_unusable(stamps)

    def test_a_short_one_on_a_fine_clock(self):
        self.assert_unusable(self.audit({"every": 10}, stamp_fault="start_is_end", jitter=100))

    def test_on_a_coarse_clock_that_is_no_fault(self):
        self.assertEqual(self.audit(stamp_step=100000, resolution=100000)["trust"], "ok")

    def test_nor_is_it_where_the_host_waited_for_other_commands_too(self):
        stamps = self.audit({"every": 100}, stamp_step=1000, resolution=1000, start_to_end=400,
                            gap=50300)
        self.assertEqual(stamps["trust"], "ok")

    def test_a_counter_that_wraps_costs_the_span_and_leaves_the_durations(self):
        stamps = self.audit({"work_ns": 120000000}, stamp_bits=32)
        self.assertEqual(stamps["scale"], 1)
        self.assert_holds(medians(self.report),
                          {"trace.span": None, "trace.step_on.start_to_end": 5000})

    def test_a_wrong_scale(self):
        for scale in (0.024, 0.9, 1.1, 41.67):
            with self.subTest(scale):
                stamps = self.audit(stamp_scale=scale, start_to_end=200000)
                self.assertAlmostEqual(stamps["scale"] / scale, 1, delta=0.04)
                self.assert_unusable(stamps)

    def test_two_clocks_cost_only_the_spans_between_them(self):
        for keys in {"start_ahead": 3600 * 10**9}, {"start_behind": 10**9}, {"start_drift": 0.005}:
            with self.subTest(keys):
                self.assertIn("another clock", self.audit(**keys)["reason"])
                figures = medians(self.report)
                self.assert_holds(figures, {"trace.step_on.queued_to_start": None,
                                            "trace.driver_wait": None, "trace.starved": None})
                self.assertAlmostEqual(figures["trace.step_on.start_to_end"], 5000, delta=30)
                self.assertAlmostEqual(figures["trace.busy"], 100 * 5000, delta=3000)
                self.assertIsNone(findings(self.report)["sync_dominates"]["time_lost_ns"])

    def test_stamps_that_are_known_to_mean_something_else_are_not_primary(self):
        self.audit(driver_version="3617.0 (PAL,LC)")
        self.assertNotIn("short_kernels", findings(self.report))
        self.assertIn("AMD's driver for Windows", tracing.notes(self.report))
        self.assertEqual(results(self.report)["trace.all-kernels.driver_wait"]["role"], "secondary")
