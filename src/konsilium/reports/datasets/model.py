"""A trained model: its weights, and how it did on the validation split."""

from collections.abc import Iterator

from konsilium.accuracy.names import METRIC_NAMES
from konsilium.algorithms.model import Term
from konsilium.datasets.training import TrainedModel
from konsilium.language import Phrase, join_phrases
from konsilium.provenance import Provenance
from konsilium.reports.datasets.composition import input_title
from konsilium.reports.document import Block, Cell, Grid, Paragraph, Report, Section, Verdict
from konsilium.reports.readings import shown_reading

_SHOWN = ("auc", "sensitivity", "specificity", "ppv", "npv")
_FLATTERING = Phrase(
    "The threshold was chosen on these cases, so they flatter the model. Judge it by a trial on the test split.",
    "Порог выбран на этих же случаях, поэтому оценки завышены. Судите о модели по испытанию на тестовой выборке.",
)


def model_report(trained: TrainedModel) -> Report:
    model, result = trained.model, trained.validation.algorithms[0]
    headline = Phrase(
        "The model «{}» is in the folder «{}». Its threshold is {:.3f}.",
        "Модель «{}» записана в папку «{}». Её порог — {:.3f}.",
    ).format(model.name, trained.folder.name, model.threshold)
    metrics = Grid(
        [Phrase("Metric", "Метрика"), Phrase("Value", "Значение")],
        [[METRIC_NAMES[key], result.metrics[key]] for key in _SHOWN],
        note=_FLATTERING,
    )
    rows: list[list[Cell]] = [
        [Phrase("Intercept", "Свободный член"), model.intercept],
        *(row for term in model.terms for row in _rows(term)),
    ]
    weights: list[Block] = [Grid([Phrase("Input", "Признак"), Phrase("Log-odds per unit", "Логит на единицу")], rows)]
    if conditions := model.algorithm().conditions:
        population = Phrase("It answers only for: {}.", "Модель отвечает только при условиях: {}.")
        weights.append(Paragraph(population.format(join_phrases("; ", list(conditions)))))
    return Report(
        model.title or Phrase("Baseline model: {}", "Базовая модель: {}").format(model.name),
        Verdict(headline, details=trained.notes),
        [
            Section(Phrase("On the validation split", "На валидационной выборке"), [metrics], in_terminal=True),
            Section(Phrase("Calibrated logistic regression", "Калиброванная логистическая регрессия"), weights, True),
        ],
        Provenance(
            {str(model.trained_on["dataset"]): str(model.trained_on["sha256"])},
            {key: value for key, value in model.trained_on.items() if key not in ("dataset", "sha256")},
        ),
    )


def _rows(term: Term) -> Iterator[list[Cell]]:
    label = input_title(term.input)
    for choice, weight in term.weights.items():
        yield [Phrase("{} = {}", "{} = {}").format(label, shown_reading(choice)), weight]
    if term.weight:
        yield [label, term.weight]
    if term.missing is not None:
        yield [Phrase("{}: no value", "{}: нет значения").format(label), term.missing]
