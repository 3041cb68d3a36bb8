"""The thorough reading of a diagnosis line."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from konsilium.text.tokens import Tokens
from konsilium.vocabulary.codes import attach_codes, cut_codes, injury_code, official_title, share_codes
from konsilium.vocabulary.concepts import AXIS_OF, Concept, Vocabulary
from konsilium.vocabulary.lexicon import DISEASE, Lexicon
from konsilium.vocabulary.mentions import Assertion, Mention, Reading
from konsilium.vocabulary.names import NameIndex
from konsilium.vocabulary.parsing import Clause, Unit, parse, release
from konsilium.vocabulary.partial import PartialFinder
from konsilium.vocabulary.refining import Refiner
from konsilium.vocabulary.search import WINDOW, Match, search
from konsilium.vocabulary.spelling import Speller

# «Мышечно - тонический» and «б -нь» are one word each, though a dash elsewhere parts clauses.
_LOOSE_HYPHEN = re.compile(
    r"(?:(?<=\w{3}о)|(?<=\w{3}о )|(?<=\b[бс])|(?<=\b[бс] )|(?<=\b[аa][вv])|(?<=\b[аa][вv] ))[-–](?= {0,2}[а-я])",
    re.IGNORECASE,
)
_QUALIFIERS = {frozenset([term]): term for term in (*AXIS_OF, "exacerbation")}
_QUALIFIERS |= {frozenset([number, "type"]): f"type{number}" for number in "123"}


def qualifiers_of(concept: Concept, units: Iterable[Unit]) -> frozenset[str]:
    """What is written outranks, on its own axis, what the concept implies."""
    written = {_QUALIFIERS[unit.readings[0]] for unit in units if unit.readings[0] in _QUALIFIERS}
    axes = {AXIS_OF.get(qualifier) for qualifier in written}
    return frozenset(written.union(implied for implied in concept.qualifiers if AXIS_OF[implied] not in axes))


class Reader:
    def __init__(self, vocabulary: Vocabulary, lexicon: Lexicon, index: NameIndex) -> None:
        self._vocabulary = vocabulary
        self._lexicon = lexicon
        self._index = index
        self._speller = Speller(lexicon)
        self._refiner = Refiner(vocabulary, index)
        self._partial = PartialFinder(vocabulary, lexicon, index)

    def read(self, text: str) -> Reading:
        plain, codes = cut_codes(text, self._vocabulary)
        tokens = Tokens(_LOOSE_HYPHEN.sub(" ", plain))
        clauses = parse(tokens.words, self._lexicon, self._speller)
        matches = self._matches(clauses, plain.isascii())
        _pass_on_cues(clauses, matches)
        spare = _spare_units(clauses, matches)
        mentions = sorted(
            (self._mention(match, beside, tokens) for match, beside in zip(matches, spare, strict=True)),
            key=lambda mention: mention.start,
        )
        mentions = [mention for mention in mentions if not _is_padding(mention)] or mentions
        head = next((clause for clause in clauses if not all(unit.neutral for unit in clause.units)), clauses[0])
        if codes:
            assertion = "present" if mentions else _assertion(clauses[0])
            mentions = attach_codes(
                text, mentions, [self._by_title(code)._replace(assertion=assertion) for code in codes]
            )
        else:
            mentions = share_codes(mentions, self._vocabulary)
        causes = [
            clause for clause in clauses if clause.opener == "cause" and clause is not head and not clause.bracketed
        ]
        worded = [unit for clause in (head, *causes[:1]) for unit in clause.units if not unit.neutral or unit.is_label]
        terms = [term for unit in worded for term in _own_terms(unit)]
        release(clauses)
        return Reading(mentions, terms, _assertion(head) == "absent")

    def _matches(self, clauses: Sequence[Clause], english: bool) -> list[Match]:
        matches: list[Match] = []
        for _, sentence in groupby(clauses, key=lambda clause: clause.sentence):
            if units := [unit for clause in sentence for unit in clause.units]:
                found = search(units, self._index, self._lexicon, thorough=True)
                if not english and len(units) > 1:  # «AS» in a Russian line is the left ear
                    found = [match for match in found if not (match.name.ambiguous and match.name.wording.isascii())]
                matches += self._complete(units[0].clause, [match for match in found if not match.faint]) or found[:1]
        return [match for match in matches if not match.faint] or matches[:1]

    def _complete(self, head: Clause, matches: list[Match]) -> list[Match]:
        """Try a partial name where the opening clause holds no name, or only that of a general kind of lesion."""
        own = [match for match in matches if any(unit.clause is head for unit in match.units)]
        if all(self._vocabulary[match.name.key].general for match in own) and (
            partial := self._partial.find(head.units)
        ):
            ancestors = self._vocabulary.ancestors(partial.name.key)
            if all(match.name.key in ancestors and len(partial.units) > len(match.units) for match in own):
                return [partial, *(match for match in matches if match not in own)]
        return matches

    def _refine(self, key: str, match: Match, near: Sequence[Unit]) -> tuple[str, list[Unit]]:
        narrow, unused = self._refiner.narrow(key, match.name.terms, near)
        beside = [unit for unit in unused if unit.clause is match.units[0].clause]
        if narrow != key or all(unit.neutral for unit in beside):
            return narrow, unused
        reworded, left = self._refiner.reword(key, beside)
        return reworded, [unit for unit in unused if unit in left or unit not in beside]

    def _by_title(self, code: Mention) -> Mention:
        """A code that no concept has is read through its English title."""
        if code.approximate and (title := official_title(code.code)):
            for named in self.read(title).mentions[:1]:
                fits = named.code[:3] == code.code[:3] or not named.details
                if fits and not (named.concept.general or named.approximate):
                    return code._replace(concept=named.concept, qualifiers=named.qualifiers)
        return code

    def _mention(self, match: Match, spare: Sequence[Unit], tokens: Tokens) -> Mention:
        clause = match.units[0].clause
        near = [unit for unit in spare if _may_specify(unit, clause)]
        keys = [match.name.key, *match.rivals]
        narrowed = [self._refine(key, match, near) for key in keys]
        if match.rivals:
            narrowed.sort(key=lambda option: (len(option[1]), *self._vocabulary.unlikeliness(option[0])))
        key, unused = narrowed[0]
        concept = self._vocabulary[key]
        described = [unit for unit in (*match.units, *spare) if unit.clause is clause or _is_brief(unit.clause)]
        details = frozenset(
            t for unit in unused if unit.clause is clause and not unit.neutral for t in _own_terms(unit)
        )
        return Mention(
            tokens.starts[match.units[0].start],
            tokens.ends[match.units[-1].end - 1],
            concept,
            injury_code(concept, details),
            qualifiers_of(concept, described),
            "absent" if _is_nil(match) else _assertion(clause),
            clause.role,
            match.partial or match.faint or any(unit.guessed for unit in match.units),
            tuple(other for other, _ in narrowed[1:]),
            details,
        )


def _is_padding(mention: Mention) -> bool:
    """«Болевой синдром» or «инфекция» beside a diagnosis is not another one."""
    return mention.concept.general and (mention.concept.finding or not mention.details)


def _own_terms(unit: Unit) -> list[str]:
    return [] if "degree" in unit.readings[0] else sorted(unit.readings[0] - {DISEASE, "type"})


def _assertion(clause: Clause) -> Assertion:
    if clause.negated or ("denied" in clause.cues and "possible" not in clause.cues):
        return "absent"
    return "possible" if "possible" in clause.cues else "present"


def _is_nil(match: Match) -> bool:
    """«ДН 0» says that there is no respiratory failure."""
    first, *rest = match.units[0].clause.units[:3]
    return first is match.units[0] and [unit.word.stem for unit in rest] == ["0"]


def _is_brief(clause: Clause) -> bool:
    return sum(not unit.neutral for unit in clause.units) <= 2


def _may_specify(unit: Unit, own: Clause) -> bool:
    """A free explanation mentions many things in passing, so only a brief one narrows the diagnosis."""
    return unit.clause is own or (unit.clause.sentence == own.sentence and _is_brief(unit.clause))


def _pass_on_cues(clauses: Sequence[Clause], matches: Sequence[Match]) -> None:
    """A clause that only hedges or denies speaks of the diagnosis before it, or else of the next one."""
    heads = {match.units[0].clause for match in matches}
    last: Clause | None = None
    waiting: set[str] = set()
    for clause in clauses:
        if last and clause.sentence != last.sentence:
            last = None
        if clause in heads or (not heads and not all(unit.neutral for unit in clause.units)):
            clause.cues |= waiting
            waiting = set()
            last = last if last and clause.bracketed else clause
        elif all(unit.neutral for unit in clause.units):
            if not last:
                waiting |= clause.cues - {"denied"} if clause.units else clause.cues
            else:
                last.cues |= clause.cues - {"denied"} if clause.units else clause.cues


def _spare_units(clauses: Sequence[Clause], matches: Sequence[Match]) -> list[list[Unit]]:
    """For each match, the units that no name took and that speak of it: in its clause, or in a bare one after."""
    spare: list[list[Unit]] = [[] for _ in matches]
    owners = {unit: number for number, match in enumerate(matches) for unit in match.units}
    last: int | None = None
    for clause in clauses:
        taken = [unit for unit in clause.units[:WINDOW] if unit in owners]
        for unit in clause.units[:WINDOW]:
            if unit in owners:
                continue
            if taken:
                # Between two diagnoses, an adjective describes the next one.
                nearest = min(
                    taken, key=lambda own: abs(own.start - unit.start - (0.5 if unit.word.adjective else -0.5))
                )
                spare[owners[nearest]].append(unit)
            elif last is not None and len(spare[last]) < WINDOW and not (clause.negated or "denied" in clause.cues):
                spare[last].append(unit)
        if taken and (last is None or not clause.bracketed):
            last = owners[taken[-1]]
    return spare
