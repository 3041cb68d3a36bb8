"""How likely each candidate is: by small networks where the labels can teach them, and otherwise by a fixed order."""

import warnings
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from konsilium.extraction.coder.evidence import Candidate, Matrix

LIKELY = 0.3
"""A place with no candidate as likely as this gets no code."""

_NETWORKS, _HIDDEN, _BATCH, _STEPS = 8, 16, 512, 500
_CODE_AND_CATEGORY = np.array([0.5, 0.5], np.float32)
_ALIKE = 0.7


@dataclass(frozen=True)
class Ranker:
    """Networks with one hidden layer, side by side. Each tells whether the code is right, and its category."""

    hidden: Matrix
    hidden_bias: Matrix
    output: Matrix
    output_bias: Matrix

    @classmethod
    def fit(cls, matrix: Matrix, right: NDArray[np.bool_], seed: int) -> Self:
        from scipy.linalg import block_diag
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.neural_network import MLPClassifier

        mean, spread = matrix.mean(axis=0), matrix.std(axis=0) + np.float32(0.01)
        scaled, batch = (matrix - mean) / spread, min(_BATCH, len(matrix))
        passes = -(-_STEPS * batch // len(matrix))
        with warnings.catch_warnings():
            warnings.simplefilter(
                "ignore", ConvergenceWarning
            )  # stopping early keeps it from learning the labels' noise
            networks = [
                MLPClassifier(
                    (_HIDDEN,),
                    alpha=0.3,
                    batch_size=batch,
                    learning_rate_init=0.004,
                    max_iter=passes,
                    random_state=seed + number,
                ).fit(scaled, right)
                for number in range(_NETWORKS)
            ]
        hidden = np.hstack([network.coefs_[0] for network in networks]) / spread[:, None]
        biases = [np.concatenate([network.intercepts_[layer] for network in networks]) for layer in (0, 1)]
        output = np.asarray(block_diag(*(network.coefs_[1] for network in networks)), np.float32)
        return cls(hidden, biases[0] - mean @ hidden, output, biases[1])

    def __call__(self, matrix: Matrix) -> list[float]:
        logits = np.maximum(matrix @ self.hidden + self.hidden_bias, 0) @ self.output + self.output_bias
        probabilities = (1 + np.tanh(logits / 2)) / 2
        scores: list[float] = (probabilities.reshape(len(matrix), -1, 2).mean(axis=1) @ _CODE_AND_CATEGORY).tolist()
        return scores


def fixed_rank(candidate: Candidate) -> float:
    """A labelled wording, then the labels of the same concept, then the vocabulary, then a wording spelt alike."""
    site, code = candidate
    tallies, similarity = site.tallies, site.votes[0].closest.get(code, 0)
    if site.cover < 1:
        return 0
    if code in tallies.labelled.codes and tallies.occurring.share(code) >= 1 / 3:
        return 0.8 + 0.2 * tallies.labelled.share(code)
    if site.mention and site.span == site.inside[0]:
        return 0.6 + 0.2 * share if (share := tallies.concept.share(code)) > 0.5 else 0.5 * (code == site.mention.code)
    return 0.45 * similarity if similarity >= _ALIKE and not site.mention else 0
