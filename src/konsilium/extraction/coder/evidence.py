"""The codes that a place might get, and the evidence for each as a row of numbers."""

from math import log1p, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from konsilium.extraction.coder.lines import Line
from konsilium.extraction.coder.memory import NEVER, Memory, Tally
from konsilium.extraction.coder.sites import Site

Matrix = NDArray[np.float32]

_OFFERING = 7  # the tallies of the place itself offer codes; the broader ones only weigh them
_REACH = 30  # words


class Candidate(NamedTuple):
    site: Site
    code: str


def candidates_of(sites: list[Site], memory: Memory) -> list[Candidate]:
    candidates = []
    for site in sites:
        codes = [code for tally in site.tallies[:_OFFERING] for code in tally.likeliest]
        if site.mention:
            codes += [
                site.mention.code,
                site.mention.code[:3],
                memory.usual_code.get(site.mention.code[:3], site.mention.code),
            ]
        candidates += [Candidate(site, code) for code in dict.fromkeys(codes)]
    return candidates


def evidence(line: Line, candidates: list[Candidate], memory: Memory) -> Matrix:
    """A row for each candidate. A saved ranker depends on these columns: changing them takes a new format."""
    rows, last = [], None
    for site, code in candidates:
        if site is not last:
            last, words = site, [memory.words.get(word, NEVER) for word in line.stems[slice(*site.span)]]
            place = [*_of_place(line, site), min(log1p(tally.seen) for tally in words)]
            around = _codes_around(line, site)
        category = code[:3]
        rows.append(
            [
                *[sqrt(tally.codes.get(code, 0) / (tally.seen + 1)) for tally in site.tallies],
                *[sqrt(min(1, tally.categories.get(category, 0) / (tally.seen + 1))) for tally in site.tallies],
                *[vote.closest.get(key, 0) for vote in site.votes for key in (code, category + "*")],
                *_word_support(words, code),
                *_of_code(code, site.mention.code if site.mention else "", memory.overall),
                *_among(code, *around),
                *place,
            ]
        )
    return np.array(rows, np.float32)


def _codes_around(line: Line, site: Site) -> tuple[list[str], list[str], list[str]]:
    """The vocabulary's codes for the mentions before the place, after it, and elsewhere in its clause."""
    first, after = site.span
    before, later, beside = (
        [line.mentions[span].code for span in line.mentions_in(stretch) if span not in site.inside]
        for stretch in ((max(0, first - _REACH), first), (after, after + _REACH), site.clause)
    )
    return before, later, beside


def _among(code: str, before: list[str], later: list[str], beside: list[str]) -> list[float]:
    """How much the other diagnoses have in common with the code."""
    others = before + later
    return [
        code in others,
        *(any(other[:3] == code[:3] for other in codes) for codes in (before, later, beside)),
        *(sum(other[:length] == code[:length] for other in others) / (len(others) + 1) for length in (1, 2)),
        log1p(len(before)),
        log1p(len(beside)),
    ]


def _of_place(line: Line, site: Site) -> list[float]:
    (first, after), (clause_first, clause_after) = site.span, site.clause
    clause_end = line.ends[clause_after - 1]
    return [
        *(log1p(tally.seen) for tally in site.tallies),
        *(vote.best for vote in site.votes),
        log1p(after - first),
        (after - first) / (clause_after - clause_first),
        site.cover,
        first == 0,
        first == clause_first,
        after == clause_after,
        after == len(line.stems),
        line.text[line.starts[first]].isupper(),
        log1p(min(len(line.mentions), 15)),
        log1p(min(len(line.stems), 100)),
        min(len(site.inside), 3),
        site.span in line.mentions,
        "?" in line.text[clause_end : clause_end + 3],
    ]


def _of_code(code: str, by_vocabulary: str, overall: Tally) -> list[float]:
    in_code, in_category = overall.codes.get(code, 0), overall.categories.get(code[:3], 0)
    return [
        log1p(in_code),
        log1p(in_category),
        in_code / (in_category + 1),
        code == by_vocabulary,
        *(code[:length] == by_vocabulary[:length] for length in (1, 2, 3)),
        *(code[3:] == ending for ending in ("", ".8", ".9")),
        code[0] in "RZ",
    ]


def _word_support(words: list[Tally], code: str) -> tuple[float, float, float]:
    """How strongly the most telling of the words points to the code, to its category, and to it within the category."""
    for_code = for_category = within = 0.0
    for tally in words:
        if in_category := tally.categories.get(code[:3]):
            in_code = tally.codes.get(code, 0)
            for_code = max(for_code, in_code / (tally.seen + 1))
            for_category = max(for_category, in_category / (tally.seen + 1))
            within = max(within, in_code / (in_category + 2))
    return for_code, min(for_category, 1), within
