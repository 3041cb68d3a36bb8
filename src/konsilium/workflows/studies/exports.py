"""A study as the tables that the commands read."""

import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path

import orjson
import polars as pl
from sqlalchemy import Connection, false, select

from konsilium.panel.answers import natural_order
from konsilium.storage.study_tables import study_answers as answers
from konsilium.storage.study_tables import study_cases as cases
from konsilium.storage.study_tables import study_members as members
from konsilium.storage.study_tables import study_model_answers as model_answers
from konsilium.storage.study_tables import study_pairs as pairs
from konsilium.storage.study_tables import study_votes as votes
from konsilium.tables.header import fold_name
from konsilium.tables.writer import write_table
from konsilium.workflows.studies.cases import EXPORTED, list_cases
from konsilium.workflows.studies.judging import JUDGES
from konsilium.workflows.studies.study import Study

_ANSWERS = pl.Schema(
    {"case": pl.String(), "rater": pl.String(), "rank": pl.Int64(), "diagnosis": pl.String(), "error": pl.String()}
)
_VOTES = pl.Schema({"a": pl.String(), "b": pl.String(), "same": pl.Int64(), "judge": pl.String()})


def answers_table(connection: Connection, study: Study) -> pl.DataFrame:
    """The long table for `konsilium panel`."""
    by_doctors = select(cases.c.name, members.c.name, answers.c.diagnoses, false())
    by_models = select(cases.c.name, model_answers.c.model, model_answers.c.diagnoses, model_answers.c.failed)
    rows = []
    for query in (
        by_doctors.select_from(answers.join(cases).join(members, members.c.id == answers.c.member)),
        by_models.select_from(model_answers.join(cases)),
    ):
        given = connection.execute(query.where(cases.c.study == study.id, ~cases.c.excluded))
        for case, rater, diagnoses, failed in sorted(given, key=lambda row: (row[1], natural_order(row[0]))):
            for rank, diagnosis in enumerate(orjson.loads(diagnoses) or [None], start=1):
                rows.append((case, rater, rank, diagnosis, "failed" if failed else None))
    return pl.DataFrame(rows, _ANSWERS, orient="row")


def votes_table(connection: Connection, study: Study) -> pl.DataFrame:
    """The first three votes on each pair, for `--judgements` and `train matcher`."""
    query = (
        select(pairs.c.a, pairs.c.b, votes.c.same, members.c.name)
        .select_from(votes.join(pairs).join(members, members.c.id == votes.c.member))
        .where(pairs.c.study == study.id, votes.c.same.is_not(None))
        .order_by(votes.c.time, votes.c.member)
    )
    rows = [(a, b, int(same), judge) for a, b, same, judge in connection.execute(query)]
    counted = pl.int_range(pl.len()).over("a", "b") < JUDGES
    return pl.DataFrame(rows, _VOTES, orient="row").filter(counted).sort("a", "b", "judge")


def cases_table(connection: Connection, study: Study) -> pl.DataFrame:
    """The texts as doctors read them, for `konsilium ask`, and the subgroups, for `--cases`."""
    spellings: dict[str, str] = {}
    rows = [
        {"case": case.name, "text": case.text}
        | {spellings.setdefault(fold_name(column), column): value for column, value in case.subgroups.items()}
        for case in list_cases(connection, study)
        if not case.excluded
    ]
    return pl.DataFrame(rows, dict.fromkeys([*EXPORTED, *spellings.values()], pl.String))


def table_file(table: pl.DataFrame, suffix: str) -> bytes:
    with tempfile.TemporaryDirectory(prefix="konsilium-") as folder:
        write_table(table, path := Path(folder, "table" + suffix))
        return path.read_bytes()


EXPORTS: Mapping[str, Callable[[Connection, Study], pl.DataFrame]] = {
    "answers": answers_table,
    "judgements": votes_table,
    "cases": cases_table,
}
