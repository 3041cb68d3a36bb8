"""From a plan's `system` to the means of calling it. Whatever is wrong is found before the plan is fixed."""

import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from konsilium.datasets.leakage.fingerprint import parse_fingerprint
from konsilium.datasets.leakage.traces import Traces
from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.provenance import file_sha256
from konsilium.tables.writer import check_table_path
from konsilium.trials.plan import AlgorithmPlan
from konsilium.trials.systems.line import CallableLine, Line
from konsilium.trials.systems.programs import CommandLine, FunctionLine, PersistentLine
from konsilium.trials.systems.service import Service, ServiceLine

if TYPE_CHECKING:
    from konsilium.algorithms.algorithm import Algorithm
    from konsilium.storage.database import DatabaseSource

SERVICE_CONCURRENCY = 4
_EXCHANGE_COLUMNS = {"id", "score", "answer", "diagnoses", "error"}


@dataclass(frozen=True)
class OpenedSystem:
    new_line: Callable[[], Line] | None
    """None for a vendor's file."""
    hashes: dict[str, str] = field(default_factory=dict)
    """Of the code or model under test, where it is at hand: one trial must not mix two versions."""
    concurrency: int = 1
    trained_on: Traces | None = None
    """The fingerprint of the cases that one of our models was fitted on."""
    algorithm: "Algorithm | None" = None


def open_system(
    plan: AlgorithmPlan, base: Path, function: Callable[..., object] | None, db: "DatabaseSource | None"
) -> OpenedSystem:
    if function:
        return OpenedSystem(lambda: CallableLine(function))
    if plan.kind == "http":
        service = Service(plan, base)
        return OpenedSystem(lambda: ServiceLine(service), concurrency=SERVICE_CONCURRENCY)
    if plan.kind == "python":
        source = plan.target.rpartition(":")[0]
        hashes = {source: file_sha256(base / source)} if source.endswith(".py") else {}
        return OpenedSystem(lambda: FunctionLine(plan.target, base), hashes)
    if plan.kind == "command":
        return _command(plan, base)
    if plan.kind == "algorithm":
        return _algorithm(plan, base, db)
    check_table_path(plan.target)
    if taken := _EXCHANGE_COLUMNS & {name.lower() for name in plan.inputs}:
        message = Phrase(
            "{}: the exported file has its own column «{}». Rename that input.",
            "{}: в выгружаемом файле есть свой столбец «{}». Переименуйте этот вход.",
        )
        raise InputError(message.format(plan.name, min(taken)))
    return OpenedSystem(None)


def _command(plan: AlgorithmPlan, base: Path) -> OpenedSystem:
    program, *arguments = tuple(plan.system)
    found = shutil.which(program if Path(program).name == program else (base / program).absolute())
    if found is None:
        message = Phrase(
            "{}: no program «{}». Give its path from the plan's folder, and each argument as an item of its own.",
            "{}: нет программы «{}». Укажите путь от папки плана, а каждый аргумент — отдельным элементом списка.",
        )
        raise InputError(message.format(plan.name, program))
    scripts = [word for word in plan.system if Path(word).suffix.lower() in (".py", ".r", ".js", ".sh", ".jar")]
    hashes = {word: file_sha256(base / word) for word in scripts if os.path.isfile(base / word)}  # noqa: PTH113
    return OpenedSystem(lambda: (PersistentLine if plan.persistent else CommandLine)([found, *arguments], base), hashes)


def _algorithm(plan: AlgorithmPlan, base: Path, db: "DatabaseSource | None") -> OpenedSystem:
    from konsilium.algorithms.registry import load_algorithm, training_fingerprint

    algorithm = load_algorithm(plan.target, db, base)
    if absent := [each.name for each in algorithm.inputs if each.required and each.name not in plan.inputs]:
        message = Phrase("{}: the algorithm also needs the inputs {}.", "{}: алгоритму нужны ещё входы {}.")
        raise InputError(message.format(plan.name, ", ".join(absent)))
    training = training_fingerprint(plan.target, db, base)
    return OpenedSystem(
        lambda: CallableLine(lambda case: algorithm.run(case).reply()),
        {algorithm.name: algorithm.fingerprint},
        trained_on=parse_fingerprint(training, f"{algorithm.name}.fingerprint") if training else None,
        algorithm=algorithm,
    )
