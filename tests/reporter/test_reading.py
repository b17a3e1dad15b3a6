"""Reading reports: kept ones, re-saved ones, damaged ones and huge ones."""
import json
import os
import re
import subprocess

from harness import PROGRAM, SOURCE, Case, build_option, device

# Every release must read it, so it is never renewed.
KEPT = SOURCE / "tests/data/format-1.json"
MIB = 1 << 20


def contains(whole, part):
    """Equal, but for keys that only `whole` has."""
    if isinstance(part, dict):
        return all(key in whole and contains(whole[key], value) for key, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(contains, whole, part))
    return whole == part


class Reading(Case):
    def as_json(self, content):
        (self.folder / "saved.json").write_bytes(content)
        return self.cllatency("report", "saved.json", "--format", "json").stdout

    def test_the_reports_of_each_release_are_still_read_without_loss(self):
        for path in KEPT.parent.glob("*.json"):
            saved, read = json.loads(path.read_bytes()), json.loads(self.as_json(path.read_bytes()))

            # A report gains the faults that its release did not know.
            for old, new in zip(saved["devices"], read["devices"]):
                known = [finding["id"] for finding in old["findings"]]
                new["findings"] = [each for each in new["findings"] if each["id"] in known]
            self.assertTrue(contains(read, saved), path.name)
        self.assertRegex(self.cllatency("report", KEPT).stdout, r"round trip +465 µs")

    def test_reading_and_writing_again_changes_no_byte(self):
        self.simulate(device(jitter=999, stamp_fault="wrap", stamp_fault_every=70, per_group=0.7,
                             stamp_origin=2**62, fault="clSetEventCallback crash"))
        summary = self.cllatency("run", "--quick", "--label", 'µ "x" 🚀', "-o", "run.json",
                                 status=3).stdout
        saved = (self.folder / "run.json").read_text()
        self.assertEqual(self.cllatency("report", "-", "--format", "json", input=saved).stdout,
                         saved)
        self.assertEqual(self.cllatency("report", "run.json").stdout, summary)

    def test_a_report_of_the_first_release_gains_the_fields_that_it_lacks(self):
        self.simulate(device())
        report = self.sweep("--quick", "-e", "pipeline", "--set",
                            "pipeline.steps=write:8,kernel:1:5us,read:8,read:8")
        earlier = json.loads(json.dumps(report))
        removed = [result.pop("idle_after", None) for result in earlier["devices"][0]["results"]]
        self.assertEqual(set(removed), {None, "write", "kernel", "read"})
        self.assertEqual(json.loads(self.as_json(json.dumps(earlier).encode())), report)

    def test_an_export_never_replaces_a_report(self):
        saved = self.folder / "saved.json"
        saved.write_bytes(KEPT.read_bytes())
        refusal = self.cllatency("report", saved, "--format", "trace", "-o", saved, status=2)
        self.assertIn("holds a report", refusal.stderr)
        self.assertEqual(saved.read_bytes(), KEPT.read_bytes())

    def test_a_report_saved_again_reads_the_same(self):
        text = KEPT.read_text()
        expected = json.loads(self.as_json(text.encode()))
        unescaped = json.dumps(json.loads(text), ensure_ascii=False, indent="\t")
        for name, content in {
            "byte order mark": unescaped.encode("utf-8-sig"),
            "UTF-16": unescaped.replace("\n", "\r\n").encode("utf-16"),
            "UTF-16, big end first": ("\ufeff" + unescaped).encode("utf-16-be"),
            "sorted, on one line": json.dumps(json.loads(text), sort_keys=True).encode(),
            "exponents": re.sub(r"(?<=: )(\d+)000(?=,\n)", r"\1.0e3", text).encode(),
            "all floats": json.dumps(json.loads(text, parse_int=float)).encode(),
            "unknown keys": text.replace('"status":', '"new": [{"a": 1}], "status":').encode(),
        }.items():
            with self.subTest(name):
                self.assertEqual(json.loads(self.as_json(content)), expected)

    def test_a_refusal_names_the_file_the_place_and_the_cause(self):
        text = KEPT.read_bytes()
        for content, message in (
            (text.decode().encode("utf-16-le"), "line 1, column 2: .*save it as UTF-8"),
            (text.decode().encode("utf-16")[:-1], "it begins as UTF-16, but is damaged"),
            (text[:len(text) // 2], r"line \d+, column \d+: .*truncated"),
            (b"name,median\n", r"line 1, column 1: not a cllatency report"),
            (b'{"benchmarks": []}', r"format: not a cllatency report"),
            (text.replace(b'"format_version": 1', b'"format_version": 2'), r"format_version: 2"),
            (text.replace(b'"clock": "host"', b'"clock": 5'),
             r"devices\[0\]\.results\[0\]\.clock: expected one of host, event, kernel"),
        ):
            with self.subTest(message):
                (self.folder / "bad.json").write_bytes(content)
                self.assertRegex(self.cllatency("report", "bad.json", status=2).stderr,
                                 rf"bad\.json: {message}")
        self.assertIn("absent.json", self.cllatency("report", "absent.json", status=2).stderr)

    def test_a_cut_anywhere_is_called_truncation(self):
        text = KEPT.read_text()
        for length in range(1, len(text) - 2, len(text) // 40):
            done = self.cllatency("report", "-", input=text[:length], status=2)
            self.assertIn("truncated", done.stderr, text[:length][-80:])


class Limits(Case):
    def check_refused_cheaply(self, name, limit, **options):
        with subprocess.Popen([PROGRAM, "report", name], env=self.environment, text=True,
                              stderr=subprocess.PIPE, **options) as reader:
            message = reader.stderr.read()
            _, status, usage = os.wait4(reader.pid, 0)
        self.assertEqual(os.waitstatus_to_exitcode(status), 2, message)
        self.assertIn(f"limit of {limit}", message)
        if build_option("b_sanitize") == "none" and build_option("optimization") != "0":
            # Its own processor time, which a busy machine hardly changes.
            self.assertLess(usage.ru_utime, 2)
            self.assertLess(usage.ru_maxrss * 1024, 400e6)

    def sparse_file(self, hole, ending):
        path = self.folder / "huge.json"
        with path.open("wb") as file:
            file.write(b'{"a":')
            file.seek(hole, os.SEEK_CUR)
            file.write(ending)
        return path

    def test_too_many_bytes(self):
        self.check_refused_cheaply(self.sparse_file(256 * MIB, b"}"), "256 MiB")

    def test_a_stream_without_end(self):
        with open("/dev/zero", "rb") as zeros:
            self.check_refused_cheaply("-", "256 MiB", stdin=zeros)

    def test_too_many_values_at_the_end_of_the_largest_file(self):
        self.check_refused_cheaply(self.sparse_file(215 * MIB, b"[" + b"0," * 20_000_000),
                                   "20 million values")

    def test_too_deep(self):
        self.check_refused_cheaply(self.sparse_file(0, b"[" * 1_000_000), "64")
