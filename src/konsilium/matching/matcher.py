"""What every matcher of diagnoses offers."""

from collections.abc import Iterable, Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

SAME_AT = 0.5
"""Two diagnoses are the same at this probability and above."""


class Matcher(Protocol):
    name: str
    """With its version or hash, for provenance."""

    def probabilities(self, pairs: Sequence[tuple[str, str]]) -> NDArray[np.float64]:
        """For each pair, the probability that both name the same diagnosis. The order within a pair does not matter."""

    def unrecognised(self, diagnoses: Iterable[str]) -> list[str]:
        """The distinct diagnoses that can be compared only by their wording."""
