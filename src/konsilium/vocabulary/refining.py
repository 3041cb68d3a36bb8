"""From a concept and the words left beside it to a narrower concept: «ЦП алк.» is alcoholic cirrhosis."""

from collections.abc import Sequence

from konsilium.text.memo import Memo
from konsilium.vocabulary.concepts import Vocabulary
from konsilium.vocabulary.lexicon import DISEASE
from konsilium.vocabulary.names import NameIndex
from konsilium.vocabulary.parsing import Unit


class Refiner:
    def __init__(self, vocabulary: Vocabulary, index: NameIndex) -> None:
        self._vocabulary = vocabulary
        self._index = index
        self._kinds = Memo(self._kinds_of)
        self._bases = Memo(self._bases_of)

    def _bases_of(self, key: str) -> frozenset[frozenset[str]]:
        return frozenset(name.terms - {DISEASE} for name in self._index.of_concept[key])

    def reword(self, key: str, spare: Sequence[Unit]) -> tuple[str, list[Unit]]:
        """Any concept whose name is the spare words with another name of this one: «кластерная ГБ»."""
        terms = frozenset(term for unit in spare for term in unit.readings[0])
        found = []
        for telling in {min(unit.readings[0], key=self._index.frequency) for unit in spare if not unit.neutral}:
            for name in self._index.containing[telling]:
                if name.terms - terms - {DISEASE} in self._bases[key] and not (name.negated or name.ambiguous):
                    left = [unit for unit in spare if not unit.readings[0] <= name.terms]
                    found.append((sum(not unit.neutral for unit in left), len(left), name.key, left))
        if not found or (best := min(found, key=lambda row: row[:3]))[0] == sum(not unit.neutral for unit in spare):
            return key, list(spare)
        return best[2], best[3]

    def _kinds_of(self, key: str) -> dict[str, list[tuple[frozenset[str], str]]]:
        """What the names of narrower concepts add to a name of this one, filed under one of the added terms."""
        own = self._bases[key]
        added: set[tuple[frozenset[str], str]] = set()
        for kind in self._vocabulary.descendants[key]:
            for name in self._index.of_concept[kind]:
                if not name.negated and (bases := [base for base in own if base < name.terms]):
                    added.add((name.terms - max(bases, key=lambda base: (len(base), sorted(base))) - {DISEASE}, kind))
        filed: dict[str, list[tuple[frozenset[str], str]]] = {}
        for terms, kind in added:
            if terms:
                filed.setdefault(min(terms), []).append((terms, kind))
        return filed

    def narrow(self, key: str, said: frozenset[str], spare: Sequence[Unit]) -> tuple[str, list[Unit]]:
        """The narrowest concept that the spare units allow, and those of them that it leaves unused."""
        spare = list(spare)
        while spare and (kinds := self._kinds[key]):
            terms = said.union(*(reading for unit in spare for reading in _readings(unit)))
            fitting = [kind for term in terms for kind in kinds.get(term, ()) if kind[0] <= terms and kind[0] - said]
            uses = {
                kind: [unit for unit in spare if any(r <= kind[0] | said for r in _readings(unit))] for kind in fitting
            }
            whole = [
                (added, kind)
                for (added, kind), units in uses.items()
                if added <= said.union(*(r for unit in units for r in _readings(unit) if r <= added | said))
            ]
            if not whole:
                break
            best = max(whole, key=lambda kind: (self._merit(uses[kind], kind[1]), kind[1], sorted(kind[0])))
            key, said = best[1], said | best[0]
            spare = [unit for unit in spare if unit not in uses[best]]
        return key, spare

    def _merit(self, units: Sequence[Unit], kind: str) -> tuple[int, int, int]:
        return sum(not unit.neutral for unit in units), len(units), -len(self._vocabulary.ancestors(kind))


def _readings(unit: Unit) -> Sequence[frozenset[str]]:
    """Away from the name, a number counts only together with what it counts."""
    return [reading for reading in unit.readings[:1] if len(reading) > 1] if unit.is_label else unit.readings
