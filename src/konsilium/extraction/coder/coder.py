"""Codes the diagnoses of a line as the labelled lines do."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
import orjson

from konsilium.cards import read_card
from konsilium.errors import InputError
from konsilium.extraction.coder.evidence import Candidate, candidates_of, evidence
from konsilium.extraction.coder.lines import Line, Span, wording
from konsilium.extraction.coder.memory import NEVER, Memory
from konsilium.extraction.coder.names import Names
from konsilium.extraction.coder.ranking import LIKELY, Ranker, fixed_rank
from konsilium.extraction.coder.sites import SiteFinder
from konsilium.language import Phrase
from konsilium.vocabulary.linker import Linker
from konsilium.vocabulary.mentions import Mention

KIND = "coder"
_MEMORY, _NAMES, _RANKER = "memory.json", "names.json", "ranker.npz"
_FAMILIAR, _FAMILIAR_AMONG_SYMPTOMS = 0.6, 0.9
_ALIKE = 0.55
_AT_ONCE = 200  # places, so that memory stays flat on a very long section


class Coded(NamedTuple):
    start: int
    end: int
    code: str | None
    """None for a mention that the labelled lines would leave without a code."""
    mention: Mention | None
    """None for a wording that the vocabulary does not know."""


class Coder:
    def __init__(self, memory: Memory, names: Names, ranker: Ranker | None = None, version: str = "") -> None:
        self.memory, self.names, self.ranker, self.version = memory, names, ranker, version
        self.sites = SiteFinder(memory, names)

    def read(self, text: str, linker: Linker) -> list[Coded]:
        return self.code(Line(text, linker))

    def code(self, line: Line) -> list[Coded]:
        """Every mention, and each learned wording, in the order of the text. No two codes share a word."""
        found = {
            span: Coded(mention.start, mention.end, mention.code, mention)
            for span, mention in line.mentions.items()
            if mention.code in line.written_codes
        }
        taken = {word for span in found for word in range(*span)}
        for _, (site, code) in sorted(self._likely(line), key=lambda ranked: -ranked[0]):
            if taken.isdisjoint(words := range(*site.span)):
                taken.update(words)
                if own := next((span for span in site.inside if span not in found), None):
                    found[own] = Coded(*line.mentions[own][:2], code, line.mentions[own])
                elif all(str(found[span].code)[:3] != code[:3] for span in site.inside):
                    found.setdefault(site.span, self._unknown(line, site.span, code))
        for span, mention in line.mentions.items():
            keeps_code = mention.assertion == "absent" or (self.ranker is None and taken.isdisjoint(range(*span)))
            found.setdefault(span, Coded(mention.start, mention.end, mention.code if keeps_code else None, mention))
        return sorted(found.values(), key=lambda coded: coded.start)

    def usual_code(self, mention: Mention) -> str:
        """For running text: the code that most labels of the concept give it, or else the vocabulary's."""
        tally = self.memory.concepts.get(mention.concept.key, NEVER)
        return next((code for code in tally.likeliest if tally.share(code) > 0.5), mention.code)

    def is_line(self, text: str, has_symptoms: bool) -> bool:
        """Whether a text with no heading is worded as the labelled lines are. Symptoms alone are complaints."""
        stems = wording(text)
        familiar = sum(word in self.memory.words for word in stems) / (len(stems) or 1)
        if familiar < (_FAMILIAR_AMONG_SYMPTOMS if has_symptoms else _FAMILIAR):
            return False
        tallies = (self.memory.labelled[stems[slice(*span)]] for span in self.memory.find(stems))
        codes = [code for tally in tallies for code in tally.likeliest[:1]]
        if has_symptoms:
            return any(code[0] != "R" for code in codes)
        return bool(codes) or any(similarity >= _ALIKE for _, similarity in self.memory.neighbours.nearest(stems))

    @staticmethod
    def _unknown(line: Line, span: Span, code: str) -> Coded:
        return Coded(line.starts[span[0]], line.ends[span[1] - 1], code, None)

    def _likely(self, line: Line) -> Iterator[tuple[float, Candidate]]:
        sites = self.sites(line)
        for at in range(0, len(sites), _AT_ONCE):
            if candidates := candidates_of(sites[at : at + _AT_ONCE], self.memory):
                ranks = (
                    self.ranker(evidence(line, candidates, self.memory)) if self.ranker else map(fixed_rank, candidates)
                )
                yield from (ranked for ranked in zip(ranks, candidates, strict=True) if ranked[0] >= LIKELY)

    def save(self, folder: Path) -> None:
        (folder / _MEMORY).write_bytes(orjson.dumps(self.memory.to_json()))
        (folder / _NAMES).write_bytes(orjson.dumps(self.names.concepts))
        if self.ranker:
            np.savez(folder / _RANKER, **asdict(self.ranker))


def load_coder(folder: str | Path, vocabulary: Sequence[str | Path] = ()) -> Coder:
    folder = Path(folder)
    card = read_card(folder, KIND)
    if (own := card["training"]["vocabulary_files"]) and not vocabulary:
        message = Phrase(
            "{} was trained with {}. Give the same --vocabulary.",
            "{}: при обучении был указан словарь {}. Повторите --vocabulary.",
        )
        raise InputError(message.format(folder, ", ".join(own)))
    ranker = None
    if _RANKER in card["files"]:
        with np.load(folder / _RANKER, allow_pickle=False) as arrays:
            ranker = Ranker(**arrays)
    memory, names = (orjson.loads((folder / name).read_bytes()) for name in (_MEMORY, _NAMES))
    return Coder(Memory.from_json(memory), Names(names), ranker, card["hash"])
