"""The last resort for a clause that holds no whole name: the name of which it has the telling part."""

from collections.abc import Sequence
from math import log

from konsilium.text.memo import Memo
from konsilium.vocabulary.concepts import Vocabulary
from konsilium.vocabulary.lexicon import DISEASE, Lexicon
from konsilium.vocabulary.names import Name, NameIndex
from konsilium.vocabulary.parsing import Unit
from konsilium.vocabulary.search import WINDOW, Match

_LEAST_OF_NAME, _LEAST_OF_CLAUSE, _CLOSE_RIVAL = 0.55, 0.6, 0.8
_LEAST_OF_LONGER_NAME = 0.3
"""When the clause says nothing else, as «болезнь Бенье» does."""
_EVERYDAY, _COMMON = 12, 150


class PartialFinder:
    def __init__(self, vocabulary: Vocabulary, lexicon: Lexicon, index: NameIndex) -> None:
        self._vocabulary = vocabulary
        self._lexicon = lexicon
        self._index = index
        self._weights = Memo(self._weight)

    def _weight(self, term: str) -> float:
        if term in self._lexicon.neutral:
            return 0.0 if term == DISEASE else 1.0
        return log(len(self._vocabulary) / self._index.frequency(term) + 1) if self._index.frequency(term) else 6.0

    def find(self, units: Sequence[Unit]) -> Match | None:
        """None unless the words point to one diagnosis alone."""
        units = [unit for unit in units[:WINDOW] if not unit.is_label and len(unit.readings) == 1]
        written = frozenset(term for unit in units for term in unit.word.terms)
        content = written - self._lexicon.neutral
        telling = [term for term in content - self._lexicon.sites if 0 < self._index.frequency(term) < _COMMON]
        names = {name for term in telling for name in self._index.containing[term]}
        ranked = sorted(
            (-self._fit(name, written, content), name.key, name.wording, name) for name in names if not name.ambiguous
        )
        if not ranked or not ranked[0][0]:
            return None
        score, key, _, name = ranked[0]
        # One word may be part of many names, however badly it fits them.
        lone = len(name.terms & content) == 1
        rivals = {
            row[1] for row in ranked if (lone and row[3].terms & name.terms & content) or row[0] < _CLOSE_RIVAL * score
        }
        kin = {self._vocabulary.identity(key), *self._vocabulary.ancestors(key)[:1]}
        if any(kin.isdisjoint((rival, *self._vocabulary.ancestors(rival))) for rival in rivals):
            return None
        own = [unit for unit in units if unit.word.terms & name.terms]
        # «Физическое развитие» lacks the very word that makes «задержка физического развития» a diagnosis.
        lacking = name.terms - written - self._lexicon.sites - self._lexicon.neutral
        faint = all(unit.word.adjective or unit.neutral for unit in own)
        faint = faint or any(self._index.frequency(term) >= _EVERYDAY for term in lacking)
        return Match(name, own, -score, faint, partial=True)

    def _fit(self, name: Name, written: frozenset[str], content: frozenset[str]) -> float:
        weight = self._weights.__getitem__
        shared = sum(map(weight, name.terms & written))
        of_name, of_clause = shared / sum(map(weight, name.terms)), min(1, shared / sum(map(weight, content)))
        sites = self._lexicon.sites
        elsewhere = (name.terms - content) & sites and (content - name.terms) & sites
        least = _LEAST_OF_LONGER_NAME if content <= name.terms else _LEAST_OF_NAME
        enough = of_name >= least and of_clause >= _LEAST_OF_CLAUSE
        return round(of_name * of_clause, 6) if enough and not (elsewhere or name.negated) else 0.0
