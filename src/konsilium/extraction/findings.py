"""Symptoms, signs and other features that rules name by a phrase, or by a head and a site."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from konsilium.extraction.feature import Kind
from konsilium.extraction.note import Context, Note
from konsilium.extraction.opening import Opening
from konsilium.extraction.rules import FindingRule, HeadRule
from konsilium.extraction.sites import Site, place, site_entries
from konsilium.text.lemmas import grammemes
from konsilium.text.phrases import Hit, Lexicon


class _Meaning(NamedTuple):
    """What a phrase says. With no name and no head it only masks a shorter phrase."""

    name: str = ""
    head: str = ""
    denied: bool = False
    value: str | None = None
    sections: tuple[str, ...] = ()


class Findings:
    def __init__(
        self, rules: Mapping[str, FindingRule], heads: Mapping[str, HeadRule], lexicon: Lexicon, opening: Opening
    ) -> None:
        self._rules = rules
        self._opening = opening
        self._phrases = lexicon.index(_meanings(rules, heads), typos=True)
        self._sites = lexicon.index(site_entries(rules, heads), typos=True)

    def __call__(self, note: Note) -> None:
        hits = note.find(self._phrases)
        if note.section_names[0] is None and note.spelt:
            note.section_names[0] = self._opening(note, [hit for hit in hits if hit[2][0].name or hit[2][0].head])
        sites: list[Hit[Site]] | None = None
        for number, (first, after, meanings) in enumerate(hits, 1):
            following = hits[number][0] if number < len(hits) else len(note.spelt)
            for meaning in meanings:
                if meaning.sections and (note.section(first) or "none") not in meaning.sections:
                    continue
                if meaning.head:
                    sites = note.find(self._sites) if sites is None else sites
                    free = hits[number - 2][1] if number > 1 else 0, following
                    if spans := place(note, meaning.head, (first, after), free, sites):
                        context = note.context(first, max(spans.values())[1], following)
                        for name, span in spans.items():
                            self._add(note, _Meaning(name), *span, context)
                elif meaning.name:
                    # In «Курение: не курит» the first word is only a label.
                    is_label = following - after <= 2 and note.tokens.shapes[after:following][:1] in (":", "-")
                    if not (is_label and number < len(hits) and hits[number][2][0].name == meaning.name):
                        self._add(note, meaning, first, after, note.context(first, after, following))

    def _add(self, note: Note, meaning: _Meaning, first: int, after: int, context: Context) -> None:
        rule = self._rules[meaning.name]
        start, end = note.tokens.starts[first], note.tokens.ends[after - 1]
        if meaning.value is None:
            if meaning.denied:
                context = context._replace(assertion="absent", resolved=False)
            if after - first == 1 and {"VERB", "past"} <= grammemes(note.tokens.words[first]):
                context = context._replace(past=True)
            add_finding(note, meaning.name, rule.kind, rule.code, start, end, context)
        elif not (context.advice or context.condition):
            context = context._replace(subject="patient", past=False) if rule.names_relative else context
            note.add(meaning.name, rule.kind, "category", meaning.value, start, end, context, code=rule.code)


def add_finding(note: Note, name: str, kind: Kind, code: str | None, start: int, end: int, context: Context) -> None:
    """What has gone is two facts: it was present in the past, and it is absent."""
    if context.advice or context.condition:
        return
    if context.resolved and context.assertion == "present":
        note.add(name, kind, "binary", True, start, end, context._replace(past=True), None, code)
        context = context._replace(assertion="absent")
    note.add(name, kind, "binary", context.assertion != "absent", start, end, context, None, code)


def _meanings(rules: Mapping[str, FindingRule], heads: Mapping[str, HeadRule]) -> Iterator[tuple[str, _Meaning]]:
    for name, rule in rules.items():
        plain = _Meaning(name, sections=rule.sections)
        yield from ((phrase, plain) for phrase in rule.phrases)
        yield from ((phrase, plain._replace(denied=True)) for phrase in rule.denials)
        yield from ((phrase, _Meaning()) for phrase in rule.unless)
        for section, phrases in rule.phrases_in.items():
            yield from ((phrase, plain._replace(sections=(section,))) for phrase in phrases)
        for value, phrases in rule.values.items():
            yield from ((phrase, plain._replace(value=value)) for phrase in phrases)
    for name, head in heads.items():
        yield from ((phrase, _Meaning(head=name)) for phrase in head.phrases)
