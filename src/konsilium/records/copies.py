"""Passages that a record repeats word for word from the patient's earlier records (5.1.2)."""

import re
from itertools import accumulate, pairwise

SHORTEST_PASSAGE = 60
"""In characters. «АД 120/80, пульс 72» may well be true twice."""
SHORTEST_NOTE = 40
"""A whole note that repeats another is a copy from this length on."""

_STOP = re.compile(r"([.!?;](?!\d)\s*|\n\s*)")


class CopyFinder:
    """Give it one patient's texts, oldest first."""

    def __init__(self) -> None:
        self._notes: set[tuple[str, ...]] = set()
        self._clauses: set[str] = set()
        self._neighbours: set[tuple[str, str]] = set()

    def add(self, text: str) -> list[tuple[int, int]]:
        """The spans of this text that stood in an earlier one, letter case and spacing aside."""
        parts = _STOP.split(text)
        clauses = ["".join(part.lower().split()) for part in parts[::2]]
        filled = tuple(filter(None, clauses))
        spans = []
        if filled in self._notes and len(text.strip()) >= SHORTEST_NOTE:
            spans = [(0, len(text))]
        elif not self._clauses.isdisjoint(filled):
            spans = self._passages(clauses, [0, *accumulate(map(len, parts))])
        self._notes.add(filled)
        self._clauses.update(filled)
        self._neighbours.update(pairwise(filled))
        return spans

    def _passages(self, clauses: list[str], bounds: list[int]) -> list[tuple[int, int]]:
        runs: list[list[int]] = []
        previous = None
        for index, clause in enumerate(clauses):
            if not clause:
                continue
            if (previous, clause) in self._neighbours:
                runs[-1][1] = bounds[2 * index + 1]
            elif clause in self._clauses:
                runs.append(bounds[2 * index : 2 * index + 2])
            previous = clause
        return [(start, end) for start, end in runs if end - start >= SHORTEST_PASSAGE]
