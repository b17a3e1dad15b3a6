"""Checks that each folder of src/ includes only what lies below it."""

import re
from pathlib import Path
from typing import Iterator

# A folder may include these, and whatever they may.
BUILDS_ON: dict[str, list[str]] = {
    "base": [],
    "model": ["base"],
    "wire": ["model"],
    "device": ["model", "OpenCL"],
    "experiments": ["device"],
    "worker": ["experiments", "wire"],
    "trace": ["device", "wire"],
    "analysis": ["model"],
    "findings": ["analysis"],
    "reporter": ["findings"],
    "sweep": ["analysis", "wire"],
    "store": ["reporter"],
    "cli": ["sweep", "store"],
    "api": ["experiments", "store"],
}
ONLY_USER = {"cJSON": "reporter", "the public header": "api"}
INCLUDE = re.compile(r'\s*#\s*include\s*[<"]([^">]+)[">]')


def reach(layer: str) -> set[str]:
    return {layer}.union(*map(reach, BUILDS_ON.get(layer, [])))


def owner_of(header: str) -> str:
    """The layer or dependency that a header belongs to; "" for the system's."""
    parts = header.split("/")
    if parts[0] in ("CL", "OpenCL"):
        return "OpenCL"
    if parts[-1] == "cJSON.h":
        return "cJSON"
    if header == "cllatency.h":
        return "the public header"
    if ".." in parts:
        return "a relative path"
    return parts[0] if parts[0] in BUILDS_ON else ""


def violations(path: Path) -> Iterator[str]:
    """`path` is relative to the root of the repository."""
    if path.parts[0] != "src":
        return
    layer = path.parts[1]
    if layer not in BUILDS_ON:
        yield f"{path}: src/{layer} has no place in .dev/layering.py"
        return
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        include = INCLUDE.match(line)
        owner = owner_of(include[1]) if include else ""
        if owner and owner not in reach(layer) and ONLY_USER.get(owner) != layer:
            yield f"{path}:{number}: {layer} may not include {owner}"
