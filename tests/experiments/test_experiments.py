"""Each experiment gives exactly what the simulated driver was set to."""
from harness import Case, device, medians, results

NVIDIA = "0x10DE"
PHASES = dict(enqueue=1700, queued_to_submit=3071, submit_to_start=4193, start_to_end=6511,
              completion=7523)


class Launch(Case):
    def test_each_phase_equals_its_setting(self):
        self.simulate(device(**PHASES))
        report = self.sweep("-e", "launch")
        self.assertEqual(medians(report), {
            "launch.enqueue": 1700,
            "launch.queued_to_submit": 3071,
            "launch.submit_to_start": 4193,
            "launch.queued_to_start": 3071 + 4193,
            "launch.start_to_end": 6511,
            "launch.outside_stamps": 7523,
            "launch.round_trip": 3071 + 4193 + 6511 + 7523,
        })
        for result in results(report).values():
            self.assertEqual([len(samples) for samples in result["samples"]], [1000] * 10)
            self.assertEqual(result["median_low"], result["median_high"])
            self.assertEqual(result["median_low"], result["median"])
        self.assertTrue(report["complete"])
        self.assertTrue(report["devices"][0]["simulated"])

    def test_stamps_beyond_2_to_the_53_stay_exact(self):
        origin = 1798196349792855713
        report = self.sweep_device("-e", "launch", stamp_origin=origin, **PHASES)
        events = report["devices"][0]["events"][0]
        self.assertLess(int(events["origin"]) - origin, 2**41)
        self.assertGreater(int(events["origin"]), origin)
        self.assertEqual({end - start for start, end in zip(events["start"], events["end"])},
                         {6511})

    def test_warm_up_is_shown_and_never_mixed_in(self):
        report = self.sweep_device("-e", "cold,launch", context=9000000, build=50000,
                                   build_uncached=2000000, first_launch=800000)
        self.assert_holds(medians(report), {
            "cold.context": 9000000,
            "cold.cached.build": 50000,
            "cold.uncached.build": 2000000,
            "cold.cached.first_launch.submit_to_start": 804000,
            "cold.cached.second_launch": 13000,
        })
        report = self.sweep_device("-e", "launch", first_launch=800000)
        self.assertEqual(results(report)["launch.round_trip"]["max"], 13000)

    def test_the_kernel_and_its_shape_can_be_set(self):
        report = self.sweep_device("-e", "launch", "--set", "launch.kernel=delay",
                                   "--set", "launch.delay=0.25 ms")
        self.assertEqual(medians(report)["launch.start_to_end"], 250000)
        report = self.sweep_device("-e", "launch", "--set", "launch.kernel=empty", "--set",
                                   "launch.items=640", "--set", "launch.group_size=32",
                                   per_group=100)
        self.assertEqual(medians(report)["launch.start_to_end"], 5000 + 20 * 100)

    def test_a_wrong_copy_fails_the_experiment(self):
        report = self.sweep_device("-e", "launch,sync", corrupt_copy=1, status=3)
        self.assertIn("the copy is wrong", results(report)["launch.round_trip"]["reason"])
        self.assertEqual(medians(report)["sync.each"], 13000)


class OtherExperiments(Case):
    def test_ways_to_wait(self):
        self.assert_holds(medians(self.sweep_device("-e", "sync")), {
            "sync.each": 13000,
            "sync.every_10": (13000 + 9 * 6000) / 10,
            "sync.once": (13000 + 999 * 6000) / 1000,
            "sync.enqueue_only": 2000,
            "sync.wait_event": 13000,
            "sync.poll": 13000,
            "sync.callback": 13000,
        })

    def test_every_arrangement_of_queues_by_every_clock(self):
        found = medians(self.sweep_device("-e", "gap", vendor_id=NVIDIA, out_of_order=1,
                                          priority_hints=1, gap=1700, event_gap=2200,
                                          cross_queue_gap=300))
        gaps = dict(one_queue=1700, one_queue_events=3900, two_queues=4200, out_of_order=3900,
                    two_priorities=4200)
        for arrangement, gap in gaps.items():
            for clock in ("kernel", "kernel_profiled", "event"):
                self.assertEqual(found[f"gap.{arrangement}.{clock}"], gap, (arrangement, clock))
            self.assertAlmostEqual(found[f"gap.{arrangement}.host_period"], 100000 + gap, delta=50)

    def test_only_the_profiled_gaps_show_what_profiling_costs(self):
        report = self.sweep_device("-e", "gap", vendor_id=NVIDIA, idle_after_kernel_profiled=4000)
        self.assert_holds(medians(report),
                          {"gap.one_queue.kernel": 1000, "gap.one_queue.kernel_profiled": 5000})
        self.assertEqual(results(report)["gap.one_queue.kernel"]["count"], 2 * 50)

    def test_a_missing_feature_is_no_failure(self):
        found = results(self.sweep_device("-e", "gap"))
        self.assertEqual(found["gap.out_of_order.event"]["status"], "unsupported")
        self.assertIn("cl_khr_priority_hints", found["gap.two_priorities.event"]["reason"])

    def test_a_host_that_falls_behind_is_reported(self):
        report = self.sweep_device("-e", "gap", enqueue=150000)
        self.assertEqual(results(report)["gap.one_queue.event"]["observed"]["host_late_share"], 1)
        self.assertIn("did not stay ahead", " ".join(report["devices"][0]["notes"]))

    def test_grid_sizes_that_would_take_long_are_skipped(self):
        found = results(self.sweep_device("-e", "grid", per_group=1000, max_group_size=256))
        self.assertEqual(found["grid.groups_512.event"]["median"], 517000)
        self.assertEqual(found["grid.groups_512.event"]["observed"]["group_size"], 256)
        self.assertEqual(found["grid.groups_4096.event"]["status"], "skipped")


class Plan(Case):
    def test_a_slow_device_is_measured_within_30_seconds(self):
        for latency in (1000000, 50000000):
            with self.subTest(latency=latency):
                self.simulate(device(submit_to_start=latency))
                report = self.sweep()
                measured = report["devices"][0]
                self.assertIn("shrunk", " ".join(measured["notes"]))
                self.assertEqual(results(report)["launch.round_trip"]["status"], "ok")
                spans = {}
                for table in measured["events"]:
                    times = spans.setdefault(table["process"], [])
                    times += [int(table["host_origin"]) + done for done in table["host_done"]]
                self.assertLess(sum(max(times) - min(times) for times in spans.values()), 30e9)

    def test_devices_take_turns(self):
        self.simulate(device(name="A") + device(name="B"), virtual_time=False)
        report = self.sweep("--quick", "-e", "launch", "--samples", 5, "--budget", 600)
        turns = sorted((int(table["host_origin"]), entry["name"])
                       for entry in report["devices"] for table in entry["events"])
        self.assertEqual([name for _, name in turns], ["A", "B", "A", "B"])

    def test_no_raw_keeps_the_statistics(self):
        report = self.sweep_device("-e", "launch", "--no-raw")
        self.assertNotIn("events", report["devices"][0])
        self.assertNotIn("samples", results(report)["launch.round_trip"])
        self.assertEqual(results(report)["launch.round_trip"]["process_medians"], [13000, 13000])

    def test_only_listed_variables_are_recorded(self):
        self.environment.update(AMD_DIRECT_DISPATCH="0", PRIVATE_NOTE="not for the public")
        report = self.sweep_device("-e", "launch")
        self.assertEqual(report["devices"][0]["settings"]["AMD_DIRECT_DISPATCH"], "0")
        self.assertNotIn("not for the public", str(report))
