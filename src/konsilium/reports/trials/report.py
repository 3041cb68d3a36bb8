"""A trial as a report: the evaluation, and around it the plan, the calls, the data and the standard's clauses."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

from konsilium.accuracy.names import STAGE_NAMES
from konsilium.language import Phrase, join_phrases
from konsilium.reports.accuracy.cells import ALGORITHM
from konsilium.reports.accuracy.report import accuracy_report
from konsilium.reports.datasets.leakage import leakage_section
from konsilium.reports.datasets.passport import SYNTHETIC, passport_sections
from konsilium.reports.datasets.size import size_section
from konsilium.reports.document import Block, Bullets, Cell, Fields, Grid, Marked, Report, Section, Tone
from konsilium.trials.answers import Calls
from konsilium.trials.clauses import CLAUSE_STATUS_NAMES, LEAKAGE_UNCHECKED, ClauseStatus
from konsilium.trials.folder import RESULT, RESULTS
from konsilium.trials.outcomes import FAULT_NAMES, UNSEEN
from konsilium.trials.result import Trial
from konsilium.trials.systems.addresses import Kind

_TITLE = Phrase("Trial by GOST R 72313-2025: {}", "Испытание по ГОСТ Р 72313-2025: {}")
_TONES: dict[ClauseStatus, Tone] = {"met": "good", "not met": "bad", "not checked": "warning"}
_KIND_NAMES: dict[Kind, Phrase] = {
    "http": Phrase("HTTP service {}", "HTTP-сервис {}"),
    "python": Phrase("Python function {}", "функция Python {}"),
    "command": Phrase("program {}", "программа {}"),
    "algorithm": Phrase("Konsilium algorithm {}", "алгоритм Konsilium {}"),
    "file": Phrase("the vendor's answers in {}", "ответы производителя в файле {}"),
}
_UNFINISHED = Phrase("The trial is not finished.", "Испытание не завершено.")


def trial_report(trial: Trial) -> Report:
    sections = [_calls_section(trial), _plan_section(trial), *passport_sections(trial.cases)]
    sections.append(replace(leakage_section(trial.leakage), in_terminal=False))
    if trial.size:
        sections.append(size_section(trial.size, trial.achieved))
    sections.append(_clauses_section(trial))
    evaluation = trial.evaluation
    evaluation = replace(evaluation, notes=tuple(note for note in evaluation.notes if note != LEAKAGE_UNCHECKED))
    report = accuracy_report(evaluation, _TITLE.format(STAGE_NAMES[trial.plan.stage]), sections)
    verdict = report.verdict and replace(report.verdict, details=[*report.verdict.details, *_cautions(trial)])
    return replace(report, verdict=verdict)


def _cautions(trial: Trial) -> Iterator[str]:
    """What those who sign must see beside the verdict."""
    if trial.cases.dataset and trial.cases.dataset.passport.synthetic:
        yield SYNTHETIC
    if not trial.finished:
        yield _UNFINISHED
    if LEAKAGE_UNCHECKED in trial.evaluation.notes:
        yield LEAKAGE_UNCHECKED
    yield from trial.leakage.reviews if trial.leakage else ()
    yield from trial.input_warnings
    if any(clause.number == "6.2.13" and clause.status == "not met" for clause in trial.clauses):
        yield Phrase("Fewer cases were answered than planned (6.2.13).", "Ответов меньше, чем по плану (6.2.13).")


def _plan_section(trial: Trial) -> Section:
    fields: list[tuple[str, Cell]] = [
        (Phrase("Fixed before the first call", "Зафиксирован до первого обращения"), _moment(trial.fixed_at)),
        (Phrase("SHA-256 of the plan", "SHA-256 плана"), trial.sha256),
        (Phrase("Data set", "Набор данных"), trial.cases.name),
    ]
    header = [Phrase("System", "Система"), Phrase("Inputs", "Входные признаки"), Phrase("Reference", "Эталон")]
    rows = [
        [each.name, _KIND_NAMES[each.kind].format(each.target), ", ".join(each.inputs), each.truth]
        for each in trial.plan.algorithms
    ]
    note = Phrase(
        "Each system got only its inputs, in shuffled order, and never the reference values.",
        "Системы получали только свои входные признаки, в случайном порядке, без эталонных значений.",
    )
    return Section(Phrase("Plan", "План испытания"), [Fields(fields), Grid([ALGORITHM, *header], rows, note=note)])


def _calls_section(trial: Trial) -> Section:
    header = [
        ALGORITHM,
        Phrase("Answered", "Ответы"),
        Phrase("Refused", "Отказы"),
        Phrase("Failed", "Сбои"),
        Phrase("Not asked", "Не поданы"),
        Phrase("Attempts", "Попытки"),
        Phrase("Median, ms", "Медиана, мс"),
        Phrase("95% within, ms", "95% — до, мс"),
    ]
    rows: list[list[Cell]] = [
        [
            each.name,
            each.answered,
            each.refused,
            *(Marked(count, "bad" if count else "plain") for count in (each.failed, each.not_asked)),
            each.attempts,
            *(None if time is None else 1000 * time for time in (each.median_seconds, each.p95_seconds)),
        ]
        for each in trial.calls
    ]
    times = [time for each in trial.calls for time in (each.first, each.last) if time]
    span = Phrase("Recorded from {} to {}.", "Записаны с {} по {}.")
    note = span.format(_moment(min(times)), _moment(max(times))) if times else ""
    blocks: list[Block] = [Grid(header, rows, note=note, digits=1)]
    if remarks := [remark for each in trial.calls for remark in _remarks(each)]:
        blocks.append(Bullets(remarks))
    return Section(Phrase("Calls (6.3.1–6.3.2)", "Обращения к системе (6.3.1–6.3.2)"), blocks, in_terminal=True)


def _faults(calls: Calls) -> Phrase:
    counted = [join_phrases(": ", [FAULT_NAMES[fault], str(count)]) for fault, count in calls.faults.items()]
    return Phrase("{} — {}.", "{} — {}.").format(calls.name, join_phrases("; ", list(counted)))


def _remarks(calls: Calls) -> Iterator[str]:
    if calls.faults:
        yield _faults(calls)
    if calls.asked_again:
        yield Phrase(
            "{} — cases that failed and were asked again in a later run: {:,}.",
            "{} — случаев, поданных повторно после сбоя при следующем запуске: {:,}.",
        ).format(calls.name, calls.asked_again)


def _clauses_section(trial: Trial) -> Section:
    header = [
        Phrase("Clause", "Пункт"),
        Phrase("Requirement", "Требование"),
        Phrase("Status", "Статус"),
        Phrase("Remark", "Примечание"),
    ]
    rows: list[list[Cell]] = [
        [each.number, each.requirement, Marked(CLAUSE_STATUS_NAMES[each.status], _TONES[each.status]), each.remark]
        for each in trial.clauses
    ]
    return Section(Phrase("Clauses of the standard", "Требования стандарта"), [Grid(header, rows)])


def _moment(iso: str) -> Phrase:
    return Phrase("{:%Y-%m-%d %H:%M:%S} UTC", "{:%d.%m.%Y %H:%M:%S} UTC").format(datetime.fromisoformat(iso))


def next_steps(trial: Trial) -> Iterator[str]:
    """What the person who ran the trial should know or do now."""
    if trial.reused:
        yield Phrase(
            "Outcomes kept from earlier runs in {}: {:,}. To test a new version of the system, give a new folder.",
            "Результатов из прежних запусков в {}: {:,}. Для новой версии системы укажите новую папку.",
        ).format(trial.folder, trial.reused)
    if trial.awaited and trial.leakage and not trial.leakage.passed:
        yield trial.leakage.conclusion
    if trial.leakage and not trial.leakage.passed:
        yield Phrase(
            "The leaks are listed in {}. If a person finds one to be false, record that under [[cleared]] in the plan.",
            "Утечки перечислены в {}. Если проверка вручную покажет, что утечки нет, запишите это в [[cleared]] плана.",
        ).format(trial.folder / RESULT)
    for cases, answers in trial.awaited.items():
        yield Phrase(
            "Hand the vendor {}, and nothing else from this folder. Save the answers as {}, and run this again.",
            "Передайте производителю только файл {}. Сохраните ответы как {} и повторите запуск.",
        ).format(cases, answers)
    for each in trial.calls:
        if each.obstacle:
            yield Phrase("{}: {} ({}).", "{}: {} ({}).").format(each.name, FAULT_NAMES["unreachable"], each.obstacle)
        if each.faults.keys() - set(UNSEEN):
            yield Phrase(
                "{} Each cause is in {}. To ask those cases again, add --retry-failed.",
                "{} Причины записаны в {}. Чтобы подать эти случаи снова, добавьте --retry-failed.",
            ).format(_faults(each), trial.folder / RESULTS)
    if not trial.finished and not trial.awaited:
        yield Phrase("{} Run the same command to go on.", "{} Чтобы продолжить, повторите команду.").format(_UNFINISHED)
