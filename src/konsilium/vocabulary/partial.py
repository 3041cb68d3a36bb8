"""The last resort for a clause that holds no whole name: the name of which it has the telling part."""

from collections.abc import Sequence
from functools import cached_property
from math import log

from konsilium.text.memo import Memo
from konsilium.vocabulary.concepts import Vocabulary
from konsilium.vocabulary.lexicon import DISEASE, Lexicon
from konsilium.vocabulary.names import Name, NameIndex
from konsilium.vocabulary.parsing import Unit
from konsilium.vocabulary.search import WINDOW, Match

_LEAST_OF_NAME, _LEAST_OF_CLAUSE = 0.55, 0.5
_COMMON = 150
_UNKNOWN_WEIGHT = 6.0


class PartialFinder:
    def __init__(self, vocabulary: Vocabulary, lexicon: Lexicon, index: NameIndex) -> None:
        self._vocabulary = vocabulary
        self._lexicon = lexicon
        self._index = index
        self._weights = Memo(self._weight)

    def _weight(self, term: str) -> float:
        if term in self._lexicon.neutral:
            return 0.0 if term == DISEASE else 1.0
        return log(len(self._vocabulary) / self._index.frequencies[term] + 1) if term in self._index.frequencies else _UNKNOWN_WEIGHT

    @cached_property
    def _names(self) -> dict[str, list[Name]]:
        names: dict[str, list[Name]] = {}
        for key in self._vocabulary:
            for name in self._index.of_concept[key]:
                for term in name.terms:
                    names.setdefault(term, []).append(name)
        return names

    def find(self, units: Sequence[Unit]) -> Match | None:
        units = [unit for unit in units[:WINDOW] if not unit.is_label]
        written = frozenset(term for unit in units for term in unit.word.terms)
        content = written - self._lexicon.neutral
        telling = [term for term in content - self._lexicon.sites if 0 < self._index.frequencies.get(term, 0) < _COMMON]
        if not telling:
            return None
        weight = self._weights.__getitem__
        whole = sum(map(weight, content))
        ranked = []
        for name in {name for term in telling for name in self._names[term] if not (name.negated or name.ambiguous)}:
            shared = sum(map(weight, name.terms & written))
            of_name, of_clause = shared / sum(map(weight, name.terms)), min(1, shared / whole)
            if of_name >= _LEAST_OF_NAME and of_clause >= _LEAST_OF_CLAUSE and not self._at_odds(name, content):
                ranked.append((round(of_name * of_clause, 6), self._vocabulary.prominence(name.key), name.key, name.wording, name))
        if not ranked:
            return None
        score, *_, name = max(ranked, key=lambda row: row[:4])
        return Match(name, [unit for unit in units if unit.word.terms & name.terms], score, partial=True)

    def _at_odds(self, name: Name, content: frozenset[str]) -> bool:
        """Each names a site that the other does not."""
        sites = self._lexicon.sites
        return bool((name.terms - content) & sites and (content - name.terms) & sites)
