"""The schema, the manual and the reports agree."""
import json
import re

import jsonschema

import tracing
from harness import SOURCE, Case, device
from report_schema import SCHEMA, undescribed, validate

KEPT = SOURCE / "tests/data/format-1.json"
WRITTEN_STRUCTS = """report machine plan device_plan speed_profile platform device_report identity
    capabilities timestamps delay_profile process result event_table call_table finding
    site""".split()


def named_keys(schema):
    if isinstance(schema, dict):
        yield from schema.get("properties", {})
        for member in schema.values():
            yield from named_keys(member)


class Schema(Case):
    def test_it_is_a_schema(self):
        jsonschema.Draft202012Validator.check_schema(SCHEMA)

    def test_sound_faulty_and_failed_devices_conform(self):
        self.simulate(
            "[platform]\nname=Empty\n[platform]\nlisted_twice=1\n"
            + device(name="Sound", vendor_id="0x10DE", uuid="ab" * 16, pci="0000:03:00.0")
            + device(name="Twin", stamp_step=100000, stamp_fault="wrap", stamp_fault_every=30)
            + device(name="Twin", stamp_fault="refused", submit_to_start=90000000)
            + device(name="Failing", fault="clCreateContext crash"),
            "fault=clGetDeviceIDs crash\n")
        validate(self.sweep("--quick", "--samples", 20, "--set", "gap.launches=8", status=3))

    def test_a_report_without_raw_data_conforms(self):
        validate(self.sweep_device("--no-raw", "-e", "launch", "--processes", 6))

    def test_kept_and_published_reports_conform(self):
        documents = [json.loads(path.read_bytes())
                     for path in [KEPT, *(SOURCE / "data").rglob("*.json")]]
        for document in documents:
            if document.get("format") == "cllatency-report":
                validate(document)

    def test_it_refuses_what_the_reader_refuses(self):
        for spoil in (lambda result: result.pop("clock"),
                      lambda result: result.update(unit="us"),
                      lambda result: result.update(count=-1),
                      lambda result: result.update(status="ok", median=None)):
            report = json.loads(KEPT.read_bytes())
            spoil(report["devices"][0]["results"][0])
            self.assertRaises(jsonschema.ValidationError, validate, report)
            self.cllatency("report", "-", input=json.dumps(report), status=2)

    def test_a_new_key_is_valid_but_noticed(self):
        report = json.loads(KEPT.read_bytes())
        report["devices"][0]["results"][0]["novel"] = 1
        jsonschema.validate(report, SCHEMA)
        self.assertEqual(list(undescribed(report)), [".devices[].results[].novel"])

    def test_every_field_of_the_model_is_described(self):
        """Also those that no driver here makes the tool write."""
        model = "".join(path.read_text() for path in (SOURCE / "src/model").glob("*.c"))
        fields = {name for owner, name, kind in re.findall(r"FIELD\((\w+), (\w+), (\w+)\)", model)
                  if owner in WRITTEN_STRUCTS and kind != "FIELD_INLINE"}
        self.assertIn("kernel_timeout", fields)
        self.assertEqual(fields - set(named_keys(SCHEMA)), set())

    def test_the_manual_names_every_key(self):
        manual = (SOURCE / "docs/report-format.md").read_text(encoding="utf-8")
        self.assertEqual({key for key in named_keys(SCHEMA) if f"`{key}`" not in manual}, set())


class TraceSchema(tracing.Case):
    def test_a_trace_conforms(self):
        self.simulate(device(needs_flush=1, first_launch=900000))
        validate(self.trace_client(**{"with": "read"}))
        validate(self.trace_client(work_ns=20000))
