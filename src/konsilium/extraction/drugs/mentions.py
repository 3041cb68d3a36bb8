"""Finds drugs, and what the words around a list of them say: not taken, withdrawn, helped, caused an allergy."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from konsilium.extraction.drugs.dictionary import DrugDictionary, Name
from konsilium.extraction.drugs.regimen import read_regimen
from konsilium.extraction.note import Context, Note
from konsilium.extraction.rules import DrugCueRule, DrugOutcome, RuleFile
from konsilium.text.lemmas import lemmas
from konsilium.text.phrases import Hit, Lexicon

_LIST_GAP = re.compile(r"[ ,+/()«»\"]*(?:(?:и|или|а также|с|со|затем|в/[вм]|крем|мазь|таб|р-р|ингаляции)[ .«\"]+){0,3}")
_NEAR = re.compile(
    r"[ :,()«»\"-]{0,4}(?:(?:препарат[а-я]*|прием[а-я]*|применени[а-я]+|введени[а-я]+|был[аои]?|пока) )*[«\"]?"
)
_LABORATORY = re.compile(r"[ :=(-]{0,4}(?:[а-я.]+[ :=-]{1,3}){0,2}[\d.,]+ ?[а-яa-z]{0,7} ?/ ?(?:л|мл|дл)\b")
_REGIMEN_REACH = 120
_CUE_REACH = 8
# Shorter words that are a typo away from a drug are too often something else: «статич.», «трисомия».
_SHORTEST_SURE_TYPO = 10
_OUTCOME_FEATURES = {
    "allergy": "drug_allergy",
    "adverse_reaction": "drug_adverse_reaction",
    "withdrawn": "drug_withdrawal",
    "effective": "drug_effect",
    "partly_effective": "drug_effect",
    "ineffective": "drug_effect",
}


class _Mention(NamedTuple):
    name: Name
    first: int
    after: int
    regimen: dict[str, object]
    end: int
    """The character after its regimen."""


class _Cue(NamedTuple):
    outcome: DrugOutcome
    first: int
    after: int


class Drugs:
    def __init__(self, rules: RuleFile, lexicon: Lexicon) -> None:
        self.dictionary = DrugDictionary(rules.drugs)
        masks = ((phrase, Name(None)) for phrase in rules.not_drugs)
        self._names = lexicon.index([*masks, *self.dictionary.names()], typos=True)
        self._lemmas = {lemma for _, words, _ in self._names.entries for word in words for lemma in lemmas(word)}
        self._cues = lexicon.index(_cue_phrases(rules.drug_cues))

    def __call__(self, note: Note) -> None:
        if not (hits := note.find(self._names)):
            return
        cues = note.find(self._cues)
        for mentions in _lists(note, hits):
            said = _said_of(note, cues, mentions)
            outcomes = [cue.outcome for cue in said]
            if "not_a_drug" in outcomes:
                continue
            is_certain = bool(said) or not all(self._is_doubtful(note, mention) for mention in mentions)
            for mention in mentions:
                if is_certain or mention.regimen:
                    self._add(note, mention, said, outcomes)

    def _is_doubtful(self, note: Note, mention: _Mention) -> bool:
        word = note.tokens.words[mention.first]
        is_lone = mention.after - mention.first == 1 and len(word) < _SHORTEST_SURE_TYPO
        return mention.name.weak or (is_lone and self._lemmas.isdisjoint(lemmas(word)))

    def _add(self, note: Note, mention: _Mention, said: list[_Cue], outcomes: list[DrugOutcome]) -> None:
        (drug, _, generic), first, after, details, _ = mention
        assert drug is not None
        code = drug.atc
        if generic and details:
            code = self.dictionary.code_as_given(drug, details.get("route"), details.get("form"))
        # A denial nearby is that of a symptom, as in «на фоне беродуала одышки нет».
        _, subject, past, section, date, advice, condition, _ = note.context(first, after)
        context = Context("present", subject, past, section, date)
        starts, ends = note.tokens.starts, note.tokens.ends
        for outcome, cue_first, cue_after in said:
            name = _OUTCOME_FEATURES.get(outcome) or (outcome == "no_allergy" and "drug_allergy")
            if name and (outcome == "withdrawn" or not (advice or condition)):
                span = starts[min(first, cue_first)], ends[max(after, cue_after) - 1]
                own = context._replace(assertion="absent") if outcome == "no_allergy" else context
                value = outcome if name == "drug_effect" else drug.substance
                note.add(name, "drug_effect", "category", value, *span, own, None, code, {"substance": drug.substance})
        status = "prescribed" if advice or "prescribed" in outcomes else "taken"
        if "withdrawn" in outcomes:
            status, context = "withdrawn", context._replace(past=True)
        elif "not_taken" in outcomes or "allergy" in outcomes or "no_allergy" in outcomes:
            status, context = "not_taken", context._replace(assertion="absent")
        details["status"] = status
        note.add(
            "drug", "drug", "category", drug.substance, starts[first], ends[after - 1], context, None, code, details
        )


def _cue_phrases(rules: Mapping[DrugOutcome, DrugCueRule]) -> Iterator[tuple[str, tuple[DrugOutcome, bool]]]:
    for outcome, rule in rules.items():
        yield from ((phrase, (outcome, True)) for phrase in (*rule.before, *rule.either))
        yield from ((phrase, (outcome, False)) for phrase in (*rule.after, *rule.either))


def _lists(note: Note, hits: Sequence[Hit[Name]]) -> Iterator[list[_Mention]]:
    """Drugs that are named one after another, each with its regimen."""
    folded, starts, ends = note.folded, note.tokens.starts, note.tokens.ends
    mentions: list[_Mention] = []
    free_from = 0
    for number, (first, after, (name, *_)) in enumerate(hits, 1):
        start, end = starts[first], ends[after - 1]
        if name.drug is None or (name.weak and _LABORATORY.match(folded, end)):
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
        mentions.append(_Mention(name, first, after, regimen, free_from))
    if mentions:
        yield mentions


def _said_of(note: Note, cues: Sequence[Hit[tuple[DrugOutcome, bool]]], mentions: list[_Mention]) -> list[_Cue]:
    """The cue just before the list, and those just after it."""
    if not cues:
        return []
    folded, starts, ends = note.folded, note.tokens.starts, note.tokens.ends
    head, last = mentions[0], mentions[-1]
    sentence_first, sentence_after = note.sentence(head.first)
    said = []
    if place := bisect_left(cues, (head.first,)):
        first, after, meanings = cues[place - 1]
        is_near = sentence_first <= first and head.first - _CUE_REACH <= after <= head.first
        if is_near and (gap := _NEAR.fullmatch(folded, ends[after - 1], starts[head.first])) and "," not in gap[0]:
            said += [_Cue(outcome, first, after) for outcome, leads in meanings if leads]
    position = last.end
    place = bisect_left(cues, (last.after,))
    for first, after, meanings in cues[place : place + 2]:
        if first >= sentence_after or not (gap := _NEAR.fullmatch(folded, min(position, starts[first]), starts[first])):
            break
        # In «пьёт энап, отменён конкор» the word is about the next drug.
        is_for_next = "," in gap[0] and note.tokens.shapes[after : after + 1] in ("a", "A", "U")
        leading = {outcome for outcome, leads in meanings if leads and is_for_next}
        said += [_Cue(outcome, first, after) for outcome, leads in meanings if not leads and outcome not in leading]
        position = ends[after - 1]
    return said
