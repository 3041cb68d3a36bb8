"""Joins a head such as «боль» to the parts of the body that it is said of."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from konsilium.extraction.note import Note
from konsilium.extraction.rules import FindingRule, HeadRule
from konsilium.text.lemmas import grammemes
from konsilium.text.phrases import Hit

_REACH = 30
# A bullet, a semicolon, or a capital after a forgotten full stop.
_BREAK = re.compile(r"[;*•\n]|(?<=[a)])A|,-")
_OF_PLACE = frozenset(["в", "во", "за", "под", "над", "между", "внизу", "по"])


class Site(NamedTuple):
    head: str
    role: Literal["site", "broad", "stop", "aside"]
    finding: str = ""


def site_entries(rules: Mapping[str, FindingRule], heads: Mapping[str, HeadRule]) -> Iterator[tuple[str, Site]]:
    for name, rule in rules.items():
        yield from ((phrase, Site(rule.head or "", "site", name)) for phrase in rule.sites)
        yield from ((phrase, Site(rule.head or "", "broad", name)) for phrase in rule.broad_sites)
    for name, head in heads.items():
        yield from ((phrase, Site(name, "stop")) for phrase in head.stops)
        yield from ((phrase, Site(name, "aside")) for phrase in head.asides)


def place(
    note: Note, head: str, span: tuple[int, int], free: tuple[int, int], sites: Sequence[Hit[Site]]
) -> dict[str, tuple[int, int]]:
    """The findings that a head makes with the sites after it, or failing those with the site just before it.

    `free` is the stretch between the findings on either side.
    """
    first, after = span
    shapes, words = note.tokens.shapes, note.tokens.words
    sentence = note.sentence(first)
    limit = min(sentence[1], after + _REACH)
    if after + 1 < free[1] < limit:  # in «боль и онемение в спине» the site is shared
        limit = free[1]
    if stop := _BREAK.search(shapes, after, limit):
        limit = stop.start()
    nearest = bisect_left(sites, (after,))
    found: dict[str, tuple[int, int]] = {}
    last_site = aside = -_REACH
    for site_first, site_after, meanings in sites[nearest : nearest + _REACH]:
        if site_first >= limit:
            break
        for site in meanings:
            if site.head == head:
                break
        else:
            continue
        if site.role == "stop":
            break
        if site.role == "aside":
            aside = site_after
        elif site.role == "site" or site_first - last_site > 3:
            comma = shapes.rfind(",", after + 1, site_first)
            if comma >= 0 and _starts_a_complaint(words[comma + 1 : site_first]):
                break
            if aside < 0 or not _OF_PLACE.isdisjoint(words[aside : site_first + 1]):
                found.setdefault(site.finding, (first, site_after))
                last_site = site_after
    if not found and nearest:
        site_first, site_after, meanings = sites[nearest - 1]
        is_near = max(sentence[0], free[0]) <= site_first and first - 2 <= site_after <= first
        if is_near and not shapes[site_after : first + 1].strip("ac"):
            found = {site.finding: (site_first, after) for site in meanings if site.head == head and site.finding}
    return found


def _starts_a_complaint(words: Sequence[str]) -> bool:
    """After a comma, «сильнее в пояснице» goes on with the same complaint, and «тяжесть в пояснице» starts another."""
    for word in words:
        tags = grammemes(word)
        if "PREP" in tags:
            return False
        if "INFN" in tags or ("NOUN" in tags and "ADJF" not in tags):
            return "INFN" in tags or ("nomn" in tags and "loct" not in tags)
    return False
