"""Refits the built-in matcher's weights: `python -m konsilium.matching.rebuild`.

A file in cases/ holds cases parted by empty lines. Each line of a case lists wordings of one diagnosis, parted by
« | »; a line such as «~ 1 3» leaves the pairs between its first and third diagnoses unlabelled.
"""

import random
from collections.abc import Iterator
from itertools import combinations, product
from pathlib import Path

import numpy as np
import orjson

from konsilium.matching.builtin import WEIGHTS
from konsilium.matching.exact import fold
from konsilium.matching.features import PairFeatures
from konsilium.matching.model import LogisticModel
from konsilium.matching.signals import FEATURES
from konsilium.vocabulary.compiling import compile_concepts
from konsilium.vocabulary.concepts import Concept, Vocabulary
from konsilium.vocabulary.linker import Linker, load_linker

CASES = Path(__file__).with_name("cases")
Labelled = tuple[str, str, bool]

# The cases helped to write the vocabulary, so it knows them too well. Two thinned copies stand for unfamiliar text.
_THINNED_COPIES, _LOST_CONCEPTS, _LOST_NAMES, _THINNED_IMPORTANCE = 2, 0.15, 0.15, 0.25
_GENERATED, _LONG_NAME = 200, 18
_TRIMMINGS = ("Вероятно, {}", "{}, тяжёлое течение", "**{}** (нужно обследование)")


def labelled_pairs(path: Path) -> Iterator[Labelled]:
    for case in path.read_text("utf-8").split("\n\n"):
        lines = [line for line in case.splitlines() if not line.startswith("#")]
        groups = [line.split(" | ") for line in lines if not line.startswith("~")]
        unsure = {frozenset(int(number) - 1 for number in line.split()[1:]) for line in lines if line.startswith("~")}
        for group in groups:
            yield from ((a, b, True) for a, b in combinations(group, 2))
        for first, second in combinations(range(len(groups)), 2):
            if {first, second} not in unsure:
                yield from ((a, b, False) for a, b in product(groups[first], groups[second]))


def _generated_pairs(vocabulary: Vocabulary, draw: random.Random) -> Iterator[Labelled]:
    """What cases seldom hold: denials, usual kinds, acute against chronic, and rare names with trimmings."""
    for key in draw.sample(sorted(vocabulary), _GENERATED):
        concept = vocabulary[key]
        yield concept.ru[0], f"{draw.choice(concept.ru)} — не подтверждено", False
    for key in sorted(key for key in vocabulary if not vocabulary[key].parent and not vocabulary[key].finding):
        name = draw.choice(vocabulary[key].ru)
        slip = draw.randrange(len(name))
        if len(name) > _LONG_NAME:
            yield name, draw.choice([*_TRIMMINGS, name[:slip] + name[slip + 1 :]]).format(name), True
    for key in sorted(vocabulary):
        if vocabulary[key].usual:
            yield vocabulary[key].ru[0], vocabulary[str(vocabulary[key].parent)].ru[0], True
        if f"acute_{key}" in vocabulary and f"chronic_{key}" in vocabulary:
            yield vocabulary[f"acute_{key}"].ru[0], vocabulary[f"chronic_{key}"].ru[0], False


def _thinned(vocabulary: Vocabulary, draw: random.Random) -> Linker:
    def thin(concept: Concept) -> Concept:
        share = 1 if draw.random() < _LOST_CONCEPTS else _LOST_NAMES
        ru, en, abbr = (
            [name for name in names if draw.random() >= share] for names in (concept.ru, concept.en, concept.abbr)
        )
        return concept._replace(ru=ru, en=en, abbr=abbr)

    return Linker(compile_concepts([thin(vocabulary[key]) for key in sorted(vocabulary)]), "thinned")


def fit_weights(files: list[Path]) -> LogisticModel:
    draw = random.Random(0)
    linker = load_linker()
    rows = [row for path in files for row in labelled_pairs(path)] + list(_generated_pairs(linker.vocabulary, draw))
    rows = [row for row in rows if fold(row[0]) != fold(row[1])]
    linkers = [linker, *(_thinned(linker.vocabulary, draw) for _ in range(_THINNED_COPIES))]
    matrix = np.vstack([PairFeatures(each)([row[:2] for row in rows]) for each in linkers])
    importance = np.repeat([1] + [_THINNED_IMPORTANCE] * _THINNED_COPIES, len(rows))
    signs = {name: signal.sign for name, signal in FEATURES.items()}
    return LogisticModel.fit(matrix, [row[2] for row in rows] * len(linkers), signs, importance)


if __name__ == "__main__":
    model = fit_weights(sorted(CASES.glob("*.txt")))
    WEIGHTS.write_bytes(orjson.dumps(model.to_json(), option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE))
    print(f"Wrote {WEIGHTS}")
