"""No file calls another that leads back to it, so each can be read knowing only those below."""
import graphlib
import json
import subprocess
from pathlib import Path

from harness import BUILD, SOURCE, Case


def objects_by_folder():
    """For each folder of src/, the objects of its sources and of those in its subfolders. The build
    folder may hold stale ones, so its listing won't do."""
    folders = {}
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        source = Path(entry["directory"], entry["file"]).resolve()
        if source.is_relative_to(SOURCE / "src") and not entry["output"].startswith("tests/"):
            name = source.relative_to(SOURCE / "src")
            folders.setdefault(name.parts[0], {})[name.as_posix()] = BUILD / entry["output"]
    return folders


def symbols(objects, which):
    """By source. One nm reads them all, and begins each line with the name of the object."""
    listing = subprocess.check_output(["nm", "-A", "-P", "-g", which, *objects.values()], text=True)
    by_object = {str(file): set() for file in objects.values()}
    for line in listing.splitlines():
        file, rest = line.rsplit(": ", 1)
        by_object[file].add(rest.split()[0])
    return {name: by_object[str(file)] for name, file in objects.items()}


def call_graph(objects):
    defined, used = symbols(objects, "--defined-only"), symbols(objects, "--undefined-only")
    return {caller: {callee for callee in objects if used[caller] & defined[callee]}
            for caller in objects}


def circle_in(graph):
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        return " calls ".join(reversed(error.args[1]))
    return None


class Circles(Case):
    def test_no_folder_has_one(self):
        """Between the folders, .dev/layering.py rules them out."""
        graphs = {folder: call_graph(objects) for folder, objects in objects_by_folder().items()}
        self.assertCountEqual(graphs, [path.name for path in (SOURCE / "src").iterdir()
                                       if any(path.glob("**/*.c"))])
        self.assertIn("sweep/process.c", graphs["sweep"]["sweep/sweep.c"])

        for folder, graph in graphs.items():
            with self.subTest(folder):
                self.assertIsNone(circle_in(graph))
