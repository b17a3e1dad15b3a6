"""transfer, arguments, waiting and objects, on the simulated driver."""
import json

from harness import FindingCase, device, findings, medians, results
from report_schema import validate

KINDS = ("write", "write_pinned", "read", "read_pinned", "copy", "fill")
MIB = 1 << 20


class Transfer(FindingCase):
    def test_each_kind_is_timed_until_it_is_complete(self):
        report = self.sweep_device("-e", "transfer", transfer=9000)
        self.assert_holds(medians(report), {f"transfer.{kind}.bytes_{size}": 17000
                                            for kind in KINDS for size in (8, 4096, MIB)})
        self.assertEqual(medians(report)["transfer.map.bytes_8"], 2 * 17000)
        self.assertEqual(findings(report), {})

    def test_pinned_memory_pays_from_a_size_on(self):
        report = self.sweep_device("-e", "transfer", per_pageable_byte=0.125)
        self.assert_holds(medians(report), {f"transfer.read.bytes_{MIB}": 11000 + MIB / 8,
                                            f"transfer.read_pinned.bytes_{MIB}": 11000})
        self.assertRegex(self.finding(report, "pageable_transfers")["advice"],
                         "from 64 KiB on.* 142 µs → 11.0 µs")

    def test_a_gain_of_two_microseconds_is_no_reason_to_pin(self):
        report = self.sweep_device("-e", "transfer", per_pageable_byte=0.5)
        self.assertIn("from 64 KiB on", self.finding(report, "pageable_transfers")["advice"])

    def test_a_slow_bus_is_not_blamed_on_pageable_memory(self):
        self.assertEqual(findings(self.sweep_device("-e", "transfer", per_byte=0.5)), {})

    def test_data_that_does_not_arrive_gives_no_figure(self):
        # Without reads, the probe of waits sees no kernel run, and objects first.
        statuses = {"write": "failed", "read": "untrusted", "copy": "failed", "fill": "failed"}
        for kind, status in statuses.items():
            with self.subTest(kind):
                report = self.sweep_device("-e", "transfer", loses=kind, status=3)
                self.assertEqual({result["status"] for result in results(report).values()},
                                 {status})
                self.assertIn("the data that arrived is wrong", report["devices"][0]["reason"])

    def test_sizes_have_units_and_are_whole_words(self):
        found = medians(self.sweep_device("-e", "transfer", "--set", "transfer.bytes=2KiB,16"))
        self.assertEqual([name for name in found if ".fill." in name],
                         ["transfer.fill.bytes_16", "transfer.fill.bytes_2048"])
        self.assertIn("'12' is not a multiple of 8 bytes from 8 B to 256 MiB",
                      self.cllatency("run", "--set", "transfer.bytes=12", status=2).stderr)


class Arguments(FindingCase):
    def test_many_buffers(self):
        report = self.sweep_device("-e", "arguments", per_argument=500, set_argument=100)
        self.assert_holds(medians(report), {"arguments.buffers_1": 13500,
                                            "arguments.buffers_64": 45000,
                                            "arguments.set_each_time": 13000 + 16 * 600})
        self.assertIn("45.0 µs with 64 buffers, against 13.5 µs with 1 buffer",
                      self.finding(report, "argument_cost")["summary"])

    def test_large_values_up_to_the_limit(self):
        report = self.sweep_device("-e", "arguments", per_argument_byte=10, max_argument_bytes=2048)
        self.assert_holds(medians(report), {"arguments.bytes_16": 13160,
                                            "arguments.bytes_2048": 33480})
        self.assertEqual(results(report)["arguments.bytes_4096"]["status"], "unsupported")
        self.assertIn("2 KiB by value", self.finding(report, "argument_cost")["summary"])

    def test_both_costs_are_named(self):
        report = self.sweep_device("-e", "arguments", per_argument=500, per_argument_byte=10)
        self.assertRegex(self.finding(report, "argument_cost")["summary"],
                         "with 64 buffers, .* by value")

    def test_a_slow_launch_does_not_hide_a_large_cost(self):
        slow = {"submit_to_start": 70000, "max_argument_bytes": 1024}
        report = self.sweep_device("-e", "arguments", per_argument_byte=60, **slow)
        self.assertIn("140 µs with 1 KiB by value, against 80.0 µs",
                      self.finding(report, "argument_cost")["summary"])
        report = self.sweep_device("-e", "arguments", per_argument_byte=30, **slow)
        self.assertEqual(findings(report), {})

    def test_two_kernels_in_turn(self):
        report = self.sweep_device("-e", "arguments", kernel_switch=4000, per_argument=50)
        self.assert_holds(medians(report), {"arguments.buffers_1": 13050,
                                            "arguments.two_kernels": 17050})
        self.assertEqual(findings(report), {})


class Waiting(FindingCase):
    def shares(self, report):
        return {name.split(".")[1]: round(median, 1) for name, median in medians(report).items()
                if name.endswith("cpu_share") and median is not None}

    def test_a_driver_that_sleeps(self):
        for kind in ("gpu", "cpu"):
            with self.subTest(kind):
                report = self.sweep_device("-e", "waiting", type=kind, completion=30000)
                self.assertEqual(self.shares(report),
                                 {"finish": 0, "wait_event": 0, "callback": 0, "sleep": 0})
                self.assertEqual(medians(report)["waiting.finish.late"], 30000)
                self.assertEqual(findings(report), {})

    def test_a_driver_that_spins(self):
        for kind in ("gpu", "cpu"):
            with self.subTest(kind):
                report = self.sweep_device("-e", "waiting", type=kind, busy_wait=1)
                self.assertEqual(self.shares(report),
                                 {"finish": 1, "wait_event": 1, "callback": 0, "sleep": 0})
                self.assertIn("100% of a core", self.finding(report, "busy_wait")["summary"])

    def test_the_cheapest_way_is_named_with_its_price(self):
        report = self.sweep_device("-e", "waiting", busy_wait=1, throttle_hints=1,
                                   throttled_completion=40000)
        self.assertRegex(self.finding(report, "busy_wait")["advice"],
                         "CL_QUEUE_THROTTLE_LOW_KHR: 0.1% of a core.* 40.0 µs later")

    def test_without_stamps_the_price_is_left_open(self):
        report = self.sweep_device("-e", "waiting", busy_wait=1, stamp_fault="zero")
        self.assertIn("takes sound stamps", self.finding(report, "busy_wait")["advice"])

    def test_a_kernel_that_is_cut_short_gives_no_share(self):
        report = self.sweep_device("-e", "waiting", busy_wait=1, max_spins=20000)
        self.assertEqual(self.shares(report), {})


class Objects(FindingCase):
    def sweep_objects(self, **keys):
        return self.sweep_device("-e", "objects", **{"max_live_events": 20000, **keys})

    def test_new_objects(self):
        report = self.sweep_objects(create_kernel=700, create_queue=50000, create_buffer=3000)
        self.assert_holds(medians(report), {"objects.create_kernel": 700,
                                            "objects.create_queue": 50000,
                                            "objects.fresh_queue": 63000,
                                            "objects.fresh_buffer.bytes_65536": 16000})
        self.assertEqual((findings(report), report["devices"][0]["notes"]), ({}, []))

    def test_live_objects(self):
        for kind, remedy in (("buffer", "Carve"), ("event", "Release each event")):
            with self.subTest(kind):
                report = self.sweep_objects(**{f"per_live_{kind}": 20})
                found = medians(report)
                self.assertEqual(found[f"objects.live_{kind}s_10000"]
                                 - found[f"objects.live_{kind}s_1000"], 9000 * 20)
                self.assertIn(remedy, self.finding(report, "grows_with_objects")["advice"])

    def test_a_driver_that_runs_out_is_a_fact_and_spoils_nothing(self):
        report = self.sweep_device(max_live_buffers=5000, max_live_events=1100)
        validate(report)
        self.assertTrue(report["complete"])

        found = results(report)
        for kind, cause in (("buffers", "after 4998 buffers"), ("events", "SIGABRT")):
            self.assertEqual(found[f"objects.live_{kind}_1000"]["median"], 17000)
            self.assertEqual(found[f"objects.live_{kind}_10000"]["status"], "unsupported")
            self.assertRegex(" ".join(report["devices"][0]["notes"]),
                             f"With 10000 {kind} alive, the driver runs out.*{cause}")
        self.assertEqual(found["sync.callback"]["median"], 13000)


class Comparisons(FindingCase):
    def regressed(self, experiment, before, after):
        for name, keys in (("before", before), ("after", after)):
            self.simulate(device(**{"max_live_events": 20000, **keys}))
            self.cllatency("run", "-e", f"launch,{experiment}", "--processes", 5, "--samples", 100,
                           "--set", "soak.duration=1s", "-o", f"{name}.json")

        done = self.cllatency("compare", "before.json", "after.json", "-f", "json", status=None)
        names = {result["id"] for result in json.loads(done.stdout)["devices"][0]["results"]
                 if result["verdict"] not in ("unchanged", "not_compared", "inconclusive")
                 and result["role"] != "info"}
        self.assertEqual(done.returncode, 1 if names else 0)
        return names

    def test_each_experiment_can_fail_an_upgrade_that_leaves_the_launch_alone(self):
        for experiment, keys, name in (
                ("transfer", dict(transfer=43000), "transfer.write.bytes_8"),
                ("arguments", dict(per_argument_byte=10), "arguments.bytes_1024"),
                ("waiting", dict(busy_wait=1), "waiting.finish.cpu_share"),
                ("objects", dict(per_live_buffer=5), "objects.live_buffers_10000"),
                ("objects", dict(max_live_events=1100), "objects.live_events_10000"),
                ("contention", dict(serial=1), "contention.beside_queue"),
                ("soak", dict(leak=200), "soak.memory_growth")):
            with self.subTest(name):
                regressed = self.regressed(experiment, {}, keys)
                self.assertIn(name, regressed)
                self.assertNotIn("launch.round_trip", regressed)

    def test_a_higher_limit_of_arguments_loses_nothing(self):
        self.assertEqual(self.regressed("arguments", dict(max_argument_bytes=4352),
                                        dict(max_argument_bytes=32764)), set())
