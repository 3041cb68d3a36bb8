"""A split in which no diagnosis stands in both training and test."""

import heapq
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.matching.trained.labels import Labelled

TEST_SHARE = 0.25
LEAST_OF_A_KIND = 3

_TOO_FEW = Phrase(
    "Too few labels. Training and test must each get {} pairs that are the same and as many that differ, "
    "with no diagnosis in both; they got {} and {} pairs. Label more, with varied diagnoses.",
    "Мало меток. В обучение и в тест должно попасть хотя бы по {} совпадающие и столько же различных пар "
    "без общих диагнозов; попало пар: {} и {}. Разметьте больше пар с разными диагнозами.",
)


@dataclass(frozen=True)
class Split:
    training: list[Labelled]
    test: list[Labelled]
    crossing: int
    """Pairs with a diagnosis on each side, which neither may use."""


def split_pairs(pairs: Sequence[Labelled], seed: int) -> Split:
    """The test side grows by the diagnosis most tied to it, so whole clusters move over and few pairs are cut."""
    partners: dict[str, list[str]] = {}
    for (a, b), _ in pairs:
        partners.setdefault(a, []).append(b)
        partners.setdefault(b, []).append(a)
    held: set[str] = set()
    inside, outside = 0, len(pairs)
    for text, tied in _closest_first(partners, random.Random(seed)):
        # Having reached its share, the side still takes the diagnoses that are mostly paired with it.
        if inside >= TEST_SHARE * (inside + outside) and (2 * tied < len(partners[text]) or 2 * inside >= outside):
            break
        held.add(text)
        inside += tied
        outside -= len(partners[text]) - tied
    training, test = ([row for row in pairs if sum(text in held for text in row.pair) == ends] for ends in (0, 2))
    if any(
        sum(row.same == kind for row in side) < LEAST_OF_A_KIND for side in (training, test) for kind in (True, False)
    ):
        raise InputError(_TOO_FEW.format(LEAST_OF_A_KIND, len(training), len(test)))
    return Split(training, test, len(pairs) - len(training) - len(test))


def _closest_first(partners: dict[str, list[str]], draw: random.Random) -> Iterator[tuple[str, int]]:
    """Each diagnosis, with the number of its partners that came before it."""
    lots = {text: draw.random() for text in sorted(partners)}
    ties = dict.fromkeys(partners, 0)
    queue = sorted((0.0, lot, text) for text, lot in lots.items())
    while queue:
        if (text := heapq.heappop(queue)[2]) in ties:
            yield text, ties.pop(text)
            for partner in partners[text]:
                if partner in ties:
                    ties[partner] += 1
                    heapq.heappush(queue, (-ties[partner] / len(partners[partner]), lots[partner], partner))
