"""What the ensemble may know of a pair besides the built-in features."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import numpy as np

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.llm.client import ChatClient
from konsilium.llm.messages import CallFailed, Message, Outcome, Reply
from konsilium.llm.settings import ChatModel
from konsilium.matching.model import Floats
from konsilium.matching.trained.labels import Pair
from konsilium.matching.trained.retrieval import EntryIndex
from konsilium.progress import Progress, no_progress
from konsilium.vocabulary.concepts import Concept
from konsilium.vocabulary.linker import Linker

# The fixed part comes first, where a server can reuse it.
PROMPTS = {
    "question": "Two doctors wrote a diagnosis for one patient. Stage, severity, side and hedging do not matter. "
    "Did they name the same disease?\n\nFirst: {}\nSecond: {}\n\nAnswer yes or no.",
    "choice": "Which of these ICD-10 entries names the diagnosis? If none does, the answer is 0.\n\n"
    "Diagnosis: {}\n\n{}\n\nAnswer with the number alone.",
}

_FAILED = Phrase(
    "Calls to the language model that failed: {:,} ({}). The other replies are kept: run the command again.",
    "Не выполнено запросов к языковой модели: {:,} ({}). Остальные ответы сохранены: повторите команду.",
)
_YES_OR_NO = re.compile(r"\b(?:(yes|да)|no|нет)\b", re.IGNORECASE)
_NUMBER = re.compile(r"(?<![\w.-])\d{1,2}(?!\w|\.\d)")


class Signal(Protocol):
    name: str
    columns: Sequence[str]

    def __call__(self, pairs: Sequence[Pair]) -> Floats:
        """A row for each pair, whose two sides come in sorted order. A larger number speaks for the same diagnosis."""


class Oracle:
    """The language model behind both of its signals. A failed call stops the run, as it would skew the answer."""

    def __init__(self, model: ChatModel, cache: Path, progress: Progress = no_progress) -> None:
        self.model, self._cache, self._progress = model, cache, progress
        self.outcomes: list[Outcome] = []
        self.unreadable = 0

    def find(self, pattern: re.Pattern[str], prompts: Sequence[str]) -> list[re.Match[str] | None]:
        """The first match in the reply to each prompt."""
        with ChatClient(self.model, self._cache) as client:
            outcomes = client.complete_all([[Message("user", prompt)] for prompt in prompts], self._progress)
        if failures := [outcome for outcome in outcomes if isinstance(outcome, CallFailed)]:
            raise InputError(_FAILED.format(len(failures), failures[0].reason))
        replies = [outcome for outcome in outcomes if isinstance(outcome, Reply)]
        found = [None if reply.finish == "refused" else pattern.search(reply.answer) for reply in replies]
        self.outcomes += replies
        self.unreadable += found.count(None)
        return found


class Question:
    name: str = Phrase("question to the model", "вопрос модели")
    columns: Sequence[str] = ("model_says_same",)

    def __init__(self, oracle: Oracle, prompt: str) -> None:
        self._oracle, self._prompt = oracle, prompt

    def __call__(self, pairs: Sequence[Pair]) -> Floats:
        answers = self._oracle.find(_YES_OR_NO, [self._prompt.format(*pair) for pair in pairs])
        return np.array([[0.0 if answer is None else 1.0 if answer[1] else -1.0] for answer in answers])


class Choice:
    name: str = Phrase("model's choice of ICD-10 entry", "выбор записи МКБ-10 моделью")
    columns: Sequence[str] = ("chosen_entry", "chosen_code", "chosen_category")

    def __init__(self, oracle: Oracle, prompt: str, linker: Linker) -> None:
        self._oracle, self._prompt, self._index = oracle, prompt, EntryIndex(linker)

    def __call__(self, pairs: Sequence[Pair]) -> Floats:
        texts = sorted({text for pair in pairs for text in pair})
        offers = self._index.nearest(texts)
        prompts = [self._prompt.format(text, _listing(text, offer)) for text, offer in zip(texts, offers, strict=True)]
        chosen = {
            text: (entry.key, entry.code, entry.code[:3])
            for text, offer, number in zip(texts, offers, self._oracle.find(_NUMBER, prompts), strict=True)
            if number and 1 <= int(number[0]) <= len(offer)
            for entry in [offer[int(number[0]) - 1]]
        }
        return np.array(
            [
                np.where(np.equal(chosen[a], chosen[b]), 1.0, -1.0) if a in chosen and b in chosen else np.zeros(3)
                for a, b in pairs
            ]
        )


def _listing(text: str, entries: Sequence[Concept]) -> str:
    russian = re.search("[А-я]", text)
    return "\n".join(
        f"{number}. {entry.title.ru if russian else entry.title} ({entry.code})"
        for number, entry in enumerate(entries, 1)
    )


def model_signals(oracle: Oracle, prompts: dict[str, str], linker: Linker) -> list[Signal]:
    """A signal for each prompt that is given."""
    return [
        Question(oracle, prompt) if name == "question" else Choice(oracle, prompt, linker)
        for name, prompt in prompts.items()
    ]
