"""The wordings that are spelt most like a given one."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from konsilium.extraction.coder.lines import Wording
from konsilium.text.memo import Memo

NEAREST = 12
_LEAST_SIMILARITY = 0.25


def _word_grams(word: str) -> list[str]:
    padded = f" {word} "
    return [padded, *(padded[at : at + 3] for at in range(len(word)))]


_grams = Memo(_word_grams)


class Neighbours:
    """Cosine similarity over words and letter trigrams, the rare ones weighing more."""

    def __init__(self, wordings: Sequence[Wording]) -> None:
        self._wordings = wordings
        holders: dict[str, list[int]] = {}
        for number, words in enumerate(wordings):
            for gram in _grams_of(words):
                holders.setdefault(gram, []).append(number)
        self._holders = {gram: np.array(numbers) for gram, numbers in holders.items()}
        self._unseen = float(np.log(len(wordings) + 1) ** 2)
        rarity = np.log((len(wordings) + 1) / np.array([len(numbers) for numbers in holders.values()])) ** 2
        self._weights: dict[str, float] = dict(zip(holders, rarity.tolist(), strict=True))
        self._lengths = np.sqrt(self._shared(list(holders))) if holders else np.ones(0)

    def _shared(self, grams: Sequence[str]) -> NDArray[np.float64]:
        holders = [self._holders[gram] for gram in grams]
        weights = np.repeat([self._weights[gram] for gram in grams], [len(numbers) for numbers in holders])
        return np.asarray(np.bincount(np.concatenate(holders), weights, len(self._wordings)), np.float64)

    def nearest(self, words: Wording) -> list[tuple[Wording, float]]:
        grams = _grams_of(words)
        if not (known := [gram for gram in grams if gram in self._holders]):
            return []
        length = sum(self._weights.get(gram, self._unseen) for gram in grams) ** 0.5
        similarity = self._shared(known) / (self._lengths * length)
        close = np.flatnonzero(similarity >= _LEAST_SIMILARITY)
        best = close[np.argsort(-similarity[close], kind="stable")[:NEAREST]]
        return [
            (self._wordings[number], value)
            for number, value in zip(best.tolist(), similarity[best].tolist(), strict=True)
        ]


def _grams_of(words: Wording) -> dict[str, None]:
    return dict.fromkeys(gram for word in words for gram in _grams[word])
