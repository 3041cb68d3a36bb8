"""A study as the input of a panel report, and the pairs that it leaves in doubt."""

from typing import NamedTuple

import polars as pl

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.panel.answers import natural_order
from konsilium.panel.evaluation import evaluate_panel
from konsilium.storage.database import Database
from konsilium.workflows.studies.cases import EXPORTED
from konsilium.workflows.studies.exports import EXPORTS, table_file
from konsilium.workflows.studies.judging import JUDGES, queue_pairs
from konsilium.workflows.studies.members import member_names
from konsilium.workflows.studies.study import Study

_TOO_FEW = Phrase(
    "This needs answers from at least two doctors. Invite them, or wait for their answers.",
    "Нужны ответы хотя бы двух врачей. Пригласите их или дождитесь ответов.",
)


class ReportInput(NamedTuple):
    settings: dict[str, object]
    """The keywords of `evaluate_panel`, with files by name."""
    files: dict[str, bytes]
    """The exported CSV files, so that a protocol's hashes are those of the analyst's downloads."""


def report_input(database: Database, study: Study) -> ReportInput:
    """Every doctor who has answered is an expert."""
    tables, experts = _snapshot(database, study)
    by = [column for column in tables["cases"].columns if column not in EXPORTED]
    used = ["answers", *["judgements"] * bool(len(tables["judgements"])), *["cases"] * bool(by)]
    settings = {"experts": experts, "k": study.k, "by": by, **{name: [f"{name}.csv"] for name in used}}
    return ReportInput(settings, {f"{name}.csv": table_file(tables[name], ".csv") for name in used})


def send_pairs(database: Database, study: Study) -> int:
    """Queue the doubtful pairs, those that could move a verdict first, and say how many there are."""
    tables, experts = _snapshot(database, study)
    # A vote or two would take a pair off the doubtful list before its third judge had seen it.
    settled = tables["judgements"].filter(pl.len().over("a", "b") == JUDGES)
    result = evaluate_panel(tables["answers"], experts, k=study.k, judgements=settled if len(settled) else ())
    queue_pairs(database, study, result.matching.doubtful)
    return len(result.matching.doubtful)


def _snapshot(database: Database, study: Study) -> tuple[dict[str, pl.DataFrame], list[str]]:
    with database.read() as connection:
        tables = {name: export(connection, study) for name, export in EXPORTS.items()}
        experts = set(member_names(connection, study)).intersection(tables["answers"]["rater"])
    if len(experts) < 2:
        raise InputError(_TOO_FEW)
    return tables, sorted(experts, key=natural_order)
