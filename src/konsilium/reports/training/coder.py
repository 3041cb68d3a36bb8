"""A coder's card."""

from konsilium.extraction.coder.training import CoderCard
from konsilium.language import Phrase
from konsilium.provenance import Provenance
from konsilium.reports.document import Grid, Report, Section, Verdict

_LEARNED = Phrase(
    "Learned from lines: {:,}; labels: {:,}; different codes: {:,}.",
    "Обучен на строках: {:,}; меток: {:,}; разных кодов: {:,}.",
)
_UNPLACED = Phrase(
    "Labels tied to no words, which taught nothing: {:,}. Give their start and end.",
    "Меток, не привязанных к словам и не учтённых: {:,}. Укажите для них start и end.",
)
_UNRANKED = Phrase(
    "Few wordings recur in these lines, so the labels are taken as they stand, and the vocabulary codes the rest.",
    "Формулировки в этих строках повторяются редко, поэтому метки приняты как есть, а остальное кодирует словарь.",
)


def coder_report(card: CoderCard) -> Report:
    details = [_UNPLACED.format(card.unplaced_labels)] * bool(card.unplaced_labels) + [_UNRANKED] * (not card.ranked)
    scores = Grid(
        ["", Phrase("F1, category", "F1, рубрика"), Phrase("F1, full code", "F1, полный код")],
        [
            [Phrase("Vocabulary alone", "Только словарь"), card.built_in.category_f1, card.built_in.code_f1],
            [Phrase("With the coder", "С кодировщиком"), card.trained.category_f1, card.trained.code_f1],
        ],
    )
    title = Phrase("Held-out lines: {:,}", "Отложенных строк: {:,}").format(card.test_lines)
    return Report(
        Phrase("A trained coder", "Обученный кодировщик"),
        Verdict(_LEARNED.format(card.lines, card.labels, card.codes), details=details),
        [Section(title, [scores], in_terminal=True)],
        Provenance({card.source: card.sha256}, {"vocabulary": card.vocabulary}),
    )
