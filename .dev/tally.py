"""Counts the test cases of the last `meson test` in some build folders.

Meson counts programs, each of which holds many cases.
"""

import argparse
import json
import re
from collections import Counter
from pathlib import Path


def count_cases(output: str) -> Counter[str]:
    """Reads the summary of Python's unittest, or else cmocka's lines."""
    summary = re.search(r"^Ran (\d+) tests? in .*\n\n(?:OK|FAILED)(.*)", output, re.MULTILINE)
    if not summary:
        failed = set(re.findall(r"^\[ +FAILED +\] (\w+)$", output, re.MULTILINE))
        return Counter(passed=output.count("[       OK ]"), failed=len(failed))
    named = Counter({name: int(count) for name, count in re.findall(r"(\w+)=(\d+)", summary[2])})
    failures = named["failures"] + named["errors"]
    passed = max(0, int(summary[1]) - failures - named["skipped"])
    return Counter(passed=passed, failed=failures, skipped=named["skipped"])


def count_folder(build: Path) -> Counter[str]:
    log = build / "meson-logs" / "testlog.json"
    if not log.exists():
        return Counter(failed=1)
    total: Counter[str] = Counter()
    for line in log.read_text(encoding="utf-8").splitlines():
        program = json.loads(line)
        cases = count_cases(program["stdout"] + program.get("stderr", ""))
        if program["result"] == "OK":
            cases["passed"] += cases["passed"] + cases["skipped"] == 0
        elif program["result"] == "SKIP":
            cases["skipped"] = max(1, cases["skipped"])
        else:
            cases["failed"] = max(1, cases["failed"])
        total += cases
    return total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("builds", nargs="+", type=Path)
    parser.add_argument("--passed", type=int, default=0, help="other checks that passed")
    parser.add_argument("--failed", type=int, default=0, help="other checks that failed")
    arguments = parser.parse_args()
    others = Counter(passed=arguments.passed, failed=arguments.failed)
    total = sum(map(count_folder, arguments.builds), others)
    if total["skipped"]:
        print(f"{total['skipped']} skipped")
    print(f"{total['passed']} passed, {total['failed']} failed")


if __name__ == "__main__":
    main()
