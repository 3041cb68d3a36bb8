"""What the words around a list of drugs say of them: not taken, withdrawn, helped, caused an allergy."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from konsilium.extraction.drugs.lists import Mention
from konsilium.extraction.note import Note
from konsilium.extraction.rules import DrugCueRule, DrugOutcome
from konsilium.text.phrases import Hit

Meaning = tuple[DrugOutcome, bool]
"""An outcome, and whether its phrase stands before the drugs."""

EFFECTS = ("effective", "partly_effective", "ineffective")
_HARMS = ("allergy", "adverse_reaction")
_NEAR = re.compile(
    r"[ :,()«»\"-]{0,4}(?:(?:препарат[а-я]*|прием[а-я]*|применени[а-я]+|введени[а-я]+|был[аои]?|пока"
    r"|лечение|терапию|курс|постоянно|ежедневно|самостоятельно|в/[вм]|ингаляции|местно|наружно)[ :(-]{1,4}){0,3}[«\"]?"
)
_REACH = 8


class Cue(NamedTuple):
    outcome: DrugOutcome
    first: int
    after: int
    since: int = 0
    """It holds only for the drugs from this token on."""


def cue_phrases(rules: Mapping[DrugOutcome, DrugCueRule]) -> Iterator[tuple[str, Meaning]]:
    for outcome, rule in rules.items():
        yield from ((phrase, (outcome, True)) for phrase in (*rule.before, *rule.either))
        yield from ((phrase, (outcome, False)) for phrase in (*rule.after, *rule.either))


def said_of(note: Note, hits: Sequence[Hit[Meaning]], mentions: list[Mention]) -> list[Cue]:
    if not hits:
        return []
    sentence = note.sentence(mentions[0].first)
    leading = _leading(note, hits, mentions[0].first, sentence[0])
    trailing = _trailing(note, hits, mentions, sentence[1], bool(leading))
    if not trailing:
        return leading
    outcomes = [cue.outcome for cue in trailing]
    if "no_allergy" in outcomes and any(cue.outcome == "allergy" for cue in leading):
        return [Cue("no_allergy", leading[0].first, trailing[0].after)]
    if "effective" in outcomes:  # «сыпь после супрастина прошла»
        leading = [cue for cue in leading if cue.outcome not in _HARMS]
    return leading + [cue for cue in trailing if cue.outcome != "no_allergy"]


def _leading(note: Note, hits: Sequence[Hit[Meaning]], head: int, sentence_first: int) -> list[Cue]:
    place = bisect_left(hits, (head,))
    cues = []
    for first, after, meanings in hits[max(0, place - 2) : place]:
        if sentence_first <= first and head - _REACH <= after <= head:
            gap = _NEAR.fullmatch(note.folded, note.tokens.ends[after - 1], note.tokens.starts[head])
            cues += [Cue(outcome, first, after) for outcome, leads in meanings if leads and gap and "," not in gap[0]]
    return cues


def _trailing(
    note: Note, hits: Sequence[Hit[Meaning]], mentions: list[Mention], sentence_after: int, is_led: bool
) -> list[Cue]:
    folded, tokens, last = note.folded, note.tokens, mentions[-1]
    position = last.end
    place = bisect_left(hits, (last.after,))
    cues = []
    for first, after, meanings in hits[place : place + 2]:
        start = tokens.starts[first]
        if first >= sentence_after or not (gap := _NEAR.fullmatch(folded, min(position, start), start)):
            break
        position = tokens.ends[after - 1]
        # After a comma, a cue that has words of its own to follow is about them: «пьёт энап, отменён конкор».
        is_own_clause = "," in gap[0] and tokens.shapes[after : after + 1] in ("a", "A", "U")
        for outcome, leads in meanings:
            if not leads and not (is_own_clause and (outcome not in EFFECTS or (outcome, True) in meanings)):
                # In «энап, конкор отменён» the singular speaks of the last drug alone.
                is_plural = folded[position - 1] == "ы"
                is_shared = (
                    outcome in EFFECTS
                    or is_plural
                    or (outcome == "not_taken" and not is_led and not mentions[0].regimen)
                )
                since = 0 if is_shared else tokens.shapes.rfind(",", mentions[0].first, last.first) + 1
                cues.append(Cue(outcome, first, after, since))
    return cues
