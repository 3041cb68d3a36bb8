"""Monitoring (6.2.1.3): a production log, period by period."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

import numpy as np
import polars as pl
from numpy.typing import NDArray

from konsilium.accuracy.sameness import Sameness
from konsilium.accuracy.settings import Claims, Settings
from konsilium.errors import InputError, suggest
from konsilium.language import Phrase
from konsilium.provenance import Provenance
from konsilium.tables.reader import TableSource, read_table
from konsilium.tables.table import Table
from konsilium.tables.usual_names import CASE_ID, PATIENT
from konsilium.trials.monitoring.alarms import Watch
from konsilium.trials.monitoring.baseline import drift_from_start, drift_from_table, watched_columns
from konsilium.trials.monitoring.log import LogColumns, Replies, named, read_days, read_replies
from konsilium.trials.monitoring.periods import LOOKS_A_YEAR, Period, divide, period_name
from konsilium.trials.monitoring.references import Outcomes, read_outcomes
from konsilium.trials.monitoring.results import Monitoring, Tally
from konsilium.trials.monitoring.tallying import Calls, Rows

_NOTHING_DECLARED = Phrase("No metric was declared.", "Метрики не заявлены.")
_ABSENT = Phrase(
    "The log lacks these inputs of the plan, so their drift was not checked: {}.",
    "В журнале нет этих входов из плана, поэтому их дрейф не проверялся: {}.",
)


def monitor(
    log: TableSource,
    claims: Claims | None = None,
    *,
    columns: LogColumns | None = None,
    outcomes: TableSource | None = None,
    baseline: TableSource | None = None,
    period: Period = "month",
    delay: int = 0,
    availability: float = 0.95,
    since: date | None = None,
    settings: Settings | None = None,
) -> Monitoring:
    """Report a log by period, with alarms that are false in at most 5% of stable years.

    `outcomes` is a table of outcomes by id. Calls made within `delay` days of the log's end are not yet judged.
    Drift is measured from `baseline`, or else from the log's first periods. Alarms before `since` do not fail it.
    """
    claims, columns, settings = claims or Claims(), columns or LogColumns(), settings or Settings("monitoring")
    _check_options(claims, period, delay, availability)
    expected = [*columns.inputs, *filter(None, (columns.time, columns.score, columns.diagnosis))]
    table = read_table(log, expected).require_rows()
    absent = [name for name in columns.inputs if columns.planned and not table.find(name)]
    columns = replace(columns, inputs=[name for name in columns.inputs if name not in absent])
    later = None if outcomes is None else read_table(outcomes, [columns.id or "id"])
    reference = None if baseline is None else read_table(baseline, columns.inputs).require_rows()
    days = read_days(table, columns.time)
    starts, rows = divide(days, period)
    known = read_outcomes(table, later, columns)
    replies = read_replies(table, columns, known.labels, claims.threshold)
    limits = _limits(claims, replies)
    units = _units(table, columns)
    is_ripe = days.to_physical().to_numpy() <= days.to_physical().to_numpy().max() - delay
    first = _first_calls(units, rows, replies.answered)
    calls = Calls(replies, first, known.known & is_ripe, _truth(replies, known, settings), settings, claims.prevalence)
    periods = tuple(
        calls.tally(period_name(start, period), start, own) for start, own in zip(starts, rows, strict=True)
    )

    asked = _first_calls(units, rows, np.ones(len(table), np.bool_))
    watched = watched_columns(table, columns.inputs, replies, asked, first)
    if reference is None:
        drift, baseline_name = drift_from_start(watched, rows, periods)
    else:
        drift, baseline_name = drift_from_table(watched, rows, reference, columns, known.labels, claims.threshold)

    start = max(0, bisect_right(starts, since) - 1) if since else 0
    overall = calls.tally(Phrase("All", "Всего"), starts[0], np.arange(len(table)))
    watch = Watch(calls, rows, periods, overall.measurement, LOOKS_A_YEAR[period], start)
    raised, doubts = watch.metrics(limits)
    raised += [*watch.service(availability, claims.max_refusals), *watch.drift(drift)]
    inputs = {str(each.name): each.sha256 for each in (table, later, reference) if each is not None}
    recorded = {"period": period, "delay": delay, "availability": availability, "since": since and since.isoformat()}
    return Monitoring(
        period=period,
        periods=periods,
        overall=overall,
        drift=drift,
        baseline=baseline_name,
        alarms=tuple(each for each in raised if each.period >= start),
        earlier_alarms=tuple(each for each in raised if each.period < start),
        doubts=tuple(doubts) if limits else (_NOTHING_DECLARED,),
        notes=(
            *_notes(calls, known, periods, is_ripe, bool(drift)),
            *[_ABSENT.format(", ".join(absent))] * bool(absent),
        ),
        claims=claims,
        limits=limits,
        availability=availability,
        provenance=Provenance(inputs, recorded | claims.stated() | {k: v for k, v in vars(columns).items() if v}),
    )


def _check_options(claims: Claims, period: str, delay: int, availability: float) -> None:
    if period not in LOOKS_A_YEAR:
        raise InputError(
            Phrase("No period «{}». {}", "Нет периода «{}». {}").format(period, suggest(period, LOOKS_A_YEAR))
        )
    if not (0 <= delay <= 36_500 and 0 <= availability <= 1):
        raise InputError(
            Phrase(
                "Give the delay in days, from 0, and the availability as a share, such as 0.99.",
                "Задержка задаётся в днях, от 0, а доступность — долей, например 0,99.",
            )
        )
    if claims.criterion:
        raise InputError(
            Phrase("Monitoring needs the threshold in use, not a criterion.", "Укажите рабочий порог, а не критерий.")
        )


def _limits(claims: Claims, replies: Replies) -> dict[str, float]:
    limits = {**claims.floors, **claims.declared}
    limits |= {metric: max(floor, limits[metric]) for metric, floor in claims.floors.items()}
    if limits and (limits.keys() != {"agreement"} if replies.diagnoses is not None else "agreement" in limits):
        raise InputError(
            Phrase(
                "For diagnoses, monitoring watches agreement and nothing else; for scores, anything but agreement.",
                "Для диагнозов отслеживается только agreement, а для оценок — любые метрики, кроме него.",
            )
        )
    if replies.diagnoses is None and replies.positive is None and limits.keys() - {"auc"}:
        raise InputError(
            Phrase("The log holds scores: give the --threshold in use.", "В журнале оценки: укажите --threshold.")
        )
    return limits


def _units(table: Table, columns: LogColumns) -> pl.Series | None:
    column = named(table, columns.patient, PATIENT) or named(table, columns.id, CASE_ID)
    return table.text(column) if column else None


def _first_calls(units: pl.Series | None, periods: Sequence[Rows], among: NDArray[np.bool_]) -> NDArray[np.bool_]:
    if units is None:
        return among
    first = np.zeros(len(among), np.bool_)
    for rows in (rows[among[rows]] for rows in periods):
        own = units.gather(rows)
        first[rows] = (own.is_first_distinct() | own.is_null()).to_numpy()
    return first


def _truth(replies: Replies, outcomes: Outcomes, settings: Settings) -> NDArray[np.bool_]:
    if replies.diagnoses is None:
        return outcomes.values
    rows, agreed = np.flatnonzero(outcomes.known & replies.answered), np.zeros(len(outcomes.known), np.bool_)
    if len(rows):
        truth, first, sameness = outcomes.values[rows].tolist(), replies.diagnoses[rows].to_list(), Sameness(settings)
        agreed[rows] = sameness.same(list(zip(truth, first, strict=True)), sameness.is_closed_list(truth, first))
    return agreed


def _notes(
    calls: Calls, outcomes: Outcomes, periods: Sequence[Tally], is_ripe: NDArray[np.bool_], has_drift: bool
) -> Iterator[Phrase]:
    counted = {
        Phrase(
            "Repeated answers for one patient within a period, left out of metrics and drift: {:,}.",
            "Повторных ответов по одному пациенту за период, не учтённых в метриках и дрейфе: {:,}.",
        ): int((calls.replies.answered & ~calls.first).sum()),
        Phrase("Outcomes of calls too recent to be judged: {:,}.", "Исходов слишком недавних обращений: {:,}."): int(
            (outcomes.known & ~is_ripe).sum()
        ),
        Phrase(
            "Outcomes whose id is not in the log: {:,}.", "Исходов, которым нет пары в журнале: {:,}."
        ): outcomes.unmatched,
        Phrase(
            "Periods with no calls, when the system or its log may have been down: {:,}.",
            "Периодов без обращений, когда могла не работать система или её журнал: {:,}.",
        ): sum(not each.calls for each in periods),
        Phrase(
            "Periods whose outcomes came more often after one answer than after the other, which biases their "
            "metrics (marked *): {:,}.",
            "Периодов, где исходы известны чаще после одного ответа, чем после другого, что смещает метрики "
            "(отмечены *): {:,}.",
        ): sum(each.lopsided for each in periods),
    }
    yield from (text.format(count) for text, count in counted.items() if count)
    if not has_drift:
        yield Phrase(
            "Drift was not checked: the log is too short to hold a baseline. Pass --baseline.",
            "Дрейф не проверялся: журнал слишком короткий для исходного уровня. Укажите --baseline.",
        )
