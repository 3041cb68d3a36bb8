"""Monitoring as a report: the alarms, then the periods."""

from collections.abc import Iterator

from konsilium.accuracy.names import METRIC_NAMES
from konsilium.language import Phrase, join_phrases
from konsilium.reports.accuracy.cells import COUNTS, counts
from konsilium.reports.document import Block, Bullets, Cell, Grid, Marked, Paragraph, Report, Section, Tone, Verdict
from konsilium.reports.trials.trends import metric_figure, service_figure
from konsilium.stats.estimate import Estimate
from konsilium.trials.monitoring.alarms import SERVICE_NAMES
from konsilium.trials.monitoring.results import AlarmKind, Monitoring, Tally

_TITLE = Phrase("Monitoring by GOST R 72313-2025", "Мониторинг по ГОСТ Р 72313-2025")
_PERIOD = Phrase("Period", "Период")
_TONES: dict[bool | None, Tone] = {True: "good", False: "bad", None: "warning"}
_METRICS_ACROSS, _COLUMNS_ACROSS = 3, 8
_ALARM_NOTE = Phrase("An alarm is marked with «!».", "Тревога отмечена знаком «!».")
_METHOD = [
    Phrase(
        "Each declared metric, availability and the share of refusals are watched by a cumulative sum, which gathers "
        "the evidence of a shortfall across periods. Its limit allows for the number of looks and of cases.",
        "За каждой заявленной метрикой, доступностью и долей отказов следит кумулятивная сумма, которая накапливает "
        "отклонения от периода к периоду. Её граница учитывает число проверок и число случаев.",
    ),
    Phrase(
        "While nothing changes, all the alarms together are false in at most 5% of years. So a period a little below "
        "a declared value raises none, and no alarm does not confirm that value.",
        "Пока ничего не меняется, ложная тревога любого вида случается не чаще чем в 5% лет. Поэтому период чуть ниже "
        "заявленного значения тревоги не вызывает, а отсутствие тревоги это значение не подтверждает.",
    ),
    Phrase(
        "Drift is a change, by Fisher's exact test, of at least 1.5 times in the odds of some part of a column.",
        "Дрейф — значимое по точному критерию Фишера изменение шансов какой-либо части значений в 1,5 раза и более.",
    ),
    Phrase(
        "Availability is the share of calls that got an answer or a refusal. Refusals stay out of the metrics (6.3.3).",
        "Доступность — доля обращений, получивших ответ или отказ. Отказы в метрики не входят (6.3.3).",
    ),
]


def monitoring_report(result: Monitoring) -> Report:
    service: list[Block] = [_service_grid(result), service_figure(result)]
    sections = [Section(Phrase("Calls", "Обращения"), service, in_terminal=True)]
    if result.overall.measurement.answered:
        measured = result.overall.measurement.metrics
        usual = [metric for metric in ("sensitivity", "specificity", "agreement", "auc") if metric in measured]
        metrics = list(dict.fromkeys([*result.limits, *usual]))
        blocks: list[Block] = [*_metric_grids(result, metrics), metric_figure(result, list(result.limits) or usual)]
        sections.append(Section(Phrase("Metrics", "Метрики"), blocks, in_terminal=True))
    if result.drift:
        sections.append(Section(Phrase("Drift", "Дрейф"), list(_drift_blocks(result)), in_terminal=True))
    if result.notes:
        sections.append(Section(Phrase("Notes", "Примечания"), [Bullets(result.notes)], in_terminal=True))
    if alarms := sorted((*result.earlier_alarms, *result.alarms), key=lambda alarm: alarm.period):
        sections.append(Section(Phrase("Every alarm", "Все тревоги"), [Bullets([each.message for each in alarms])]))
    sections.append(Section(Phrase("Method", "Методика"), [Bullets(_METHOD)]))
    verdict = Verdict(result.conclusion, _TONES[result.passed], result.findings)
    return Report(_TITLE, verdict, sections, result.provenance, for_signing=True)


def _label(period: Tally, alarmed: bool, lopsided: bool = False) -> Cell:
    return Marked(join_phrases("", [period.name, " *" * lopsided, " !" * alarmed]), "bad" if alarmed else "plain")


def _cells(result: Monitoring, kind: AlarmKind, index: int, values: dict[str, Estimate | float | None]) -> list[Marked]:
    return [
        Marked(
            "—" if value is None or (isinstance(value, Estimate) and value.value is None) else value,
            "bad" if (kind, subject, index) in result.alarmed else "plain",
        )
        for subject, value in values.items()
    ]


def _any_alarm(cells: list[Marked]) -> bool:
    return any(cell.tone == "bad" for cell in cells)


def _service_grid(result: Monitoring) -> Grid:
    names = SERVICE_NAMES | {"positive": Phrase("Positive answers", "Положительные ответы")}
    shown = [name for name in names if name in result.overall.shares]
    rows: list[list[Cell]] = []
    for index, period in enumerate((*result.periods, result.overall)):
        cells = _cells(result, "service", index, {name: period.shares[name] for name in shown})
        rows.append([_label(period, _any_alarm(cells)), period.calls, period.failed, *cells])
    header = [_PERIOD, Phrase("Calls", "Обращений"), Phrase("Failures", "Сбоев"), *(names[name] for name in shown)]
    required = Phrase(
        "Required: availability ≥ {:g}, refusals ≤ {:g}. {}", "Требуется: доступность ≥ {:g}, отказы ≤ {:g}. {}"
    )
    return Grid(header, rows, note=required.format(result.availability, result.claims.max_refusals, _ALARM_NOTE))


def _metric_grids(result: Monitoring, metrics: list[str]) -> Iterator[Grid]:
    has_matrix = result.overall.measurement.confusion is not None
    for start in range(0, len(metrics), _METRICS_ACROSS):
        shown = metrics[start : start + _METRICS_ACROSS]
        rows: list[list[Cell]] = []
        for index, period in enumerate((*result.periods, result.overall)):
            measured, known = period.measurement, period.shares["outcomes"].value
            cells = _cells(result, "metric", index, {metric: measured.metrics[metric] for metric in shown})
            size = counts(measured.confusion) if has_matrix else measured.answered
            rows.append([_label(period, _any_alarm(cells), period.lopsided), Marked(known, digits=2), size, *cells])
        names = [
            join_phrases(" ", [METRIC_NAMES[metric], result.requirement(metric)])
            if metric in result.limits
            else METRIC_NAMES[metric]
            for metric in shown
        ]
        sizes = [Phrase("Outcome known", "Исход известен"), COUNTS if has_matrix else Phrase("Cases", "Случаев")]
        yield Grid([_PERIOD, *sizes, *names], rows, note=_ALARM_NOTE)


def _drift_blocks(result: Monitoring) -> Iterator[Block]:
    yield Paragraph(Phrase("Baseline: {}.", "Исходный уровень: {}.").format(result.baseline))
    note = Phrase(
        "How far the share of the most changed part of each column moved from the baseline, in percentage points. {}",
        "Насколько доля наиболее изменившейся части значений отошла от исходной, в процентных пунктах. {}",
    ).format(_ALARM_NOTE)
    names = list(result.drift)
    for start in range(0, len(names), _COLUMNS_ACROSS):
        shown, rows = names[start : start + _COLUMNS_ACROSS], []
        for index, period in enumerate(result.periods):
            shifts = {name: result.drift[name][index] for name in shown}
            if any(shifts.values()):
                gaps: dict[str, Estimate | float | None] = {
                    name: round(100 * abs(shift.share - shift.baseline), 1) if shift else None
                    for name, shift in shifts.items()
                }
                cells = _cells(result, "drift", index, gaps)
                rows.append([_label(period, _any_alarm(cells)), *cells])
        yield Grid([_PERIOD, *shown], rows, note=note, digits=1)
