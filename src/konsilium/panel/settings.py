"""What the user chooses about a panel study."""

from dataclasses import dataclass
from typing import Literal, get_args

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.stats.confidence import check_confidence

Overlap = Literal["one-to-one", "pairs"]
Metric = Literal["precision", "recall"]
METRICS: tuple[Metric, ...] = get_args(Metric)

STRICT = 1.0
"""The hardness of the headline verdict."""
LENIENT = 0.0
"""The hardness of the article's "fit to join the panel"."""

MAX_K = 20
RESAMPLES = range(500, 20_001)


@dataclass(frozen=True)
class Settings:
    k: int
    hardness: tuple[float, ...]
    overlap: Overlap
    confidence: float
    resamples: int
    seed: int

    def __post_init__(self) -> None:
        check_confidence(self.confidence)
        for name, value, low, high in [
            ("k", self.k, 1, MAX_K),
            ("resamples", self.resamples, RESAMPLES[0], RESAMPLES[-1]),
            *(("hardness", hardness, 0, 1) for hardness in self.hardness),
        ]:
            if not low <= value <= high:
                raise InputError(
                    Phrase(
                        "`{}` must be from {} to {}, not {}.", "Значение `{}` должно быть от {} до {}, а не {}."
                    ).format(name, low, high, value)
                )
        if self.overlap not in get_args(Overlap):
            raise InputError(
                Phrase("`overlap` is one-to-one or pairs.", "Значение `overlap` — это one-to-one или pairs.")
            )

    @property
    def depths(self) -> range:
        return range(1, self.k + 1)
