"""Checks that each part of src/ includes only what lies below it, and that render/ knows no
experiment."""

import re
from fnmatch import fnmatch
from pathlib import Path
from typing import Iterator

# A part may include these, and whatever they may.
BUILDS_ON: dict[str, list[str]] = {
    "base": [],
    "model": ["base"],
    "wire": ["model"],
    "workload": ["model"],
    "device": ["model", "OpenCL"],
    "analysis": ["model"],
    "findings": ["analysis"],
    "experiments": ["findings", "workload"],
    "measuring": ["experiments", "device"],
    "plan": ["experiments"],
    "worker": ["measuring", "wire"],
    "sweep": ["plan", "wire"],
    "trace": ["model"],
    "trace/recorder": ["trace", "device", "wire"],
    "trace/analysis": ["trace", "findings", "workload"],
    "trace/launch": ["trace/analysis", "sweep", "compare"],
    "trace/handover": ["trace/analysis", "measuring"],
    "reporter": ["model"],
    "compare": ["plan"],
    "render": ["reporter", "workload"],
    "store": ["render"],
    "session": ["compare", "sweep", "store"],
    "cli": ["session", "trace/launch"],
    "api": ["sweep", "store", "worker", "trace/handover", "compare"],
}
# The files of experiments/ that may use OpenCL. Specs and findings may not.
MEASURING = ("experiments/*measure*", "experiments/probes/*", "experiments/runner.*",
             "experiments/workload/player.h")
ONLY_USER = {"cJSON": "reporter", "the public header": "api"}
INCLUDE = re.compile(r'\s*#\s*include\s*[<"]([^">]+)[">]')

# These lie below render/, and yet are not for it: the ids of a trace's results, and statistics.
NOT_FOR_RENDER = {"model/trace.h"}
STATISTICS = {"quantile_of_sorted", "median_in_place", "numbers_median"}
# The names of experiments that render/ may use as ordinary words, and in which files.
ORDINARY_WORDS = {"trace": "formats.c", "workload": "formats.c", "idle": "*"}
EXPERIMENT_LIST = Path(__file__).resolve().parents[1] / "src/experiments/list.h"
COMMENT_OR_LITERAL = re.compile(r"""/\*.*?\*/|'(?:\\.|[^'\\])'|"((?:\\.|[^"\\])*)"|(\w+)""", re.S)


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


def experiment_names() -> set[str]:
    """A trace and a timed program are not in the list, but have results too."""
    listed = re.findall(r"EACH\((\w+)\)", EXPERIMENT_LIST.read_text(encoding="utf-8"))
    return {"trace", "program", *listed}


def render_violations(path: Path, text: str) -> Iterator[str]:
    """Finds an experiment's name, a result's id, a macro for either, or a statistic."""
    names = experiment_names()
    result_id = re.compile(rf"(?<![\w./])({'|'.join(names)})\.([a-z%*]|$)")
    for token in COMMENT_OR_LITERAL.finditer(text):
        literal, word = token[1] or "", token[2] or ""
        is_name = literal in names and not fnmatch(path.name, ORDINARY_WORDS.get(literal, ""))
        if is_name or result_id.search(literal) or word.endswith("_EXPERIMENT"):
            complaint = "know an experiment or a result"
        elif word in STATISTICS:
            complaint = "compute a statistic"
        else:
            continue
        number = text.count("\n", 0, token.start()) + 1
        yield f"{path}:{number}: render may not {complaint}: {token[0]}"


def violations(path: Path) -> Iterator[str]:
    """`path` is relative to the root of the repository."""
    if path.parts[0] != "src":
        return
    layer = layer_of(path.relative_to("src").as_posix())
    if not layer:
        yield f"{path}: src/{path.parts[1]} has no place in .dev/layering.py"
        return
    text = path.read_text(encoding="utf-8")
    for number, line in enumerate(text.splitlines(), 1):
        include = INCLUDE.match(line)
        owner = owner_of(include[1]) if include else ""
        if owner and owner not in reach(layer) and ONLY_USER.get(owner) != layer:
            yield f"{path}:{number}: {layer} may not include {owner}"
        if include and layer == "render" and include[1] in NOT_FOR_RENDER:
            yield f"{path}:{number}: render may not include {include[1]}"
    if layer == "render":
        yield from render_violations(path, text)
