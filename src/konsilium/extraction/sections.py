"""Divides a note into complaints, history, diagnosis, advice and so on."""

import re
from bisect import bisect_right
from collections.abc import Mapping

from konsilium.extraction.rules import SectionRule
from konsilium.text.lemmas import grammemes
from konsilium.text.phrases import Lexicon
from konsilium.text.tokens import Tokens

ADVICE = "recommendations"
COMPLAINTS = "complaints"
DIAGNOSIS = "diagnosis"

# Patterns over token shapes.
_LINE_START = re.compile(r"(?:^|\n)(?:9[.)]|[-*•])?$")
_COLON = re.compile(r"(?:[aAUc9*/()-]|(?<=[c9*])\.|\.(?=[a:])){0,8}?:")
_ALONE = re.compile(r"[.:]*(?:\n|$)")
_OWN_LINE = re.compile(r"[aAUc9*/(). -]{0,8}?:?(?:\n|$)")

_NOTHING_TO_TELL = re.compile("не ?отягощ|без особенностей|не ?извест")
_LONGEST_DIAGNOSIS = 400

Sections = tuple[list[int], list[str | None]]
"""The first token of each section, and its name."""


class SectionFinder:
    """A heading that starts a line lasts until the next such heading; any other, to the end of its line."""

    def __init__(self, rules: Mapping[str, SectionRule], lexicon: Lexicon) -> None:
        self._index = lexicon.index(
            (phrase, (name, is_opener, rule.one_line))
            for name, rule in rules.items()
            for is_opener, phrases in [(False, rule.headings), (True, rule.openers)]
            for phrase in phrases
        )

    def __call__(self, tokens: Tokens, spelt: str, sentence_ends: list[int]) -> Sections:
        shapes = tokens.shapes
        starts: list[int] = [0]
        names: list[str | None] = [None]
        block: str | None = None
        expiry = line_end = -1
        stood_alone = False
        for first, after, payloads in self._index.find(spelt, tokens.words):
            if 0 <= expiry <= first:
                starts.append(expiry)
                names.append(block)
                expiry = -1
            name, is_opener, one_line = payloads[0]
            starts_line = _LINE_START.search(shapes, max(0, first - 3), first) is not None
            colon = _COLON.match(shapes, after)
            if colon and not (is_opener or shapes[first] in "AU" or colon.end() == after + 1):
                colon = None
            alone = starts_line and (_ALONE.match(shapes, after) or (shapes[first] == "U" and not is_opener))
            in_advice = names[-1] == ADVICE
            if is_opener and in_advice:
                # «УЗИ почек» in a list of advice is not the report of a study.
                if not ((colon and shapes[first] in "AU") or (starts_line and not stood_alone)):
                    continue
            elif not (is_opener or colon or alone):
                continue
            if line_end < after:
                line_end = shapes.find("\n", after) % (len(shapes) + 1)
            starts.append(first)
            names.append(name)
            heads_lines = _OWN_LINE.match(shapes, after) and (starts_line or shapes[line_end - 1] == ":")
            if heads_lines or (starts_line and not (is_opener or one_line)):
                block, expiry, stood_alone = name, -1, bool(heads_lines and alone)
            else:
                block = None if in_advice and starts_line else block
                expiry = line_end
            if one_line and expiry >= 0 and (end := _end_of_nothing_to_tell(tokens, sentence_ends, first)):
                expiry = min(expiry, end)
            if name == DIAGNOSIS and not alone:
                limit = len(shapes) if expiry < 0 else expiry
                if (story := _narrative_start(tokens, sentence_ends, after, limit)) < limit:
                    block, expiry = None if block == DIAGNOSIS else block, story
        if 0 <= expiry < len(shapes):
            starts.append(expiry)
            names.append(block)
        return starts, names


def _end_of_nothing_to_tell(tokens: Tokens, sentence_ends: list[int], first: int) -> int:
    """What follows «Наследственность: не отягощена.» on its line is about the patient again. Otherwise 0."""
    end = sentence_ends[bisect_right(sentence_ends, first)]
    return end if _NOTHING_TO_TELL.search(" ".join(tokens.words[max(first, end - 3) : end]).lower()) else 0


def _narrative_start(tokens: Tokens, sentence_ends: list[int], after: int, limit: int) -> int:
    """A diagnosis has no verbs, so the first later sentence with one has gone back to the story."""
    sentence = bisect_right(sentence_ends, after)
    while sentence + 1 < len(sentence_ends) and (first := sentence_ends[sentence]) < limit:
        sentence += 1
        words = tokens.words[first : min(sentence_ends[sentence], first + 12)]
        if first > after + _LONGEST_DIAGNOSIS or any(map(is_verb, words)):
            return first
    return limit


def is_verb(word: str) -> bool:
    tags = grammemes(word)
    return ("VERB" in tags or "PRTS" in tags) and "NOUN" not in tags
