"""The vocabulary's concepts: diagnoses, and the findings that have no rule of their own."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from typing import TYPE_CHECKING

from konsilium.extraction.abbreviations import Abbreviations
from konsilium.extraction.feature import Method, RecordContext
from konsilium.extraction.findings import add_finding
from konsilium.extraction.note import Context, Note
from konsilium.extraction.sections import ADVICE, DIAGNOSIS
from konsilium.vocabulary.linker import Linker
from konsilium.vocabulary.mentions import Mention

if TYPE_CHECKING:
    from konsilium.extraction.coder.coder import Coder

_COUNT = re.compile(r"[-:]?9(?=[,.;\n(]|$)")
_OF_PREGNANCY = ("O", "Z32", "Z33", "Z34", "Z35")
_YOUNGEST_MOTHER = 10
_ACCOMPANYING = re.compile(r"сопутств|соп\.|осложнени|фонов")


class Concepts:
    """A diagnosis section is read thoroughly, with typos and ambiguous abbreviations; other text is scanned."""

    def __init__(self, linker: Linker, ruled: Collection[str], coder: "Coder | None" = None) -> None:
        self._coder = coder
        self._linker = linker
        self._ruled = ruled
        self._abbreviations = Abbreviations(linker)

    def __call__(self, note: Note) -> None:
        has_main = False
        # In «ТИМ 1,2 мм» the unit is no myeloma, and «депрессия ST» is no depression.
        measured = sorted(
            (found.start or 0, found.end or 0)
            for found in note.features
            if found.type == "number" or found.feature == "ecg_st_depression"
        )
        # Among complaints «нарушение сна» is a symptom, though a diagnosis has the same name.
        symptoms = {(found.start, found.end) for found in note.features if found.type == "binary"}
        for first, after, section in _stretches(note):
            if section == DIAGNOSIS:
                has_main |= self._read(note, first, after, has_main, measured)
            elif section != ADVICE:
                self._scan(note, first, after, measured, symptoms)

    def _read(self, note: Note, first: int, after: int, has_main: bool, measured: list[tuple[int, int]]) -> bool:
        """The first diagnosis of a note that is not denied is its main one. Tells whether this section had it."""
        offset = note.tokens.starts[first]
        secondary = has_main or _ACCOMPANYING.match(note.folded, offset) is not None
        found = False
        for start, end, code, mention in self._coded(note.text[offset : note.tokens.ends[after - 1]]):
            start, end = offset + start, offset + end
            span = note.token_at(start), note.token_at(end - 1) + 1
            context = _counted(note, span[1], note.context(*span))
            if context.condition or _lies_within(start, end, measured):
                continue
            assertion = mention.assertion if mention and mention.assertion != "present" else context.assertion
            context = context._replace(assertion=assertion, advice=False)
            is_main = not (secondary or found) and assertion != "absent" and context.subject == "patient"
            found |= is_main
            # ICD-10 does not code a symptom of a named disease: «СРК с метеоризмом» is one diagnosis.
            if is_main or not (
                mention and mention.role != "main" and mention.concept.finding and code and code[0] == "R"
            ):
                self._add_diagnosis(note, mention, code, start, end, context, "main" if is_main else "accompanying")
            if mention and mention.concept.finding and mention.concept.key not in self._ruled:
                add_finding(note, mention.concept.key, "clinical", mention.concept.code, start, end, context)
        return found

    def _coded(self, text: str) -> Sequence[tuple[int, int, str | None, Mention | None]]:
        if self._coder:
            return self._coder.read(text, self._linker)
        return [(mention.start, mention.end, mention.code, mention) for mention in self._linker.read(text)]

    def _scan(
        self, note: Note, first: int, after: int, measured: list[tuple[int, int]], symptoms: Collection[object]
    ) -> None:
        tokens = note.tokens
        is_scanned = note.mentions is not None and not first
        mentions = note.mentions or [] if is_scanned else self._linker.scanner.find(note.spelt_for_linker[first:after])
        mentions = self._abbreviations.added(note, first, after, note.section(first), mentions)
        for number, mention in enumerate(mentions, 1):
            concept = mention.concept
            if concept.key in self._ruled:
                continue
            begin, stop = first + mention.start, first + mention.end
            following = first + mentions[number].start if number < len(mentions) else after
            context = _counted(note, stop, note.context(begin, stop, following, not concept.finding))
            start, end = tokens.starts[begin], tokens.ends[stop - 1]
            if concept.finding:
                add_finding(note, concept.key, "clinical", concept.code, start, end, context)
            elif (start, end) in symptoms or _lies_within(start, end, measured):
                continue
            elif not context.advice and (context.assertion == "absent" or not context.condition):
                code = self._coder.usual_code(mention) if self._coder else mention.code
                self._add_diagnosis(note, mention, code, start, end, context, None)

    def _add_diagnosis(
        self,
        note: Note,
        mention: Mention | None,
        code: str | None,
        start: int,
        end: int,
        context: Context,
        role: str | None,
    ) -> None:
        if context.resolved:
            is_withdrawn = note.folded.endswith("диагноз ", 0, start)  # «диагноз астмы снят»
            context = context._replace(past=True, assertion="absent" if is_withdrawn else context.assertion)
        if code and code.startswith(_OF_PREGNANCY) and _cannot_be_pregnant(note.record):
            context = context._replace(subject="family")
        if mention is None:  # a wording that only the coder knows
            bare: dict[str, object] = {"ancestors": [], "course": None, "role": role}
            note.add("diagnosis", "diagnosis", "category", code, start, end, context, None, code, bare, None, "model")
            return
        key = mention.concept.key
        course = "chronic" if "chronic" in mention.qualifiers else "acute" if "acute" in mention.qualifiers else None
        details = {"ancestors": list(self._linker.vocabulary.ancestors(key)), "course": course, "role": role}
        if recoded := code != mention.code:
            details["vocabulary_code"] = mention.code
        method: Method = "model" if recoded else "rule"
        note.add("diagnosis", "diagnosis", "concept", key, start, end, context, None, code, details, None, method)


def _cannot_be_pregnant(record: RecordContext) -> bool:
    """Then the pregnancy in the history is the mother's."""
    return record.sex == "male" or (record.age is not None and record.age < _YOUNGEST_MOTHER)


def _lies_within(start: int, end: int, spans: list[tuple[int, int]]) -> bool:
    before = bisect_left(spans, (start + 1,))
    return before > 0 and end <= spans[before - 1][1]


def _counted(note: Note, after: int, context: Context) -> Context:
    """«Беременностей 3» tells of the past, and «абортов 0» of none."""
    count = _COUNT.match(note.tokens.shapes, after)
    if not count or not note.tokens.words[after - 1].lower().endswith(("ей", "ов")):
        return context
    is_none = note.tokens.words[count.end() - 1] == "0"
    return context._replace(past=True, assertion="absent" if is_none else context.assertion)


def _stretches(note: Note) -> Iterator[tuple[int, int, str | None]]:
    for first, after, name in zip(
        note.section_starts, [*note.section_starts[1:], len(note.spelt)], note.section_names, strict=True
    ):
        if first < after:
            yield first, after, name
