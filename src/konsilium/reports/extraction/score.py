"""The report of the extractor's score on a user's labels."""

from konsilium.extraction.scoring import ExtractionScore, FeatureScore
from konsilium.language import Phrase
from konsilium.reports.document import Bullets, Cell, Grid, Paragraph, Report, Section, Verdict

_MOST_MISTAKES = 500
_FEATURE = Phrase("Feature", "Признак")
_EXTRA, _MISSED = Phrase("Extra", "Лишних"), Phrase("Missed", "Пропущено")
_HEADER = [
    _FEATURE,
    Phrase("Right", "Верно"),
    _EXTRA,
    _MISSED,
    Phrase("Precision", "Точность"),
    Phrase("Recall", "Полнота"),
    "F1",
]
_METHOD = Phrase(
    "In each note, the distinct values of a feature are compared with its labels; numbers to two decimals. "
    "Only what the text says of the patient counts. The intervals take notes, not values, as independent.",
    "В каждой записи различные значения признака сравниваются с разметкой; числа — до двух знаков после запятой. "
    "Учитывается только то, что текст говорит о пациенте. В интервалах независимыми считаются записи, а не значения.",
)


def score_report(score: ExtractionScore) -> Report:
    f1 = score.overall.f1
    headline = (
        Phrase("Nothing was labelled or found", "Ничего не размечено и не найдено")
        if f1.value is None
        else Phrase("F1 {:.3f} ({:.3f}–{:.3f}); notes: {}", "F1 {:.3f} ({:.3f}–{:.3f}); записей: {}").format(
            f1.value, f1.low, f1.high, score.notes
        )
    )
    details = []
    if score.unlabelled:
        unscored = Phrase(
            "Features found but not labelled, and so not scored: {}.",
            "Признаков, найденных, но не размеченных и потому не оценённых: {}.",
        )
        details.append(unscored.format(len(score.unlabelled)))
    rows = [_row(Phrase("All", "Все"), score.overall), *(_row(each.feature, each) for each in score.features)]
    sections = [Section(Phrase("By feature", "По признакам"), [Grid(_HEADER, rows), Paragraph(_METHOD)], True)]
    if score.errors:
        title = Phrase(
            "Records not read; their labels count as missed", "Непрочитанные записи; их разметка считается пропущенной"
        )
        sections.append(Section(title, [Bullets(score.errors[:_MOST_MISTAKES])], True))
    if score.mistakes:
        mistakes = [
            [mistake.id, mistake.feature, _listed(mistake.extra), _listed(mistake.missed)]
            for mistake in score.mistakes[:_MOST_MISTAKES]
        ]
        note = Phrase("Shown: {} of {}.", "Показано: {} из {}.").format(len(mistakes), len(score.mistakes))
        grid = Grid([Phrase("Note", "Запись"), _FEATURE, Phrase("Extra", "Лишнее"), _MISSED], mistakes, note=note)
        sections.append(Section(Phrase("Mistakes", "Ошибки"), [grid]))
    title = Phrase("Extraction against labels", "Сверка извлечения с разметкой")
    return Report(title, Verdict(headline, "warning" if score.errors else "plain", details), sections, score.provenance)


def _row(name: str, score: FeatureScore) -> list[Cell]:
    return [name, score.right, score.extra, score.missed, score.precision, score.recall, score.f1]


def _listed(values: list[float | str]) -> str:
    return "; ".join(f"{value:g}" if isinstance(value, float) else value for value in values)
