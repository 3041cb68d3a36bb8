"""Quality by supplier and over time."""

from collections import Counter
from typing import TYPE_CHECKING

from konsilium.language import Language, Phrase, translate
from konsilium.records.control import CHECKS
from konsilium.records.quality import GROUPS, QualityResult
from konsilium.reports.document import Block, Cell, Figure, Grid, Report, Section, Verdict
from konsilium.reports.extraction.titles import feature_title

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas

_SUPPLIER = Phrase("Supplier", "Поставщик")
_PERIOD = Phrase("Period", "Период")
_RECORDS = Phrase("Records", "Записей")
_CHECK = Phrase("Check", "Проверка")
_UNNAMED = Phrase("(unnamed)", "(не назван)")
_HEADINGS = {
    "records": _RECORDS,
    "rejected": Phrase("Rejected", "Отклонено"),
    "gap": Phrase("Gaps", "Пропуски"),
    "contradiction": Phrase("Contradictions", "Противоречия"),
    "impossible": Phrase("Impossible values", "Невозможные значения"),
    "copy": Phrase("Copied text", "Копии текста"),
}
_CAUSES = {
    "identifier": Phrase("Rejected: holds an identifier", "Отклонена: есть персональные данные"),
    "incomplete": Phrase("Rejected: no id, date, sex or age", "Отклонена: нет идентификатора, даты, пола или возраста"),
    "impossible": Phrase("Rejected: impossible date or age", "Отклонена: невозможная дата или возраст"),
    "unreadable": Phrase("Rejected: cannot be read", "Отклонена: не читается"),
    "other_supplier": Phrase("Rejected: names another supplier", "Отклонена: указан другой поставщик"),
    "other_patient": Phrase("Rejected: an id of another patient", "Отклонена: идентификатор другого пациента"),
}
_MOST_TICKS = 12
_MOST_LINES = 8


def quality_report(result: QualityResult) -> Report:
    total = result.total
    headline = Phrase(
        "{:,} of {:,} stored records have a fault; {:,} more were rejected",
        "Записей с замечаниями: {:,} из {:,}; ещё отклонено: {:,}",
    ).format(total["faulty"], total["records"], total["rejected"])
    pending = Phrase(
        "Not processed yet, so checked only in part: {:,}. Run `konsilium process`.",
        "Ещё не обработано и потому проверено лишь частично: {:,}. Выполните `konsilium process`.",
    )
    details = [pending.format(total["pending"])] if total["pending"] else []
    verdict = Verdict(
        headline, "warning" if total["faulty"] + total["rejected"] + total["pending"] else "good", details
    )
    suppliers = result.by("supplier")
    found: list[list[Cell]] = [
        [name or _UNNAMED, title, count]
        for name in suppliers
        for title, count in [
            *((_CAUSES[cause], count) for cause, count in result.rejections[name].most_common()),
            *((CHECKS[check][1], count) for check, count in result.checks[name].most_common()),
        ]
    ]
    examples: list[list[Cell]] = [
        [
            each.supplier or _UNNAMED,
            CHECKS[each.check][1],
            feature_title(each.feature or ""),
            each.id,
            each.patient,
            each.date,
        ]
        for each in result.examples
    ]
    example_header = [_SUPPLIER, _CHECK, Phrase("Feature", "Признак"), Phrase("Record", "Запись")]
    example_header += [Phrase("Patient", "Пациент"), Phrase("Date", "Дата")]
    over_time: list[Block] = [_counts(_PERIOD, result.by("period"))]
    if len(result.by("period")) > 1:
        caption = Phrase("Records rejected or with a fault, %", "Отклонённые записи и записи с замечаниями, %")
        over_time.insert(0, Figure(caption, lambda canvas, language: _draw(canvas, language, result)))
    both = [[name or _UNNAMED, period, *_cells(counts)] for (name, period), counts in result.counts.items()]
    sections = [
        Section(Phrase("By supplier", "По поставщикам"), [_counts(_SUPPLIER, suppliers)], in_terminal=True),
        Section(
            Phrase("What was found", "Что найдено"), [Grid([_SUPPLIER, _CHECK, _RECORDS], found)], in_terminal=True
        ),
        Section(Phrase("Over time", "По времени"), over_time, in_terminal=True),
        Section(
            Phrase("By supplier and period", "По поставщикам и периодам"),
            [Grid([_SUPPLIER, _PERIOD, *_HEADINGS.values()], both)],
        ),
        Section(Phrase("Records to look at", "Записи для проверки"), [Grid(example_header, examples)]),
    ]
    shown = zip(sections, (suppliers, found, suppliers, len(suppliers) > 1, examples), strict=True)
    title = Phrase("Quality of the records", "Качество записей")
    return Report(title, verdict, [section for section, has_content in shown if has_content])


def _counts(heading: str, counts: dict[str, Counter[str]]) -> Grid:
    return Grid([heading, *_HEADINGS.values()], [[name or _UNNAMED, *_cells(row)] for name, row in counts.items()])


def _cells(counts: Counter[str]) -> list[Cell]:
    def with_share(count: int, of: int) -> str:
        """Text even for none, so that all these columns align alike."""
        return Phrase("{:,} ({:.1%})", "{:,} ({:.1%})").format(count, count / of) if count else "0"

    rejected = with_share(counts["rejected"], counts["records"] + counts["rejected"])
    return [counts["records"], rejected, *(with_share(counts[group], counts["records"]) for group in GROUPS)]


def _draw(canvas: "Canvas", language: Language, result: QualityResult) -> None:
    axes = canvas.add_subplot()
    periods = list(result.by("period"))
    suppliers = result.by("supplier")
    largest = sorted(suppliers, key=lambda name: -suppliers[name]["records"] - suppliers[name]["rejected"])[
        :_MOST_LINES
    ]
    lines = []
    for name in largest:
        tallies = {at: tally for at, period in enumerate(periods) if (tally := result.counts.get((name, period)))}
        shares = [(t["faulty"] + t["rejected"]) / (t["records"] + t["rejected"]) * 100 for t in tallies.values()]
        lines += axes.plot(list(tallies), shares, marker="o", markersize=4, linewidth=1, clip_on=False)
    step = -(-len(periods) // _MOST_TICKS)
    axes.set_xticks(range(0, len(periods), step), periods[::step], rotation=45, ha="right")
    axes.set_ylim(bottom=0)
    axes.set_ylabel("%")
    labels = [translate(name or _UNNAMED, language)[:40] for name in largest]
    canvas.legend(lines, labels, loc="outside upper center", ncols=2)
