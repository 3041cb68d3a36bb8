"""The answers of a study, from one table or several, as arrays."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from konsilium.errors import InputError, suggest
from konsilium.language import Phrase
from konsilium.matching.exact import fold
from konsilium.panel.layouts import HEADERS, Layout, answer_rows, one_spelling
from konsilium.panel.settings import Settings
from konsilium.tables.header import fold_name
from konsilium.tables.reader import TableSource, read_table
from konsilium.tables.table import Table

Sources = TableSource | Sequence[TableSource]

NOTHING = -1
MAX_RATERS = 100
MAX_COMPARISONS = 100_000_000
MAX_DRAWS = 40_000_000


@dataclass(frozen=True)
class Answers:
    """Arrays are indexed by case, rater and rank. Experts stand before models."""

    cases: tuple[str, ...]
    raters: tuple[str, ...]
    expert_count: int
    diagnoses: tuple[str, ...]
    """The distinct strings of the top-k lists."""
    lists: NDArray[np.int64]
    """Indexes into `diagnoses`, and NOTHING past the end of a list."""
    lengths: NDArray[np.int64]
    """Before the cut at k."""
    answered: NDArray[np.bool_]
    failed: NDArray[np.bool_]
    cases_without_experts: tuple[str, ...]
    cases_without_a_model: tuple[str, ...] = ()
    """Left out on request."""

    @property
    def experts(self) -> range:
        return range(self.expert_count)

    @property
    def models(self) -> range:
        return range(self.expert_count, len(self.raters))

    @property
    def scored(self) -> NDArray[np.bool_]:
        """An expert is scored on the cases that it saw, a model on all."""
        return self.answered | (np.arange(len(self.raters)) >= self.expert_count)

    def top(self, case: int, rater: int) -> tuple[str, ...]:
        return tuple(self.diagnoses[index] for index in self.lists[case, rater].tolist() if index != NOTHING)


def read_tables(sources: Sources, columns: Sequence[str]) -> list[Table]:
    if isinstance(sources, str) or not isinstance(sources, Sequence):
        sources = [sources]
    return [read_table(source, columns=columns) for source in sources]


def list_raters(answers: Sources) -> list[str]:
    """Everyone who answers in these tables, in order of appearance."""
    rows = _all_rows(read_tables(answers, HEADERS), Layout(separator=";"))  # any separator gives the same raters
    return rows["rater"].unique(maintain_order=True).to_list()


def find_rater(name: str, raters: Sequence[str]) -> str:
    """The rater's name as the table spells it."""
    for folded in (fold, fold_name):
        for rater in raters:
            if folded(rater) == folded(name):
                return rater
    problem = Phrase("No answers of «{}». {}", "Нет ответов участника «{}». {}")
    raise InputError(problem.format(name, suggest(name, raters)))


def collect_answers(
    tables: Sequence[Table],
    experts: Sequence[str],
    models: Sequence[str],
    settings: Settings,
    layout: Layout,
    common_cases: bool = False,
) -> Answers:
    k = settings.k
    rows = _all_rows(tables, layout)
    experts, models = _roles(rows["rater"].unique(maintain_order=True).to_list(), experts, models)
    raters = (*experts, *models)
    rows = rows.filter(pl.col("rater").is_in(raters))
    # Sorted, so that the random draws, and hence the intervals, do not depend on the order of rows.
    cases = sorted(set(rows.filter(pl.col("rater").is_in(experts) & ~pl.col("failed"))["case"]), key=natural_order)
    _check_size(len(cases), len(raters), settings)
    _check_case_ids(rows, cases, models)
    unseen = sorted(set(rows["case"]) - set(cases), key=natural_order)
    cases, uncommon = _split_common(rows, cases, models) if common_cases else (cases, [])
    rows = rows.filter(pl.col("case").is_in(cases))

    top = [rows["diagnoses"].list.get(rank, null_on_oob=True) for rank in range(k)]
    diagnoses = pl.concat(top).drop_nulls().unique().sort().to_list()
    place = _positions(rows["case"], cases), _positions(rows["rater"], raters)
    shape = len(cases), len(raters)
    lists, lengths = np.full((*shape, k), NOTHING), np.zeros(shape, np.int64)
    answered, failed = np.zeros(shape, bool), np.zeros(shape, bool)
    lists[place] = _positions(pl.concat(top), diagnoses).reshape(k, -1).T
    lengths[place] = rows["diagnoses"].list.len().to_numpy()
    failed[place] = rows["failed"].to_numpy()
    answered[place] = ~failed[place]
    return Answers(
        tuple(cases), raters, len(experts), tuple(diagnoses), lists, lengths, answered, failed, (*unseen,), (*uncommon,)
    )


def natural_order(name: str) -> tuple[str, str]:
    """A sort key under which case 2 precedes case 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name), name


def _positions(values: pl.Series, known: Sequence[str]) -> NDArray[np.int64]:
    return values.cast(pl.Enum(known)).to_physical().cast(pl.Int64).fill_null(NOTHING).to_numpy()


def _all_rows(tables: Sequence[Table], layout: Layout) -> pl.DataFrame:
    parts = [answer_rows(table, layout, len(tables) > 1).with_columns(file=pl.lit(str(table.name))) for table in tables]
    if not any(map(len, parts)):
        raise InputError(Phrase("The table holds no answers.", "В таблице нет ответов."))
    rows = pl.concat(parts)
    rows = rows.with_columns(one_spelling(rows["rater"]))
    retried = pl.col("failed") & ~pl.col("failed").all().over("case", "rater")
    rows = rows.filter(~retried)
    if len(twice := rows.filter(pl.struct("case", "rater").is_duplicated() & ~pl.col("failed"))):
        case, rater = twice.select("case", "rater").row(0)
        problem = Phrase(
            "«{}» answers case «{}» more than once, in {}. Keep one answer, or give the other its own rater's name.",
            "У «{}» больше одного ответа на случай «{}»: {}. Оставьте один или дайте другому своё имя участника.",
        )
        raise InputError(problem.format(rater, case, ", ".join(twice.filter(case=case, rater=rater)["file"])))
    return rows


def _roles(raters: list[str], experts: Sequence[str], models: Sequence[str]) -> tuple[list[str], list[str]]:
    if not experts:
        raise InputError(
            Phrase("Name the experts among: {}.", "Назовите экспертов среди: {}.").format(", ".join(raters))
        )
    experts, models = (list(dict.fromkeys(find_rater(name, raters) for name in names)) for names in (experts, models))
    if both := set(experts) & set(models):
        problem = Phrase("«{}» cannot be both an expert and a model.", "«{}» не может быть и экспертом, и моделью.")
        raise InputError(problem.format(min(both)))
    return experts, models or sorted(set(raters) - set(experts), key=natural_order)


def _split_common(rows: pl.DataFrame, cases: Sequence[str], models: Sequence[str]) -> tuple[list[str], list[str]]:
    """The cases that every model was given, and the rest. A failed call or an empty list does not excuse a model."""
    common = set(cases).intersection(*(rows.filter(rater=model)["case"] for model in models))
    if not common:
        raise InputError(
            Phrase(
                "No case was given to every model. Choose fewer with --model.",
                "Нет случая, который получили все модели. Выберите меньше моделей через --model.",
            )
        )
    return [case for case in cases if case in common], [case for case in cases if case not in common]


def _check_case_ids(rows: pl.DataFrame, cases: Sequence[str], models: Sequence[str]) -> None:
    """A model with none of the experts' cases has its ids spelled another way; it has not missed them all."""
    strangers = rows.filter(pl.col("rater").is_in(models) & ~pl.col("case").is_in(cases).any().over("rater"))
    if len(strangers):
        problem = Phrase(
            "{}: «{}» has no case in common with the experts. Its ids are like «{}», theirs like «{}». "
            "Write them alike, or choose the models with --model.",
            "{}: у «{}» нет общих случаев с экспертами. Его идентификаторы имеют вид «{}», у экспертов — «{}». "
            "Запишите их одинаково или выберите модели через --model.",
        )
        raise InputError(problem.format(*strangers.select("file", "rater", "case").row(0), cases[0]))


def _check_size(cases: int, raters: int, settings: Settings) -> None:
    pairs, k = raters * (raters - 1) // 2, settings.k
    if not cases:
        raise InputError(Phrase("No expert has answered any case.", "Ни один эксперт не ответил ни на один случай."))
    if raters > MAX_RATERS or cases * pairs * k * k > MAX_COMPARISONS:
        problem = Phrase(
            "Too large a study: {:,} cases, {} raters, k = {}. The limits are {} raters and {:,} for "
            "cases × pairs of raters × k². Choose fewer models with --model, or a smaller k.",
            "Слишком большое исследование: случаев — {:,}, участников — {}, k = {}. Пределы: {} участников и {:,} для "
            "произведения случаи × пары участников × k². Выберите меньше моделей (--model) или меньшее k.",
        )
        raise InputError(problem.format(cases, raters, k, MAX_RATERS, MAX_COMPARISONS))
    if pairs * k * settings.resamples > MAX_DRAWS:
        problem = Phrase(
            "Too many draws: the limit is {:,} for pairs of raters ({:,}) × k × resamples. "
            "Lower --resamples or k, or choose fewer models with --model.",
            "Слишком большой бутстреп: предел — {:,} для произведения пары участников ({:,}) × k × выборки. "
            "Уменьшите --resamples или k либо выберите меньше моделей (--model).",
        )
        raise InputError(problem.format(MAX_DRAWS, pairs))
