"""Checks that each part of src/ includes only what lies below it."""

import re
from fnmatch import fnmatch
from pathlib import Path
from typing import Iterator

# A part may include these, and whatever they may.
BUILDS_ON: dict[str, list[str]] = {
    "base": [],
    "model": ["base"],
    "wire": ["model"],
    "device": ["model", "OpenCL"],
    "analysis": ["model"],
    "findings": ["analysis"],
    "experiments": ["findings"],
    "measuring": ["experiments", "device"],
    "plan": ["experiments"],
    "worker": ["measuring", "wire"],
    "sweep": ["plan", "wire"],
    "trace": ["model"],
    "trace/recorder": ["trace", "device", "wire"],
    "trace/analysis": ["trace", "findings"],
    "trace/launch": ["trace/analysis", "sweep"],
    "trace/handover": ["trace/analysis", "measuring"],
    "reporter": ["model"],
    "compare/collection": ["analysis"],
    "render": ["reporter", "experiments", "compare/collection"],
    "store": ["render"],
    "session": ["sweep", "store"],
    "compare": ["session"],
    "scan": ["compare"],
    "cli": ["scan", "trace/launch"],
    "api": ["sweep", "store", "worker", "trace/handover"],
}
# The files of experiments/ that may use OpenCL. Specs and findings may not.
MEASURING = ("experiments/*measure*", "experiments/probes/*", "experiments/runner.*")
ONLY_USER = {"cJSON": "reporter", "the public header": "api"}
INCLUDE = re.compile(r'\s*#\s*include\s*[<"]([^">]+)[">]')


def reach(layer: str) -> set[str]:
    return {layer}.union(*map(reach, BUILDS_ON.get(layer, [])))


def layer_of(file: str) -> str:
    """`file` is relative to src/. Gives "" for one that belongs to no part."""
    if any(fnmatch(file, pattern) for pattern in MEASURING):
        return "measuring"
    return max((part for part in BUILDS_ON if file.startswith(f"{part}/")), key=len, default="")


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
    return layer_of(header)


def violations(path: Path) -> Iterator[str]:
    """`path` is relative to the root of the repository."""
    if path.parts[0] != "src":
        return
    layer = layer_of(path.relative_to("src").as_posix())
    if not layer:
        yield f"{path}: src/{path.parts[1]} has no place in .dev/layering.py"
        return
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        include = INCLUDE.match(line)
        owner = owner_of(include[1]) if include else ""
        if owner and owner not in reach(layer) and ONLY_USER.get(owner) != layer:
            yield f"{path}:{number}: {layer} may not include {owner}"
