"""What one diagnosis says: the concept that it chiefly names, what else it mentions, and its wording."""

from collections.abc import Sequence
from typing import NamedTuple

from konsilium.vocabulary.concepts import Vocabulary
from konsilium.vocabulary.linker import Linker
from konsilium.vocabulary.mentions import Mention
from konsilium.vocabulary.stems import skeleton


class Sense(NamedTuple):
    main: Mention | None
    """None when no concept of the vocabulary accounts for the diagnosis."""
    restated: frozenset[str]
    """Concepts given as an explanation or an alternative."""
    accompanying: frozenset[str]
    """Concepts given as a heading, a cause, a complication or a further diagnosis."""
    denied: bool
    terms: frozenset[str]
    sound: str
    """The terms in one alphabet and a fixed order."""


def sense_of(text: str, linker: Linker) -> Sense:
    reading = linker.reading(text)
    stated = [mention for mention in reading.mentions if mention.assertion != "absent"]
    denied = reading.denied and not any(mention.role == "main" for mention in stated)
    candidates = reading.mentions if denied else stated
    main = _chief(candidates, linker.vocabulary, bool(reading.terms))
    others = [mention for mention in candidates if mention is not main]
    restated = {mention.concept.key for mention in others if _restates(mention)}
    if main and main.concept.general and main.details:
        main = None
    terms = frozenset(reading.terms)
    sound = " ".join(sorted(skeleton(term.lstrip("=#")) for term in terms)) or text.casefold().strip()
    accompanying = frozenset(mention.concept.key for mention in others if not mention.concept.finding) - restated
    return Sense(main, frozenset(restated), accompanying, denied, terms, sound)


def _restates(mention: Mention) -> bool:
    return mention.role in ("explanation", "alternative") and not (mention.details or mention.concept.finding)


def _chief(mentions: Sequence[Mention], vocabulary: Vocabulary, worded: bool) -> Mention | None:
    """The first diagnosis, unless it only leads up to a more exact one."""
    leading = [mention for mention in mentions if mention.role != "accompanying" or not worded]
    if not leading:
        return None
    chief = leading[0]
    for later in mentions[mentions.index(chief) + 1 :]:
        first, next_ = chief.concept, later.concept
        narrower = first.key in vocabulary.ancestors(next_.key)
        symptom = first.finding and first.code.startswith("R")
        vague = first.heading or first.general or symptom
        if later.role == "alternative" or (next_.finding and not narrower) or next_.general:
            continue
        if (
            narrower
            or (vague and later.role == "main")
            or (symptom and later.role == "accompanying" and not later.details)
        ):
            chief = later._replace(qualifiers=later.qualifiers | (chief.qualifiers & {"exacerbation"}))
        elif chief.approximate and later.role == "explanation" and not later.approximate and chief.details:
            chief = later
    return chief
