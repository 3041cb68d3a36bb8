"""The card of a trained matcher or of its student."""

from konsilium.language import Phrase
from konsilium.matching.trained.card import MatcherCard
from konsilium.provenance import Provenance
from konsilium.reports.document import Fields, Grid, Report, Section, Verdict

_HEADLINE = Phrase(
    "F1 is {:.3f} on the test pairs; for the {} it is {:.3f}.", "F1 на тестовых парах: {:.3f}; {}: {:.3f}."
)
_SIDE = Phrase("{:,}, of them the same: {:,}", "{:,}, из них совпадающих: {:,}")


def matcher_report(card: MatcherCard) -> Report:
    labels, split, (first, *_, saved) = card.labels, card.split, card.results
    scores = Grid(
        [Phrase("Matcher", "Сопоставитель"), "F1", Phrase("Accuracy", "Точность")],
        [[result.name, result.f1, result.accuracy] for result in card.results],
        note=Phrase("The last row is the saved matcher.", "Сохранён сопоставитель из последней строки."),
    )
    training, test = (_SIDE.format(len(side), sum(row.same for row in side)) for side in (split.training, split.test))
    data = Fields(
        [
            (Phrase("Votes", "Голосов"), labels.votes),
            (Phrase("Pairs with a unanimous vote", "Доля единогласных пар"), labels.unanimous),
            (Phrase("Krippendorff's alpha", "Альфа Криппендорфа"), labels.alpha),
            (Phrase("Training pairs", "Пар для обучения"), training),
            (Phrase("Test pairs", "Пар для теста"), test),
            (Phrase("Left out: a tie", "Исключено: голоса разделились поровну"), labels.ties),
            (Phrase("Left out: one wording twice", "Исключено: одинаковые формулировки"), labels.identical),
            (Phrase("Left out: between training and test", "Исключено: между обучением и тестом"), split.crossing),
        ]
    )
    mine, theirs = saved.f1.value or 0.0, first.f1.value or 0.0
    return Report(
        Phrase("A trained matcher", "Обученный сопоставитель"),
        Verdict(_HEADLINE.format(mine, first.name, theirs), "warning" if mine < theirs else "plain", card.notes),
        [
            Section(
                Phrase("Test, with no diagnosis seen in training", "Тест на диагнозах, которых не было в обучении"),
                [scores],
                in_terminal=True,
            ),
            Section(Phrase("Labels", "Разметка"), [data], in_terminal=True),
        ],
        Provenance(labels.inputs, card.settings),
    )
