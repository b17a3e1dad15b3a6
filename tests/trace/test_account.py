"""The account of a trace's steady part, and the findings that follow from it without a rule."""
import tracing
from harness import device, findings, medians, results
from tracing import advice

BOTH = [], ["--light"]


class Case(tracing.Case):
    def account(self, *flags, **options):
        """Traces the client. Gives each part's share, once the parts are seen to add up."""
        self.report = self.trace(self.client(**options), *flags)
        found = results(self.report)
        parts = {name.rsplit(".", 1)[1]: result["median"] for name, result in found.items()
                 if result.get("part_of") == "trace.account"}
        steady_ns = found["trace.steady"]["median"]
        self.assertAlmostEqual(sum(parts.values()), steady_ns, delta=len(parts))
        return {name: time_ns / steady_ns for name, time_ns in parts.items()}

    def assert_first(self, name, evidence, words=""):
        self.assertEqual(advice(self.report)[:1], [name])
        finding = findings(self.report)[name]
        self.assertEqual(finding["evidence"][0], evidence)
        self.assertIn(words, finding["summary"])
        self.assertTrue(finding["sites"])
        return finding


class Owners(Case):
    def test_an_enqueue_call_that_is_slow_before_queued(self):
        self.simulate(device(start_to_end=100000, fault="clEnqueueFillBuffer slow"))
        for flags in BOTH:
            with self.subTest(flags):
                shares = self.account(*flags, scenario="habit", does="fill")
                self.assertAlmostEqual(shares["enqueueing"], 0.9, delta=0.02)
                self.assertNotIn("own_work", shares)
                self.assert_first("slow_enqueue", "trace.call.clEnqueueFillBuffer", "play_habit")

    def test_a_slow_question(self):
        self.simulate(device(fault="clGetDeviceInfo slow"))
        for flags in BOTH:
            with self.subTest(flags):
                self.assertGreater(self.account(*flags, scenario="habit", does="ask")["calls"],
                                   0.98)
                self.assert_first("slow_call", "trace.call.clGetDeviceInfo", "over many such calls")
                self.assertEqual(advice(self.report), ["slow_call"])

    def test_a_few_launches_that_start_late(self):
        self.simulate(device(start_to_end=100000, idle_after_kernel=0, stall=8000000,
                             stall_every=8))
        self.account(launches=800, every=8)
        self.assert_first("slow_start", "trace.step_on.driver_wait", "one launch in 8 takes")

    def test_a_late_callback(self):
        self.simulate(device(late_callback=20000000))
        for flags in BOTH:
            with self.subTest(flags):
                self.assertGreater(
                    self.account(*flags, scenario="habit", does="callback")["callbacks"], 0.99)
                self.assert_first("late_callback", "trace.account.callbacks")

    def test_polling_for_what_was_never_flushed(self):
        self.simulate(device(needs_flush=1))
        self.account(scenario="habit", does="poll", launches=1)
        finding = self.assert_first("needs_flush", "trace.unflushed")
        self.assertAlmostEqual(finding["time_lost_ns"], 3e9, delta=1e7)
        self.assertIsNone(finding["predicted_gain_ns"])

    def test_a_delay_that_nobody_waits_for_is_not_the_drivers(self):
        self.simulate(device(submit_to_start=600000, fault="clGetDeviceInfo slow"))
        self.assertLess(self.account(scenario="habit", does="ask")["on_driver"], 0.01)

    def test_a_kernel_with_an_empty_kernels_duration_is_launching(self):
        self.simulate(device(enqueue=4000, profiling_event=8000, start_to_end=5000))
        self.account("--light", launches=1000, every=1000)
        self.assertIn("Launch-bound: launching takes 100%", self.said())
        self.assertEqual(advice(self.report), ["short_kernels"])

    def test_the_largest_share_says_what_it_goes_with(self):
        self.simulate(device(per_live_event=50, max_live_events=5000))
        self.account(scenario="leak", launches=1000)
        self.assertIn("It rises with the number of live objects", self.said())


class NoFalseAdvice(Case):
    def test_a_device_bound_program_has_only_minor_findings(self):
        self.simulate(device(start_to_end=20000, max_live_events=40000))
        for flags in BOTH:
            with self.subTest(flags):
                shares = self.account(*flags, launches=50000, every=50000)
                self.assertAlmostEqual(shares["running"], 20 / 21, delta=0.005)
                self.assertEqual(advice(self.report), [])
                self.assertIn("Not launch-bound", self.said())

    def test_time_without_stamps_is_nobodys(self):
        self.simulate(device(start_to_end=1000000, stamp_fault="refused"))
        self.assertGreater(self.account(every=100)["unknown"], 0.99)
        self.assertEqual(advice(self.report), [])
        self.assertIn("Too few stamps for a verdict", self.said())

    def test_a_program_that_only_writes_is_told_nothing_about_reads(self):
        self.simulate(device())
        self.account(scenario="habit", does="write")
        self.assertIn("CL_FALSE", findings(self.report)["sync_dominates"]["advice"])
        for finding in findings(self.report).values():
            self.assertNotRegex(finding["advice"], r"\bread")

    def test_counting_references_is_no_allocation_and_needs_no_records(self):
        self.simulate(device(fault="clReleaseCommandQueue slow"))
        self.account(scenario="habit", retains=1)
        self.assertEqual(advice(self.report), ["slow_call"])
        self.assertNotIn("trace.steady.in_allocations", medians(self.report))

        self.simulate(device())
        self.account(scenario="habit", retains=100)
        calls = results(self.report)["trace.call.clRetainCommandQueue"]["observed"]["calls"]
        self.assertEqual(calls, 100 * 100)
        self.assertLess(len(self.report["devices"][0]["calls"][0]["name"]), 100 + 100)
