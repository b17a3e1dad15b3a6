"""Runs every linter on the given files, or on all. Usage: lint.py BUILD [FILE...]"""

import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Iterator

import failures
import layering

Command = list[str]

SCRIPTS = {"dev", ".ci/run"}
NOT_SOURCES = ("build", ".git", "dist", "reports", "subprojects")
WINDOWS_FOLDERS = {"windows", "win32"}
WINDOWS_TARGET = "x86_64-w64-mingw32"


def all_files() -> list[Path]:
    tops = [top for top in Path().iterdir() if not top.name.startswith(NOT_SOURCES)]
    return sorted(path for top in tops for path in [top, *top.rglob("*")] if path.is_file())


def flags_of(entry: dict[str, str]) -> Command:
    """What a compile command says of the language, without its inputs and outputs."""
    flags = []
    for word in shlex.split(entry["command"]):
        for option in ("-I", "-isystem"):
            if word.startswith(option):
                flags.append(option + os.path.join(entry["directory"], word[len(option):]))
        if word.startswith(("-D", "-U", "-W", "-std=", "-pthread")):
            flags.append(word)
    return flags


def read_flags(build: Path) -> dict[Path, Command]:
    entries = json.loads((build / "compile_commands.json").read_text(encoding="utf-8"))
    return {
        Path(os.path.relpath(os.path.join(entry["directory"], entry["file"]))): flags_of(entry)
        for entry in entries
    }


def source_checks(path: Path, known: dict[Path, Command]) -> Iterator[Command]:
    # Examples and other systems' files are not in this build, and borrow their flags.
    flags = known.get(path) or [*known[Path("src/base/arena.c")], "-Iinclude"]
    if WINDOWS_FOLDERS.intersection(path.parts) and path not in known:
        # Their GCC is the cross compiler of .dev/windows.sh.
        flags = [*flags, f"--target={WINDOWS_TARGET}", "-D_CRT_RAND_S", "-idirafter/usr/include"]
    else:
        yield ["gcc", *flags, "-Werror", "-S", "-o", os.devnull, str(path)]
    # It reports Clang's own warnings too, which saves compiling once more.
    yield ["clang-tidy", "--quiet", str(path), "--", *flags, "-Wno-unknown-warning-option"]


def checks(files: list[Path], build: Path) -> Iterator[Command]:
    def named(*suffixes: str) -> list[str]:
        return [str(path) for path in files if path.suffix in suffixes]

    batches = [
        (["mypy", "--strict", "--scripts-are-modules", f"--cache-dir={build}/mypy"],
         [name for name in named(".py") if not name.startswith("tests/")]),
        (["flake8"], named(".py")),
        (["shellcheck", "--external-sources"],
         named(".sh") + sorted(SCRIPTS.intersection(map(str, files)))),
        (["clang-format", "--dry-run", "--Werror"], named(".c", ".h")),
    ]
    yield from (command + names for command, names in batches if names)
    known = read_flags(build)
    for name in named(".c"):
        yield from source_checks(Path(name), known)


def complaint_of(command: Command) -> str:
    try:
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    except OSError as error:
        return f"cannot run {command[0]}: {error.strerror}"
    if done.returncode == 0:
        return ""
    lines = (done.stdout + done.stderr).splitlines()
    said = "\n".join(line for line in lines if not line.endswith(" generated."))
    return said or f"{command[0]} failed with status {done.returncode}"


def main() -> int:
    build = Path(sys.argv[1])
    files = [Path(os.path.relpath(name)) for name in sys.argv[2:]] or all_files()
    files = [inner for path in files for inner in [path, *path.rglob("*")] if inner.is_file()]
    sources = [path for path in files if path.suffix in (".c", ".h")]
    complaints = [line for rule in (layering, failures) for path in sources
                  for line in rule.violations(path)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        complaints += filter(None, pool.map(complaint_of, checks(files, build)))
    for complaint in complaints:
        print(complaint)
    print(f"lint: {len(complaints)} checks failed" if complaints else "lint: clean")
    return 1 if complaints else 0


if __name__ == "__main__":
    sys.exit(main())
