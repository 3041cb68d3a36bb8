"""The cases that are left as each criterion is applied, with a count of what it removed."""

import polars as pl

from konsilium.datasets.candidates import Candidates
from konsilium.datasets.passport import Reason, Step
from konsilium.errors import InputError
from konsilium.language import Phrase

REASONS: dict[Reason, Phrase] = {
    "source": Phrase("In the source", "В источнике"),
    "period": Phrase("Outside the period", "Вне периода"),
    "later_visit": Phrase("A later visit of the same patient", "Повторный визит пациента"),
    "unknown": Phrase("Not known whether {}", "Неизвестно, верно ли {}"),
    "include": Phrase("Does not meet {}", "Не выполнено {}"),
    "exclude": Phrase("Excluded for {}", "Исключены: {}"),
    "window_open": Phrase("The outcome's window is not over", "Окно исхода ещё не закрыто"),
    "earlier_outcome": Phrase("The outcome came before its window", "Исход наступил до начала окна"),
    "undated_outcome": Phrase("The outcome's date is not known", "Дата исхода неизвестна"),
    "unconfirmed": Phrase("The outcome is only suspected", "Исход лишь заподозрен"),
    "lost": Phrase("Not followed to the window's end", "Не прослежены до конца окна"),
    "no_reference": Phrase("No reference value", "Нет эталонного значения"),
    "sampling": Phrase("Not sampled", "Не попали в выборку"),
    "both_sides": Phrase(
        "The patient is also outside the test site or period", "Пациент есть и вне тестовой клиники или периода"
    ),
}


def describe(step: Step) -> Phrase:
    return REASONS[step.reason].format(step.criterion)


class Flow:
    def __init__(self, candidates: Candidates) -> None:
        self.cases = candidates.frame
        self.steps: list[Step] = []
        self._record("source", *candidates.earlier.get("source", self._counts()))
        if candidates.earlier:
            self._record("period", *candidates.earlier["period"])
            self._record("later_visit", *self._counts())

    def keep(self, kept: pl.Series | pl.Expr, reason: Reason, criterion: str = "", unknown: int = 0) -> None:
        self.cases = self.cases.filter(kept)
        self._record(reason, *self._counts(), criterion, unknown)

    def _counts(self) -> tuple[int, int]:
        return self.cases.height, self.cases["patient"].n_unique() if "patient" in self.cases else self.cases.height

    def _record(self, reason: Reason, cases: int, patients: int, criterion: str = "", unknown: int = 0) -> None:
        removed = self.steps[-1].cases - cases if self.steps else 0
        if removed or reason in ("source", "include", "exclude"):
            counts = {"removed": removed, "cases": cases, "patients": patients, "unknown": unknown}
            self.steps.append(Step(reason=reason, criterion=criterion, **counts))
        if not cases:
            message = Phrase("No case is left.", "Не осталось ни одного случая.")
            for step in self.steps:
                count = step.removed if step.reason != "source" else step.cases
                message = Phrase("{} {}: {:,}.", "{} {}: {:,}.").format(message, describe(step), count)
            raise InputError(message)
