"""The sections on the raters: their agreement in pairs, their lists, and the cases of no agreement."""

from konsilium.language import Phrase
from konsilium.panel.results import PanelResult, Spread
from konsilium.panel.settings import METRICS
from konsilium.reports.document import Block, Cell, Grid, Marked, Paragraph, Section
from konsilium.reports.panel import plots
from konsilium.reports.panel.words import CASES, MODEL, RATER, some_of

_LONE_CASES_SHOWN = 10


def agreement(result: PanelResult) -> Section:
    k, experts = result.k, {expert.name for expert in result.experts}
    pairs = [pair for pair in result.pairs if pair.k == k and pair.b in experts]
    blocks: list[Block] = []
    if any(pair.cases for pair in pairs):
        blocks += [plots.agreement_map(result, metric) for metric in METRICS]
    if result.models and any(pair.cases for pair in pairs if pair.a in experts):
        blocks.append(plots.histograms(result))
    variances: list[list[Cell]] = [
        [_group_name(spread), spread.pairs, spread.precision, spread.recall]
        for spread in result.spreads
        if spread.k == k and spread.pairs > 1
    ]
    if variances:
        caption = Phrase("Unbiased variance of the pairs' agreement", "Несмещённая дисперсия попарного согласия")
        header = [Phrase("Pairs", "Пары"), Phrase("Number", "Число"), f"P@{k}", f"R@{k}"]
        blocks.append(Grid(header, variances, caption, digits=6))
    caption = Phrase("Agreement with each expert", "Согласие с каждым экспертом")
    note = Phrase("P@k is divided by k², as in the article.", "P@k делится на k², как в статье.")
    rows: list[list[Cell]] = [[pair.a, pair.b, pair.cases, pair.precision, pair.recall] for pair in pairs]
    blocks.append(Grid([RATER, Phrase("With", "С кем"), CASES, f"P@{k}", f"R@{k}"], rows, caption, note))
    return Section(Phrase("Agreement in pairs", "Попарное согласие"), blocks)


def list_lengths(result: PanelResult) -> Section:
    header = [
        RATER,
        Phrase("Answered", "Ответов"),
        Phrase("Coverage", "Охват"),
        Phrase("Empty", "Пустых"),
        Phrase("Failed calls", "Сбоев"),
        Phrase("Mean length", "Средняя длина"),
        Phrase("Within the top {}", "В первых {}").format(result.k),
    ]
    rows: list[list[Cell]] = [
        [
            rater.name,
            rater.lists.answered,
            rater.lists.coverage,
            rater.lists.empty,
            Marked(rater.lists.failed, "warning" if rater.lists.failed else "plain"),
            rater.lists.mean_length,
            rater.lists.mean_length_scored,
        ]
        for rater in (*result.models, *result.experts)
    ]
    return Section(Phrase("Lists", "Списки диагнозов"), [Grid(header, rows, digits=2)], in_terminal=True)


def unshared(result: PanelResult) -> Section:
    raters = (*result.models, *result.experts)
    ranks = range(result.k)
    grids = [
        Grid(
            [RATER, *(Phrase("Rank {}", "Ранг {}").format(rank + 1) for rank in ranks[start : start + 5])],
            [[rater.name, *rater.lists.unshared[start : start + 5]] for rater in raters],
            digits=2,
        )
        for start in ranks[::5]
    ]
    about = Phrase(
        "The share of a rater's diagnoses, by rank, that stand in no other expert's top {}.",
        "Доля диагнозов участника, по рангам, которых нет среди первых {} ни у одного другого эксперта.",
    )
    title = Phrase("Diagnoses that no other expert named", "Диагнозы, которых не назвал никто из экспертов")
    return Section(title, [Paragraph(about.format(result.k)), *grids])


def lone_cases(result: PanelResult) -> Section:
    """Each model's count, and a few cases to read."""
    counts: list[list[Cell]] = [[model.name, len(model.lone_cases)] for model in result.models]
    blocks = [Grid([MODEL, Phrase("Cases, of {:,}", "Случаев из {:,}").format(result.cases)], counts)]
    each = max(_LONE_CASES_SHOWN // len(result.models), 1)
    rows = [
        [model.name, lone.case, "; ".join(lone.diagnoses), "; ".join(lone.named_by_experts)]
        for model in result.models
        for lone in model.lone_cases[:each]
    ]
    if rows:
        header = [MODEL, Phrase("Case", "Случай"), Phrase("Its answer", "Ответ модели"), Phrase("Experts", "Эксперты")]
        everything = [lone for model in result.models for lone in model.lone_cases]
        blocks.append(Grid(header, rows, note=some_of(rows, everything, "--lone-cases")))
    return Section(
        Phrase("Cases where a model agrees with nobody", "Случаи, где ответ модели не совпал ни с одним экспертом"),
        blocks,
    )


def _group_name(spread: Spread) -> Phrase:
    if spread.model is not None:
        return Phrase("{} and the experts", "{} и эксперты").format(spread.model)
    if spread.among == "experts":
        return Phrase("Among the experts", "Эксперты между собой")
    return Phrase("Among the models", "Модели между собой")
