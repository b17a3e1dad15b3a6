"""Workloads on the simulated driver, where each figure is known.

There an enqueue call takes 2 µs, a command starts 7 µs after it begins, or 1 µs after the command
before it, and a wait returns 1 µs after the end.
"""
import json

from harness import device, findings, medians, results
from report_schema import validate
from workloads import EVERYTHING, EXAMPLES, FINISH, Case, launch, launches, workload


class Figures(Case):
    def iteration(self, content, **keys):
        return medians(self.play(content, **keys))["workload.iteration"]

    def test_a_launch_has_its_phases(self):
        report = self.play(launches(launch(), FINISH), profiling_event=500)
        validate(report)
        self.assertEqual(medians(report), {
            "workload.iteration": 18000, "workload.work.enqueue": 2000,
            "workload.work.queued_to_submit": 3000, "workload.work.submit_to_start": 4000,
            "workload.work.start_to_end": 10000, "workload.work.idle_before": 8000})
        self.assertEqual(report["plan"]["experiments"], ["workload"])
        self.assertEqual(len(results(report)["workload.iteration"]["process_medians"]), 2)

    def test_a_host_that_runs_ahead_is_timed_in_batches(self):
        result = results(self.play(launches(launch())))["workload.iteration"]
        self.assertEqual(result["observed"]["iterations"], 500)
        self.assertAlmostEqual(result["median"], 11000, delta=20)

    def test_the_hosts_pauses_count(self):
        self.assertAlmostEqual(self.iteration(launches(launch(), FINISH, {"host": "20us"})), 38000,
                               delta=500)
        self.assertEqual(self.iteration(launches(launch(), FINISH, {"sleep": "1ms"})), 1018000)

    def test_each_way_to_wait_lasts_until_the_end(self):
        for way in "event", "polling", "callback":
            steps = launch(event="done"), {"flush": True}, {"wait": "done", "by": way}
            self.assertAlmostEqual(self.iteration(launches(*steps)), 18000, delta=250, msg=way)

    def test_transfers_have_their_size_memory_and_blocking(self):
        costs = {"per_byte": 1, "per_pageable_byte": 2}
        read = {"read": "x", "blocking": True}
        self.assertEqual(self.iteration(launches(read), **costs), 11000 + 3 * 4096)
        self.assertEqual(self.iteration(launches({**read, "bytes": 8}), **costs), 11000 + 3 * 8)
        self.assertEqual(self.iteration(launches({**read, "memory": "pinned"}), **costs),
                         11000 + 4096)

    def test_a_delay_kernel_has_its_arguments(self):
        content = launches(launch(), FINISH, delay="10us", buffers=4, scalars=5)
        self.assertEqual(self.iteration(content, per_argument=100), 18000 + 100 * (9 - 4))

    def test_a_new_buffer_is_made_and_passed_in_each_iteration(self):
        content = launches({"new": "x"}, launch(uses=["x"]), FINISH)
        self.assertEqual(self.iteration(content, create_buffer=700, set_argument=50), 18750)

    def test_a_kernel_without_arguments_needs_no_driver_that_names_them(self):
        self.save("kernel void work(void) {}", "k.cl")
        content = launches(launch(**{"global": [1]}), FINISH, file="k.cl")
        self.assertEqual(self.iteration(content, no_argument_info=1), self.iteration(content))

    def test_events_order_the_queues(self):
        chain = json.loads((EXAMPLES / "cross-queue-gap.json").read_text())
        figures = medians(self.play(chain, cross_queue_gap=25000, needs_flush=1))
        self.assertEqual(figures["workload.pong.idle_before"], 26000)
        self.assertAlmostEqual(figures["workload.iteration"], 200 * 126000, delta=30000)

    def test_a_long_iteration_keeps_few_events_and_stamps_every_command(self):
        content = json.loads((EXAMPLES / "where-to-wait.json").read_text())
        found = results(self.play(content, max_live_events=501))
        self.assertEqual([found[f"workload.wait_{name}.start_to_end"]["count"]
                          for name in ("each", "once")], [2000, 2000])

    def test_every_kind_of_step_plays(self):
        report = self.play(workload(**EVERYTHING), needs_flush=1)
        validate(report)
        self.assertEqual({result["status"] for result in results(report).values()}, {"ok"})
        self.assertEqual(results(report)["workload.iteration"]["observed"]["commands"], 11)

    def test_threads_play_at_once(self):
        self.simulate(device(clock="globaltimer", enqueue=0), virtual_time=False)
        steps = [{**step, "thread": thread, "queue": thread}
                 for thread in range(3) for step in (launch(), FINISH)]
        report = self.sweep("--workload", self.save(launches(*steps)), "--quick", "--samples", 4)
        self.assertEqual({queue for table in report["devices"][0]["events"]
                          for queue in table["queue"]}, {0, 1, 2})

    def test_a_wait_that_returns_early_gives_no_figure(self):
        content = launches(launch(event="done"), {"wait": "done"})
        found = results(self.play(content, early_wait="event"))["workload.iteration"]
        self.assertEqual((found["status"], found["median"]), ("untrusted", None))

    def test_an_idle_device_is_pointed_out(self):
        self.assertIn("device_mostly_idle",
                      findings(self.play(launches(launch(delay="1us"), FINISH))))
        # Most launches are short, and yet the device is busy.
        steps = {"repeat": 9, "steps": [launch(delay="1us")]}, launch(delay="5ms"), FINISH
        self.assertEqual(findings(self.play(launches(*steps))), {})

    def test_what_stamps_add_to_an_empty_kernel_is_no_work(self):
        report = self.play(launches(launch(delay="1us"), FINISH), profiled_run=5000,
                           start_to_end=0)
        run = results(report)["workload.work.start_to_end"]
        self.assertEqual((run["median"], run["observed"]["empty_run_ns"]), (6000, 5000))
        self.assertIn("only about 1.00 µs", findings(report)["device_mostly_idle"]["summary"])
        summary = self.cllatency("report", self.save(report, "report.json")).stdout
        self.assertIn("even an empty kernel takes 5.00 µs", " ".join(summary.split()))

    def test_a_hang_costs_one_worker_and_leaves_the_other_experiments(self):
        steps = launch(event="done"), {"wait": "done", "by": "polling"}
        report = self.play(launches(*steps), "-e", "launch", "--timeout", 2, status=3,
                           needs_flush=1)
        found = results(report)
        self.assertEqual(found["launch.round_trip"]["status"], "ok")
        self.assertEqual(found["workload.iteration"]["status"], "failed")
        self.assertRegex(report["devices"][0]["reason"], r"timed out[^(]*$")

    def test_the_summary_answers(self):
        self.save(self.play(launches(launch(), FINISH)), "report.json")
        text = self.cllatency("report", "report.json").stdout
        self.assertIn("One iteration, of 1 command, takes 18.0 µs", text)
        self.assertRegex(text, r"work +1 +2.00 µs +3.00 µs +4.00 µs +10.0 µs +8.00 µs\n")
        self.assertLessEqual(max(map(len, text.splitlines())), 100)


class Commands(Case):
    PLAN = "--samples", 20, "--processes", 6

    def setUp(self):
        super().setUp()
        self.simulate(device(clock="globaltimer"))
        self.save(launches({"write": "x"}, launch(), FINISH))

    def test_check_repeats_delay_kernels_by_itself_also_when_anonymized(self):
        self.cllatency("run", "--workload", "loop.json", *self.PLAN, "-o", "base.json",
                       "--set", "workload.only=x", "--set", "workload.size=64")
        self.cllatency("report", "base.json", "--anonymize", "-o", "posted.json")
        self.assertNotRegex((self.folder / "posted.json").read_text(), r'\bwork\b|: "x"|"x": 64')
        self.cllatency("check", "base.json", "--strict", "--workload", "loop.json")
        self.cllatency("check", "posted.json", "--strict")

        self.simulate(device(clock="globaltimer", submit_to_start=40000))
        text = self.cllatency("check", "base.json", "-f", "markdown", status=1).stdout
        for words in "workload.iteration", "--workload workload.json", "--format c":
            self.assertIn(words, text)

    def test_different_workloads_are_not_compared(self):
        self.cllatency("run", "--workload", "loop.json", *self.PLAN, "-o", "base.json")
        self.save(launches({"write": "x"}, launch(delay="1ms"), FINISH))
        self.cllatency("run", "--workload", "loop.json", *self.PLAN, "-o", "new.json")
        self.assertIn("other parameters",
                      self.cllatency("compare", "base.json", "new.json", "-v", status=3).stdout)
        self.assertIn("has changed",
                      self.cllatency("check", "base.json", "--workload", "loop.json",
                                     status=2).stderr)

    def test_ab_fails_only_for_a_fault_that_the_workload_meets(self):
        for fault, status in ({"per_byte": 10}, 1), ({"cross_queue_gap": 99000}, 0):
            other = self.vendors(device(clock="globaltimer", **fault))
            self.cllatency("ab", "--workload", "loop.json", *self.PLAN, "--strict",
                           "--b", f"OCL_ICD_VENDORS={other}", status=status)

    def test_scan_varies_a_size(self):
        self.simulate(device(clock="globaltimer", per_byte=1))
        scan = json.loads(self.cllatency("scan", "--workload", "loop.json", *self.PLAN, "-o", "-",
                                         "--vary", "workload.size=8KiB,16KiB").stdout)
        ranking = scan["devices"][0]["rankings"][0]
        self.assertEqual(ranking["variants"][1]["change"]["delta"], 8192)

    def test_a_scan_of_what_is_not_there_is_refused(self):
        done = self.cllatency("scan", "--workload", "loop.json", "--set", "workload.only=x",
                              "--vary", "workload.global=64,128", status=2)
        self.assertIn("no launch to resize", done.stderr)
        done = self.cllatency("scan", "--vary", "workload.global=64,128", status=2)
        self.assertIn("no workload", done.stderr)

    def test_no_output_replaces_the_workload(self):
        for command in ("run", "--workload"), ("report", "-f", "c"):
            done = self.cllatency(*command, "loop.json", "-o", "loop.json", status=2)
            self.assertIn("would replace the input", done.stderr)

    def test_a_folder_of_reports_may_hold_it(self):
        self.cllatency("run", "--workload", "loop.json", "--quick", "-o", "./")
        self.assertIn("One iteration", self.cllatency("report", ".").stdout)
