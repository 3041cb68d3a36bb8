"""The plug-in: declared inputs and population, and a function that never sees a value outside them."""

import dataclasses
import hashlib
import inspect
import json
import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import orjson

from konsilium.algorithms.advice import Advice, Score
from konsilium.algorithms.cells import read_cell
from konsilium.algorithms.inputs import Input, Reading, Refusal
from konsilium.algorithms.population import Limit
from konsilium.algorithms.reading import read_input
from konsilium.language import Language, Phrase, join_phrases, translate

if TYPE_CHECKING:
    from konsilium.records.profile import Profile

_NAME = re.compile(r"\w[\w.-]{0,63}")
_OUTSIDE = Phrase("outside the population: {}", "вне целевой популяции: {}")
_SILENT = Phrase("the records neither name nor deny it", "в записях нет ни упоминания, ни отрицания")
_AT_LEAST = Phrase(
    "{} The score may be higher, since the records are silent on: {}.",
    "{} Оценка может быть выше, так как в записях нет сведений: {}.",
)
_PENDING = Refusal(
    "pending",
    None,
    Phrase(
        "some of the patient's records are not processed yet; run `konsilium process`",
        "часть записей пациента ещё не обработана; выполните `konsilium process`",
    ),
)


@dataclass(frozen=True)
class Algorithm:
    name: str
    title: str
    inputs: Sequence[Input]
    compute: Callable[[Mapping[str, Any]], Score]
    threshold: float
    """A score at or above it is a positive answer."""
    population: Sequence[Limit] = ()
    version: str = "1"
    source: str = ""
    """Where its definition is published."""
    definition: str | None = None
    """All that decides the score. By default, the source of the module that defines `compute`."""

    def __post_init__(self) -> None:
        if not _NAME.fullmatch(self.name):
            raise ValueError("a name takes up to 64 letters, digits, dots and dashes")
        if len(self.inputs_by_name) < len(self.inputs):
            raise ValueError("an input is declared twice")
        for limit in self.population:
            if limit.input not in self.inputs_by_name or not limit.fits(self.inputs_by_name[limit.input]):
                raise ValueError(f"the population's limit on {limit.input} fits no declared input")

    @cached_property
    def inputs_by_name(self) -> dict[str, Input]:
        return {declared.name: declared for declared in self.inputs}

    @cached_property
    def fingerprint(self) -> str:
        """Changes with all that could change an answer, so that a trial holds only for what was tried."""
        definition = self.definition or inspect.getsource(inspect.getmodule(self.compute) or self.compute)
        inputs = [dataclasses.replace(declared, label="") for declared in self.inputs]
        parts = [self.name, self.version, self.threshold, inputs, list(self.population), definition]
        plain = json.loads(orjson.dumps(parts), parse_int=float)  # 18 and 18.0 are one limit
        return hashlib.sha256(orjson.dumps(plain)).hexdigest()[:16]

    @cached_property
    def conditions(self) -> list[Phrase]:
        """The population in words."""
        return [limit.describe(self.inputs_by_name[limit.input]) for limit in self.population]

    def run(self, row: Mapping[str, object]) -> Advice:
        """On one plain row of named inputs. Cells may be text; other keys are ignored."""
        return self._answer(lambda declared: read_cell(declared, row.get(declared.name)))

    def advise(self, profile: "Profile") -> Advice:
        """On a profile, as of its day."""
        if profile.pending:
            return Advice.refused([_PENDING], {})
        return self._answer(lambda declared: read_input(declared, profile))

    def _answer(self, read: Callable[[Input], Reading]) -> Advice:
        readings = {}
        for limit, outside in zip(self.population, self._outside, strict=True):
            found = readings[limit.input] = read(self.inputs_by_name[limit.input])
            if not limit.admits(found.value):
                return Advice(outside.text, {limit.input: found}, refusals=outside.refusals)
        readings = {declared.name: readings.get(declared.name) or read(declared) for declared in self.inputs}
        refusals = [
            found.fault
            for declared, found in zip(self.inputs, readings.values(), strict=True)
            if found.fault and (declared.required or found.fault.kind not in ("missing", "stale"))
        ]
        if refusals:
            return Advice.refused(refusals, readings)
        score = self.compute({name: found.value for name, found in readings.items()})
        if not math.isfinite(score.value):
            no_score = Phrase("the inputs give no finite score", "входные данные не дают конечной оценки")
            return Advice.refused([Refusal("implausible", None, no_score)], readings)
        value = float(score.value)
        silent = [each for each in self.inputs if each.unrecorded == "lower_bound" and readings[each.name].unrecorded]
        if silent and value < self.threshold:
            unknown = {each.name: each.refuse("missing", _SILENT) for each in silent}
            return Advice.refused([found.fault for found in unknown.values() if found.fault], readings | unknown)
        labels = [each.label or each.name for each in silent]
        text = _AT_LEAST.format(score.text, join_phrases("; ", labels)) if silent else score.text
        return Advice(text, readings, value, value >= self.threshold, score.category, self._labels)

    @cached_property
    def _labels(self) -> dict[str, str]:
        return {declared.name: declared.label for declared in self.inputs if declared.label}

    @cached_property
    def _outside(self) -> list[Advice]:
        return [
            Advice.refused([Refusal("population", limit.input, _OUTSIDE.format(condition))], {})
            for limit, condition in zip(self.population, self.conditions, strict=True)
        ]

    def to_json(self, language: Language = "en") -> dict[str, object]:
        return {
            "name": self.name,
            "title": translate(self.title, language),
            "version": self.version,
            "fingerprint": self.fingerprint,
            "source": self.source,
            "threshold": self.threshold,
            "population": [translate(condition, language) for condition in self.conditions],
            "inputs": [
                dataclasses.asdict(declared) | {"label": translate(declared.label or declared.name, language)}
                for declared in self.inputs
            ],
        }
