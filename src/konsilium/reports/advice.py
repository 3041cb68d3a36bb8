"""A patient's recommendations, and the list of algorithms."""

from collections.abc import Mapping, Sequence

from konsilium.algorithms.algorithm import Algorithm
from konsilium.algorithms.inputs import Input, Reading
from konsilium.algorithms.recommendations import Recommendation, Recommendations
from konsilium.algorithms.trial_results import TrialResult, describe_trial
from konsilium.language import Phrase, join_phrases
from konsilium.reports.document import Block, Fields, Grid, Paragraph, Report, Section, Tone, Verdict
from konsilium.reports.readings import shown_reading

_INPUT = Phrase("Input", "Показатель")
_UNRECORDED = Phrase("not in the records; taken as no", "в записях нет; принято «нет»")


def advice_report(result: Recommendations) -> Report:
    answered = sum(not item.advice.refusals for item in result.items)
    headline = Phrase(
        "Patient {}, as of {:%d.%m.%Y}: {} of {} algorithms answered",
        "Пациент {}, на {:%d.%m.%Y}: ответили алгоритмов — {} из {}",
    ).format(result.patient, result.on, answered, len(result.items))
    outdated = Phrase(
        "These recommendations are out of date. `konsilium process` prepares them again.",
        "Эти рекомендации устарели. `konsilium process` подготовит их заново.",
    )
    verdict = Verdict(headline, "warning", [outdated]) if result.outdated else Verdict(headline)
    sections = [Section(item.title, _advice(item), in_terminal=True) for item in result.items]
    return Report(Phrase("Recommendations", "Рекомендации"), verdict, sections)


def _advice(item: Recommendation) -> list[Block]:
    advice = item.advice
    tone: Tone = "warning" if advice.positive else "plain"
    if advice.refusals:
        return [Paragraph(advice.text)]
    header = [_INPUT, Phrase("Value", "Значение"), Phrase("Date", "Дата"), Phrase("Source", "Источник")]
    rows = [
        [
            advice.labels.get(name, name),
            shown_reading(found.value),
            f"{found.date:%d.%m.%Y}" if found.date else "",
            _source(found),
        ]
        for name, found in advice.readings.items()
    ]
    return [Paragraph(advice.text, tone), Paragraph(describe_trial(item.trial)), Grid(header, rows)]


def _source(found: Reading) -> str:
    if found.unrecorded:
        return _UNRECORDED
    return ": ".join(filter(None, [found.record, found.sentence and " ".join(found.sentence.split())]))


def algorithms_report(algorithms: Sequence[Algorithm], trials: Mapping[tuple[str, float], TrialResult]) -> Report:
    header = [_INPUT, Phrase("Meaning", "Смысл"), Phrase("Values", "Значения"), Phrase("Days valid", "Годен, дней")]
    sections = []
    for algorithm in algorithms:
        about = [
            (Phrase("Name", "Имя"), algorithm.name),
            (Phrase("Source", "Источник"), algorithm.source),
            (Phrase("Population", "Популяция"), join_phrases("; ", list(algorithm.conditions))),
            (Phrase("Positive from", "Порог"), shown_reading(algorithm.threshold)),
            (
                Phrase("Last trial", "Тестирование"),
                describe_trial(trials.get((algorithm.fingerprint, algorithm.threshold))),
            ),
        ]
        rows = [[item.name, item.label, _values(item), str(item.max_age_days or "")] for item in algorithm.inputs]
        blocks: list[Block] = [Fields([pair for pair in about if pair[1]]), Grid(header, rows)]
        sections.append(Section(algorithm.title, blocks, in_terminal=True))
    return Report(Phrase("Algorithms", "Алгоритмы"), None, sections)


def _values(declared: Input) -> Phrase:
    parts: list[str] = (
        [shown_reading(True), shown_reading(False)] if declared.type == "binary" else list(declared.choices)
    )
    if declared.plausible:
        parts.append(Phrase("{:g}–{:g}", "{:g}–{:g}").format(*declared.plausible))
    if declared.unit:
        parts.append(declared.unit)
    if not declared.required:
        parts.append(Phrase("optional", "необязателен"))
    return join_phrases(", ", parts)
