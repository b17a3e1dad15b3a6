"""What `compare` holds against what, and what it says of the rest."""
from comparing import TRIP, Case, rows, verdicts
from harness import device, results


def by_id(comparison):
    return {entry["id"]: entry["verdict"] for entry in comparison["devices"]}


class Devices(Case):
    def test_equal_gpus_are_told_apart_by_identity(self):
        comparison = self.compare(self.report(self.gpu(1), self.gpu(2, 5)),
                                  self.report(self.gpu(2, 5), self.gpu(1, 5)), verdict="regressed")
        self.assertEqual(by_id(comparison), {"gpu-1": "regressed", "gpu-2": "unchanged"})

    def test_a_cpu_is_followed_across_a_rename(self):
        old = self.gpu(type="cpu", name="pthread-Xeon", pci=None, uuid=None, driver_version="3.1")
        new = self.gpu(1, type="cpu", name="cpu-Xeon", pci=None, driver_version="7.1")
        entry, = self.compare(self.report(old), self.report(new), verdict="unchanged")["devices"]
        self.assertIn({"key": "name", "base": "pthread-Xeon", "new": "cpu-Xeon"}, entry["changed"])

    def test_a_gpu_is_followed_across_a_rename_and_a_move(self):
        for change in ({"name": "Renamed"}, {"pci": "0000:99:00.0"}, {"platform": "Another"}):
            self.compare(self.report(), self.report(self.gpu(id="other", **change)),
                         verdict="unchanged")

    def test_another_gpu_is_not_taken_for_one_that_has_gone(self):
        sides = self.report(), self.report(self.gpu(1))
        comparison = self.compare(*sides, verdict="regressed")
        self.assertEqual(by_id(comparison), {"gpu-0": "missing", "gpu-1": "not_compared"})
        self.assertIn("--pair gpu-0=", comparison["devices"][0]["reason"])
        self.compare(*sides, "--pair", "gpu-0=gpu-1", verdict="unchanged")

    def test_twins_are_ambiguous_until_paired_by_hand(self):
        self.simulate(device(name="Twin") * 2)
        twins = self.sweep("-e", "launch", "--processes", 5, "--samples", 10, "--no-raw")
        first, second = (entry["id"] for entry in twins["devices"])
        comparison = self.compare(twins, twins, verdict="not_compared")
        self.assertIn("ambiguous", comparison["devices"][0]["reason"])
        comparison = self.compare(twins, twins, "--pair", f"{first}={first}", verdict="unchanged")
        self.assertEqual(by_id(comparison), {first: "unchanged", second: "unchanged"})

    def test_a_bad_pair_or_selector_is_refused(self):
        both = self.report(self.gpu(1), self.gpu(2))
        for options, cause in ((["--pair", "gpu-1"], "BASE=NEW"),
                               (["--pair", "gpu-1=none"], "matches no two devices"),
                               (["--pair", "Simulated=gpu-1"], "matches both"),
                               (["--pair=gpu-1=gpu-1", "--pair=gpu-2=gpu-1"], "paired already"),
                               (["-d", "Radeon"], "gpu-2")):
            self.assertIn(cause, self.run_compare(both, both, *options, status=2).stderr)

    def test_a_selector_leaves_the_others_out(self):
        comparison = self.compare(self.report(self.gpu(1), self.gpu(2)),
                                  self.report(self.gpu(1), self.gpu(2, 5)),
                                  "-d", "01:00.0", verdict="unchanged")
        self.assertEqual(by_id(comparison), {"gpu-1": "unchanged"})

    def test_a_vanished_device_is_a_regression_unless_it_was_not_selected(self):
        base, new = self.report(self.gpu(1), self.gpu(2)), self.report(self.gpu(1))
        self.assertEqual(by_id(self.compare(base, new, verdict="regressed"))["gpu-2"], "missing")
        self.run_compare(base, new, "--bisect", status=125)
        new["plan"]["selectors"] = ["01:00.0"]
        self.assertEqual(by_id(self.compare(base, new, verdict="unchanged"))["gpu-2"],
                         "not_compared")

    def test_a_failing_device_is_a_regression_only_if_it_worked(self):
        failing = self.measure(status=3, fault="clCreateContext error")
        entry, = self.compare(self.measure(), failing, verdict="regressed")["devices"]
        self.assertEqual(entry["verdict"], "failed")
        self.assertIn("clCreateContext", entry["reason"])
        self.compare(failing, self.measure(), verdict="not_compared")

    def test_another_host_is_said(self):
        comparison = self.compare(self.report(), self.report(self.gpu(1), host="elsewhere"),
                                  verdict="unchanged")
        self.assertIn("different hosts", comparison["notes"][0])


class Results(Case):
    def edited(self, **fields):
        report = self.report()
        results(report)[TRIP].update({"process_medians": [900000] * 5, **fields})
        return report

    def test_another_measurement_under_the_same_id_is_not_compared(self):
        for fields, cause in (({"method_version": 99}, "version"), ({"clock": "kernel"}, "clock"),
                              ({"parameters": {"items": 7}}, "items=7"),
                              ({"status": "skipped", "reason": "no time"}, "no time")):
            verdict = "unchanged" if "status" in fields else "inconclusive"
            comparison = self.compare(self.report(), self.edited(**fields), verdict=verdict)
            row = rows(comparison)[TRIP]
            self.assert_holds(row, {"verdict": "not_compared", "delta": None})
            self.assertIn(cause, row["reason"])

    def test_a_result_that_fails_or_vanishes_is_a_regression(self):
        failed = self.edited(status="failed", reason="it crashed")
        gone = self.edited(id="launch.novel")
        for new, verdict in ((failed, "failed"), (gone, "missing")):
            comparison = self.compare(self.report(), new, verdict="regressed")
            self.assertEqual(verdicts(comparison)[TRIP], verdict)
            self.run_compare(self.report(), new, "--bisect", status=125)
        self.compare(failed, self.report(), verdict="unchanged")

    def test_an_experiment_that_was_not_asked_for_is_not_missed(self):
        comparison = self.compare(self.measure("-e", "observer"), self.measure(),
                                  verdict="unchanged")
        self.assert_holds(rows(comparison)["observer.plain"],
                          {"verdict": "not_compared", "reason": "not asked for now"})

    def test_comparing_nothing_is_never_a_pass(self):
        other = self.measure("--set", "launch.items=64")
        self.assertIn("could be compared",
                      self.compare(self.measure(), other, verdict="not_compared")["problems"][0])
        self.run_compare(self.measure(), other, "--bisect", status=125)
        self.compare(other, other, "--only", "nothing.*", verdict="not_compared")
        self.compare(other, other, "--only", TRIP, "--only", "lanch.*", verdict="inconclusive",
                     status=3)

    def test_fewer_than_five_processes_decide_nothing(self):
        few = self.measure("--processes", 4, submit_to_start=400000)
        comparison = self.compare(self.measure(), few, verdict="inconclusive", status=3)
        self.assertIn("fewer than five processes", comparison["problems"][0])
        self.assertEqual(rows(comparison)[TRIP]["delta"], 396000)

    def test_only_leaves_the_other_results_out(self):
        comparison = self.compare(self.report(), self.edited(), "--only", "*.enq*", "--only",
                                  "launch.start_to_end", verdict="unchanged")
        self.assertEqual(set(rows(comparison)), {"launch.enqueue", "launch.start_to_end"})


class ExitStatus(Case):
    def test_a_regression_outranks_an_incomplete_sweep(self):
        for factor, status, bisected in ((1, 3, 125), (5, 1, 1)):
            new = self.report(self.gpu(factor=factor, status="partial", reason="a worker died"))
            done = self.run_compare(self.report(), new, status=status)
            self.assertIn("a worker died", done.stdout)
            self.run_compare(self.report(), new, "--bisect", status=bisected)

    def test_a_newly_broken_platform_makes_it_incomplete(self):
        broken = {**self.report(), "complete": False}
        self.compare(self.report(), broken, verdict="inconclusive", status=3)
        self.compare(self.report(), broken, "-d", "gpu", verdict="unchanged")
        self.compare(broken, broken, verdict="unchanged")

    def test_bisect_passes_what_is_unchanged_or_improved(self):
        for factor in (1, 0.2):
            self.run_compare(self.report(), self.report(self.gpu(factor=factor)), "--bisect",
                             status=0)

    def test_bad_usage_and_files_are_2_and_skipped_in_a_bisection(self):
        base = self.write("base", self.report())
        (self.folder / "empty").mkdir()
        (self.folder / "cut.json").write_text("{")
        for arguments, cause in (([base], "BASE and NEW"), ([base, "absent.json"], "absent.json"),
                                 ([base, "cut.json"], "cut.json"), ([base, "empty"], "no .json"),
                                 ([base, base, "--format", "csv"], "junit"),
                                 ([base, base, "--typo"], "--threshold"),
                                 ([base, base, "-o", "absent/out.txt"], "absent")):
            self.assertIn(cause, self.cllatency("compare", *arguments, status=2).stderr)
            self.cllatency("compare", *arguments, "--bisect", status=125)

    def test_the_output_never_replaces_a_report(self):
        self.run_compare(self.report(), self.report(), "-o", "new.json", status=2)
        self.cllatency("report", "new.json")
