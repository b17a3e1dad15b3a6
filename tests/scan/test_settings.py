"""`scan --vary settings`: the driver's known settings, and the confirmation of the best."""
from harness import device
from scanning import Case, column, ranking

POLLS = '[ "$HSA_ENABLE_INTERRUPT" = 0 ]'
NVIDIA = {"vendor_id": "0x10DE"}


class Settings(Case):
    def settings(self, *arguments, status=0):
        return self.scan("--vary", "settings", *arguments, status=status)

    def test_it_finds_the_one_that_helps_and_tells_what_it_costs(self):
        clock = {"clock": "amd_realtime"}
        self.obey(device(completion=20000, **clock),
                  {POLLS: device(gap=3000, busy_wait=1, **clock),
                   '[ "$HSA_ENABLE_SDMA" ]': device(completion=90000, **clock)})
        scan = self.settings("--save", "kept")
        found = scan["devices"][0]
        self.assertEqual(found["recommended"], ["HSA_ENABLE_INTERRUPT=0"])
        self.assertEqual(self.printed.splitlines()[-1], "  export HSA_ENABLE_INTERRUPT=0")
        self.assertIn("Gain (sync.each): 32.0 µs → 13.0 µs, faster: -59%", self.text)
        self.assertRegex(self.text, r"\(sync.once\): 6\.0\d µs → 8\.0\d µs, slower: \+33%")
        self.assertRegex(self.text, r"\(waiting.finish.cpu_share\): 0\S+ → (99|100)\S*%, higher")

        self.assertEqual(len(self.saved("kept/*.json")), len(ranking(scan)))
        self.assertCountEqual([report["devices"][0]["settings"].get("HSA_ENABLE_INTERRUPT")
                               for report in self.saved("kept/confirmation/*")], [None, "0"])

    def test_one_that_breaks_the_order_of_commands_is_never_advised(self):
        for fault, words in (({"disorder": "user_event"}, "did not wait for a user event"),
                             ({"disorder": "other_queue"}, "for an event of another queue"),
                             ({"disorder": "early_callback"}, "a callback came before"),
                             ({"disorder": "no_callback"}, "a callback never came"),
                             ({"corrupt_copy": 1}, "a blocking read after them: the copy is wrong"),
                             ({"fault": "clCreateUserEvent crash"}, "SIGSEGV")):
            with self.subTest(words):
                self.obey(device(completion=20000, **NVIDIA),
                          {'[ "$CUDA_DEVICE_MAX_CONNECTIONS" = 1 ]': device(**fault, **NVIDIA)})
                found = self.settings("-e", "arrival,observer", "--by", "arrival.seen_to_finish",
                                      "--samples", 20)["devices"][0]
                self.assertEqual(found["recommended"], [])
                self.assertRegex(found["unsafe"][0], f"CUDA_DEVICE_MAX_CONNECTIONS=1: .*{words}")
                self.assertRegex(self.text, r"Do not use CUDA.* No safe setting helped\.$")

    def test_the_next_best_is_advised_in_its_place(self):
        self.obey(device(completion=20000),
                  {POLLS: device(completion=10000),
                   '[ "$GPU_MAX_HW_QUEUES" ]': device(disorder="user_event")})
        self.assertEqual(self.settings()["devices"][0]["recommended"], ["HSA_ENABLE_INTERRUPT=0"])
        self.assertIn("Do not use GPU_MAX_HW_QUEUES=1", self.text)

    def test_only_those_are_tried_that_the_driver_and_its_release_have(self):
        intel = {"vendor_id": "0x8086"}
        self.simulate(device(name="rocm", driver_version="3614.0 (HSA1.1,LC)")
                      + device(name="pal", driver_version="3617.0 (PAL,LC)")
                      + device(name="old", driver_version="25.35.35096", **intel)
                      + device(name="new", driver_version="25.40.35563", **intel))
        tried = {found["name"]: " ".join(row["name"] for row in found["rankings"][0]["variants"])
                 for found in self.settings("--quick", "--processes", 1)["devices"]}
        self.assertNotRegex(tried["rocm"] + tried["pal"], "AMD_DIRECT_DISPATCH|ROC_")
        self.assertEqual([name for name in tried if "HSA_" in tried[name]], ["rocm"])
        self.assertIn("GPU_MAX_HW_QUEUES", tried["pal"])
        for value, name in ((4, "old"), (2, "new")):
            batched = f"CsrDispatchMode={value}"
            self.assertEqual([other for other in tried if batched in tried[other]], [name])

    def test_it_finds_none_where_none_helps(self):
        self.obey(device(), {POLLS: device(completion=20000)})
        self.assert_holds(self.settings()["devices"][0], {"recommended": [], "confirmation": []})
        self.assertIn("Nothing helped: no setting gains 5% or more.", self.text)

    def test_a_gain_that_does_not_come_again_is_not_advised(self):
        lucky = '[ "$CUDA_DEVICE_MAX_CONNECTIONS" = 1 ] && [ ! -e kept/confirmation ]'
        self.obey(device(completion=20000, **NVIDIA), {lucky: device(**NVIDIA)})
        scan = self.settings("--save", "kept")
        name = "CUDA_DEVICE_MAX_CONNECTIONS=1"
        self.assertEqual([column(scan, "verdict", stage=stage)[name]
                          for stage in ("rankings", "confirmation")], ["improved", "unchanged"])
        self.assertIn("Nothing helped", self.text)
        self.assertNotIn("export", self.text)

    def test_one_that_is_set_is_tried_unset(self):
        self.obey(device(**NVIDIA),
                  {'[ "$CUDA_DEVICE_MAX_CONNECTIONS" ]': device(completion=20000, **NVIDIA)})
        self.environment["CUDA_DEVICE_MAX_CONNECTIONS"] = "1"
        self.assertEqual(len(ranking(self.settings())), 3)
        self.assertEqual(self.printed.splitlines()[-1], "  unset CUDA_DEVICE_MAX_CONNECTIONS")

    def test_one_that_takes_the_device_away_is_named_and_the_rest_are_tried(self):
        self.obey(device(completion=20000, **NVIDIA),
                  {'[ "$CUDA_DEVICE_MAX_CONNECTIONS" = 1 ]': "fault=clGetDeviceIDs crash",
                   '[ "$CUDA_DEVICE_MAX_CONNECTIONS" = 32 ]': device(**NVIDIA)})
        scan = self.settings(status=3)
        self.assertEqual(scan["problems"],
                         ["CUDA_DEVICE_MAX_CONNECTIONS=1: the device is not there"])
        self.assertEqual(scan["devices"][0]["recommended"], ["CUDA_DEVICE_MAX_CONNECTIONS=32"])

    def test_each_driver_gets_its_own_and_all_are_recorded_by_a_plain_run(self):
        self.simulate(device(name="amd") + device(name="nvidia", **NVIDIA)
                      + device(name="gpu", vendor_id="0x8086")
                      + device(name="cpu", vendor_id="0x8086", type="cpu")
                      + "[platform]\nname=Portable Computing Language\n"
                      + device(name="pocl", type="cpu") + "[platform]\nname=rusticl\n"
                      + device(name="mesa"))
        tried = {found["name"]: {key for rows in found["rankings"][:1]
                                 for row in rows["variants"] for key in row["values"]}
                 for found in self.settings("--quick", "--processes", 1)["devices"]}
        for name, key in (("amd", "HSA_ENABLE_INTERRUPT"), ("gpu", "NEOReadDebugKeys"),
                          ("cpu", "DPCPP_CPU_SCHEDULE"), ("pocl", "POCL_AFFINITY"),
                          ("nvidia", "CUDA_DEVICE_MAX_CONNECTIONS")):
            self.assertEqual([other for other in tried if key in tried[other]], [name])
        self.assertEqual(tried["mesa"], set())
        self.assertIn("No setting of this driver", self.text)

        keys = set().union(*tried.values())
        self.environment.update(dict.fromkeys(keys, "1"))
        report = self.sweep("--quick", "-d", "amd", "-e", "launch")
        self.assertLessEqual(keys, set(report["devices"][0]["settings"]))

    def test_it_runs_on_pocl(self):
        """The threshold is out of any noise's reach."""
        self.use_real_drivers("pocl")
        scan = self.settings("--threshold", 1000000, "--samples", 20, "--quick", "--processes", 2)
        self.assert_holds(scan["devices"][0], {"simulated": False, "recommended": []})
        self.assertGreater(column(scan, "new")["POCL_AFFINITY=1"], 0)
