"""The delay kernel, on every clock that a device may offer and on none."""
from harness import Case, device, results

NVIDIA, AMD, INTEL = "0x10DE", "0x1002", "0x8086"


class Clocks(Case):
    def probe(self, *arguments, **keys):
        """Whatever the clock, the kernel must last as long as was asked."""
        report = self.sweep_device("-e", "launch,gap", "--samples", 20, "--set",
                                   "launch.kernel=delay", *arguments, **keys)
        self.results = results(report)
        delay = report["devices"][0]["delay"]
        duration = self.results["launch.start_to_end"]
        self.assertAlmostEqual(duration["median"], 100000, delta=200)
        self.assertAlmostEqual(duration["observed"]["delay_actual_ns"], duration["median"],
                               delta=200)
        self.assertEqual(duration["observed"]["delay_clock"], delay["clock"])
        self.assertEqual(self.results["gap.one_queue.event"]["median"], 1000)
        return delay

    def assert_gaps_are_not_timed_inside_the_kernel(self):
        self.assertEqual(self.results["gap.one_queue.kernel"]["status"], "unsupported")
        self.assertEqual(self.results["gap.one_queue.event"]["role"], "primary")

    def test_steady_clocks_are_found_and_calibrated(self):
        for keys in (
            dict(clock="globaltimer", clock_rate=1, vendor_id=NVIDIA),
            dict(clock="cycle_counter", clock_rate=2.9, type="cpu"),
            dict(clock="amd_realtime", clock_rate=0.025, vendor_id=AMD),
            dict(clock="amd_realtime", clock_rate=0.027, vendor_id=AMD),
            dict(clock="amd_sendmsg", clock_rate=0.1, vendor_id=AMD),
            dict(clock="steady_counter", clock_rate=0.1, vendor_id=AMD),
            dict(clock="khr_kernel_clock", clock_rate=0.0192, vendor_id="0x5143"),
        ):
            with self.subTest(**keys):
                delay = self.probe(**keys)
                self.assert_holds(delay, {"clock": keys["clock"], "steady": True})
                self.assertAlmostEqual(delay["ticks_per_ns"] / keys["clock_rate"], 1, places=2)
                gap = self.results["gap.one_queue.kernel"]
                self.assertAlmostEqual(gap["median"], 1000, delta=1 + 1 / keys["clock_rate"])
                self.assertEqual(gap["role"], "primary")

    def test_intels_counter_times_a_delay_but_no_gap(self):
        delay = self.probe(clock="intel_cycle_counter", clock_rate=1.3, vendor_id=INTEL,
                           driver_version="24.39.31294")
        self.assert_holds(delay, {"clock": "intel_cycle_counter", "steady": False})
        self.assert_gaps_are_not_timed_inside_the_kernel()

    def test_a_noisy_launch_does_not_swamp_the_length_of_a_loop(self):
        delay = self.sweep_device("-e", "launch", submit_to_start=300000,
                                  jitter=200000)["devices"][0]["delay"]
        self.assertAlmostEqual(delay["actual_ns"], 100000, delta=8000)

    def test_a_kernel_that_cannot_be_made_as_long_as_asked_is_a_failed_calibration(self):
        self.simulate(device(max_spins=4500))
        self.assertIn("its calibration failed: it ran 45.0 µs when asked for 100 µs",
                      self.cllatency("run", "--quick", "-e", "launch").stdout)

    def test_a_clock_that_pauses_between_kernels_times_no_gap(self):
        self.assertFalse(self.probe(vendor_id=NVIDIA, clock_fault="pauses")["steady"])
        self.assert_gaps_are_not_timed_inside_the_kernel()

    def test_without_a_clock_the_loop_is_calibrated(self):
        self.assert_holds(self.probe(spin=37), {"clock": "loop", "spin_ns": 37})
        self.assert_gaps_are_not_timed_inside_the_kernel()

    def test_the_cycle_counter_is_avoided_on_an_amd_gpu(self):
        self.assertEqual(self.probe(clock="cycle_counter", vendor_id=AMD)["clock"], "loop")

    def test_a_clock_that_reads_zero_is_rejected(self):
        delay = self.probe(clock="steady_counter", clock_fault="stuck", vendor_id=AMD)
        self.assertEqual(delay["clock"], "loop")
        self.assertIn("does not advance", delay["rejected"]["steady_counter"])

    def test_a_clock_whose_build_ends_the_process_costs_nothing(self):
        delay = self.probe(clock="cycle_counter", clock_fault="fatal_build", type="cpu")
        self.assertEqual(delay["clock"], "loop")
        self.assertIn("exited with status 8", delay["rejected"]["cycle_counter"])

    def test_a_cap_on_loops_is_noticed(self):
        self.assertEqual(self.probe(max_spins=65535)["longest_ns"], 655350)

    def test_the_loop_can_be_asked_for(self):
        self.assertEqual(self.probe("--set", "delay.clock=loop", vendor_id=NVIDIA)["clock"], "loop")
