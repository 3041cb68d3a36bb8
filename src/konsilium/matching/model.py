"""A logistic model whose weights can be read, and so can explain each answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class LogisticModel:
    intercept: float
    weights: Mapping[str, float]
    """By feature, in the order of the matrix's columns."""

    @classmethod
    def fit(
        cls,
        matrix: Floats,
        same: Sequence[bool],
        signs: Mapping[str, int],
        importance: Floats | None = None,
        penalty: float = 0.05,
    ) -> Self:
        """`signs` names the columns, and holds each weight at or above zero (1), at or below (-1), or neither (0)."""
        from scipy.optimize import minimize
        from scipy.special import expit

        truth = np.asarray(same, np.float64)
        counts = np.ones(len(truth)) if importance is None else importance

        def loss(theta: Floats) -> tuple[float, Floats]:
            logits = theta[0] + matrix @ theta[1:]
            errors = counts * (expit(logits) - truth)
            value = counts @ (np.logaddexp(0, logits) - truth * logits) + penalty * theta[1:] @ theta[1:] / 2
            return value, np.r_[errors.sum(), errors @ matrix + penalty * theta[1:]]

        bounds = [(None, None), *((0 if sign > 0 else None, 0 if sign < 0 else None) for sign in signs.values())]
        fitted = minimize(
            loss, np.zeros(len(bounds)), jac=True, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-13}
        ).x
        intercept, *weights = (round(float(value), 3) + 0.0 for value in fitted)
        return cls(intercept, dict(zip(signs, weights, strict=True)))

    def contributions(self, matrix: Floats) -> Floats:
        """What each feature adds to each pair's log-odds."""
        weights: Floats = np.array(list(self.weights.values()))
        return matrix * weights

    def probabilities(self, matrix: Floats) -> Floats:
        return np.asarray(np.exp(-np.logaddexp(0, -self.intercept - self.contributions(matrix).sum(axis=1))))

    def to_json(self) -> dict[str, Any]:
        return {"intercept": self.intercept, "weights": dict(self.weights)}

    @classmethod
    def from_json(cls, content: Mapping[str, Any]) -> Self:
        return cls(float(content["intercept"]), {name: float(value) for name, value in content["weights"].items()})
