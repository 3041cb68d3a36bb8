"""What a data set is made of: prevalence, missing values, kinds of case and regions."""

from collections.abc import Iterator, Mapping

import polars as pl

from konsilium.algorithms.inputs import Input
from konsilium.datasets.frozen import Dataset, OpenedCases
from konsilium.language import Phrase, join_phrases
from konsilium.reports.datasets.flow_chart import SPLIT_NAMES
from konsilium.reports.datasets.size import POSITIVES
from konsilium.reports.document import Block, Cell, Grid, Marked, Paragraph
from konsilium.reports.readings import shown_reading
from konsilium.stats.proportions import proportion

CASES, PATIENTS = Phrase("Cases", "Случаев"), Phrase("Patients", "Пациентов")
_SHARE = Phrase("Share, %", "Доля, %")
_LISTED = 25
_KINDS = {
    "simple": Phrase("simple", "простые"),
    "atypical": Phrase("atypical", "«стёртые»"),
    "comorbid": Phrase("comorbid", "коморбидные"),
    "atypical and comorbid": Phrase("atypical and comorbid", "«стёртые» и коморбидные"),
}


def prevalence(dataset: Dataset) -> Grid:
    """By split, against the target population."""
    passport = dataset.passport
    target, is_binary = passport.target_prevalence, passport.reference.task == "binary"
    parts = {SPLIT_NAMES[split]: dataset.cases(split).frame for split in passport.splits}
    rows: list[list[Cell]] = []
    differs = False
    for name, cases in (parts | {Phrase("All", "Весь набор"): dataset.frame}).items():
        rows.append([name, cases.height, cases["patient" if "patient" in cases else "id"].n_unique()])
        if is_binary:
            positives = int(cases[passport.outcome].sum())
            share = proportion(positives, cases.height)
            outside = target is not None and not (share.low or 0) <= target <= (share.high or 1)
            rows[-1] += [positives, Marked(share, "warning" if outside else "plain")]
            differs |= outside
    header = [Phrase("Split", "Выборка"), CASES, PATIENTS]
    if not is_binary:
        return Grid(header, rows)
    note = Phrase(
        "The target population's prevalence is not stated.", "Частота состояния в целевой популяции не указана."
    )
    if target:
        rows.append([Phrase("Target population", "Целевая популяция"), None, None, None, target])
        note = Phrase(
            "A marked interval leaves out the target population's prevalence: correct PPV and NPV for it.",
            "Выделенный интервал не содержит частоту в целевой популяции: ПЦПР и ПЦОР требуют поправки.",
        )
    header += [POSITIVES, Phrase("Prevalence", "Частота состояния")]
    return Grid(header, rows, note=note if differs or not target else "")


def composition(opened: OpenedCases) -> Iterator[Block]:
    assert opened.dataset
    passport, cases = opened.dataset.passport, opened.table.frame
    rows: list[list[Cell]] = []
    for name in passport.inputs:
        declared, cells = passport.features.get(name), cases[name]
        label = input_title(declared) if declared else name
        values = _summary(cells) if declared else Phrase("text", "текст")
        rows.append([label, values, cells.null_count(), 100 * cells.null_count() / cases.height])
    header = [Phrase("Input", "Входной признак"), Phrase("Values", "Значения"), Phrase("Missing", "Пропусков"), _SHARE]
    note = Phrase("For a number: the median and the range.", "Для чисел указаны медиана и размах.")
    yield Grid(header, rows, note=note, digits=1)
    if passport.reference.task == "diagnosis":
        yield _shares(Phrase("Diagnosis", "Диагноз"), opened.counts(passport.outcome), cases.height)
    if mix := opened.mix():
        kinds: dict[str, int] = {_KINDS.get(kind, kind): count for kind, count in mix.items()}
        yield _shares(Phrase("Kind of case (6.2.8)", "Вид случая (6.2.8)"), kinds, cases.height)
    else:
        yield Paragraph(
            Phrase("The kinds of case (6.2.8) are not recorded.", "Виды случаев (6.2.8) не указаны."), "warning"
        )
    for column, title in (("region", Phrase("Region (6.2.9)", "Регион (6.2.9)")), ("site", Phrase("Site", "Клиника"))):
        if counts := opened.counts(column):
            yield _shares(title, counts, cases.height)


def input_title(declared: Input) -> Phrase:
    from konsilium.reports.extraction.titles import unit_title

    named = Phrase("{} ({})", "{} ({})").format(declared.label, declared.name) if declared.label else declared.name
    return join_phrases(", ", [named, unit_title(declared.unit)] if declared.unit else [named])


def _summary(cells: pl.Series) -> str:
    if not cells.count():
        return "—"
    if cells.dtype == pl.Boolean:
        return Phrase("yes: {:.0%}", "да: {:.0%}").format(cells.mean())
    if cells.dtype == pl.Float64:
        return Phrase("{:.4g} ({:.4g}–{:.4g})", "{:.4g} ({:.4g}–{:.4g})").format(
            cells.median(), cells.min(), cells.max()
        )
    counts = cells.drop_nulls().alias("value").value_counts().sort("count", "value", descending=[True, False])
    share = Phrase("{}: {:.0%}", "{}: {:.0%}")
    listed = [share.format(shown_reading(value), count / cells.count()) for value, count in counts.head(5).iter_rows()]
    return join_phrases(", ", [*listed, *["…"] * (counts.height > 5)])


def _shares(title: Phrase, counts: Mapping[str, int], total: int) -> Grid:
    pairs = list(counts.items())
    others, blank = sum(count for _, count in pairs[_LISTED:]), total - sum(counts.values())
    rest = [(Phrase("others", "прочие"), others), (Phrase("not recorded", "не указано"), blank)]
    rows: list[list[Cell]] = [[name, count, 100 * count / total] for name, count in [*pairs[:_LISTED], *rest] if count]
    return Grid([title, CASES, _SHARE], rows, digits=1)
