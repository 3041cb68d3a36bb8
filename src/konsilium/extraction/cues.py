"""How far a cue such as «нет» reaches. Grammatical case tells a denied list from a list that ends in a denial."""

import re
from bisect import bisect_left

from konsilium.extraction.rules import CueRule
from konsilium.text.folding import skeleton
from konsilium.text.lemmas import grammemes, lemmas
from konsilium.text.phrases import Hit
from konsilium.text.tokens import Tokens, split_words

_MOST_CUES = 12
_LONGEST_LIST = 40
_CONJUNCTIONS = frozenset(map(skeleton, ["и", "или", "либо", "ни", "также", "а"]))
# Forms that may be genitive, but in a list of complaints are plural.
_PLURALS = frozenset(map(skeleton, split_words("боли жалобы рези судороги выделения высыпания ощущения нарушения")))
_NO_SYMPTOMS = frozenset(split_words("травма контакт аллергия переохлаждение беременность операция прием связь выезд"))
_OPPOSITE = {"now": "past", "patient": "family"}

# Patterns over the shapes of the tokens between a feature and a cue. A capital there means a forgotten full stop.
_BEFORE_CUE = re.compile(r"((?:[acU9/.\"]|(?<=[9U])-(?=[9a])|\([^()]{0,12}\)|,)*)([-:|\n]{0,3})")
_AFTER_CUE = re.compile(r"([-:]?)((?<=[-:])A)?[acU9/.\",]*")
_LISTED = re.compile(r":(?:\n(?:[-*•]|9[.)])[^\n]{1,40}){1,40}")
_LAST_BULLET = re.compile(r".*(?:[*•;]|(?<!9)-)")
_INNER_CAPITAL = re.compile("(?<=[a,])A")
_AFTER_LETTER = frozenset(["и", "не", "нет", "отр", "отрицает", "отрицательно"])
_ITEM_START = re.compile(r"[acAU/.\"9]*$")


class Cues:
    """The cues of one note."""

    __slots__ = ("_firsts", "_hits", "_lists", "_shapes", "_words")

    def __init__(self, hits: list[Hit[CueRule]], tokens: Tokens) -> None:
        self._hits = hits
        self._firsts = [hit[0] for hit in hits]
        self._words = tokens.words
        self._shapes = tokens.shapes
        if hits:
            self._shapes = _INNER_CAPITAL.sub(self._letter_or_word, tokens.shapes)
        self._lists = self._announced_lists() if ":\n" in tokens.shapes else []

    def _letter_or_word(self, capital: re.Match[str]) -> str:
        """The letters in «гепатиты В и С» start no new sentence."""
        at, after = capital.span()
        if len(self._words[at]) > 1:
            return "A"
        return "A" if capital.string[after : after + 1] == "a" and self._words[after] not in _AFTER_LETTER else "U"

    def _announced_lists(self) -> list[tuple[int, int, list[CueRule]]]:
        """A cue that ends its line with a colon holds for the items listed below it."""
        return [
            (after, items.end(), [cue for cue in cues if cue.forward is not None])
            for _, after, cues in self._hits
            if (items := _LISTED.match(self._shapes, after))
        ]

    def reaching(
        self, first: int, after: int, sentence: tuple[int, int], following: int, is_disease: bool
    ) -> list[CueRule]:
        """The cues that hold for these tokens. `following` is where the next feature of the kind starts."""
        hits = self._hits
        found: list[CueRule] = []
        if self._lists and (listed := bisect_left(self._lists, (first,))) and first < self._lists[listed - 1][1]:
            found += self._lists[listed - 1][2]
        place = bisect_left(self._firsts, first)
        if (not place or hits[place - 1][0] < sentence[0]) and (place == len(hits) or hits[place][0] >= sentence[1]):
            return found
        clause = sentence[0]
        if bullet := _LAST_BULLET.match(self._shapes, max(clause, first - _LONGEST_LIST), first):
            clause = bullet.end()
        ended: list[str] = []
        affirmed = False
        for cue_first, cue_after, cues in reversed(hits[max(0, place - _MOST_CUES) : place]):
            if cue_first < sentence[0]:
                break
            for cue in cues if cue_after <= first else ():
                if cue.effect == "stop" and not affirmed:
                    affirmed = cue_after >= clause
                elif cue.effect in _OPPOSITE:
                    ended.append(_OPPOSITE[cue.effect])
                elif cue.forward == "sentence":
                    if cue.effect not in ended and not (affirmed and cue.effect == "hypothetical"):
                        found.append(cue)
                elif cue.forward is not None and not affirmed and self._reaches_on(cue, cue.forward, cue_after, first):
                    found.append(cue)
                elif cue.effect == "absent" and cue.backward:
                    affirmed = True  # «данных за отёки нет, одышка»: the denial has closed what came before it
        for cue_first, cue_after, cues in hits[place : place + _MOST_CUES]:
            if cue_first < after:
                continue
            if cue_first >= sentence[1] or cue_first > after + _LONGEST_LIST:
                break
            for cue in cues:
                if cue.backward is not None and self._reaches_back(
                    cue, (cue_first, cue_after), (first, after), following, None if affirmed else clause, is_disease
                ):
                    found.append(cue)
            if cues[0].effect in ("stop", "none", "absent"):
                break
        return found

    def _reaches_on(self, cue: CueRule, reach: int, cue_after: int, first: int) -> bool:
        if first - cue_after > _LONGEST_LIST or not (gap := _AFTER_CUE.fullmatch(self._shapes, cue_after, first)):
            return False
        if cue.effect == "hypothetical" and cue.case and ("9" in gap[0] or gap[0].startswith(",")):
            return False  # «риск 4, ХСН» names a disease that is there
        announced = gap[1] == ":"
        starts_anew = self._shapes[first] == "A" and not (cue.numbers and self._words[first].isascii())  # «целевой Hb»
        if (gap[1] == "-" or starts_anew) and not announced and self._shapes[cue_after - 1] != "A":
            return False
        items = self._items(cue_after + len(gap[1]), first)
        if cue.case is None:
            return len(items) == 1 and first - cue_after <= reach
        if cue.backward is not None and not announced and not self._fits(cue_after, cue.case):
            return False
        if any(end - start > reach + 2 for start, end in items) or first - items[-1][0] > reach:
            return False
        if not announced and not all(self._fits(start, cue.case, listed=True) for start, _ in items[1:]):
            return False
        if cue.case == "loct" and any("NOUN" in grammemes(word) for word in self._words[items[-1][0] : first]):
            return False
        return announced or self._fits(first, cue.case)

    def _reaches_back(
        self,
        cue: CueRule,
        place: tuple[int, int],
        span: tuple[int, int],
        following: int,
        clause: int | None,
        is_disease: bool,
    ) -> bool:
        (cue_first, cue_after), (first, after) = place, span
        gap = _BEFORE_CUE.fullmatch(self._shapes, after, cue_first)
        if not gap or (self._shapes[cue_first] == "A" and not gap[2]):
            return False
        if cue.forward is not None and self._governs_next(cue, cue_after) and (gap[2] or not self._fits(first, "gent")):
            return False
        items = self._items(after, cue_first - len(gap[2]))
        if items[-1][0] == cue_first > after and self._shapes[cue_after : cue_after + 1] in ".\n":
            items = items[:-1] or items  # a stray comma before the denial
        if items[0][1] - after > (cue.backward or 0):
            return False
        if len(items) == 1:
            # With no comma between them, the cue belongs to the nearer of two features.
            if following < cue_first:
                return self._is_joined(after, following)
            if cue.case == "accs" and self._ends_in_test(*items[0]):
                return False
            return cue.case != "gent" or self._fits(first, "gent") or not self._ends_in_own_noun(*items[0])
        if cue.case in ("gent", "accs") and self._is_qualified_genitive(first, items):
            return True
        if cue.case is None or any(not 0 < end - start <= 6 for start, end in items[1:]):
            return False
        own = _ITEM_START.search(self._shapes, max(0, first - 8), first)
        own_start = max(own.start() if own else first, self._shapes.rfind("A", max(0, first - 8), first + 1))
        if all(self._fits(start, "gent", listed=True) for start in [own_start, *(start for start, _ in items[1:])]):
            return True
        # Other cases look alike, so the list counts as denied only when it is all that the clause holds.
        if cue.case == "gent" or clause is None or first - clause > _LONGEST_LIST:
            return False
        if is_disease:  # a history denies diseases by the list: «Из анамнеза: гепатит, малярия, травмы - отрицает»
            clause = max(clause, self._shapes.rfind(":", clause, first) + 1)
        elif gap[2] or self._is_described(*items[0]) or self._is_no_symptom(*items[-1]):
            return False
        return all(
            end - start <= (6 if is_disease else 5)
            and (self._fits(start, cue.case) or (gap[2] and self._fits(start, "nomn")))
            for start, end in self._items(clause, cue_first - len(gap[2]))
        )

    def _is_qualified_genitive(self, first: int, items: list[tuple[int, int]]) -> bool:
        """In «одышки при ходьбе, в покое не отмечает» the commas part circumstances, and not features."""
        circumstances = all(
            0 < end - start <= 8 and "PREP" in grammemes(self._words[start]) for start, end in items[1:]
        )
        declined = grammemes(self._words[first]) & {"gent", "Fixd"} == {"gent"}
        return circumstances and declined and self._fits(first, "gent", listed=True)

    def _is_joined(self, after: int, following: int) -> bool:
        """Whether «и» or a preposition leads to the next feature, past its adjectives."""
        for word in self._words[min(after, following - 1) : following][::-1]:
            if "ADJF" not in (tags := grammemes(word)):
                return not tags.isdisjoint(("CONJ", "PREP"))
        return False

    def _ends_in_test(self, start: int, end: int) -> bool:
        """In «артрит РФ отр» the test is negative, and the disease is there."""
        return self._shapes.endswith("U", start, end) and not any(
            not grammemes(word).isdisjoint(("PREP", "CONJ")) for word in self._words[start : end - 1]
        )

    def _is_no_symptom(self, start: int, end: int) -> bool:
        return lemmas(self._words[start])[0] in _NO_SYMPTOMS or self._ends_in_test(start, end)

    def _is_described(self, start: int, end: int) -> bool:
        """What has an adjective after it, as in «кашель сухой, одышку отрицает», is there."""
        return end - start == 1 and {"ADJF", "nomn"} <= grammemes(self._words[start])

    def _ends_in_own_noun(self, start: int, end: int) -> bool:
        """In «кашель сухой мокроты нет» the denial has a noun of its own."""
        tags = [grammemes(word) for word in self._words[start:end]]
        return len(tags) > 1 and {"NOUN", "gent"} <= tags[-1] and not any("PREP" in word for word in tags)

    def _governs_next(self, cue: CueRule, cue_after: int) -> bool:
        if self._shapes[cue_after : cue_after + 1] not in ("a", "c") or cue.case is None:
            return False
        return "NOUN" in (tags := grammemes(self._words[cue_after])) and cue.case in tags

    def _items(self, start: int, end: int) -> list[tuple[int, int]]:
        """The stretches between commas."""
        items = []
        while (comma := self._shapes.find(",", start, end)) >= 0:
            items.append((start, comma))
            start = comma + 1
        return [*items, (start, end)]

    def _fits(self, token: int, case: str, *, listed: bool = False) -> bool:
        """Whether the word can be in this case. One outside the dictionary can, as can an abbreviation."""
        words = self._words
        if token >= len(words):
            return False
        if skeleton(words[token]) in _CONJUNCTIONS and token + 1 < len(words):
            token += 1
        if listed and case == "gent" and skeleton(words[token]) in _PLURALS:
            return False
        if self._shapes[token] == "U" and len(words[token]) <= 4:
            return True
        tags = grammemes(words[token])
        if not tags or self._shapes[token] == "c":
            return words[token][0].isalpha() and not (listed and case == "gent" and words[token][-1] in "аяьезмт")
        return case in tags or (case == "accs" and "gent" in tags)
