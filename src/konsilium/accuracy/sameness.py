"""Whether an answer names the main diagnosis: codes by their first characters, and text by the matcher."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from konsilium.accuracy.settings import Settings
from konsilium.matching.exact import fold
from konsilium.matching.loading import load_matcher
from konsilium.matching.matcher import SAME_AT, Matcher

MAX_TEXT_CLASSES = 100
_CLOSED_SHARE = 0.95

# Codes are often typed on a Russian keyboard.
_LOOKALIKES = str.maketrans("АВСЕНКМОРТХУ", "ABCEHKMOPTXY")
_BARE_CODE = re.compile(r"([A-Z]) ?(\d\d)[.,]?(\d{0,2})[.*+†]?")
# A title may follow a code, but «B12 deficiency» and «T12 fracture» begin with none.
_TITLED_CODE = re.compile(r"([A-Z]) ?(\d\d)[.,](\d{1,2})[*+†]?[\s:;,]|(?!B12|T1[012])([A-Z])(\d\d)[*+†.]?[\s:;,](?!\d)")


def icd_code(text: str) -> str | None:
    """The ICD-10 code that a cell holds, without its dot."""
    text = text.strip().upper().translate(_LOOKALIKES)
    found = _BARE_CODE.fullmatch(text) or _TITLED_CODE.match(text)
    return "".join(found.groups("")) if found else None


class Sameness:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.compared_codes = False
        self.compared_text: set[str] = set()

    @cached_property
    def matcher(self) -> Matcher:
        return load_matcher("builtin" if self._settings.matcher == "auto" else self._settings.matcher)

    def is_closed_list(self, references: Sequence[str], answers: Sequence[str]) -> bool:
        """Whether the algorithm picks from the reference's own few labels.

        Those are then separate classes, though a matcher would merge them, as it does the grades of one disease.
        """
        if self._settings.matcher != "auto":
            return False
        labels = {fold(text) for text in set(references)}
        if len(labels) > min(MAX_TEXT_CLASSES, len(references) / 2) or all(map(icd_code, labels)):
            return False
        given = Counter(filter(None, answers))
        return sum(count for text, count in given.items() if fold(text) in labels) >= _CLOSED_SHARE * given.total()

    def same(self, pairs: Sequence[tuple[str, str]], closed: bool = False) -> NDArray[np.bool_]:
        """For each reference and answer. An answer may be more exact than a short reference code, but not less."""
        codes = {text: icd_code(text) for text in {text for pair in pairs for text in pair}}
        verdicts, in_words = {}, []
        for reference, answer in dict.fromkeys(pairs):
            if (wanted := codes[reference]) and (given := codes[answer]):
                verdicts[reference, answer] = given.startswith(wanted[: self._settings.icd_depth])
                self.compared_codes = True
            elif (equal := fold(reference) == fold(answer)) or closed or not answer:
                verdicts[reference, answer] = equal
            else:
                in_words.append((reference, answer))
        if in_words:
            verdicts |= dict(zip(in_words, self.matcher.probabilities(in_words) >= SAME_AT, strict=True))
            self.compared_text.update(*in_words)
        return np.fromiter((verdicts[pair] for pair in pairs), np.bool_, len(pairs))

    def classes(
        self, references: Sequence[str], answers: Sequence[str], closed: bool
    ) -> tuple[list[str], dict[str, int]]:
        """The classes of the references, commonest first, and the class of each wording that belongs to one."""
        counts = Counter(references)
        wordings = sorted({*counts, *answers} - {""}, key=lambda text: (-counts[text], text))
        keys = {text: self._key(text) for text in wordings}
        sizes: Counter[str] = Counter()
        for text in wordings[: len(counts)]:
            sizes[keys[text]] += counts[text]
        spelling = {keys[text]: keys[text] if icd_code(text) else text.strip() for text in reversed(wordings)}
        ranked = [key for key, _ in sizes.most_common()]
        if closed or self._settings.matcher == "exact" or all(map(icd_code, wordings)):
            leaders, place = ranked, {key: index for index, key in enumerate(ranked)}
        else:
            leaders, place = self._gather(ranked, spelling)
        return [spelling[key] for key in leaders], {text: place[key] for text, key in keys.items() if key in place}

    def _key(self, text: str) -> str:
        code = (icd_code(text) or "")[: self._settings.icd_depth]
        return f"{code[:3]}.{code[3:]}".rstrip(".") or fold(text)

    def _gather(self, ranked: list[str], spelling: dict[str, str]) -> tuple[list[str], dict[str, int]]:
        """Each of the commonest wordings takes in those that mean the same and are not yet taken."""
        leaders: list[str] = []
        place: dict[str, int] = {}
        for leader in ranked:
            if leader not in place and len(leaders) < MAX_TEXT_CLASSES:
                free = [key for key in spelling if key not in place]
                joined = self.same([(spelling[leader], spelling[key]) for key in free])
                place |= {key: len(leaders) for key, joins in zip(free, joined, strict=True) if joins}
                leaders.append(leader)
        return leaders, place
