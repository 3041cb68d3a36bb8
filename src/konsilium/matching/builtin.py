"""The default matcher: the vocabulary, and a small model over what it finds. It needs no download."""

import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import orjson
from numpy.typing import NDArray

from konsilium.language import Phrase
from konsilium.matching.exact import fold
from konsilium.matching.features import PairFeatures
from konsilium.matching.matcher import SAME_AT
from konsilium.matching.model import LogisticModel
from konsilium.matching.signals import FEATURES, RELATIONS
from konsilium.vocabulary.linker import load_linker

WEIGHTS = Path(__file__).with_name("weights.json")
_BATCH = 50_000
_WORTH_TELLING = 0.5


class BuiltinMatcher:
    def __init__(self, vocabulary: Sequence[str | Path] = ()) -> None:
        weights = WEIGHTS.read_bytes()
        self.features = PairFeatures(load_linker(vocabulary))
        self.model = LogisticModel.from_json(orjson.loads(weights))
        self.name = f"builtin {hashlib.sha256(weights + self.features.linker.version.encode()).hexdigest()[:12]}"

    def probabilities(self, pairs: Sequence[tuple[str, str]]) -> NDArray[np.float64]:
        rows: dict[tuple[str, str], int] = {}
        places = [rows.setdefault((a, b) if a <= b else (b, a), len(rows)) for a, b in pairs]
        distinct = list(rows)
        found = np.empty(len(distinct))
        for start in range(0, len(distinct), _BATCH):
            found[start : start + _BATCH] = self.model.probabilities(self.features(distinct[start : start + _BATCH]))
        folded = {text: fold(text) for text in {text for pair in distinct for text in pair}}
        found[[folded[a] == folded[b] for a, b in distinct]] = 1
        return found[places]

    def unrecognised(self, diagnoses: Iterable[str]) -> list[str]:
        return [text for text in dict.fromkeys(diagnoses) if self.features.sense(text).main is None]

    def reasons(self, a: str, b: str) -> list[Phrase]:
        """What the vocabulary says of the pair, then what else spoke for the answer, by weight."""
        if fold(a) == fold(b):
            return [Phrase("the wording is the same", "формулировки совпадают")]
        row = self.features([(a, b)])
        direction = 1 if self.model.probabilities(row)[0] >= SAME_AT else -1
        pushes = dict(zip(FEATURES, direction * self.model.contributions(row)[0], strict=True))
        present = [name for name, value in zip(FEATURES, row[0], strict=True) if value]
        told = [name for name in present if name in RELATIONS or pushes[name] >= _WORTH_TELLING]
        reasons = [
            FEATURES[name].reason for name in sorted(told, key=lambda name: (name not in RELATIONS, -pushes[name]))
        ]
        if RELATIONS.isdisjoint(told):
            reasons.insert(
                0, Phrase("the vocabulary holds them as different diagnoses", "в словаре это разные диагнозы")
            )
        return reasons
