"""The cases of a trial, parted into what a system gets and what it must never see."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from konsilium.accuracy.answers import Cases
from konsilium.accuracy.columns import read_cases, read_main_diagnoses
from konsilium.accuracy.labels import Labels, read_truth, refuse_rows
from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.tables.table import Table
from konsilium.tables.usual_names import CASE_ID
from konsilium.trials.inputs import input_values
from konsilium.trials.plan import AlgorithmPlan, Plan

_LEAST_MIRRORED = 10
_MIRROR = Phrase(
    "{}: the input «{}» tells the reference value in every case. If it is not known beforehand, the results are void.",
    "{}: вход «{}» во всех случаях повторяет эталон. Если он не известен заранее, результаты недействительны.",
)
_STRAYS = Phrase(
    "{}: the input «{}» holds text among its numbers, which was sent as it is. Such cases: {:,}.",
    "{}: во входе «{}» среди чисел есть текст, он отправлен как есть. Таких случаев: {:,}.",
)


@dataclass(frozen=True, eq=False)
class Reference:
    values: NDArray[np.bool_] | list[str]
    labels: Labels | None
    """None when the values are diagnoses."""

    @classmethod
    def read(cls, table: Table, column: str, diagnoses: bool, positive: str | None, negative: Sequence[str]) -> Self:
        if not diagnoses:
            return cls(*read_truth(table, column, positive, negative))
        return cls(read_main_diagnoses(table, table.column(column)), None)


@dataclass(frozen=True, eq=False)
class Task:
    """One algorithm's view of the data set."""

    plan: AlgorithmPlan
    inputs: dict[str, list[object]]
    reference: Reference

    @classmethod
    def of(cls, plan: AlgorithmPlan, table: Table) -> Self:
        try:
            reference = Reference.read(table, plan.truth, _names_diagnoses(plan, table), plan.positive, plan.negative)
        except InputError as error:
            raise in_plan_words(error) from error
        return cls(plan, input_values(table, plan.inputs, plan.text), reference)

    def mirrors(self) -> Iterator[Phrase]:
        """Under another name, the reference value would slip past the check of the plan."""
        truth = list(self.reference.values)
        if len(truth) - max(Counter(truth).values()) < _LEAST_MIRRORED:
            return
        for name, values in self.inputs.items():
            cells = list(map(str, values))
            if len(set(cells)) == len(set(truth)) == len(set(zip(cells, truth, strict=True))) <= len(truth) / 2:
                yield _MIRROR.format(self.plan.name, name)

    def strays(self) -> Iterator[Phrase]:
        """A slip in the data set, such as #DIV/0!, must not pass unseen for a fault of the system."""
        for name, values in self.inputs.items():
            words = sum(isinstance(value, str) for value in values)
            if words and any(isinstance(value, int | float) for value in values):
                yield _STRAYS.format(self.plan.name, name, words)

    def case(self, index: int) -> dict[str, object]:
        return {name: values[index] for name, values in self.inputs.items()}


def in_plan_words(error: InputError) -> InputError:
    """The readers of labels name the options of `konsilium metrics`; a plan has settings of the same names."""
    forms = (str(error.message), getattr(error.message, "ru", error.message))
    english, russian = (
        text.replace("--positive", "`positive`").replace("--negative", "`negative`").replace("--patient", "`patient`")
        for text in forms
    )
    return InputError(Phrase(english, russian))


def _names_diagnoses(plan: AlgorithmPlan, table: Table) -> bool:
    if plan.task:
        return plan.task == "diagnoses"
    if "agreement" in plan.declared:
        return True
    if plan.positive or plan.threshold is not None or plan.criterion or "auc" in plan.declared:
        return False
    return 2 * table.booleans(plan.truth, strict=False).count() < len(table)


def read_ids(table: Table, column: str) -> list[str]:
    ids = table.text(column)
    refuse_rows(table, ids.is_null().to_numpy(), Phrase("no id. Fill it in.", "нет идентификатора. Заполните."), column)
    repeated = Phrase(
        "this id stands in an earlier row too. Give each row its own id.",
        "такой идентификатор уже встречался. У каждой строки он должен быть свой.",
    )
    refuse_rows(table, (~ids.is_first_distinct()).to_numpy(), repeated, column)
    return ids.to_list()


def read_trial_cases(plan: Plan, table: Table) -> tuple[list[str], Cases]:
    table.require_rows()
    column = table.column(plan.id) if plan.id else table.column(*CASE_ID)
    ids = read_ids(table, column)
    return ids, replace(read_cases(table, column, plan.patient, plan.by), ids=ids, ids_are_rows=False)


def check_blinding(plan: Plan, table: Table) -> None:
    """No system gets a reference value that it is judged by, even as the input of another of its algorithms."""
    for sender in plan.algorithms:
        sent = {table.column(name) for name in sender.inputs}
        for judged in plan.algorithms:
            if judged.origin == sender.origin and table.column(judged.truth) in sent:
                message = Phrase(
                    "{}: the input «{}» is the reference value of «{}», which the system must never see. "
                    "Remove it from the inputs.",
                    "{}: вход «{}» — эталонное значение для «{}», а система не должна его видеть. "
                    "Уберите его из inputs.",
                )
                raise InputError(message.format(sender.name, judged.truth, judged.name))


def shuffled(ids: Sequence[str], salt: str) -> list[int]:
    """An order that tells nothing of the classes, and is the same in every run of a trial."""
    keys = [hashlib.blake2s(f"{salt}{case}".encode(), digest_size=8).digest() for case in ids]
    return sorted(range(len(ids)), key=keys.__getitem__)


def alias(salt: str, algorithm: str, position: int) -> str:
    """What a system gets in place of a case's id, which could name the patient or the class."""
    return f"K{hashlib.blake2s(f'{salt}{algorithm}'.encode(), digest_size=6).hexdigest()}-{position + 1:06}"
