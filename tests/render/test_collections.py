"""Several reports: a scan, devices side by side, or a history. The page is in test_html.py."""
import json
import random
import re

import harness
import saved_reports
from saved_reports import HOSTILE_SHOWN, replicated_result, small_report


class Case(saved_reports.Case):
    def summary(self, *reports):
        """With its blanks and line breaks made single blanks."""
        folder = self.save_all(reports, f"folder{len(list(self.folder.iterdir()))}")
        text = self.export("text", folder)
        self.assertLessEqual(max(map(len, text.splitlines())), 100)
        return " ".join(text.split())

    def interval_of(self, ratio, text):
        found = re.search(rf"×{ratio} \(([\d.]+)–([\d.]+)\)", text)
        self.assertTrue(found, text)
        return float(found[1]), float(found[2])


class Folders(Case):
    def test_what_is_no_report_is_passed_over_and_a_copy_counts_once(self):
        folder = self.save_all([small_report(), small_report(day=2), small_report(day=2)])
        for _ in range(2):
            done = self.cllatency("report", folder, "-o", folder / "index.html")
        self.assertRegex(done.stderr, r"(?s)no report\): \S*index.html.*counts once\): \S*002.json")
        self.assertIn("2 reports: ", (folder / "index.html").read_text())

    def test_variants_with_equal_times_and_figures_are_no_copies(self):
        text = self.summary(small_report(), small_report(settings={"A": "1"}))
        self.assertRegex(text, "^2 reports: a scan of A ")

    def test_a_damaged_report_is_named_and_the_others_are_shown(self):
        folder = self.save_all([small_report(), small_report(day=2)])
        (folder / "cut.json").write_text('{"format": "cllatency-report"')
        done = self.cllatency("report", folder, status=3)
        self.assertRegex(done.stderr, r"left out: \S*cut.json")
        self.assertIn("2 reports: ", done.stdout)

    def test_a_folder_without_a_sound_report_is_refused(self):
        folder = self.save_all([])
        self.assertIn("holds no .json file", self.cllatency("report", folder, status=2).stderr)
        (folder / "cut.json").write_text("{")
        self.assertIn("cut.json", self.cllatency("report", folder, status=2).stderr)

    def test_no_export_replaces_a_file_of_the_folder(self):
        folder = self.save_all([small_report()])
        (folder / "cut.json").write_text("{")
        for name, form in (("000.json", "json"), ("000.json", "csv"), ("cut.json", "csv")):
            before = (folder / name).read_bytes()
            self.cllatency("report", folder, "-f", form, "-o", folder / name, status=2)
            self.assertEqual((folder / name).read_bytes(), before)

    def test_verbose_adds_every_report(self):
        folder = self.save_all([small_report(), small_report(day=2)])
        for flags, count in (([], 0), (["-v"], 2)):
            text = self.cllatency("report", folder, *flags).stdout
            self.assertEqual(len(re.findall(r"(?m)^cllatency \d", text)), count)

    def test_other_peoples_text_stays_text(self):
        text = self.summary(*saved_reports.hostile_folder())
        self.assertNotIn("\x1b", text)
        self.assertIn(f"Driver changed: 1.0 → {HOSTILE_SHOWN}.", text)


class Scans(Case):
    def test_a_loop_over_a_parameter_is_drawn_against_it(self):
        self.simulate(harness.device(per_group=100))
        for items in (65536, 64, 6400):
            self.cllatency("run", "--quick", "-e", "launch,sync", "--samples", 20,
                           "--set", f"launch.items={items}", "-o", "sizes/")
        text = " ".join(self.export("text", "sizes").split())
        self.assertRegex(text, "^3 reports: a scan of launch.items ! SIMULATED")
        self.assertEqual(re.findall(r"launch.items=(\d+) ([\d.]+) µs", text)[:3],
                         [("64", "13.1"), ("6400", "23.0"), ("65536", "115")])
        self.assertNotRegex(text, "History|sync")

    def test_what_scan_saves_is_a_scan_whose_variants_took_turns(self):
        self.simulate(harness.device(per_group=100))
        self.cllatency("scan", "--quick", "--samples", 20, "--vary", "launch.items=64,6400",
                       "--vary", "KNOB=,1", "--save", "kept")
        text = " ".join(self.export("text", "kept").split())
        self.assertRegex(text, "^4 reports: a scan of launch.items and KNOB ")
        self.assertRegex(text, "launch.items=6400, KNOB=1 23.0 µs .* which took turns")

    def test_it_has_the_ratios_and_verdicts_that_scan_gave(self):
        self.simulate(harness.device(per_group=100, process_jitter=3000))
        self.cllatency("scan", "-e", "launch", "--samples", 20, "--by", "launch.round_trip",
                       "--vary", "launch.items=64,6400,12800", "--save", "kept", "-o", "scan.json")
        scan = json.loads((self.folder / "scan.json").read_text())
        text = " ".join(self.export("text", "kept").split())
        for variant in scan["devices"][0]["rankings"][0]["variants"][1:]:
            change = variant["change"]
            self.assertEqual(change["verdict"], "regressed")
            self.assertEqual(self.interval_of(f"{change['judged_ratio']:.2f}", text),
                             (round(change["judged_low"], 2), round(change["judged_high"], 2)))

    def test_a_loop_over_a_setting_of_a_real_driver(self):
        self.use_real_drivers("pocl")
        for setting in ({"POCL_AFFINITY": "1"}, {}):
            self.cllatency("run", "--quick", "-e", "launch", "--samples", 20, "-o", "scan/",
                           env={**self.environment, **setting})
        text = self.export("text", "scan")
        self.assertRegex(text, "^2 reports: a scan of POCL_AFFINITY\n")
        self.assertRegex(text, r"default .* reference .*\n +POCL_AFFINITY=1 .* ×\d")

    def test_values_are_in_order_and_durations_have_units(self):
        text = self.summary(*(small_report(day=day, parameters={"launch.delay": delay})
                              for day, delay in enumerate((2e6, 90000, 100500), 1)))
        self.assertEqual(re.findall(r"launch.delay=(\S+ \S+) 10.0 µs", text),
                         ["90 µs", "100.5 µs", "2 ms"])

    def test_chance_counts_and_new_parameters_make_no_scan(self):
        reports = [small_report(day=day, settings={"numa_node": day}) for day in (1, 2)]
        reports[0]["plan"]["parameters"] = {"novel.samples": 250}
        reports[1]["plan"].update(parameters={"novel.samples": 1000, "novel.new": 1},
                                  fixed=["novel.new"])
        self.assertRegex(self.summary(*reports), "^2 reports: a history from")

    def test_what_else_differs_is_told(self):
        text = self.summary(small_report(),
                            small_report(day=2, settings={"A": "1"}, driver_version="2.0"))
        self.assertIn("! A=1: Driver differs too: 1.0 → 2.0", text)

    def test_a_repeated_variant_has_a_history_of_its_own(self):
        text = self.summary(small_report(10000, 1), small_report(50000, 2, settings={"A": "1"}),
                            small_report(12000, 3))
        self.assertRegex(text, r"default 12.0 µs .* A=1 50.0 µs .* History: Card · default 2 runs")

    def test_drivers_that_took_turns_are_no_history_and_their_processes_are_pairs(self):
        def side(median, version):
            result = replicated_result("time", median, spread=0.5)
            return {**small_report(results=[result], driver_version=version), "pairing": "ab"}

        text = self.summary(side(10000, "1.0"), side(10500, "2.0"))
        self.assertRegex(text, "^2 reports: a scan of driver Scan")
        self.assertEqual(self.interval_of("1.05", text), (1.05, 1.05))

        builds = [side(10000, "1.0"), side(20000, "1.0")]
        for build, library in zip(builds, "ab"):
            build["devices"][0]["driver_library"] = library
        self.assertRegex(self.summary(*builds), "^2 reports: a scan of library Scan")


class Devices(Case):
    def test_they_get_ratios_intervals_and_tails_against_the_first_given(self):
        slow = replicated_result("time", 30000, p99=100000, process_p99s=[100000] * 10)
        text = self.summary(small_report(day=2), small_report(results=[slow], name="Slow"))
        self.assertRegex(text, "^2 reports: 2 devices side by side")
        self.assertIn("(2) Slow against (1) Card, of 1 primary result: 1 slower.", text)
        self.assertRegex(text, r"Slow 30.0 µs 29.7–30.3 ×3.00 \(2.\d\d–3.1\d\) 100 µs ×5.00 \(")

    def test_the_interval_rests_on_processes_and_not_on_samples(self):
        def interval(**fields):
            result = replicated_result("time", 12000, **fields)
            return self.interval_of(
                "1.20", self.summary(small_report(), small_report(results=[result], name="B")))

        self.assertEqual(interval(count=100), interval(count=10**7))
        self.assertGreater(interval()[0], 1)
        self.assertLess(interval(spread=0.6)[0], 1)

    def test_a_narrow_difference_counts_alone_but_not_among_many(self):
        def summary(others):
            return self.summary(*(
                small_report(name=name, results=[
                    replicated_result("time", time, spread=0.08),
                    *(replicated_result(f"same{number}", 500) for number in range(others))])
                for name, time in (("A", 10000), ("B", 11300))))

        self.assertIn("of 1 primary result: 1 slower.", summary(0))
        self.assertIn("of 20 primary results: 20 not told apart.", summary(19))

    def test_two_drivers_of_one_processor_go_by_their_platforms(self):
        text = self.summary(small_report(type="cpu", name="pthread-Xeon"),
                            small_report(type="cpu", name="Xeon", platform="Rival"))
        self.assertIn("(1) CPU with Maker · pthread-Xeon · driver 1.0 (2) CPU with Rival · X", text)

    def test_a_host_that_changed_its_speed_widens_the_interval(self):
        text = self.summary(*(
            small_report(results=[replicated_result("time", time, process_controls=[time] * 10)],
                         name=name) for name, time in (("A", 10000), ("B", 13000))))
        self.assertIn("of 1 primary result: 1 not told apart", text)

    def test_one_process_or_few_samples_give_no_interval(self):
        lone = replicated_result("time", 20000, process_medians=[20000], count=1999)
        text = self.summary(small_report(), small_report(results=[lone], name="B"))
        self.assertRegex(text, "×2.00 40.0 µs ×2.00 Ratios")
        self.assertIn("not told apart", text)

    def test_what_cannot_be_compared_is_marked_and_has_no_ratio(self):
        for fields, mark, words in [({"observed": {"caveat": True}}, "†", "This driver's stamps"),
                                    ({"observed": {"host_late_share": 1}}, "*", "Includes waiting"),
                                    ({"parameters": {"size": 2}}, "‡", "Measured with other"),
                                    ({"method_version": 9}, "‡", "Measured with other"),
                                    ({"split_varies": True}, "§", "No ratio: drivers differ")]:
            other = small_report(results=[replicated_result("time", 20000, **fields)], name="B",
                                 platform="Rival")
            text = self.summary(small_report(), other)
            self.assertIn(f"20.0 µs{mark} 19.8–20.2 40.0 µs {mark} {words}", text)

    def test_a_caveat_is_marked_in_the_summary_of_one_report_too(self):
        self.simulate(harness.device(name="A"), harness.device(name="B", driver_version="1 (PAL)"))
        text = self.cllatency("run", "--quick", "-e", "launch", "--samples", 20).stdout
        self.assertRegex(text, r"\] A [^†]*\n.*\] B .*†.*\n +† This driver's stamps")

    def test_none_of_these_is_a_history(self):
        def cpu(model):
            report = small_report(type="cpu")
            return {**report, "host": {**report["host"], "cpu": model}, "created": model}

        slot = {"pci": "0000:01:00.0"}
        elsewhere, trace = small_report(day=2), small_report(day=2)
        elsewhere["host"]["name"] = "elsewhere"
        trace["plan"]["experiments"] = ["trace"]
        for pair in [(small_report(), elsewhere), (small_report(), trace), (cpu("A"), cpu("B")),
                     (small_report(uuid="1", **slot), small_report(id="b", uuid="2", **slot))]:
            self.assertRegex(self.summary(*pair), r"^2 reports: 2 \w+ side by side Side")


class Histories(Case):
    def history(self, medians, upgrade_day=99):
        return self.summary(*(
            small_report(median, day, driver_version="2.0" if day >= upgrade_day else "1.0")
            for day, median in enumerate(medians, 1)))

    def test_a_lasting_step_is_marked_with_what_changed_then(self):
        text = self.history([10000] * 4 + [15000] * 3, upgrade_day=5)
        self.assertIn("7 runs, with a lasting step at ◆1. ◆1 2026-01-05T03:00:00Z: Driver changed: "
                      "1.0 → 2.0. novel.time: 10.0 µs → 15.0 µs, ×1.50", text)

    def test_a_step_is_not_laid_to_a_change_of_another_day(self):
        text = self.history([10000] * 6 + [7000] * 3, upgrade_day=4)
        self.assertRegex(text, r"step at ◆2. ◆1 2026-01-04\S+ Driver changed: 1.0 → 2.0. "
                               r"◆2 2026-01-07\S+ No change of the set-up is recorded. novel.time")

    def test_spikes_small_steps_and_last_night_are_no_steps(self):
        for medians in ([10000] * 4 + [90000] + [10000] * 4, [10000] * 4 + [10800] * 4,
                        [10000] * 3 + [30000] * 2 + [10000] * 3, [10000] * 6 + [30000] * 2):
            self.assertIn("no lasting step stands out", self.history(medians))

    def test_a_step_is_found_beside_a_spike_and_on_its_way_back(self):
        text = self.history([10000] * 3 + [90000] + [20000] * 4 + [10000] * 3, upgrade_day=4)
        self.assertRegex(text, r"◆1 2026-01-04\S+ Driver changed: 1.0 → 2.0. novel.time: 10.0 µs → "
                               r"20.0 µs, ×2.00 ◆2 2026-01-09.* 20.0 µs → 10.0 µs, ×0.50")

    def test_of_a_new_driver_every_night_the_step_and_the_latest_are_listed(self):
        text = self.summary(*(small_report(10000 * (1 + (day > 4)), day, driver_version=f"{day}")
                              for day in range(1, 21)))
        self.assertIn("Not listed: 13 earlier changes", text)
        self.assertEqual(re.findall(r"Driver changed: \d+ → (\d+)", text),
                         ["5", "16", "17", "18", "19", "20"])

    def test_a_gap_may_step_through_zero(self):
        self.assertIn("novel.time: -200 ns → 900 ns medians", self.history([-200] * 3 + [900] * 3))

    def test_a_slower_host_and_its_new_kernel_are_named(self):
        reports = [small_report(day=day, results=[
            replicated_result("time", time, process_controls=[control] * 10)])
            for day, (time, control) in enumerate([(10000, 1000)] * 3 + [(30000, 1400)] * 3, 1)]
        for number, report in enumerate(reports):
            report["host"]["kernel"] = "Linux 6" if number < 3 else "Linux 7"
        self.assertRegex(self.summary(*reports), "Kernel changed: Linux 6 → Linux 7. .* ×3.00, "
                                                 "while the host's time for fixed work went ×1.40")

    def test_it_goes_on_where_a_driver_renames_its_device_or_its_platform(self):
        old = {"name": "Intel(R) Graphics [0x56a0]", "platform": "Intel(R) OpenCL HD Graphics"}
        new = {"name": "Arc A770", "platform": "Intel(R) OpenCL Graphics", "driver_version": "2"}
        self.assertRegex(self.summary(small_report(**old), small_report(day=2, **new)),
                         "^2 reports: a history from 2026-01-01 to 2026-01-02")

    def test_among_noisy_histories_steps_are_found_and_seldom_made_up(self):
        """Runs scatter by 8%, which their own processes do not show. Half step by 50% on day 16."""
        chance = random.Random(17)
        reports = [small_report(day=day) for day in range(1, 31)]
        for day, report in enumerate(reports, 1):
            report["devices"] = [
                {**report["devices"][0], "id": f"d{number}", "name": f"d{number}", "results": [
                    replicated_result("time", chance.lognormvariate(10, 0.08)
                                      * (1.5 if number % 2 and day >= 16 else 1))]}
                for number in range(200)]
        sections = self.summary(*reports).split("History: ")[1:]
        days = [re.findall(r"◆\d 2026-01-(\d+)", section) for section in sections]
        self.assertEqual(len(days), 200)
        self.assertLessEqual(sum(map(bool, days[0::2])), 2)
        self.assertGreaterEqual(sum(found in (["15"], ["16"], ["17"]) for found in days[1::2]), 93)


class Keys(Case):
    TWINS = (harness.device(uuid="aa" * 16, pci="0000:01:00.0"),
             harness.device(uuid="bb" * 16, pci="0000:02:00.0"),
             harness.device(uuid="cc" * 16), harness.device(uuid="dd" * 16),
             harness.device(type="cpu"), "[platform]\nname=Rival\n", harness.device(type="cpu"))

    def keys_of(self, report, *flags):
        devices = json.loads(self.export("json", *flags, self.save(report)))["devices"]
        return [device["key"] for device in devices]

    def measure(self, *arguments):
        self.simulate("".join(self.TWINS))
        return self.sweep("-e", "launch", "--samples", 20, "--processes", 1, *arguments)

    def test_they_differ_and_a_report_without_them_gets_the_same(self):
        report = self.measure()
        keys = [device.pop("key") for device in report["devices"]]
        self.assertEqual(len(set(keys)), 6)
        self.assertEqual(self.keys_of(report), keys)

        for position, key in enumerate(keys):
            self.assertEqual(self.measure("-d", position)["devices"][0]["key"], key)

    def test_a_report_of_the_first_release_gets_one(self):
        self.assertEqual(self.keys_of(saved_reports.gpu_report()), ["nvidia-cuda-gpu-0000-00-06-0"])

    def test_they_hold_nothing_of_a_uuid_or_a_host(self):
        report = self.measure()
        keys = [device.pop("key") for device in report["devices"]]
        self.assertEqual(self.keys_of(report, "--anonymize"), keys)

        report["host"]["name"] = "elsewhere"
        for device in report["devices"]:
            device["uuid"] = device["uuid"] and device["uuid"][:8] + "-1111-2222-3333-444455556666"
        self.assertEqual(self.keys_of(report), keys)
