"""What became of one case: an answer, a refusal (6.3.3) or a failure."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

import orjson

from konsilium.accuracy.labels import Labels
from konsilium.language import Phrase
from konsilium.trials.shapes import ReplyField, pick

Status = Literal["answered", "refused", "failed"]
Fault = Literal["unreachable", "throttled", "timeout", "error", "unreadable"]

FAULT_NAMES: dict[Fault, Phrase] = {
    "unreachable": Phrase("the system could not be reached", "система недоступна"),
    "throttled": Phrase("the system asked to wait", "система просит подождать"),
    "timeout": Phrase("no reply in time", "истекло время ожидания"),
    "error": Phrase("the system failed", "сбой системы"),
    "unreadable": Phrase("the reply could not be read", "ответ не удалось прочитать"),
}
UNSEEN: tuple[Fault, ...] = ("unreachable", "throttled")
"""The system did not consider the case, so the next run may ask it again."""

_FIELDS: tuple[ReplyField, ...] = get_args(ReplyField)


class Outcome(NamedTuple):
    status: Status
    score: float | None = None
    answer: bool | None = None
    diagnoses: list[str] | None = None
    error: str | None = None
    fault: Fault | None = None
    attempts: int = 1
    seconds: float | None = None
    time: str | None = None


class CallFailed(Exception):
    def __init__(self, fault: Fault, detail: str, *, retry: bool = True, wait: float | None = None) -> None:
        super().__init__(detail)
        self.fault, self.detail, self.retry, self.wait = fault, detail, retry, wait


@dataclass(frozen=True)
class ReplyReader:
    paths: Mapping[ReplyField, str]
    labels: Labels | None
    """None when the task is diagnoses."""

    def read(self, reply: object) -> Outcome:
        found = self._fields(reply)
        if error := found.get("error"):
            return Outcome("refused", error=error if isinstance(error, str) else orjson.dumps(error).decode())
        try:
            if self.labels is None:
                return Outcome("answered", diagnoses=_diagnoses(found))
            score, answer = found.get("score"), found.get("answer")
            if score is not None:
                return Outcome("answered", _score(score), self._meaning(answer))
            if (meaning := self._meaning(answer)) is not None:
                return Outcome("answered", answer=meaning)
            raise ValueError("no score, and no answer that is yes, no or a label of the reference")
        except ValueError as problem:
            return Outcome("failed", error=str(problem), fault="unreadable")

    def _fields(self, reply: object) -> Mapping[str, object]:
        if self.paths:
            return {name: pick(reply, self.paths.get(name, name)) for name in _FIELDS}
        if isinstance(reply, dict):
            return reply
        is_number = isinstance(reply, int | float) and not isinstance(reply, bool)
        return {"score" if is_number else "answer": reply}

    def _meaning(self, answer: object) -> bool | None:
        if isinstance(answer, bool):
            return answer
        if self.labels is None or not isinstance(answer, str | int | float):
            return None
        return self.labels.read([str(answer)]).get(str(answer))


def _score(given: object) -> float:
    try:
        score = float(given) if isinstance(given, str | int | float) else math.nan
    except ValueError:
        score = math.nan
    if not math.isfinite(score):
        raise ValueError("the score is not a finite number")
    return score


def _diagnoses(found: Mapping[str, object]) -> list[str]:
    given = found.get("answer") if found.get("diagnoses") is None else found["diagnoses"]
    listed = given if isinstance(given, list) else [given]
    if not all(type(item) in (str, int) for item in listed):
        raise ValueError("no list of diagnoses; if the task is yes or no, name the `positive` label in the plan")
    return [text for item in listed if (text := str(item).strip())]
