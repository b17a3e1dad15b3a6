"""contention and soak, on the simulated driver."""
import os
import unittest

from harness import FindingCase, device, findings, medians, results
from report_schema import validate

# Threads share one virtual clock, so the times of several are not exact.
ONE_THREAD = ["--set", "contention.threads=1"]


class Selection(FindingCase):
    def experiments(self, *arguments):
        report = self.sweep_device("--samples", 20, "--set", "soak.duration=100ms", *arguments)
        validate(report)
        return set(report["plan"]["experiments"])

    def test_they_run_only_when_asked_for(self):
        default = self.experiments()
        self.assertEqual(self.experiments("-e", "all") - default, {"contention", "soak"})
        self.assertEqual(self.experiments("-e", "default,soak") - default, {"soak"})


class Contention(FindingCase):
    def contend(self, *arguments, **keys):
        return self.sweep_device("-e", "contention", *ONE_THREAD, *arguments, **keys)

    def contend_on_two_devices(self, **keys):
        self.simulate(device(name="First", **keys) + device(name="Second", **keys))
        return self.sweep("--quick", "-d", "First", "-e", "contention", *ONE_THREAD)

    def test_a_device_that_shares_well(self):
        report = self.contend_on_two_devices(priority_hints=1)
        self.assert_holds(medians(report), {
            f"contention.{name}": 13000 for name in
            ("alone", "threads_1", "beside_queue", "beside_queue_priority", "beside_process")})
        self.assertAlmostEqual(medians(report)["contention.two_devices_at_once"], 1, places=2)
        self.assertEqual(findings(report), {})

    @unittest.skipUnless(os.cpu_count() > 1, "more threads than cores are not judged")
    def test_threads(self):
        report = self.contend("--set", "contention.threads=2", threaded=100000)
        self.assertEqual(results(report)["contention.threads_2"]["count"], 2 * 2 * 200)
        self.assertIn("each of 2 threads", self.finding(report, "contention")["summary"])

    def test_an_error_in_any_thread_fails_it(self):
        report = self.contend("--set", "contention.threads=4", status=3,
                              fault="clEnqueueNDRangeKernel error after=400 process=3")
        self.assertRegex(report["devices"][0]["reason"], "from 4 threads.*CL_OUT_OF_RESOURCES")

    def test_a_long_kernel_in_another_queue(self):
        report = self.contend(serial=1)
        self.assertGreater(medians(report)["contention.beside_queue"], 1500000)
        self.assertNotIn("PRIORITY", self.finding(report, "contention")["advice"])

        report = self.contend(serial=1, priority_hints=1)
        self.assertRegex(self.finding(report, "contention")["advice"], "PRIORITY_HIGH.* → 13.0 µs")

    def test_another_process(self):
        report = self.contend(shared=self.folder / "shared", beside_process=360000)
        self.assert_holds(medians(report),
                          {"contention.alone": 13000, "contention.beside_process": 373000})
        self.assertIn("takes 373 µs beside another process",
                      self.finding(report, "contention")["summary"])

    def test_what_the_device_does_not_allow_is_no_failure(self):
        found = results(self.contend(exclusive=self.folder / "lock"))
        for name, reason in (("beside_process", "CL_DEVICE_NOT_AVAILABLE"),
                             ("two_devices", "no other device")):
            self.assertEqual(found[f"contention.{name}"]["status"], "unsupported")
            self.assertIn(reason, found[f"contention.{name}"]["reason"])

    def test_two_devices(self):
        report = self.contend_on_two_devices(cross_device_gap=90000)
        found = medians(report)
        self.assertEqual(found["contention.two_devices"] - found["contention.two_queues"], 90000)
        self.assertIn("on one device", self.finding(report, "contention")["advice"])

        report = self.contend_on_two_devices(serial_devices=1)
        self.assertIn("2.0 times as long", self.finding(report, "contention")["summary"])


class Soak(FindingCase):
    def soak(self, **keys):
        # The sanitizer holds freed memory back, which looks like growth.
        self.environment["ASAN_OPTIONS"] += ":quarantine_size_mb=0"
        return self.sweep_device("-e", "soak", "--set", "soak.duration=2s", **keys)

    def test_a_driver_that_stays_as_it_is(self):
        report = self.soak(jitter=3000)
        self.assertEqual((findings(report), report["devices"][0]["notes"]), ({}, []))
        self.assertLess(medians(report)["soak.memory_growth"], 16)

    def test_one_process_launches_for_30_s_in_bounded_memory(self):
        self.simulate(device(submit_to_start=91000))
        report = self.sweep("-e", "soak")
        last = results(report)["soak.last"]
        self.assertEqual((len(report["devices"][0]["processes"]), last["count"]), (1, 500))
        self.assertEqual(last["observed"]["total_launches"], 300000)

    def test_it_takes_only_its_share_of_the_processes(self):
        report = self.sweep_device("-e", "soak,launch", "--set", "soak.duration=100ms",
                                   "--set", "soak.processes=1")
        self.assertEqual(results(report)["soak.last"]["process_medians"], [13000, None])

    def test_a_launch_that_gets_slower(self):
        summary = self.finding(self.soak(per_earlier_kernel=0.2), "ageing")["summary"]
        self.assertRegex(summary, r"In 2.00 s of launching, a launch got slower, 14\.\d µs → 30")

    def test_one_step_in_speed_is_not_ageing(self):
        report = self.soak(slow=30000, slow_every=10**9, slow_run=20000)
        self.assertNotIn("ageing", findings(report))

    def test_a_process_that_grows(self):
        report = self.soak(leak=200)
        self.assertGreaterEqual(medians(report)["soak.memory_growth"], 190)
        self.assertIn("the process grew", self.finding(report, "ageing")["summary"])

    def test_stalls_with_a_period(self):
        report = self.soak(stall=20000000, stall_every=10000)
        self.assertRegex(self.finding(report, "periodic_stalls")["summary"],
                         r"for 20.0 ms every 150 ms, or about every (99|100)\d\d launches")

    def test_a_few_stalls_are_told_without_one(self):
        report = self.soak(stall=20000000, stall_every=60000)
        self.assertNotIn("periodic_stalls", findings(report))
        self.assertIn("up to 20.0 ms, with no period", report["devices"][0]["notes"][0])
