"""A calibrated logistic regression, as terms in the inputs' own units."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from konsilium.algorithms.inputs import Input
from konsilium.algorithms.model import Term

FOLDS = 5
Vector = NDArray[np.float64]


def fit_terms(cases: pl.DataFrame, inputs: Sequence[Input], outcome: str, seed: int) -> tuple[float, list[Term]]:
    """The intercept and the terms. Platt's scaling is fitted on predictions for patients that each fold left out."""
    from sklearn.linear_model import LogisticRegression

    truth = cases[outcome].to_numpy()
    blocks = [_encoded(declared, cases[declared.name]) for declared in inputs]
    design = np.hstack(blocks)
    centre, spread = design.mean(axis=0), design.std(axis=0)
    spread[spread < 1e-12 * (1 + np.abs(centre))] = np.inf  # a constant column gets no weight
    scaled = (design - centre) / spread

    def fitted(rows: NDArray[np.bool_]) -> tuple[Vector, float]:
        model = LogisticRegression(max_iter=1000).fit(scaled[rows], truth[rows])
        return model.coef_[0], float(model.intercept_[0])

    folds, held_out = _folds(cases, outcome, seed), np.zeros(len(truth))
    for fold in range(FOLDS):
        held_out[folds == fold] = scaled[folds == fold] @ fitted(folds != fold)[0]
    weights, _ = fitted(folds >= 0)
    # A slope below zero would turn the model round, on the strength of noise.
    slope = max(float(LogisticRegression(C=100).fit(held_out[:, None], truth).coef_[0, 0]), 0.01)
    weights = slope * weights / spread
    intercept = _matching_intercept(design @ weights, float(truth.mean()))
    parts = np.split(weights, np.cumsum([block.shape[1] for block in blocks])[:-1])
    return intercept, [_term(each, cases[each.name], part) for each, part in zip(inputs, parts, strict=True)]


def _folds(cases: pl.DataFrame, outcome: str, seed: int) -> NDArray[np.int64]:
    """Patients are dealt round the folds, those with the outcome first, so that each fold has both classes."""
    patient = "patient" if "patient" in cases else "id"
    patients = cases.group_by(patient, maintain_order=True).agg(pl.col(outcome).any())
    order = np.lexsort((np.random.default_rng(seed).random(patients.height), patients[outcome].to_numpy()))
    return cases[patient].replace_strict(patients[patient][order], np.arange(patients.height) % FOLDS).to_numpy()


def _matching_intercept(log_odds: Vector, prevalence: float) -> float:
    """The intercept at which the mean probability is the prevalence, as maximum likelihood has it."""
    from scipy.optimize import brentq
    from scipy.special import expit

    return float(brentq(lambda b: expit(log_odds + b).mean() - prevalence, -log_odds.max() - 40, -log_odds.min() + 40))


def _encoded(declared: Input, cells: pl.Series) -> Vector:
    """A column for the value or for each choice, and a last one that marks a missing value."""
    if declared.choices:
        columns = [cells.eq_missing(choice) for choice in declared.choices]
    else:
        columns = [cells.cast(pl.Float64).fill_null(strategy="mean")]
    return np.column_stack([column.cast(pl.Float64).to_numpy() for column in [*columns, cells.is_null()]])


def _term(declared: Input, cells: pl.Series, weights: Vector) -> Term:
    """An input that the training split always had is required: the model knows nothing of cases without it."""
    declared, missing = replace(declared, required=not cells.has_nulls()), float(weights[-1])
    if declared.choices:
        by_choice = dict(zip(declared.choices, weights[:-1].tolist(), strict=True))
        return Term(input=declared, weights=by_choice, missing=None if declared.required else missing)
    missing += float(weights[0] * cells.drop_nulls().cast(pl.Float64).to_numpy().mean())
    return Term(input=declared, weight=float(weights[0]), missing=None if declared.required else missing)
