"""The matcher for lists whose wording has been made uniform beforehand."""

import unicodedata
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray


def fold(text: str) -> str:
    """The text without differences of letter case, ё/е and white space. An «й» typed as two characters is «й»."""
    return " ".join(unicodedata.normalize("NFC", text).casefold().replace("ё", "е").split())


class ExactMatcher:
    name = "exact"

    def probabilities(self, pairs: Sequence[tuple[str, str]]) -> NDArray[np.float64]:
        folded = {text: fold(text) for text in {text for pair in pairs for text in pair}}
        return np.fromiter((folded[a] == folded[b] for a, b in pairs), np.float64, len(pairs))

    def unrecognised(self, diagnoses: Iterable[str]) -> list[str]:
        return []
