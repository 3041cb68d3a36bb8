"""What a trained matcher was made from, and how it did on the test pairs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from konsilium.matching.matcher import SAME_AT
from konsilium.matching.model import Floats
from konsilium.matching.trained.labels import Labelled, Labels
from konsilium.matching.trained.splitting import Split
from konsilium.stats.estimate import Estimate
from konsilium.stats.f1 import pooled_f1
from konsilium.stats.means import bounded_mean


@dataclass(frozen=True)
class Measured:
    name: str
    f1: Estimate
    accuracy: Estimate


@dataclass(frozen=True)
class MatcherCard:
    kind: Literal["matcher", "student"]
    labels: Labels
    split: Split
    settings: dict[str, object]
    results: tuple[Measured, ...]
    """On the test pairs. The last is the matcher that was saved."""
    notes: tuple[str, ...] = ()

    def to_json(self) -> dict[str, object]:
        labels, sides = self.labels, {"training": self.split.training, "test": self.split.test}
        return {
            "data": {
                "inputs": labels.inputs,
                "pairs": len(labels.pairs),
                "votes": labels.votes,
                "ties": labels.ties,
                "identical": labels.identical,
                "unanimous": labels.unanimous.to_json(),
                "alpha": labels.alpha.to_json(),
            },
            "split": {name: {"pairs": len(rows), "same": sum(row.same for row in rows)} for name, rows in sides.items()}
            | {"crossing": self.split.crossing},
            "settings": self.settings,
            "results": [
                {"name": str(r.name), "f1": r.f1.to_json(), "accuracy": r.accuracy.to_json()} for r in self.results
            ],
            "notes": [str(note) for note in self.notes],
        }


def measure(name: str, probabilities: Floats, test: Sequence[Labelled]) -> Measured:
    """Pairs that are linked by being the same, in truth or by the matcher, fail together, so they form one unit."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    truth, said = np.array([row.same for row in test]), probabilities >= SAME_AT
    texts, ends = np.unique([row.pair for row in test], return_inverse=True)
    first, second = ends.reshape(-1, 2).T
    linked = truth | said
    links = coo_array((np.ones(linked.sum()), (first[linked], second[linked])), shape=(len(texts), len(texts)))
    units = connected_components(links, directed=False)[1][first]
    right = (truth == said).astype(np.float64)
    by_unit = np.bincount(units)
    seen = by_unit > 0
    return Measured(
        name,
        pooled_f1(np.bincount(units, truth & said), np.bincount(units, truth != said)),
        bounded_mean(np.bincount(units, right)[seen] / by_unit[seen], weights=by_unit[seen].astype(np.float64)),
    )
