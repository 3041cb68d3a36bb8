"""Finds names among the units of a sentence, in any word order, and keeps those that fit best."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from math import inf
from operator import attrgetter

from konsilium.vocabulary.lexicon import DISEASE, NOTHING, Lexicon
from konsilium.vocabulary.names import Name, NameIndex
from konsilium.vocabulary.parsing import Unit

WINDOW = 48
"""Units searched at once: more than any real sentence holds, and what keeps time linear on endless ones."""

_TELLING_LETTERS = 5
_GUESS_WORTH = 0.9
_NEUTRAL_WORTH, _NEUTRAL_GAP, _GAP, _WIDEST_GAP = 0.4, 0.02, 0.3, 1.0
_is_adjective = attrgetter("word.adjective")


@dataclass(slots=True, eq=False)
class Match:
    name: Name
    units: list[Unit]
    score: float
    faint: bool = False
    """It counts only where nothing better was written: an adjective alone, or a word with other meanings."""
    rivals: tuple[str, ...] = ()
    """Other concepts that the same words may mean."""
    partial: bool = False


def search(units: Sequence[Unit], index: NameIndex, lexicon: Lexicon, thorough: bool) -> list[Match]:
    """Matches that share no unit, in the order of the text."""
    kept: list[Match] = []
    for start in range(0, len(units), WINDOW):
        found = list(_candidates(units[start : start + WINDOW], index, lexicon, thorough))
        if len(found) < 2:
            kept += found
            continue
        owners: dict[Unit, Match] = {}
        for match in sorted(found, key=lambda match: (match.faint, -match.score, match.units[0].start, match.name.key)):
            if owners.keys().isdisjoint(match.units):
                owners |= dict.fromkeys(match.units, match)
                kept.append(match)
            elif (best := owners.get(match.units[0])) and (best.units, best.score) == (match.units, match.score):
                best.rivals += (match.name.key,) * (match.name.key not in (best.name.key, *best.rivals))
    return sorted(kept, key=lambda match: match.units[0].start)


def _candidates(units: Sequence[Unit], index: NameIndex, lexicon: Lexicon, thorough: bool) -> Iterator[Match]:
    places: dict[str, list[int]] = {}
    for place, unit in enumerate(units):
        for reading in unit.readings:
            for term in reading:
                places.setdefault(term, []).append(place)
    written = {*places, DISEASE} if thorough else set(places)
    for term, anchors in places.items():
        filed = index.anchored[term]
        for terms in filter(written.issuperset, filed):
            for name, anchor in product(index.numbered[filed[terms]], dict.fromkeys(anchors)):
                if (chosen := _gather(name, anchor, units, places)) and (
                    match := _judge(name, chosen, units, lexicon, thorough)
                ):
                    yield match


def _gather(name: Name, anchor: int, units: Sequence[Unit], places: dict[str, list[int]]) -> dict[int, frozenset[str]]:
    """The units nearest to the anchor that make up the name, with their readings. Only «болезнь» may be lacking."""
    if not (reading := _reading(units[anchor], name)):
        return {}
    chosen = {anchor: reading}
    if not (missing := name.terms - reading):
        return chosen
    clause = units[anchor].clause
    for term in sorted(missing):
        if term not in missing:
            continue
        if len(nearest := places.get(term, [])) > 1:
            nearest = sorted(nearest, key=lambda at: (units[at].clause is not clause, abs(at - anchor)))
        for place in nearest:
            if term == DISEASE and units[place].clause is not clause and not name.spans_clauses:
                break
            if place not in chosen and term in (reading := _reading(units[place], name)):
                chosen[place] = reading
                missing -= reading
                break
    return chosen if missing <= {DISEASE} else {}


def _reading(unit: Unit, name: Name) -> frozenset[str]:
    if len(unit.readings) == 1:
        return unit.readings[0] if unit.readings[0] <= name.terms else frozenset()
    return max((reading for reading in unit.readings if reading <= name.terms), key=len, default=frozenset())


def _judge(
    name: Name, chosen: dict[int, frozenset[str]], units: Sequence[Unit], lexicon: Lexicon, thorough: bool
) -> Match | None:
    places = sorted(chosen)
    own = [units[place] for place in places]
    alone = own[0] if len(own) == 1 else None
    if not thorough and (name.ambiguous or (alone and not _is_verbatim(name, alone))):
        return None
    denied = [chosen[place] for place in places if units[place].clause.negated]
    if NOTHING.union(*denied) != name.negated and (name.negated or len(denied) < len(own)):
        return None
    cost = 0.0
    if not alone:
        cost = _distance(name, own, [units[place] for place in range(places[0], places[-1]) if place not in chosen])
    if cost > _WIDEST_GAP or not _labels_adjoin(chosen, units):
        return None
    if DISEASE in name.terms and DISEASE not in NOTHING.union(*chosen.values()):
        # «Паркинсон» is the disease only where nothing else is said, and «сердце» never is.
        if (not _leads_to_disease(units[places[-1] :]) and _strangers(own)) or name.terms <= lexicon.unspecific:
            return None
        cost += _NEUTRAL_WORTH / 4
    if _is_baseless(name, own):
        return None
    faint = not any(map(_is_sure, own)) or bool(alone and _is_shaky(alone))
    faint = faint or (all(map(_is_adjective, own)) and not _leads_to_disease(units[places[-1] :]))
    if faint and not thorough:
        return None
    score = sum(map(_worth, own, map(chosen.__getitem__, places))) - cost
    return Match(name, own, score + _likeness(name, own), faint)


def _leads_to_disease(units: Sequence[Unit]) -> bool:
    """Whether the first is one of the adjectives before «синдром», as in «с корешковым и болевым синдромами»."""
    noun = next((unit for unit in units if not unit.word.adjective), None)
    return noun is not None and noun is not units[0] and DISEASE in noun.readings[0]


def _is_baseless(name: Name, own: Sequence[Unit]) -> bool:
    """Synonyms of filler, an ambiguous word that is not alone, or a few letters that open many words."""
    if own[0].neutral and all(unit.neutral and unit.word.stem not in name.wording for unit in own):
        return True
    if name.ambiguous and len(own) == 1 and min(name.terms)[0] != "=":
        return own[0].word.stem != name.wording or _strangers(own) > 0
    return not any(map(_is_sure, own)) and all(len(unit.word.stem) < _TELLING_LETTERS for unit in own)


def _distance(name: Name, own: Sequence[Unit], gaps: Sequence[Unit]) -> float:
    """The cost of the words and marks that come between those of the name."""
    cost = sum(_NEUTRAL_GAP if unit.neutral else _GAP for unit in gaps) if gaps else 0.0
    if gaps and len(own) == 2 and own[0].readings[0] == {DISEASE} and not all(unit.neutral for unit in gaps):
        return inf  # «синдром Киммельстиля-Уилсона» is not Wilson's
    if beyond := [unit for unit in own if unit.clause is not own[0].clause]:
        # A name crosses a comma or a preposition if it has one itself, or if what lies beyond only describes.
        describes = all(unit.word.adjective or unit.is_label or unit.clause.opener == "cause" for unit in beyond)
        strangers = _strangers(own)
        crossed = {unit.clause for unit in gaps if not unit.neutral} - {unit.clause for unit in own}
        if crossed or (not name.spans_clauses and (strangers or not describes)):
            return inf
        cost += _GAP * min(strangers, 2) + (0 if name.spans_clauses else _NEUTRAL_GAP)
    return cost


def _is_sure(unit: Unit) -> bool:
    return not unit.guessed or (len(unit.readings) <= 2 and unit.word.known)


def _is_shaky(unit: Unit) -> bool:
    """A short abbreviation in lower case is a diagnosis only at the head of its clause."""
    doubtful = unit.word.recased and len(unit.word.stem) < 4
    return doubtful and any(not other.neutral and other.start < unit.start for other in unit.clause.units[:WINDOW])


def _is_verbatim(name: Name, unit: Unit) -> bool:
    """In running text a lone synonym proves little: «образование» is not always a tumour."""
    return unit.word.stem == name.wording and not (unit.word.recased and len(unit.word.stem) < 4)


def _likeness(name: Name, own: Sequence[Unit]) -> float:
    """Decides between names of the same terms: the one of the very words written, then of their order."""
    written, wording = " ".join([unit.word.stem for unit in own]), name.wording.split()
    same_words = sum(map(wording.__contains__, written.split())) / len(wording)
    return 0.01 * same_words + 0.001 * (written == name.wording) - 0.005 * name.ambiguous


def _worth(unit: Unit, reading: frozenset[str]) -> float:
    if unit.neutral and not unit.is_label:
        return _NEUTRAL_WORTH
    return _GUESS_WORTH if unit.guessed else 1 + 0.1 * (len(reading) - 1)


def _strangers(own: Sequence[Unit]) -> int:
    """How many other telling words stand in the same clauses."""
    clauses = {unit.clause for unit in own}
    return sum(not (other.neutral or other in own) for clause in clauses for other in clause.units[:WINDOW])


def _labels_adjoin(chosen: dict[int, frozenset[str]], units: Sequence[Unit]) -> bool:
    """A bare number or letter stands next to the rest of the name; «2 типа» may stand apart."""
    for place, reading in chosen.items():
        unit = units[place]
        if unit.is_label and not (reading == unit.readings[0] and len(reading) > 1):
            beside = [at for at in (place - 1, place + 1) if at in chosen and units[at].clause is unit.clause]
            if not beside:
                return False
    return True
