"""A baseline classifier: fitted on the training split, with its threshold fixed on the validation split."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from numpy.typing import NDArray

from konsilium.accuracy.answers import Answers, Cases
from konsilium.accuracy.evaluation import Evaluation, evaluate_answers
from konsilium.accuracy.settings import Claims, Criterion, Settings
from konsilium.algorithms.model import FILE_NAME, FINGERPRINT_FILE, ModelFile, Term, write_model
from konsilium.algorithms.population import Limit
from konsilium.datasets.criteria import parse
from konsilium.datasets.description import FeatureSource
from konsilium.datasets.fitting import FOLDS, fit_terms
from konsilium.datasets.frozen import DEVELOPMENT, Dataset, open_dataset
from konsilium.datasets.leakage.fingerprint import write_fingerprint
from konsilium.datasets.passport import Passport
from konsilium.descriptions import validate_description
from konsilium.errors import InputError, suggest
from konsilium.language import Phrase

if TYPE_CHECKING:
    from konsilium.storage.database import DatabaseSource

CASES_PER_WEIGHT = 10
_OPPOSITE = {">=": "<", ">": "<=", "<=": ">", "<": ">=", "=": "!=", "!=": "=", "": "!="}
_NEEDS_SPLITS = Phrase(
    "{}: a model needs a yes or no outcome, and train and validation splits. Add [split] to the description.",
    "{}: для модели нужны исход «да/нет» и выборки train и validation. Добавьте [split] в описание.",
)
_TOO_FEW = Phrase(
    "{}: the «{}» split needs at least {} patients of each class.",
    "{}: в выборке «{}» нужно хотя бы по {} пациентов каждого класса.",
)
_UNUSABLE = Phrase(
    "The input «{}» is free text, or has no value in the training split. Name the inputs to use with --input.",
    "Признак «{}» — свободный текст или пуст в обучающей выборке. Перечислите нужные признаки в --input.",
)
_NO_THRESHOLD = Phrase(
    "No threshold meets the floors on the validation split. Lower them.",
    "На валидационной выборке ни один порог не даёт минимально приемлемых значений. Снизьте их.",
)
_OVERFITTING = Phrase(
    "The rarer class has {:,} training cases for {} weights. With fewer than {} for each, the weights are unstable.",
    "В меньшем классе {:,} обучающих случаев на {} весов. Если их меньше {} на каждый, веса неустойчивы.",
)
_UNREPRESENTATIVE = Phrase(
    "The sample is not representative, so the probabilities hold for its own prevalence. State target_prevalence.",
    "Выборка нерепрезентативна, поэтому вероятности верны лишь при её частоте состояния. Укажите target_prevalence.",
)


@dataclass(frozen=True, eq=False)
class TrainedModel:
    folder: Path
    model: ModelFile
    validation: Evaluation
    """On the cases where the threshold was chosen, so it flatters the model."""
    notes: tuple[Phrase, ...]

    def to_json(self) -> dict[str, object]:
        return {
            "folder": str(self.folder),
            **self.model.model_dump(mode="json", exclude_defaults=True),
            "validation": {name: each.to_json() for name, each in self.validation.algorithms[0].metrics.items()},
            "notes": list(map(str, self.notes)),
        }

    def _repr_html_(self) -> str:
        return self.validation._repr_html_()


def train_model(
    dataset: str | Path | Dataset,
    out: str | Path,
    *,
    name: str | None = None,
    title: str = "",
    inputs: Sequence[str] = (),
    criterion: Criterion = "youden",
    floors: Mapping[str, float] | None = None,
    db: "DatabaseSource | None" = None,
    seed: int = 0,
) -> TrainedModel:
    """Write the model and the fingerprint of what it saw into `out`, and register it in `db`."""
    dataset = dataset if isinstance(dataset, Dataset) else open_dataset(dataset)
    passport, out = dataset.passport, Path(out)
    claims = Claims(criterion=criterion, floors=floors or {}, prevalence=passport.target_prevalence)
    train, validation = _development_cases(dataset)
    for each in inputs or passport.inputs:
        if each not in passport.inputs:
            raise InputError(
                Phrase("No input «{}». {}", "Нет входного признака «{}». {}").format(
                    each, suggest(each, passport.inputs)
                )
            )
        if each not in passport.features or not train[each].count():
            raise InputError(_UNUSABLE.format(each))
    declared = [passport.features[each] for each in dict.fromkeys(inputs or passport.inputs)]
    intercept, terms = fit_terms(train, declared, passport.outcome, seed)
    positives, settings = int(train[passport.outcome].sum()), Settings(stage="creation", sampling=passport.sampling)
    if not settings.representative and (target := passport.target_prevalence):
        intercept += math.log(target / (1 - target) * (train.height - positives) / positives)
    population = list(_population(passport))
    limited = dict.fromkeys(limit.input for limit in population if passport.features[limit.input] not in declared)
    content = {
        "name": name or re.sub(r"[^\w.-]+", "-", passport.name).strip("-.")[:64],
        "title": title,
        "outcome": passport.definitions.get(passport.outcome, FeatureSource()).label or passport.outcome,
        "threshold": 0.5,
        "intercept": intercept,
        "terms": terms + [Term(input=replace(passport.features[each], required=False)) for each in limited],
        "population": population,
        "trained_on": {"dataset": passport.name, "sha256": dataset.sha256, "seed": seed, "criterion": criterion}
        | {split: passport.splits[split] for split in DEVELOPMENT},
    }
    model = validate_description(content, ModelFile, FILE_NAME)
    algorithm = model.algorithm()
    scores = np.array([algorithm.run(row).score for row in validation.iter_rows(named=True)], np.float64)
    answers = Answers(model.name, validation[passport.outcome].to_numpy(), scores, claims, np.isnan(scores))
    patients = validation["patient"].to_list() if "patient" in validation else None
    evaluation = evaluate_answers([answers], settings, Cases(patients=patients))
    if (threshold := evaluation.algorithms[0].threshold) is None:
        raise InputError(_NO_THRESHOLD)
    model = model.model_copy(update={"threshold": _shortened(threshold, scores)})
    write_model(model, out)
    write_fingerprint(dataset.open(*DEVELOPMENT), out / FINGERPRINT_FILE)
    if db:
        from konsilium.algorithms.registry import register_model

        register_model(out, db)
    rarer, weights = min(positives, train.height - positives), sum(max(1, len(each.choices) - 1) for each in declared)
    notes = [_OVERFITTING.format(rarer, weights, CASES_PER_WEIGHT)] * (rarer < CASES_PER_WEIGHT * weights)
    notes += [_UNREPRESENTATIVE] * (not settings.representative and not passport.target_prevalence)
    return TrainedModel(out, model, evaluation, tuple(notes))


def _development_cases(dataset: Dataset) -> list[pl.DataFrame]:
    passport = dataset.passport
    if passport.reference.task != "binary" or not passport.splits.keys() >= set(DEVELOPMENT):
        raise InputError(_NEEDS_SPLITS.format(dataset.folder))
    frames = [dataset.cases(split).frame for split in DEVELOPMENT]
    for split, frame, least in zip(DEVELOPMENT, frames, (FOLDS, 2), strict=True):
        patients = frame["patient" if "patient" in frame else "id"]
        if min(patients.filter(frame[passport.outcome] == side).n_unique() for side in (True, False)) < least:
            raise InputError(_TOO_FEW.format(dataset.folder, split, least))
    return frames


def _shortened(threshold: float, scores: NDArray[np.float64]) -> float:
    """With as few decimals, from three, as give the same answers on the validation split."""
    below = scores[scores < threshold].max(initial=0)
    shorter = (math.floor(threshold * 10**digits) / 10**digits for digits in range(3, 16))
    return next((each for each in shorter if below < each <= threshold), threshold)


def _population(passport: Passport) -> Iterator[Limit]:
    """The data set's criteria, as far as a limit on one input can say them."""
    for criterion, excluded in [
        *((each, False) for each in passport.include),
        *((each, True) for each in passport.exclude),
    ]:
        tests = parse(criterion)
        for test in tests if excluded or len(tests) == 1 else ():
            if (declared := passport.features.get(test.name)) is None or test.sign == "known":
                continue
            sign = _OPPOSITE[test.sign] if excluded != test.negated else test.sign or "="
            if declared.type == "binary":
                yield Limit(test.name, equals=test.operand(pl.Boolean()) == (sign == "="))
            elif declared.type == "category":
                chosen = [each for each in declared.choices if (each.lower() == test.value.lower()) == (sign == "=")]
                yield from [Limit(test.name, equals=each) for each in chosen if len(chosen) == 1]
            elif sign != "!=":
                value = float(test.value.replace(",", "."))
                low, high = (math.nextafter(value, side) if sign in "<>" else value for side in (math.inf, -math.inf))
                yield Limit(test.name, None if "<" in sign else low, None if ">" in sign else high)
