"""A trial from its plan to its verdict (6.3)."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from konsilium.accuracy.answers import Cases
from konsilium.accuracy.evaluation import Evaluation, evaluate_answers
from konsilium.accuracy.settings import Settings
from konsilium.datasets.frozen import OpenedCases, open_cases
from konsilium.datasets.leakage.checking import check_leakage
from konsilium.datasets.leakage.results import Leakage
from konsilium.datasets.leakage.reviews import after_reviews
from konsilium.datasets.sizing import SizePlan, plan_size
from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.progress import Progress
from konsilium.provenance import file_sha256
from konsilium.tables.reader import TableSource
from konsilium.tables.writer import write_table
from konsilium.trials.answers import Calls, as_answers, results_frame
from konsilium.trials.calling import Caller, Question
from konsilium.trials.cases import Task, alias, check_blinding, read_trial_cases, shuffled
from konsilium.trials.clauses import LEAKAGE_UNCHECKED, check_clauses
from konsilium.trials.folder import (
    FOR_VENDOR,
    JOURNAL,
    PROTOCOL,
    REPORT,
    RESULT,
    RESULTS,
    TrialFolder,
    open_folder,
    write_json,
)
from konsilium.trials.outcomes import UNSEEN, Outcome, ReplyReader
from konsilium.trials.plan import AlgorithmPlan, Plan
from konsilium.trials.result import Trial
from konsilium.trials.shapes import fill
from konsilium.trials.systems.exchange import export_cases, read_answers
from konsilium.trials.systems.opening import OpenedSystem, open_system

if TYPE_CHECKING:
    from konsilium.storage.database import DatabaseSource


@dataclass(frozen=True, eq=False)
class PreparedTrial:
    """A plan that has passed every check that needs no call."""

    plan: Plan
    base: Path
    settings: Settings
    opened: OpenedCases
    ids: list[str]
    cases: Cases
    tasks: list[Task]
    systems: list[OpenedSystem]
    leakage: Leakage | None
    size: SizePlan | None

    def terms(self) -> dict[str, object]:
        hashes = {name: digest for system in self.systems for name, digest in system.hashes.items()}
        against = [source.sha256 for source in self.leakage.sources] if self.leakage else []
        return {"plan": self.plan.terms(), "data": self.opened.sha256, "code": hashes, "against": against}

    def evaluate(self, outcomes: Sequence[Sequence[Outcome | None]], inputs: Mapping[str, str]) -> Evaluation:
        read = [as_answers(task, own) for task, own in zip(self.tasks, outcomes, strict=True)]
        evaluation = evaluate_answers([answers for answers, _ in read], self.settings, self.cases, inputs)
        notes = [note for _, own in read for note in own]
        if self.leakage and not self.leakage.passed:
            evaluation = evaluation.with_objection(self.leakage.conclusion)
        elif not (self.leakage and self.leakage.complete):
            notes.append(LEAKAGE_UNCHECKED)
        return replace(evaluation, notes=(*evaluation.notes, *notes))


def prepare(
    plan: Plan,
    base: Path,
    data: TableSource | None,
    functions: Mapping[str, Callable[..., object]],
    db: "DatabaseSource | None",
) -> PreparedTrial:
    names = [each.name for each in plan.algorithms if each.kind == "python"]  # so that the protocol names it truly
    for name in functions.keys() - names:
        message = Phrase("The plan has no Python system named «{}».", "В плане нет системы на Python с именем «{}».")
        raise InputError(message.format(name))
    columns = [name for each in plan.algorithms for name in (each.truth, *each.inputs)]
    opened = open_cases(base / plan.dataset if data is None else data, plan.split, columns)
    ids, cases = read_trial_cases(plan, opened.table)
    check_blinding(plan, opened.table)
    settings, algorithms = plan.settings(base), plan.algorithms
    if opened.dataset:
        passport = opened.dataset.passport
        settings = replace(settings, sampling=plan.sampling or passport.sampling)
        if not settings.representative:
            target = {"prevalence": passport.target_prevalence}
            algorithms = tuple(
                each.model_copy(update=target) if each.prevalence is None and each.truth == passport.outcome else each
                for each in algorithms
            )
    systems = [open_system(each, base, functions.get(each.name), db) for each in algorithms]
    tasks = [Task.of(_with_own_threshold(*pair), opened.table) for pair in zip(algorithms, systems, strict=True)]
    leakage = _check_leakage(plan, base, opened, ids, systems)
    goals = plan.size or (opened.dataset.passport.size if opened.dataset else None)
    as_judged = {"confidence": plan.confidence, "interval": plan.interval}
    size = plan_size(goals.model_copy(update=as_judged)) if goals else None
    prepared = PreparedTrial(plan, base, settings, opened, ids, cases, tasks, systems, leakage, size)
    prepared.evaluate([[None] * len(ids)] * len(tasks), {})  # what the evaluation would refuse, it refuses now
    return prepared


def _check_leakage(
    plan: Plan, base: Path, opened: OpenedCases, ids: Sequence[str], systems: Sequence[OpenedSystem]
) -> Leakage | None:
    if unknown := {case for review in plan.cleared for case in review.cases}.difference(ids):
        message = Phrase("cleared: {} has no case «{}».", "cleared: в {} нет случая «{}».")
        raise InputError(message.format(opened.name, min(unknown)))
    # In external testing, the data set's own training split says nothing of what the system was built on.
    development = [] if plan.stage == "external" else opened.development
    common: list[Path | OpenedCases] = [*(base / name for name in plan.against), *development]
    own = {each.trained_on.sha256: each.trained_on for each in systems if each.trained_on}
    if not (common or own):
        return None
    ignore = [column for review in plan.cleared for column in review.columns]
    leakage = check_leakage(opened, [*common, *own.values()], id=plan.id, patient=plan.patient, ignore=ignore)
    uncovered = (each.name for each, system in zip(plan.algorithms, systems, strict=True) if not system.trained_on)
    return after_reviews(replace(leakage, uncovered=() if common else tuple(uncovered)), plan.cleared)


def _with_own_threshold(plan: AlgorithmPlan, system: OpenedSystem) -> AlgorithmPlan:
    if system.algorithm and plan.threshold is None and plan.criterion is None:
        return plan.model_copy(update={"threshold": system.algorithm.threshold})
    return plan


def conduct(prepared: PreparedTrial, out: Path, retry_failed: bool, progress: Progress, stop: threading.Event) -> Trial:
    with open_folder(out) as folder:
        folder.fix(prepared.terms())
        order = shuffled(prepared.ids, folder.salt)
        due = [_due(prepared.ids, order, folder.outcomes[task.plan.name], retry_failed) for task in prepared.tasks]
        total = len(order) * len(due)
        reused = total - sum(map(len, due))
        for name in (RESULT, REPORT, PROTOCOL) if reused < total else ():
            (out / name).unlink(missing_ok=True)  # they tell of an earlier state

        def tick() -> None:
            folder.sync()
            progress(reused + folder.recorded, total)

        awaited: dict[Path, Path] = {}
        for task, system, positions in zip(prepared.tasks, prepared.systems, due, strict=True):
            if system.new_line is None:
                awaited |= _exchange(prepared, task, folder, order)
            elif positions:
                lines = [system.new_line() for _ in positions[: task.plan.concurrency or system.concurrency]]
                questions = (_question(prepared.ids, task, folder.salt, at, order[at]) for at in positions)
                reader = ReplyReader(task.plan.reply, task.reference.labels)
                Caller(task.plan, reader, partial(folder.record, task.plan.name), stop).ask_all(questions, lines, tick)
            tick()
        return _conclude(prepared, folder, awaited, reused)


def _due(ids: Sequence[str], order: Sequence[int], known: Mapping[str, Outcome], retry_failed: bool) -> list[int]:
    """The places, in the shuffled order, of the cases to ask. New ones go first, lest old failures halt the run."""
    outcomes = [known.get(ids[index]) for index in order]
    again = [at for at, each in enumerate(outcomes) if each and each.fault and (retry_failed or each.fault in UNSEEN)]
    return [at for at, each in enumerate(outcomes) if each is None] + again


def _question(ids: Sequence[str], task: Task, salt: str, position: int, index: int) -> Question:
    request = task.case(index) if task.plan.request is None else fill(task.plan.request, task.case(index))
    return Question(ids[index], alias(salt, task.plan.name, position), request)


def _exchange(prepared: PreparedTrial, task: Task, folder: TrialFolder, order: Sequence[int]) -> dict[Path, Path]:
    name, answers = task.plan.name, prepared.base / task.plan.target
    exported = folder.path / FOR_VENDOR / f"{task.plan.file_stem}{answers.suffix}"
    aliases = {alias(folder.salt, name, position): index for position, index in enumerate(order)}
    if not exported.exists():
        export_cases(task, aliases, exported)
    if not answers.exists():
        return {} if folder.outcomes[name] else {exported: answers}
    cases = {key: prepared.ids[index] for key, index in aliases.items()}
    for entry in read_answers(answers, task.reference, cases, folder.outcomes[name]):
        folder.record(name, *entry)
    return {}


def _conclude(prepared: PreparedTrial, folder: TrialFolder, awaited: dict[Path, Path], reused: int) -> Trial:
    opened, calls, achieved = prepared.opened, [], {}
    outcomes = [[folder.outcomes[task.plan.name].get(case) for case in prepared.ids] for task in prepared.tasks]
    for task, own in zip(prepared.tasks, outcomes, strict=True):
        name, truth = task.plan.name, task.reference.values
        write_table(
            results_frame(task, prepared.plan, opened.table, prepared.ids, own),
            folder.path / RESULTS / f"{task.plan.file_stem}.csv",
        )
        calls.append(Calls.of(name, own, len(folder.repeated[name])))
        if isinstance(truth, np.ndarray):
            answered = truth[[each is not None and each.status == "answered" for each in own]]
            achieved[name] = int(answered.sum()), int((~answered).sum())
    inputs = {str(opened.name): opened.sha256, JOURNAL: file_sha256(folder.path / JOURNAL)}
    inputs |= {name: digest for system in prepared.systems for name, digest in system.hashes.items()}
    evaluation = prepared.evaluate(outcomes, inputs)
    trial = Trial(
        plan=prepared.plan,
        sha256=folder.sha256,
        fixed_at=folder.fixed_at,
        folder=folder.path,
        cases=opened,
        evaluation=evaluation,
        calls=tuple(calls),
        leakage=prepared.leakage,
        size=prepared.size,
        achieved=achieved,
        clauses=check_clauses(evaluation, opened, prepared.leakage, prepared.size, achieved),
        awaited=awaited,
        reused=reused,
        input_warnings=tuple(note for task in prepared.tasks for note in (*task.mirrors(), *task.strays())),
    )
    write_json(folder.path / RESULT, trial.to_json())
    return trial
