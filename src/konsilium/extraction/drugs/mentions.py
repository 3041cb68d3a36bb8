"""Finds drugs, with their regimen and what came of them."""

import re

from konsilium.extraction.drugs.dictionary import DrugDictionary, Name, is_misspelt
from konsilium.extraction.drugs.lists import Mention, drug_lists
from konsilium.extraction.drugs.outcomes import EFFECTS, Cue, cue_phrases, said_of
from konsilium.extraction.note import Context, Note
from konsilium.extraction.rules import RuleFile
from konsilium.text.folding import fold_word
from konsilium.text.lemmas import lemmas
from konsilium.text.phrases import Hit, Lexicon

# Shorter words that are a typo away from a drug are too often something else.
_SHORTEST_SURE_TYPO = 8
_CONDITION = re.compile(r"\b(?:если|в случае|при)\b")
_CONDITION_REACH = 100
_OUTCOME_FEATURES = {
    "allergy": "drug_allergy",
    "no_allergy": "drug_allergy",
    "adverse_reaction": "drug_adverse_reaction",
    "withdrawn": "drug_withdrawal",
    **dict.fromkeys(EFFECTS, "drug_effect"),
}


class Drugs:
    def __init__(self, rules: RuleFile, lexicon: Lexicon) -> None:
        self.dictionary = DrugDictionary(rules.drugs)
        masks = ((phrase, Name(None)) for phrase in rules.not_drugs)
        self._names = lexicon.index([*masks, *self.dictionary.names()], typos=True)
        self._lemmas = {lemma for _, words, _ in self._names.entries for word in words for lemma in lemmas(word)}
        self._cues = lexicon.index(cue_phrases(rules.drug_cues))

    def __call__(self, note: Note) -> None:
        if not (hits := note.find(self._names)):
            return
        cues = note.find(self._cues)
        for mentions in drug_lists(note, [self._checked(note, hit) for hit in hits]):
            said = said_of(note, cues, mentions)
            if any(cue.outcome == "not_a_drug" for cue in said):
                continue
            is_certain = bool(said) or not all(mention.name.weak for mention in mentions)
            for mention in mentions:
                if is_certain or mention.regimen:
                    self._add(note, mention, [cue for cue in said if cue.since <= mention.first])

    def _checked(self, note: Note, hit: Hit[Name]) -> Hit[Name]:
        """The index forgives a typo in a stem, which lets «дистония» pass for «цистон». A drug needs more."""
        first, after, (name, *_) = hit
        word = note.tokens.words[first]
        if after - first > 1 or name.drug is None or not self._lemmas.isdisjoint(lemmas(word)):
            return hit
        if not is_misspelt(fold_word(word), name.drug):
            return first, after, [Name(None)]
        return first, after, [name._replace(weak=name.weak or len(word) < _SHORTEST_SURE_TYPO)]

    def _add(self, note: Note, mention: Mention, said: list[Cue]) -> None:
        (drug, _, generic), first, after, details, _ = mention
        assert drug is not None
        code = drug.atc
        if generic and details:
            code = self.dictionary.code_as_given(drug, details.get("route"), details.get("form"))
        # A denial nearby is that of a symptom, as in «на фоне беродуала одышки нет».
        found = note.context(first, after)
        outcomes = {cue.outcome: cue for cue in said}
        if "withdrawn" in outcomes and _is_conditional(note, outcomes["withdrawn"]):
            outcomes["prescribed"] = outcomes.pop("withdrawn")
        past = "was_taken" in outcomes or (found.past and "taken" not in outcomes)
        context = Context("present", found.subject, past, found.section, found.date)
        starts, ends = note.tokens.starts, note.tokens.ends
        for outcome, cue in outcomes.items():
            if (name := _OUTCOME_FEATURES.get(outcome)) and (
                outcome == "withdrawn" or not (found.advice or found.condition)
            ):
                span = starts[min(first, cue.first)], ends[max(after, cue.after) - 1]
                own = context._replace(assertion="absent") if outcome == "no_allergy" else context
                value = outcome if name == "drug_effect" else drug.substance
                note.add(name, "drug_effect", "category", value, *span, own, None, code, {"substance": drug.substance})
        if "no_allergy" in outcomes:
            return
        status = "prescribed" if found.advice or "prescribed" in outcomes else "taken"
        if "withdrawn" in outcomes:
            status, context = "withdrawn", context._replace(past=True)
        elif "not_taken" in outcomes or "allergy" in outcomes:
            status, context = "not_taken", context._replace(assertion="absent")
        details["status"] = status
        note.add(
            "drug", "drug", "category", drug.substance, starts[first], ends[after - 1], context, None, code, details
        )


def _is_conditional(note: Note, cue: Cue) -> bool:
    """«При кашле отменить эналаприл» withdraws nothing yet."""
    first, after = note.sentence(cue.first)
    starts = note.tokens.starts
    since = max(starts[first], starts[cue.first] - _CONDITION_REACH)
    until = min(note.tokens.ends[after - 1], starts[cue.first] + _CONDITION_REACH)
    return note.tokens.words[cue.first].endswith("ть") and _CONDITION.search(note.folded, since, until) is not None
