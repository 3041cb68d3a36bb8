"""The two kinds of trained matcher."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from konsilium.matching.builtin import BuiltinMatcher
from konsilium.matching.exact import fold
from konsilium.matching.model import Floats, LogisticModel
from konsilium.matching.signals import FEATURES
from konsilium.matching.trained.labels import Pair
from konsilium.matching.trained.signals import Signal

_PAIRS_AT_ONCE = 50_000


@dataclass
class TrainedMatcher:
    name: str
    judge: Callable[[Sequence[Pair]], Floats]
    builtin: BuiltinMatcher | None = None
    """A student has no vocabulary."""

    def probabilities(self, pairs: Sequence[Pair]) -> Floats:
        """Each pair is judged once, with its sides in order, which makes any judge symmetric."""
        distinct = list(dict.fromkeys(in_order(pair) for pair in pairs if fold(pair[0]) != fold(pair[1])))
        judged: dict[Pair, float] = {}
        for at in range(0, len(distinct), _PAIRS_AT_ONCE):
            batch = distinct[at : at + _PAIRS_AT_ONCE]
            judged.update(zip(batch, self.judge(batch).tolist(), strict=True))
        return np.array([judged.get(in_order(pair), 1.0) for pair in pairs])

    def unrecognised(self, diagnoses: Iterable[str]) -> list[str]:
        return self.builtin.unrecognised(diagnoses) if self.builtin else []


@dataclass(frozen=True)
class Ensemble:
    builtin: BuiltinMatcher
    signals: Sequence[Signal]
    model: LogisticModel

    def __call__(self, pairs: Sequence[Pair]) -> Floats:
        """Weights go by name, so a folder still opens after the built-in features have changed."""
        columns = dict(zip(FEATURES, self.builtin.features(pairs).T, strict=True))
        for signal in self.signals:
            columns.update(zip(signal.columns, signal(pairs).T, strict=True))
        absent = np.zeros(len(pairs))
        return self.model.probabilities(np.column_stack([columns.get(name, absent) for name in self.model.weights]))


def in_order(pair: Pair) -> Pair:
    return (pair[1], pair[0]) if pair[1] < pair[0] else pair
