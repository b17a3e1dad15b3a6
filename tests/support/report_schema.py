"""The report's JSON Schema, for any test that has a report."""
import json

import jsonschema

from harness import SOURCE

SCHEMA = json.loads((SOURCE / "data/report.schema.json").read_text(encoding="utf-8"))
WORKLOAD_SCHEMA = json.loads((SOURCE / "data/workload.schema.json").read_text(encoding="utf-8"))


def resolved(schema):
    if "$ref" not in schema:
        return schema
    return {**SCHEMA["$defs"][schema["$ref"].rsplit("/", 1)[1]], **schema}


def undescribed(value, schema=SCHEMA, place=""):
    """The places of keys without a description. The schema itself lets unknown keys pass."""
    schema = resolved(schema)
    if isinstance(value, list):
        for item in value:
            if isinstance(item, dict):
                yield from undescribed(item, schema["items"], f"{place}[]")
    elif place.endswith(".workload"):
        jsonschema.validate(value, WORKLOAD_SCHEMA)
    elif isinstance(value, dict):
        for key, member in value.items():
            rule = schema.get("properties", {}).get(key, schema.get("additionalProperties", {}))
            if "description" in resolved(rule):
                yield from undescribed(member, rule, f"{place}.{key}")
            else:
                yield f"{place}.{key}"


def validate(report):
    jsonschema.Draft202012Validator(SCHEMA).validate(report)
    missing = sorted(set(undescribed(report)))
    if missing:
        raise AssertionError(f"data/report.schema.json does not describe {missing}")
