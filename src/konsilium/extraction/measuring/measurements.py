"""Joins the names of measurements to their values, in prose, in lists and in flattened tables."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from konsilium.extraction.measuring.layouts import Layouts
from konsilium.extraction.measuring.quantity import Quantity
from konsilium.extraction.measuring.recording import Name
from konsilium.extraction.measuring.values import ValueReader
from konsilium.extraction.note import Note
from konsilium.extraction.rules import RuleFile
from konsilium.text.phrases import Hit, Lexicon

_PAIR = re.compile("9/9")
_BETWEEN_NAMES = ("/", "\\", "|", ",", ";", "и")


class Measurements:
    def __init__(self, rules: RuleFile, lexicon: Lexicon) -> None:
        self.quantities = {name: Quantity(name, rule) for name, rule in rules.measurements.items()}
        self._pairs = [quantity for quantity in self.quantities.values() if quantity.rule.second]
        for quantity in self._pairs:
            quantity.second = self.quantities[str(quantity.rule.second)]
        self.values = ValueReader(rules.units, rules.words)
        self._names = lexicon.index(self._entries())
        lexicon.allow_typos(name for rule in rules.measurements.values() if rule.typos for name in rule.names)
        self._specimens = lexicon.index(
            (phrase, name) for name, phrases in rules.specimens.items() for phrase in phrases
        )
        self._bare_units = lexicon.index(
            (phrase, quantity) for quantity in self.quantities.values() for phrase in quantity.rule.bare_units
        )

    def _entries(self) -> Iterator[tuple[str, Name]]:
        for quantity in self.quantities.values():
            yield from ((phrase, Name(quantity)) for phrase in quantity.rule.names)
            yield from ((phrase, Name(quantity, weak=True)) for phrase in quantity.rule.weak_names)
            for section, phrases in quantity.rule.names_in.items():
                yield from ((phrase, Name(quantity, True, section)) for phrase in phrases)
            yield from ((phrase, Name(None)) for phrase in quantity.rule.unless)

    def __call__(self, note: Note) -> None:
        shapes = note.tokens.shapes
        hits = note.find(self._names)
        units = note.find(self._bare_units) if "9" in shapes else []
        if not (hits or units or "9/9" in shapes):
            return
        layouts = Layouts(note, self.values, note.find(self._specimens) if hits else [])
        done = 0
        while done < len(hits):
            end = _end_of_run(note, hits, done)
            if end - done == 1 or not layouts.read_rows(hits[done:end]):
                for number in range(done, end):
                    layouts.read_after(hits[number], hits[number + 1][0] if number + 1 < len(hits) else len(shapes))
            done = end
        for first, _, (quantity, *_) in units:
            if not _follows_mask(note, hits, first):
                layouts.read_unnamed(first, quantity, quantity.rule.bare_near)
        for pair in _PAIR.finditer(shapes):
            for quantity in self._pairs:
                if quantity.rule.pair_near:
                    layouts.read_unnamed(pair.start() + 1, quantity, quantity.rule.pair_near)


def _end_of_run(note: Note, hits: list[Hit[Name]], number: int) -> int:
    """Names may follow one another with no values between them: «Рост/вес/ИМТ», or the head of a table."""
    end = number + 1
    while end < len(hits) and _adjoin(note, hits[end - 1][1], hits[end][0]):
        end += 1
    return end


def _follows_mask(note: Note, hits: list[Hit[Name]], token: int) -> bool:
    """In «сердцебиение плода ясное, 140 уд/мин» the value belongs to what is not a feature."""
    place = bisect_left(hits, (token,))
    return place > 0 and hits[place - 1][2][0].quantity is None and hits[place - 1][0] >= note.sentence(token)[0]


def _adjoin(note: Note, after: int, first: int) -> bool:
    return first == after or (first == after + 1 and note.tokens.words[after] in _BETWEEN_NAMES)
