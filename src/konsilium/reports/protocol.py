"""What turns a report into a protocol that people sign."""

import datetime
from dataclasses import replace
from typing import Annotated, Self

from pydantic import BeforeValidator, ConfigDict, model_validator

from konsilium.descriptions import Description
from konsilium.language import Phrase, join_phrases
from konsilium.reports.document import Block, Bullets, Cell, Fields, Grid, Marked, Paragraph, Report, Section
from konsilium.reports.shown import all_sections
from konsilium.tables.spellings import parse_date


def _spelled_date(value: object) -> object:
    if not isinstance(value, str):
        return value
    parsed = parse_date(value)
    return parsed.date() if parsed and parsed == (parse_date(value, month_first=True) or parsed) else value or None


Day = Annotated[datetime.date | None, BeforeValidator(_spelled_date)]


class Tester(Description):
    model_config = ConfigDict(str_strip_whitespace=True)

    name: str = ""
    position: str = ""
    qualification: str = ""


class Protocol(Description):
    """The facts that no computation knows. While one is empty, the protocol is a draft."""

    model_config = ConfigDict(str_strip_whitespace=True, coerce_numbers_to_str=True)

    number: str = ""
    date: Day = None
    started: Day = None
    finished: Day = None
    product: str = ""
    manufacturer: str = ""
    version: str = ""
    intended_use: str = ""
    organization: str = ""
    independence: str = ""
    testers: tuple[Tester, ...] = ()
    data: str = ""
    sampling: str = ""
    reference: str = ""

    @model_validator(mode="after")
    def _dates_in_order(self) -> Self:
        given = [day for day in (self.started, self.finished, self.date) if day]
        if given != sorted(given):
            raise ValueError("started, finished and date must follow one another")
        return self


LABELS = {
    "number": Phrase("Protocol number", "Номер протокола"),
    "date": Phrase("Date of the protocol", "Дата протокола"),
    "started": Phrase("Testing began", "Начало испытаний"),
    "finished": Phrase("Testing ended", "Окончание испытаний"),
    "product": Phrase("Product", "Изделие"),
    "manufacturer": Phrase("Manufacturer", "Производитель"),
    "version": Phrase("Version", "Версия"),
    "intended_use": Phrase("Intended use", "Назначение"),
    "organization": Phrase("Testing organisation", "Испытательная организация"),
    "independence": Phrase("Independence from the manufacturer", "Независимость от производителя"),
    "data": Phrase("Source of the data", "Источник данных"),
    "sampling": Phrase("Sampling", "Формирование выборки"),
    "reference": Phrase("How the reference was verified", "Верификация эталонных значений"),
}
TESTER_LABELS = {
    "name": Phrase("Name", "Фамилия, имя, отчество"),
    "position": Phrase("Position", "Должность"),
    "qualification": Phrase("Qualification", "Квалификация"),
}
_TESTERS = Phrase("Testers", "Испытатели")
_EMPTY = Marked(Phrase("not filled in", "не заполнено"), "bad")


def empty_fields(protocol: Protocol) -> list[str]:
    """The labels of what is still to be filled in."""
    empty: list[str] = [label for name, label in LABELS.items() if not getattr(protocol, name)]
    if not protocol.testers or not all(getattr(tester, name) for tester in protocol.testers for name in TESTER_LABELS):
        empty.append(_TESTERS)
    return empty


def as_protocol(report: Report, protocol: Protocol) -> Report:
    """The report between the parties to the trial and their signatures."""

    def fields(*names: str) -> Fields:
        return Fields([(LABELS[name], _filled(getattr(protocol, name))) for name in names])

    testers = protocol.testers or (Tester(),)
    people = [[_filled(getattr(tester, name)) for name in TESTER_LABELS] for tester in testers]
    opening = [
        Section(Phrase("General information", "Общие сведения"), [fields("number", "date", "started", "finished")]),
        Section(
            Phrase("Object of the trial", "Объект испытаний"),
            [fields("product", "manufacturer", "version", "intended_use")],
        ),
        Section(_TESTERS, [fields("organization", "independence"), Grid(list(TESTER_LABELS.values()), people)]),
        Section(Phrase("Data and reference", "Данные и эталон"), [fields("data", "sampling", "reference")]),
    ]
    conclusion: list[Block] = []
    if report.verdict:
        conclusion = [Paragraph(report.verdict.headline, report.verdict.tone), Bullets(report.verdict.details)]
    signatures = Grid(
        [TESTER_LABELS["position"], TESTER_LABELS["name"], Phrase("Signature", "Подпись"), Phrase("Date", "Дата")],
        [[tester.position, tester.name, "\n" + "_" * 18, "\n" + "_" * 12] for tester in testers],
    )
    closing = [
        Section(Phrase("Conclusion", "Заключение"), conclusion, keep_with_next=True),
        Section(Phrase("Signatures", "Подписи"), [signatures]),
    ]
    title = Phrase("Protocol No. {}. {}", "Протокол № {}. {}").format(protocol.number or "___", report.title)
    sections = [*opening, *all_sections(report), *closing]
    return replace(report, title=title, sections=sections, provenance=None, notice=_draft_mark(protocol))


def _filled(value: str | datetime.date | None) -> Cell:
    if isinstance(value, datetime.date):
        return Phrase(value.isoformat(), value.strftime("%d.%m.%Y"))
    return value or _EMPTY


def _draft_mark(protocol: Protocol) -> str:
    if not (empty := empty_fields(protocol)):
        return ""
    listed = join_phrases("; ", empty) if len(empty) <= 3 else len(empty)
    return Phrase(
        "DRAFT, not for signing. Fields left empty: {}.", "ЧЕРНОВИК, не для подписи. Незаполненные поля: {}."
    ).format(listed)
