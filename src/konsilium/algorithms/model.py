"""A trained logistic model as a JSON file, which holds numbers and no code."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, Self

import orjson
from pydantic import ConfigDict, Field, JsonValue, model_validator

from konsilium.algorithms.advice import Score
from konsilium.algorithms.algorithm import Algorithm
from konsilium.algorithms.inputs import Input, Value
from konsilium.algorithms.population import Limit as Limit
from konsilium.descriptions import MAX_DESCRIPTION_BYTES, Description, validate_description
from konsilium.errors import InputError
from konsilium.language import Label, Phrase

FORMAT = 1
FILE_NAME, FINGERPRINT_FILE = "model.json", "training.fingerprint"
_ABOVE = Phrase("at or above", "не ниже порога")
_BELOW = Phrase("below", "ниже порога")


class Term(Description):
    """What one input adds to the log-odds."""

    model_config = ConfigDict(allow_inf_nan=False)

    input: Input
    weight: float = 0.0
    """For each unit of a number, or for a yes."""
    weights: dict[str, float] = Field(default_factory=dict)
    """For each choice of a category; one that is left out adds nothing."""
    missing: float | None = None
    """For an optional input with no value."""

    @model_validator(mode="after")
    def _fits_its_input(self) -> Self:
        if set(self.weights).difference(self.input.choices) or (self.weight and self.input.choices):
            raise ValueError("a category takes `weights` by its choices, and other inputs take `weight`")
        if not self.input.required and self.missing is None and (self.weight or self.weights):
            raise ValueError("an optional input needs `missing`")
        return self

    def log_odds(self, value: Value | None) -> float:
        if value is None:
            return self.missing or 0
        return self.weights.get(value, 0) if isinstance(value, str) else self.weight * value


class ModelFile(Description):
    model_config = ConfigDict(allow_inf_nan=False)

    format: Literal[1] = 1
    name: str
    title: Label = ""
    outcome: Label
    threshold: float = Field(ge=0, le=1)
    intercept: float
    terms: list[Term] = Field(min_length=1)
    population: list[Limit] = Field(default_factory=list)
    trained_on: dict[str, JsonValue] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _is_an_algorithm(self) -> Self:
        self.algorithm()
        return self

    def algorithm(self) -> Algorithm:
        return Algorithm(
            name=self.name,
            title=self.title or self.name,
            inputs=[term.input for term in self.terms],
            population=self.population,
            compute=self._compute,
            threshold=self.threshold,
            definition=repr(
                [self.outcome, self.intercept, *((t.weight, sorted(t.weights.items()), t.missing) for t in self.terms)]
            ),
        )

    def _compute(self, values: Mapping[str, Any]) -> Score:
        log_odds = self.intercept + sum(term.log_odds(values[term.input.name]) for term in self.terms)
        smaller = math.exp(-abs(log_odds))
        probability = (1 if log_odds >= 0 else smaller) / (1 + smaller)
        side = _ABOVE if probability >= self.threshold else _BELOW
        text = Phrase("{}: probability {:.3f}, {} the threshold of {:.3f}.", "{}: вероятность {:.3f}, {} {:.3f}.")
        return Score(probability, text.format(self.outcome, probability, side, self.threshold))


def write_model(model: ModelFile, folder: str | Path) -> Path:
    path = Path(folder, FILE_NAME)
    path.parent.mkdir(parents=True, exist_ok=True)
    content = {"format": FORMAT} | model.model_dump(mode="json", exclude_defaults=True)
    path.write_bytes(orjson.dumps(content, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE))
    return path


def read_model(source: str | Path) -> ModelFile:
    """From a file, or from the folder that holds it."""
    path = Path(source, FILE_NAME) if Path(source).is_dir() else Path(source)
    if not path.is_file():
        raise InputError(Phrase("{}: no such model file.", "{}: нет такого файла модели.").format(path))
    if path.stat().st_size > MAX_DESCRIPTION_BYTES:
        raise InputError(Phrase("{}: a model is at most 10 MB.", "{}: файл модели больше 10 МБ.").format(path))
    return parse_model(path.read_bytes().removeprefix(b"\xef\xbb\xbf"), str(path))


def parse_model(content: bytes | str, origin: str) -> ModelFile:
    try:
        parsed = orjson.loads(content)
    except orjson.JSONDecodeError as error:
        message = Phrase("{}: a model must be JSON in UTF-8: {}", "{}: модель должна быть в JSON (UTF-8): {}")
        raise InputError(message.format(origin, error)) from None
    if isinstance(parsed, dict) and isinstance(parsed.get("format"), int) and parsed["format"] > FORMAT:
        message = Phrase(
            "{}: written by a later release of Konsilium (model format {}). Upgrade Konsilium.",
            "{}: модель создана более новым выпуском Konsilium (формат {}). Обновите Konsilium.",
        )
        raise InputError(message.format(origin, parsed["format"]))
    return validate_description(parsed, ModelFile, origin)
