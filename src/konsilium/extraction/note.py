"""One text on its way through the components: read once, and asked for the context of each thing found."""

import sys
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Mapping
from typing import NamedTuple

from konsilium.extraction.cues import Cues
from konsilium.extraction.dates import find_dates
from konsilium.extraction.feature import (
    FLAGGED,
    Assertion,
    Feature,
    Kind,
    Method,
    RecordContext,
    Subject,
    Value,
    ValueType,
)
from konsilium.extraction.rules import CueRule
from konsilium.extraction.sections import ADVICE, SectionFinder
from konsilium.text.alphabet import Alphabet
from konsilium.text.folding import fold_text
from konsilium.text.memo import Memo
from konsilium.text.phrases import Hit, Payload, PhraseIndex
from konsilium.text.sentences import sentence_ends
from konsilium.text.tokens import Tokens, shape
from konsilium.vocabulary.mentions import Mention
from konsilium.vocabulary.scanning import Scanner

_DATE_REACH = 400
_TRAILING_DATE_REACH = 14
_UNDATED_SECTIONS = (None, "complaints", "history", "examination", "treatment", ADVICE)


class Context(NamedTuple):
    assertion: Assertion = "present"
    subject: Subject = "patient"
    past: bool = False
    section: str | None = None
    date: str | None = None
    advice: bool = False
    """A recommendation or a target: neither a finding nor a measurement."""
    condition: bool = False
    """«При кашле»: not a finding."""
    resolved: bool = False
    """It was there and has gone."""


def token_codes(alphabet: Alphabet, scanner: Scanner) -> Memo[str, str]:
    """All that is known of a token, in one look-up: its shape, and its symbols for the rules and for the linker."""

    def encode(token: str) -> str:
        if len(token) > 3 and token.istitle():
            return shape(token) + codes[token.lower()][1:]
        return shape(token) + alphabet.symbol(token) + scanner.symbol(token)

    codes = Memo(encode)
    return codes


class Note:
    """Places are token indices, unless they are called `start` and `end`."""

    def __init__(
        self,
        text: str,
        record: RecordContext,
        version: str,
        codes: Memo[str, str],
        find_sections: SectionFinder,
        cue_index: PhraseIndex[CueRule],
    ) -> None:
        self.text = text
        self.record = record
        self.version = version
        self.tokens = tokens = Tokens(text, codes)
        self.folded = fold_text(text)
        self.spelt = tokens.codes[1::3]
        self.spelt_for_linker = tokens.codes[2::3]
        self.sentence_ends = sentence_ends(tokens)
        self.section_starts, self.section_names = find_sections(tokens, self.spelt, self.sentence_ends)
        self.dates = find_dates(self.folded, record.date) if "9" in tokens.shapes else []
        self.features: list[Feature] = []
        self.mentions: list[Mention] | None = None
        """The concepts of the text before the first heading, once that has been scanned."""
        self._cue_index = cue_index
        self._cues: Cues | None = None

    def find(self, index: PhraseIndex[Payload]) -> list[Hit[Payload]]:
        return index.find(self.spelt, self.tokens.words)

    def token_at(self, offset: int) -> int:
        """The token that holds this character, or else the next one."""
        return bisect_right(self.tokens.ends, offset)

    def sentence(self, token: int) -> tuple[int, int]:
        ends = self.sentence_ends
        number = bisect_right(ends, token, 0, len(ends) - 1)
        return ends[number - 1] if number else 0, ends[number]

    def section(self, token: int) -> str | None:
        return self.section_names[bisect_right(self.section_starts, token) - 1]

    def context(self, first: int, after: int, following: int = sys.maxsize, is_disease: bool = False) -> Context:
        """`following` is the first token of the next thing of the same kind, which may take a denial for itself."""
        if self._cues is None:
            self._cues = Cues(self.find(self._cue_index), self.tokens)
        ends = self.sentence_ends
        number = bisect_right(ends, first)
        sentence = ends[number - 1] if number else 0, ends[number]
        number = bisect_right(self.section_starts, first) - 1
        section = self.section_names[number]
        date = self._date(first, after, sentence, number) if self.dates else None
        cues = self._cues.reaching(first, after, sentence, following, is_disease)
        if not cues and section != ADVICE and section != "family_history":
            return tuple.__new__(Context, ("present", "patient", False, section, date, False, False, False))
        effects = [cue.effect for cue in cues if is_disease or not cue.diseases_only]
        is_denied = "absent" in effects and "exists" not in effects
        return Context(
            "possible" if "possible" in effects else "absent" if is_denied else "present",
            "family" if "family" in effects or section == "family_history" else "patient",
            "past" in effects,
            section,
            date,
            section == ADVICE or any(cue.numbers for cue in cues),
            "hypothetical" in effects,
            "resolved" in effects,
        )

    def add(
        self,
        feature: str,
        kind: Kind,
        type: ValueType,
        value: Value | None,
        start: int | None,
        end: int | None,
        context: Context,
        unit: str | None = None,
        code: str | None = None,
        details: Mapping[str, object] | None = None,
        flag: str | None = None,
        method: Method = "rule",
    ) -> None:
        if flag:
            feature += FLAGGED
        # Feature(...) would take three times as long.
        row = (feature, kind, type, value, unit, code, start, end, *context[:5], method, self.version, flag, details)
        self.features.append(tuple.__new__(Feature, row))

    def _date(self, first: int, after: int, sentence: tuple[int, int], section: int) -> str | None:
        """The date right after the tokens, or the last before them in the sentence, or in the report of a study."""
        starts, end = self.tokens.starts, self.tokens.ends[after - 1]
        place = bisect_left(self.dates, (end,))
        if place < len(self.dates) and (later := self.dates[place])[0] - end <= _TRAILING_DATE_REACH:
            between = self.folded[end : later[0]].strip(" (")
            if between in ("", "от", "в", "с") and not self.folded.startswith(":", later[1]):
                return later[2]
        if not place:
            return None
        earlier = self.dates[place - 1]
        is_report = self.section_names[section] not in _UNDATED_SECTIONS
        if earlier[0] >= starts[sentence[0]]:
            return earlier[2] if starts[first] - earlier[1] < _DATE_REACH else None
        in_heading = is_report and self.sentence(self.token_at(earlier[0]))[0] <= self.section_starts[section]
        return earlier[2] if in_heading and earlier[0] >= starts[self.section_starts[section]] else None


Component = Callable[[Note], None]
"""Adds what it finds to the note. It may read the features of the components before it."""
