"""Listing, identifying and selecting devices."""
import json

from harness import Case, device, medians

SHORT = ["--processes", 1, "--samples", 10, "-e", "launch"]
UUIDS = ["00112233445566778899aabbccddeeff", "ff112233445566778899aabbccddeeff"]


class Devices(Case):
    def listed(self):
        return json.loads(self.cllatency("list", "--json").stdout)

    def durations(self, report):
        return [medians(report, index)["launch.start_to_end"]
                for index in range(len(report["devices"]))]

    def test_no_driver_says_what_to_install(self):
        for command in ("list", "run"):
            self.assertIn("pocl-opencl-icd", self.cllatency(command, status=4).stderr)

    def test_a_platform_without_devices_is_listed_as_empty(self):
        for unwritten in (0, 1, 2):
            with self.subTest(unwritten_count=unwritten):
                self.simulate(f"[platform]\nname=Empty\nunwritten_count={unwritten}\n", device())
                report = self.sweep(*SHORT)
                self.assert_holds(report["platforms"][0],
                                  {"name": "Empty", "status": "empty", "device_count": 0})
                self.assertEqual(len(report["devices"]), 1)

    def test_a_platform_listed_twice_is_flagged_and_measured_once(self):
        self.simulate("[platform]\nlisted_twice=1\n" + device())
        report = self.sweep(*SHORT)
        self.assertEqual([entry["status"] for entry in report["platforms"]], ["ok", "duplicate"])
        self.assertEqual(self.durations(report), [5000])

    def test_twins_are_told_apart_by_uuid_in_any_order(self):
        twins = [device(pci="0000:03:00.0", uuid=uuid, start_to_end=duration)
                 for uuid, duration in zip(UUIDS, (1111, 2222))]
        ids = []
        for order in (twins, reversed(twins)):
            self.simulate("".join(order))
            report = self.sweep(*SHORT)
            self.assertEqual(self.durations(report), [1111, 2222])
            self.assertFalse(any(entry["ambiguous"] for entry in report["devices"]))
            ids.append([entry["id"] for entry in report["devices"]])
        self.assertEqual(ids[0], ids[1])

    def test_twins_without_a_uuid_are_ambiguous_and_both_measured(self):
        self.simulate(device(start_to_end=1111) + device(start_to_end=2222))
        report = self.sweep(*SHORT)
        self.assertEqual(self.durations(report), [1111, 2222])
        self.assertTrue(all(entry["ambiguous"] for entry in report["devices"]))
        self.assertIn("ambiguous", self.cllatency("list").stdout)

    def test_names_are_trimmed_and_valid(self):
        self.simulate(device(name=r"\x20\x20Padded \xff\x1b[0m GPU\x20\x00\x00junk"))
        self.assertEqual(self.sweep(*SHORT)["devices"][0]["name"], "Padded \ufffd\ufffd[0m GPU")

    def test_every_vendors_query_gives_the_pci_address(self):
        for query, vendor in (("khr", "0x8086"), ("amd", "0x1002"), ("nvidia", "0x10DE")):
            with self.subTest(query):
                self.simulate(device(pci="0000:c3:02.0", pci_query=query, vendor_id=vendor))
                self.assertEqual(self.listed()["devices"][0]["pci"], "0000:c3:02.0")

    def test_an_amd_gpu_is_called_by_its_product_name(self):
        self.simulate(device(name="gfx1100", board_name="Radeon RX 7900"))
        self.assert_holds(self.listed()["devices"][0],
                          {"name": "Radeon RX 7900", "chip": "gfx1100"})

    def test_selectors(self):
        self.simulate(device(name="Zeta 4090", uuid=UUIDS[0], pci="0000:03:00.0"),
                      device(name="Alpha", type="cpu", vendor="Acme"))
        for selectors, names in ((["0"], ["Alpha"]), (["4090"], ["Zeta 4090"]),
                                 (["cpu"], ["Alpha"]), (["ACME"], ["Alpha"]),
                                 (["03:00.0"], ["Zeta 4090"]), ([UUIDS[0]], ["Zeta 4090"]),
                                 (["gpu", "1", "alp"], ["Alpha", "Zeta 4090"])):
            with self.subTest(selectors):
                report = self.sweep(*SHORT, *(f"--device={text}" for text in selectors))
                self.assertEqual([entry["name"] for entry in report["devices"]], names)
