"""Adds described features to extracted notes, asking about many notes at a time."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from pydantic import JsonValue, ValidationError

from konsilium.descriptions import read_description
from konsilium.errors import InputError
from konsilium.extraction.described.descriptions import DescribedFile
from konsilium.extraction.described.grounding import Claim, grounded
from konsilium.extraction.extractor import Extractor
from konsilium.extraction.feature import Feature
from konsilium.extraction.running import ExtractedNote
from konsilium.language import Phrase
from konsilium.llm.client import ChatClient
from konsilium.llm.messages import CallFailed, Outcome
from konsilium.llm.reading import find_json
from konsilium.llm.settings import ChatModel, read_chat_model

PIECE_CHARACTERS = 6000
"""Some servers cut a longer request without a word."""
_NOTES_PER_WORKER = 16

_TAKEN = Phrase(
    "{}: the rules already give «{}». Rename it.", "{}: признак «{}» уже есть в правилах. Переименуйте его."
)
_NO_ANSWER = Phrase(
    "Record {}: the language model gave no full answer ({}), so described features may be missing.",
    "Запись {}: нет полного ответа языковой модели ({}), описанные признаки могут отсутствовать.",
)
_FAULTS = {
    "length": Phrase("cut short", "ответ оборван"),
    "refused": Phrase("refused", "отказ"),
    "stop": Phrase("not the JSON asked for", "ответ не в заданном виде"),
}


class DescribedFeatures:
    """`kept` and `discarded` count the model's claims so far."""

    def __init__(self, file: str | Path, model: ChatModel | str | Path, cache: str | Path | None = None) -> None:
        self._path, self._file = Path(file), read_description(file, DescribedFile)
        self._model, self._cache = read_chat_model(model), cache
        asked = json.dumps([self._file.request(""), self._model.sampling()])
        self._digest = hashlib.sha256(asked.encode()).hexdigest()[:10]
        self.kept = self.discarded = 0

    def add(self, notes: Iterable[ExtractedNote], extractor: Extractor) -> Iterator[ExtractedNote]:
        if taken := self._file.features.keys() & {
            *extractor.rules.findings,
            *extractor.rules.measurements,
            "diagnosis",
            "drug",
        }:
            raise InputError(_TAKEN.format(self._path, min(taken)))
        notes = iter(notes)
        with ChatClient(self._model, self._cache) as client:
            while batch := list(islice(notes, _NOTES_PER_WORKER * self._model.concurrency)):
                pieces = [[] if note.error else list(_pieces(note.text)) for note in batch]
                outcomes = iter(client.complete_all([self._file.request(text) for own in pieces for _, text in own]))
                for note, own in zip(batch, pieces, strict=True):
                    for offset, text in own:
                        note = self._joined(note, offset, text, next(outcomes))
                    yield note

    def _joined(self, note: ExtractedNote, offset: int, text: str, outcome: Outcome) -> ExtractedNote:
        if isinstance(outcome, CallFailed):
            return note._replace(error=_NO_ANSWER.format(note.id, outcome.reason))
        content = find_json(outcome.answer)
        claims = content.get("features") if isinstance(content, dict) else content
        if outcome.finish != "stop" or not isinstance(claims, list):
            return note._replace(error=_NO_ANSWER.format(note.id, _FAULTS[outcome.finish]))
        version = f"{outcome.version or self._model.name}+{self._digest}"
        found = [feature for claim in claims if (feature := self._feature(claim, text))]
        self.kept, self.discarded = self.kept + len(found), self.discarded + len(claims) - len(found)
        placed = {
            feature[:8]: feature._replace(
                start=offset + (feature.start or 0), end=offset + (feature.end or 0), version=version
            )
            for feature in found
        }
        features = sorted(
            [*note.features, *placed.values()], key=lambda feature: (feature.start is None, feature.start or 0)
        )
        return note._replace(features=features)

    def _feature(self, content: JsonValue, text: str) -> Feature | None:
        try:
            claim = Claim.model_validate(content)
        except ValidationError:
            return None
        return grounded(claim, self._file.features[claim.name], text) if claim.name in self._file.features else None


def _pieces(text: str) -> Iterator[tuple[int, str]]:
    """Each with its offset, parted at the end of a line or a sentence where there is one."""
    start = 0
    while start < len(text):
        end = start + PIECE_CHARACTERS
        if end < len(text):
            breaks = (text.rfind(mark, start + PIECE_CHARACTERS // 2, end) + 1 for mark in ("\n", ". ", " "))
            end = next(filter(None, breaks), end)
        if text[start:end].strip():
            yield start, text[start:end]
        start = end
