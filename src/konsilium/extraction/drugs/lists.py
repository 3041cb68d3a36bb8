"""Drugs that are named one after another, each with its regimen."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from konsilium.extraction.drugs.dictionary import Name
from konsilium.extraction.drugs.regimen import read_regimen
from konsilium.extraction.note import Note
from konsilium.text.phrases import Hit

_LIST_GAP = re.compile(r"[ ,+/()«»\"]*(?:(?:и|или|а также|с|со|затем|в/[вм]|крем|мазь|таб|р-р|ингаляции)[ .«\"]+){0,3}")
_REGIMEN_REACH = 120


class Mention(NamedTuple):
    name: Name
    first: int
    after: int
    regimen: dict[str, object]
    end: int
    """The character after its regimen."""


def drug_lists(note: Note, hits: Sequence[Hit[Name]]) -> Iterator[list[Mention]]:
    folded, starts, ends = note.folded, note.tokens.starts, note.tokens.ends
    mentions: list[Mention] = []
    free_from = 0
    has_weak = any(names[0].weak for _, _, names in hits)
    tests = {feature.start for feature in note.features if feature.kind == "laboratory"} if has_weak else ()
    for number, (first, after, (name, *_)) in enumerate(hits, 1):
        start, end = starts[first], ends[after - 1]
        if name.drug is None or (name.weak and start in tests):
            continue
        if mentions and not (
            _LIST_GAP.fullmatch(folded, free_from, start) and note.sentence(first)[0] < mentions[-1].after
        ):
            yield mentions
            mentions = []
        limit = min(end + _REGIMEN_REACH, starts[hits[number][0]] if number < len(hits) else len(folded))
        is_alias = bool(mentions) and folded[ends[mentions[-1].after - 1] : start].strip() == "("
        regimen, free_from = read_regimen(
            folded, free_from, start, end, min(limit, ends[note.sentence(after - 1)[1] - 1])
        )
        if is_alias and folded.startswith(")", end):  # «Конкор (бисопролол) 5 мг»
            mentions[-1].regimen.update(regimen)
        mentions.append(Mention(name, first, after, regimen, free_from))
    if mentions:
        yield mentions
