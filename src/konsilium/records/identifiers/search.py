"""Finding and masking the identifiers in a text."""

from collections.abc import Callable, Iterable, Iterator
from itertools import compress

from konsilium.records.identifiers.contacts import ADDRESS_SIGN, EMAIL_SIGN, addresses, emails
from konsilium.records.identifiers.kinds import MASKS, Identifier
from konsilium.records.identifiers.names import may_be_in_name, names
from konsilium.records.identifiers.numbers import LABEL, labelled_numbers, shaped_numbers
from konsilium.text.memo import Memo

_Detector = Callable[[str, int, int], Iterator[Identifier]]
_SIGNS: list[tuple[Callable[[str], object], _Detector]] = [
    (LABEL.search, labelled_numbers),
    (EMAIL_SIGN.search, emails),
    (ADDRESS_SIGN.search, addresses),
    (may_be_in_name, names),
]
_LONGEST_REMEMBERED = 100
_CLOSE = 40


class _Detectors(Memo[str, tuple[_Detector, ...]]):
    """The detectors that each piece of text between spaces calls for. Nearly all call for none, hence the speed."""

    def __missing__(self, chunk: str) -> tuple[_Detector, ...]:
        return super().__missing__(chunk) if len(chunk) <= _LONGEST_REMEMBERED else self._compute(chunk)


_DETECTORS = _Detectors(lambda chunk: tuple(detector for sign, detector in _SIGNS if sign(chunk)))


def find_identifiers(text: str) -> list[Identifier]:
    """The names, numbers and addresses in a text, in order and without overlaps."""
    chunks = text.split()
    found: list[Identifier] = []
    # Signs that stand close together are looked at in one go, or a text full of them would be read many times over.
    stretches: dict[_Detector, tuple[int, int]] = {}
    end = 0
    for chunk in compress(chunks, map(_DETECTORS.__getitem__, chunks)):
        start = _place(chunk, text, end)
        end = start + len(chunk)
        for detector in _DETECTORS[chunk]:
            first, last = stretches.get(detector, (start, start))
            if start - last > _CLOSE:
                found += detector(text, first, last)
                first = start
            stretches[detector] = first, end
    for detector, stretch in stretches.items():
        found += detector(text, *stretch)
    found += shaped_numbers(text)
    return merged(found) if len(found) > 1 else found


def first_identifiers(texts: Iterable[str]) -> list[Identifier | None]:
    return [next(iter(find_identifiers(text)), None) for text in texts]


def mask_identifiers(text: str, find: Callable[[str], list[Identifier]] = find_identifiers) -> str:
    """A mask changes its neighbours' surroundings, so this goes on until nothing is found."""
    while found := find(text):
        text = _masked(text, found)
    return text


def _masked(text: str, identifiers: Iterable[Identifier]) -> str:
    pieces = []
    position = 0
    for kind, start, end in identifiers:
        pieces += [text[position:start], MASKS[kind]]
        position = end
    return "".join(pieces) + text[position:]


def merged(identifiers: list[Identifier]) -> list[Identifier]:
    """Overlapping finds as one, of the kind that starts first or, failing that, was found first."""
    result: list[Identifier] = []
    for identifier in sorted(identifiers, key=lambda found: found.start):
        if result and identifier.start < result[-1].end:
            result[-1] = result[-1]._replace(end=max(result[-1].end, identifier.end))
        else:
            result.append(identifier)
    return result


def _place(chunk: str, text: str, start: int) -> int:
    """Where the chunk next stands between spaces, and not inside a longer one."""
    while True:
        start = text.index(chunk, start)
        end = start + len(chunk)
        if (not start or text[start - 1].isspace()) and (end == len(text) or text[end].isspace()):
            return start
        start += 1
