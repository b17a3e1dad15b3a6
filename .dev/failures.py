"""Checks that src/ passes failures on in one way, and that the compiler sees one ignored."""

import re
from functools import cache
from pathlib import Path
from typing import Iterator

NOT_CODE = re.compile(r"""/\*.*?\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""", re.S)
MARKED = re.compile(r"\bMUST_CHECK\s+bool\s+(?:\(\*(?:const )?)?(\w+)")
DEFINITION = re.compile(r"^(?:\w+\s+)*bool\s+(\w+)\([^{};]*\)\n\{$(.*?)^\}", re.M | re.S)
TRY = re.compile(r"(?<!define )\bTRY\(([^;]*)\);")
CALL = re.compile(r"(?:\w+(?:\[.*\])?(?:\.|->))*(\w+)\(\)")


def code_of(path: Path) -> str:
    """Without comments and literals, but with all its lines."""
    text = path.read_text(encoding="utf-8")
    return NOT_CODE.sub(lambda found: "\n" * found[0].count("\n"), text)


@cache
def marked_in_headers() -> set[str]:
    headers = Path("src").rglob("*.h")
    return {"CL_CALL"}.union(*(MARKED.findall(code_of(header)) for header in headers))


def outline(expression: str) -> str:
    """What is left without the insides of its parentheses."""
    kept, depth = "", 0
    for letter in expression:
        depth -= letter == ")"
        kept += letter if depth == 0 else ""
        depth += letter == "("
    return kept


def violations(path: Path) -> Iterator[str]:
    if path.parts[0] != "src":
        return
    code = code_of(path)
    marked = marked_in_headers().union(MARKED.findall(code))

    def place(found: re.Match[str]) -> str:
        line = code.count("\n", 0, found.start()) + 1
        return f"{path}:{line}"

    for found in TRY.finditer(code):
        call = CALL.fullmatch(outline(found[1]))
        if not call or call[1] not in marked:
            yield f"{place(found)}: TRY takes one call of a MUST_CHECK function"
    for found in DEFINITION.finditer(code):
        if re.search(r"\b(TRY|FAIL\w*|CL_CALL)\(", found[2]) and found[1] not in marked:
            yield f"{place(found)}: {found[1]} can fail, so declare it MUST_CHECK"
