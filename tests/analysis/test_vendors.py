"""The simulated driver posing as each vendor's stamps, as their drivers' sources describe them."""
import json
import platform

from comparing import Case, rows
from harness import device, findings, medians, results

EXPERIMENTS = "launch,arrival,gap,grid,pipeline"
CROSSING = ("launch.queued_to_start", "launch.submit_to_start", "launch.outside_stamps")
HOST_GAPS = {"gap.one_queue.host_period", "gap.two_queues.host_period"}
AMD = {"vendor_id": "0x1002", "driver_version": "3614.0 (HSA1.1,LC)", "host_memory": "rocm"}
AMD_ON_WINDOWS = {"vendor_id": "0x1002", "driver_version": "3617.0 (PAL,LC)"}
INTEL = {"vendor_id": "0x8086", "driver_version": "24.39.31294", "host_memory": "xe_hpg",
         "resolution": 83}
HOUR = 3600 * 10**9


class Vendors(Case):
    def pose(self, experiments=EXPERIMENTS, **keys):
        self.report = self.sweep_device("-e", experiments, **keys)
        self.results = results(self.report)
        self.notes = " ".join(self.report["devices"][0]["notes"])
        return self.report["devices"][0]["timestamps"]

    def assert_only_the_crossing_is_lost(self, fault):
        withheld = {name: result["fault"] for name, result in self.results.items()
                    if result["status"] == "untrusted"}
        self.assertEqual(withheld, dict.fromkeys(CROSSING, fault))
        figures = medians(self.report)
        self.assert_holds(figures, {"launch.queued_to_submit": 3000, "arrival.seen": 7500})
        for name, expected in (("launch.start_to_end", 5000), ("gap.one_queue.event", 1000),
                               ("grid.groups_1.event", 5000)):
            self.assertAlmostEqual(figures[name], expected, delta=10)

    def advice(self):
        return findings(self.report)["bad_timestamps"]["advice"]

    def test_nvidia(self):
        stamps = self.pose(vendor_id="0x10DE", host_memory="nvidia", stamp_origin=18 * 10**17,
                           stamp_step=32, resolution=1000, profiling_event=8000, jitter=300)
        self.assert_holds(stamps, {"trust": "ok", "step_ns": 32,
                                   "checked": ["after_arrival", "early_return"]})
        self.assertEqual(self.results["launch.queued_to_start"]["role"], "primary")

    def test_amd_on_linux(self):
        self.assertEqual(self.pose(**AMD)["trust"], "ok")
        self.assertEqual(self.notes, "")

    def test_amd_after_a_suspend(self):
        self.environment["CLLATENCY_SIM_SUSPENDED"] = "3600"
        stamps = self.pose(**AMD, start_ahead=HOUR)
        self.assertEqual(stamps["trust"], "degraded")
        self.assertAlmostEqual(stamps["offset_ns"], HOUR, delta=10**7)
        self.assert_only_the_crossing_is_lost("two_clocks")
        self.assertIn("this machine has been suspended", self.advice())

    def test_two_clocks_apart_by_any_amount_of_either_sign(self):
        for word, offset in (("ahead", 20000), ("ahead", 2400 * HOUR), ("behind", 20000),
                             ("behind", 10**12)):
            with self.subTest(word=word, offset=offset):
                self.assertIn(word, self.pose(**{f"start_{word}": offset})["reason"])
                self.assert_only_the_crossing_is_lost("two_clocks")
                self.assertNotIn("suspended", self.advice())

    def test_two_clocks_that_drift_apart(self):
        self.assertIn("unsteady", self.pose(start_drift=0.001)["reason"])
        self.assert_only_the_crossing_is_lost("two_clocks")

    def test_a_clock_that_jumps_between_commands_spoils_the_gaps_too(self):
        self.assertIn("jumps", self.pose(start_error=30000)["reason"])
        self.assert_holds(medians(self.report),
                          {"gap.one_queue.event": None, "launch.start_to_end": 5000})

    def test_a_short_suspend_is_not_blamed_for_microseconds(self):
        self.environment["CLLATENCY_SIM_SUSPENDED"] = "1"
        self.pose(start_ahead=20000)
        self.assertNotIn("suspended", self.advice())

    def test_runs_are_still_drawn_on_two_clocks(self):
        self.pose("gap", start_ahead=2400 * HOUR)
        (self.folder / "report.json").write_text(json.dumps(self.report))
        drawn = json.loads(self.cllatency("report", "report.json", "-f", "trace").stdout)
        runs = [event for event in drawn["traceEvents"] if event.get("name") == "delay"]
        self.assertGreater(len(runs), 100)
        self.assertLess(max(event["ts"] for event in runs), 10**7)

    def test_amd_on_windows_is_caught_by_the_write(self):
        stamps = self.pose(**AMD_ON_WINDOWS, completion=30000, start_ahead=25000)
        self.assertIn("QUEUED to START is at least 24.5 µs too long", stamps["reason"])
        self.assert_only_the_crossing_is_lost("after_arrival")
        self.assertIn("arrival.seen", self.advice())

    def test_amd_on_windows_is_known_without_it(self):
        self.pose("launch,gap", **AMD_ON_WINDOWS, completion=30000, start_ahead=25000)
        self.assertIn("includes the host's waking", self.notes)
        self.assertEqual(self.primary(), {"launch.round_trip", "launch.enqueue", *HOST_GAPS})

    def test_such_a_figure_gives_no_finding_and_fails_no_comparison(self):
        base, new = (self.measure(**AMD_ON_WINDOWS, completion=90000, start_ahead=ahead)
                     for ahead in (2000, 80000))
        self.assertNotIn("slow_dispatch", findings(new))
        row = rows(self.compare(base, new, verdict="unchanged"))["launch.queued_to_start"]
        self.assertIn("mean something else", row["reason"])

    def primary(self):
        return {name for name, result in self.results.items() if result["role"] == "primary"}

    def test_intel_with_an_old_pair_of_clock_readings(self):
        stamps = self.pose(**INTEL, completion=10000, start_error=6000, start_error_period=10**6,
                           rewrites=1)
        self.assertIn("too long", stamps["reason"])
        self.assertEqual(self.results["launch.queued_to_start"]["status"], "untrusted")
        self.assertEqual(medians(self.report)["launch.start_to_end"], 5000)

    def test_old_intel_whose_gaps_are_disturbed(self):
        self.pose(**{**INTEL, "driver_version": "22.43.24595"}, start_error=400)
        self.assertIn("before 22.49", self.notes)
        self.assertTrue(self.results["gap.one_queue.event"]["observed"]["caveat"])
        self.assertLessEqual({"launch.queued_to_start", *HOST_GAPS}, self.primary())
        self.assertNotIn("gap.one_queue.event", self.primary())

    def test_later_intel_keeps_its_gaps(self):
        self.pose(**INTEL)
        self.assertIn("gap.one_queue.event", self.primary())

    def test_another_driver_on_an_intel_gpu_is_not_taken_for_old_intel(self):
        self.simulate("[platform]\nname=Portable Computing Language\n"
                      + device(vendor_id="0x8086", driver_version="7.1"))
        self.assertEqual(self.sweep("--quick", "-e", "gap")["devices"][0]["notes"], [])

    def test_the_domain_that_amd_does_not_give_comes_from_the_system(self):
        self.simulate(device(pci="0000:c1:00.0", pci_query="amd"))
        self.environment["CLLATENCY_SIM_ROOT"] = str(self.folder)
        for listed, expected in (("0000:03:00.0", "0000:c1:00.0"), ("0002:c1:00.0", "0002:c1:00.0"),
                                 ("0003:c1:00.0", None)):
            (self.folder / "sys/bus/pci/drivers/amdgpu" / listed).mkdir(parents=True)
            entry, = json.loads(self.cllatency("list", "--json").stdout)["devices"]
            self.assertEqual(entry["pci"], expected)

    def test_each_spelling_of_a_setting_is_recorded(self):
        settings = dict.fromkeys(("EnableLEO", "NEO_CsrDispatchMode", "NEO_OCL_EnableLEO",
                                  "ZEX_NUMBER_OF_CCS", "ZE_AFFINITY_MASK", "ROCR_VISIBLE_DEVICES",
                                  "AMD_OPT_FLUSH", "AMD_OCL_WAIT_COMMAND"), "1")
        self.environment.update(settings, NEO_SECRET="1")
        self.pose("observer")
        self.assert_holds(self.report["devices"][0]["settings"], {**settings, "NEO_SECRET": None})

    def test_one_anonymized_file_tells_which_assumptions_held(self):
        uuid = "0123456789abcdef0123456789abcdef"
        self.simulate(device(**AMD, clock="amd_sendmsg", uuid=uuid))
        done = self.cllatency("run", "-d", "gpu", "--anonymize", "-o", "gpu.json", "--quick")
        self.assertEqual([path.name for path in self.folder.glob("*.json*")], ["gpu.json"])
        text = (self.folder / "gpu.json").read_text()
        self.assertNotRegex(text + done.stdout, f"{uuid[:8]}|{self.folder.name}")

        report = json.loads(text)
        self.assertNotEqual(report["host"]["name"], platform.node())
        self.assertEqual(report["devices"][0]["timestamps"]["start_to_seen_ns"], [500] * 3)
        shown = " ".join(self.cllatency("report", "gpu.json", "-v").stdout.split())
        self.assertRegex(shown, "clock amd_sendmsg, steady rejected amd_realtime: .*no such clock")
        self.assertRegex(shown, "memory amd_host_buffer rejected fine_grain_svm: .*has ended")
        self.assertIn("START 500 ns before the host sees the kernel run", shown)

    def test_rusticl_whose_profiling_queue_is_serial(self):
        self.simulate("[platform]\nname=rusticl\n[device]\nidle_after_kernel_profiled=60000\n")
        self.report = self.sweep("--quick", "-e", "gap")
        self.results = results(self.report)
        self.assertIn("serial queue", self.report["devices"][0]["notes"][0])
        self.assertEqual(self.primary(), HOST_GAPS)
