"""The stamp audit, against faults that real drivers have had."""
from harness import Case, findings, medians, results

PHASES = {"launch.queued_to_submit": 3000, "launch.submit_to_start": 4000,
          "launch.queued_to_start": 7000, "launch.start_to_end": 5000}


class Stamps(Case):
    def audit(self, experiments="launch", **keys):
        self.report = self.sweep_device("-e", experiments, **keys)
        self.results = results(self.report)
        return self.report["devices"][0]["timestamps"]

    def assert_only_the_host_clock_stands(self):
        for name, result in self.results.items():
            if result["clock"] == "event" and result["status"] != "unsupported":
                self.assert_holds(result, {"id": name, "status": "untrusted", "median": None})
                self.assertTrue(result["reason"])
        self.assertEqual(self.results["launch.round_trip"]["median"], 13000)
        self.assertEqual(self.report["devices"][0]["status"], "ok")

    def test_a_rare_fault_is_left_out_and_counted(self):
        faults = dict(end_before_start="out_of_order", wrap="wrapped", too_long="exceeds_host",
                      zero="zero", refused="refused", unwritten="unwritten")
        for setting, fault in faults.items():
            with self.subTest(setting):
                stamps = self.audit(stamp_fault=setting, stamp_fault_every=50)
                self.assertEqual(stamps["trust"], "degraded")
                self.assertEqual(list(stamps["faults"]), [fault])
                self.assertAlmostEqual(stamps["faulty"], 2000 / 50, delta=4)
                duration = self.results["launch.start_to_end"]
                self.assert_holds(duration, {"min": 5000, "max": 5000,
                                             "count": 2000 - stamps["faulty"],
                                             "excluded_by": {fault: stamps["faulty"]}})
                self.assertEqual(sum(samples.count(None) for samples in duration["samples"]),
                                 stamps["faulty"])
                self.assertEqual(self.results["launch.round_trip"]["count"], 2000)

    def test_worthless_stamps_leave_the_host_clock(self):
        for fault in ("zero", "constant", "refused", "unwritten", "end_before_start"):
            with self.subTest(fault):
                self.assertEqual(self.audit("all", stamp_fault=fault)["trust"], "unusable")
                self.assert_only_the_host_clock_stands()

    def test_stamps_off_the_wall_clock_are_unusable_with_the_ratio(self):
        for scale, shown in ((41.67, "41.7 times"), (0.024, "0.024 times")):
            with self.subTest(scale):
                stamps = self.audit(stamp_scale=scale)
                self.assertEqual(stamps["trust"], "unusable")
                self.assertAlmostEqual(stamps["scale"], scale, places=3)
                self.assertIn(shown, stamps["reason"])
                self.assert_only_the_host_clock_stands()

    def test_a_32_bit_counter_that_wraps_spoils_one_launch(self):
        self.audit(stamp_bits=32, start_to_end=5000000)
        self.assert_holds(self.results["launch.start_to_end"],
                          {"min": 5000000, "max": 5000000, "excluded_by": {"wrapped": 2}})

    def test_submit_after_start_spoils_only_its_phases(self):
        self.assertEqual(self.audit(stamp_fault="submit_after_start")["trust"], "degraded")
        self.assert_holds(medians(self.report), {
            **PHASES, "launch.queued_to_submit": None, "launch.submit_to_start": None})

    def test_rewritten_stamps_are_not_taken_for_a_fast_launch(self):
        stamps = self.audit(stamp_fault="rewritten", resolution=83, vendor_id="0x8086")
        self.assertEqual(stamps["faults"], {"rewritten": 2000})
        self.assert_holds(medians(self.report),
                          {"launch.queued_to_start": None, "launch.start_to_end": 5000})

    def test_overlapping_kernels_give_a_negative_gap(self):
        self.assertEqual(self.audit("gap", overlap=27)["trust"], "ok")
        self.assertEqual(self.results["gap.one_queue.event"]["median"], -27)

    def test_only_real_commands_are_timed(self):
        markers = ["clEnqueueMarker crash", "clEnqueueMarkerWithWaitList crash"]
        self.assertEqual(self.audit("all", fault=markers)["trust"], "ok")

    def test_a_coarse_but_sound_clock_is_ok_and_its_real_step_is_found(self):
        for step in (32, 83.333, 1000, 1000000):
            with self.subTest(step):
                stamps = self.audit("all", stamp_step=step, resolution=1000, jitter=3000,
                                    per_group=1.3)
                self.assert_holds(stamps, {"trust": "ok", "faulty": 0})
                self.assertAlmostEqual(stamps["step_ns"], step, delta=0.5)
                self.assertNotIn("bad_timestamps", findings(self.report))

    def test_a_busy_host_does_not_condemn_sound_stamps(self):
        stamps = self.audit(jitter=2000000, stall=20000000, stall_every=3)
        self.assertEqual(stamps["trust"], "ok")
