"""No file calls another that leads back to it, so each can be read knowing only those below."""
import graphlib
import json
import subprocess
from pathlib import Path

from harness import BUILD, SOURCE, Case


def objects_of(folder):
    """Each source's object file. The build folder may hold stale ones, so its listing won't do."""
    objects = {}
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        source = Path(entry["directory"], entry["file"]).resolve()
        if source.parent == (SOURCE / folder).resolve() and entry["output"].startswith("src/"):
            objects[source.name] = BUILD / entry["output"]
    return objects


def symbols(file, which):
    listing = subprocess.check_output(["nm", "-P", "-g", which, file], text=True)
    return {line.split()[0] for line in listing.splitlines()}


def call_graph(objects):
    defined = {name: symbols(file, "--defined-only") for name, file in objects.items()}
    used = {name: symbols(file, "--undefined-only") for name, file in objects.items()}
    return {caller: {callee for callee in objects if used[caller] & defined[callee]}
            for caller in objects}


class Circles(Case):
    def assert_no_circle(self, folder):
        graph = call_graph(objects_of(folder))
        self.assertTrue(any(graph.values()), f"found no calls among the files of {folder}")
        try:
            graphlib.TopologicalSorter(graph).prepare()
        except graphlib.CycleError as error:
            self.fail(f"{folder}: {' calls '.join(reversed(error.args[1]))}")

    def test_the_library_has_none(self):
        self.assert_no_circle("src/api")

    def test_the_recorder_has_none(self):
        self.assert_no_circle("src/trace/recorder")
