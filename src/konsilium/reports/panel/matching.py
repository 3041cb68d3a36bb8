"""The sections on how diagnoses were matched, and on what people could still change."""

from konsilium.language import Phrase, join_phrases
from konsilium.panel.results import PanelResult
from konsilium.reports.document import Block, Cell, Grid, Paragraph, Section
from konsilium.reports.panel.words import CASES, MODEL, score_cells, score_names, some_of

_SHOWN = 15


def summary(result: PanelResult) -> Section:
    found = result.matching
    sentences = [
        Phrase(
            "Matcher: {}. Distinct diagnoses: {:,}, not recognised: {:,}. Pairs compared: {:,}, doubtful: {:,}.",
            "Сопоставитель: {}. Разных диагнозов: {:,}, из них не распознано: {:,}. "
            "Сравнено пар: {:,}, сомнительных: {:,}.",
        ).format(found.matcher, found.diagnoses, len(found.unrecognised), found.pairs, len(found.doubtful))
    ]
    if found.judged:
        judged = Phrase(
            "Pairs judged by people: {:,}, against the matcher: {:,}.",
            "Пар, размеченных людьми: {:,}, вопреки сопоставителю: {:,}.",
        )
        sentences.append(judged.format(found.judged, found.overruled))
    blocks: list[Block] = [Paragraph(join_phrases(" ", [*sentences]))]
    if found.doubtful and result.models:
        blocks.append(_each_way(result))
    return Section(Phrase("Matching of diagnoses", "Сопоставление диагнозов"), blocks, in_terminal=True)


def details(result: PanelResult) -> Section:
    found = result.matching
    blocks: list[Block] = []
    if shown := found.doubtful[:_SHOWN]:
        header = [
            Phrase("Diagnosis", "Диагноз"),
            Phrase("Compared with", "С чем сравнивается"),
            Phrase("Chance of same", "Вероятность совпадения"),
            CASES,
            Phrase("Effect", "Влияние"),
            MODEL,
        ]
        rows: list[list[Cell]] = [[p.a, p.b, p.probability, p.cases, p.effect, p.model] for p in shown]
        caption = Phrase(
            "Doubtful pairs, those that could move a verdict first", "Сомнительные пары, важные для вывода — первыми"
        )
        note = Phrase(
            "Effect: the change in the model's RPAD or RRAD if this pair alone were decided the other way. {}",
            "Влияние — изменение RPAD или RRAD модели, если одну эту пару решить иначе. {}",
        )
        blocks.append(Grid(header, rows, caption, note.format(some_of(shown, found.doubtful, "--doubtful"))))
    if unknown := found.unrecognised[:_SHOWN]:
        caption = Phrase(
            "Not recognised, and compared by wording only", "Не распознаны и сравнивались только по написанию"
        )
        note = Phrase("Add them with --vocabulary. {}", "Их можно добавить через --vocabulary. {}")
        header = [Phrase("Diagnosis", "Диагноз")]
        blocks.append(
            Grid(
                header,
                [[text] for text in unknown],
                caption,
                note.format(some_of(unknown, found.unrecognised, "--json")),
            )
        )
    return Section(Phrase("What the matcher is unsure of", "В чём сопоставитель не уверен"), blocks)


def _each_way(result: PanelResult) -> Grid:
    ways = [Phrase("{}, all same", "{}, все совпали"), Phrase("{}, all different", "{}, все различны")]
    rows: list[list[Cell]] = [
        [model.name, *score_cells(model.doubtful.as_same), *score_cells(model.doubtful.as_different)]
        for model in result.models
        if model.doubtful
    ]
    caption = Phrase("With all doubtful pairs counted each way", "Если все сомнительные пары решить в одну сторону")
    note = Phrase(
        "--doubtful FILE writes the pairs for people to judge; --judgements FILE takes their votes.",
        "--doubtful ФАЙЛ выгружает пары для разметки, --judgements ФАЙЛ учитывает голоса.",
    )
    return Grid([MODEL, *(way.format(name) for way in ways for name in score_names(result.k))], rows, caption, note)
