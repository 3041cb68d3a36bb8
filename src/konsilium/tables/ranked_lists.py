"""A ranked list of diagnoses typed into one cell."""

import re

from konsilium.tables.spellings import parse_list

_NUMBERING = re.compile(r"^\s*(?:\d{1,2}[.)](?!\d)|[-–—•*](?=\s))\s*")
_IN_BRACKETS = re.compile(r"\[[^\[\]]*\]")
_BETWEEN_MARKS = re.compile(r"(?:\((?:[^()]|\([^()]*+\))*+\)|\[[^\[\]]*+\]|[^;|])++")
"""A mark within a pair of brackets divides nothing; a stray bracket shields nothing."""


def split_cell(cell: str, separator: str | None = None) -> list[str]:
    """Read a JSON or Python list, or split at the separator, or else at line breaks, numbering, semicolons or bars.

    Commas are left alone: they are common inside one diagnosis.
    """
    if (listed := parse_list(cell)) != [cell]:
        return listed
    if _IN_BRACKETS.fullmatch(cell):
        cell = cell[1:-1]
    if separator:
        items = cell.split(separator)
    elif "\n" in cell:
        lines = cell.splitlines()
        items = [
            item for line in lines for item in ([line] if _NUMBERING.match(line) else _BETWEEN_MARKS.findall(line))
        ]
    else:
        items = _split_numbered(cell) or _BETWEEN_MARKS.findall(cell)
    return [_NUMBERING.sub("", item).strip(" \t;,") for item in items]


def _split_numbered(cell: str) -> list[str]:
    """The items of «1. … 2. …», or nothing. Only the next number splits, so «1) диабет (тип 1) 2) …» holds two."""
    if not (start := re.match(r"1([.)])(?!\d)", cell)):
        return []
    items: list[str] = []
    rest = cell[start.end() :]
    while marker := _next_marker(rest, f"{len(items) + 2}{start[1]}"):
        items.append(rest[: marker.start()])
        rest = rest[marker.end() :]
    return [*items, rest]


def _next_marker(text: str, number: str) -> re.Match[str] | None:
    for found in re.finditer(rf"[\s;,]{re.escape(number)}(?!\d)(?=\s*[^\s\d])", text):
        if text.count("(", 0, found.start()) <= text.count(")", 0, found.start()):
            return found
    return None
