"""What earlier releases wrote besides plain reports, which test_reading.py covers."""
import json

import jsonschema

from harness import SOURCE, Case, device

DATA = SOURCE / "tests/data"


def load(path):
    return json.loads(path.read_text(encoding="utf-8"))


def places(value, place=""):
    """Where it has keys."""
    if isinstance(value, dict):
        for key, member in value.items():
            yield f"{place}.{key}"
            yield from places(member, f"{place}.{key}")
    elif isinstance(value, list):
        for item in value:
            yield from places(item, f"{place}[]")


class Releases(Case):
    def assert_keeps_keys(self, old, *command):
        self.cllatency(*command, "-o", "new.json")
        self.assertLessEqual(set(places(old)), set(places(load(self.folder / "new.json"))))

    def test_a_comparison_fits_the_schema_and_its_keys_remain(self):
        for release in "1.0.0", "1.1.0":
            old = load(DATA / f"other/comparison-{release}.json")
            jsonschema.validate(old, load(SOURCE / "data/comparison.schema.json"))
            baseline = DATA / f"baseline-{release}.json"
            self.assert_keeps_keys(old, "compare", baseline, baseline, "--only", "sync.each")

    def test_the_keys_of_a_scan_remain(self):
        self.simulate(device(vendor_id="0x10DE"))
        self.assert_keeps_keys(load(DATA / "other/scan-1.1.0.json"), "scan", "-e", "launch",
                               "--vary", "launch.items=64,6400", "--samples", 20)

    def test_a_workload_is_read_whole(self):
        path = DATA / "other/workload-1.2.0.json"
        self.assertEqual(json.loads(self.cllatency("report", path, "-f", "workload").stdout),
                         load(path))

    def test_the_report_of_a_workload_is_a_baseline(self):
        for keys, status in ({}, 0), ({"submit_to_start": 12000}, 1):
            self.simulate(device(vendor_id="0x10DE", **keys))
            self.cllatency("check", DATA / "baseline-1.2.0.json", "--strict", status=status)

    def test_a_trace_gives_its_loop(self):
        written = self.cllatency("report", DATA / "trace-1.2.0.json", "-f", "c").stdout
        self.assertIn("CHECK(clFinish(queue[0]));\n    }", written)
