"""How likely each candidate is: by small networks where the labels can teach them, and otherwise by a fixed order."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from konsilium.extraction.coder.evidence import Candidate, Matrix

LIKELY = 0.3
"""A place with no candidate as likely as this gets no code."""

_NETWORKS, _HIDDEN = 4, 48
_STEPS, _BATCH, _RATE, _DECAY = 1000, 512, 0.012, 0.4
_UNTHREADED_ROWS = 32  # for more, BLAS starts threads, which on a busy machine cost many times the work
_ALIKE = 0.7


@dataclass(frozen=True)
class Ranker:
    """Networks with one hidden layer, stacked along the first axis. A rank is the mean of all their outputs."""

    hidden: Matrix
    hidden_bias: Matrix
    output: Matrix
    output_bias: Matrix

    @classmethod
    def fit(cls, matrix: Matrix, answers: Matrix, seed: int) -> Self:
        """AdamW at a falling rate, on answers from 0 to 1. scikit-learn's networks offer none of the three."""
        draw = np.random.default_rng(abs(seed))
        mean, spread = matrix.mean(axis=0), matrix.std(axis=0) + np.float32(0.01)
        scaled, inputs, outputs = (matrix - mean) / spread, matrix.shape[1], answers.shape[1]
        weights = [
            draw.standard_normal((_NETWORKS, inputs, _HIDDEN), np.float32) * 0.7 / inputs**0.5,
            np.zeros((_NETWORKS, 1, _HIDDEN), np.float32),
            draw.standard_normal((_NETWORKS, _HIDDEN, outputs), np.float32) * 0.1,
            np.full((_NETWORKS, 1, outputs), -1, np.float32),
        ]
        moments = [(np.zeros_like(weight), np.zeros_like(weight)) for weight in weights]
        ranker = cls(*weights)
        for step in range(1, _STEPS):
            batch, rate = draw.integers(len(matrix), size=(_NETWORKS, _BATCH)), _RATE * (1 - step / _STEPS)
            gradients = ranker.gradients(scaled[batch], answers[batch])
            for weight, gradient, (first, second) in zip(weights, gradients, moments, strict=True):
                first += 0.1 * (gradient - first)
                second += 0.01 * (gradient**2 - second)
                weight -= rate * (_DECAY * weight + first / (np.sqrt(second / (1 - 0.99**step)) + 1e-8))
        hidden = ranker.hidden / spread[:, None]
        return replace(ranker, hidden=hidden, hidden_bias=ranker.hidden_bias - mean[None] @ hidden)

    def layers(self, rows: Matrix) -> tuple[Matrix, Matrix]:
        active = np.maximum(rows @ self.hidden + self.hidden_bias, 0)
        return active, (1 + np.tanh((active @ self.output + self.output_bias) / 2)) / 2

    def gradients(self, rows: Matrix, answers: Matrix) -> tuple[Matrix, ...]:
        """Of the summed cross-entropy, for each field in turn."""
        active, said = self.layers(rows)
        error = said - answers
        passed_back = (error @ self.output.mT) * (active > 0)
        return rows.mT @ passed_back, passed_back.sum(1, keepdims=True), active.mT @ error, error.sum(1, keepdims=True)

    def __call__(self, matrix: Matrix) -> list[float]:
        pieces = (matrix[at : at + _UNTHREADED_ROWS] for at in range(0, len(matrix), _UNTHREADED_ROWS))
        return [rank for piece in pieces for rank in self.layers(piece)[1].mean(axis=(0, 2)).tolist()]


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
