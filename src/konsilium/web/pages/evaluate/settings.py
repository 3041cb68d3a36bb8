"""Each form's fields as the settings of a run. What can be refused at once is refused here."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any

from konsilium.accuracy.names import METRIC_NAMES
from konsilium.accuracy.settings import FLOOR_METRICS, Claims, Settings
from konsilium.accuracy.statements import parse_number, parse_thresholds
from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.web.pages.page import Page
from konsilium.web.pages.wording import FIELDS
from konsilium.workflows.runs.trial import make_plan

Values = dict[str, Any]
PERIODS = {
    "day": Phrase("day", "день"),
    "week": Phrase("week", "неделя"),
    "month": Phrase("month", "месяц"),
    "quarter": Phrase("quarter", "квартал"),
}


class Form:
    def __init__(self, page: Page, tables: Sequence[str]) -> None:
        self.page, self._tables = page, tables

    def needed(self, name: str, label: str) -> list[str]:
        if not (chosen := [value for value in self.page.fields(name) if value]):
            raise InputError(Phrase("Choose «{}».", "Заполните поле «{}».").format(label))
        return chosen

    def given(self, *names: str) -> Values:
        return {name: self.page.field(name) for name in names if self.page.field(name)}

    def numbers(self, *names: str, prefix: str = "") -> dict[str, float]:
        return {name: parse_number(text) for name in names if (text := self.page.field(prefix + name))}

    def whole(self, *names: str) -> dict[str, int]:
        for name, number in self.numbers(*names).items():
            if not (number.is_integer() and 0 <= number < 2**32):
                message = Phrase("«{}»: a whole number is needed here.", "«{}»: здесь нужно целое число.")
                raise InputError(message.format(self.page.field(name)))
        return {name: int(number) for name, number in self.numbers(*names).items()}

    def listed(self, name: str) -> list[str]:
        return [part.strip() for part in self.page.field(name).split(";") if part.strip()]

    def tables(self, name: str) -> list[str]:
        """Only uploaded tables can be named, and no other file of the server."""
        chosen = [value for value in self.page.fields(name) if value]
        if not set(chosen) <= set(self._tables):
            raise InputError(Phrase("Choose among the uploaded files.", "Выберите один из загруженных файлов."))
        return chosen

    def table(self) -> str:
        return (self.tables("table") or self._tables)[0]

    def claims(self, threshold: float | None) -> Values:
        stated: Values = self.given("criterion", "purpose") | self.numbers("prevalence", "max_refusals")
        stated |= {"declared": self.numbers(*METRIC_NAMES, prefix="declared_"), "threshold": threshold}
        stated |= {"floors": self.numbers(*FLOOR_METRICS, prefix="floor_")}
        stated |= {name: name in self.page.fields("rules") for name in ("one_sided", "require_confirmed")}
        return asdict(Claims(**stated))

    def shared(self) -> Values:
        settings: Values = self.given("stage", "sampling", "interval") | self.numbers("confidence")
        settings |= self.whole("icd_depth", "seed")
        Settings(**settings)
        return settings

    def labels(self) -> Values:
        return self.given("positive") | {"negative": self.listed("negative")}


def _accuracy(form: Form) -> Values:
    page = form.page
    truth, answers = form.needed("truth", FIELDS["truth"])[0], form.needed("answers", FIELDS["score"])
    thresholds = parse_thresholds(form.listed("threshold"), answers)
    columns = {"truth": truth, "diagnoses" if page.field("task") == "diagnoses" else "scores": answers}
    reading = form.labels() | form.given("patient", "case_id")
    return {
        "table": form.table(),
        "columns": columns | reading | {"refused": form.listed("refused"), "by": page.fields("by")},
        "claims": {name: form.claims(thresholds.get(name)) for name in answers},
        "settings": form.shared(),
    }


def _panel(form: Form) -> Values:
    page = form.page
    settings: Values = form.whole("k", "seed") | form.numbers("confidence")
    people = {"experts": form.needed("experts", FIELDS["expert"]), "models": page.fields("models")}
    tables = {"answers": form.tables("table") or [form.table()], "judgements": form.tables("judgements")}
    options = form.given("separator", "baseline") | form.numbers("margin") | {"by": page.fields("by")}
    return settings | people | tables | options


def _trial(form: Form) -> Values:
    page = form.page
    system = form.needed("system", Phrase("System", "Система"))[0]
    algorithm = {"truth": form.needed("truth", FIELDS["truth"])[0], "inputs": form.needed("inputs", FIELDS["input"])}
    claims = form.claims(form.numbers("threshold").get("threshold"))
    plan = {"dataset": form.table(), "against": form.tables("against"), "by": page.fields("by")}
    settings = {
        "system": system,
        "algorithm": algorithm | claims | form.labels() | form.given("task"),
        "plan": plan | {"id": page.field("case_id") or None} | form.given("patient") | form.shared(),
    }
    make_plan(page.database, settings)
    return settings


def _monitoring(form: Form) -> Values:
    page = form.page
    answer = {"diagnosis" if page.field("task") == "diagnoses" else "score": page.field("answer") or None}
    columns = form.given("time", "id", "patient", "status", "truth") | form.labels() | answer
    return {
        "table": form.table(),
        "outcomes": form.tables("outcomes"),
        "baseline": form.tables("baseline"),
        "claims": form.claims(form.numbers("threshold").get("threshold")),
        "columns": columns | {"inputs": page.fields("inputs"), "refused": form.listed("refused")},
        "settings": {"period": chosen_period(page.field("period"))}
        | form.whole("delay")
        | form.numbers("availability"),
    }


def chosen_period(text: str) -> str:
    return text if text in PERIODS else "month"


SETTINGS: dict[str, Callable[[Form], Values]] = {
    "accuracy": _accuracy,
    "panel": _panel,
    "trial": _trial,
    "monitoring": _monitoring,
}
