"""What the linker finds."""

from typing import Literal, NamedTuple

from konsilium.vocabulary.concepts import Concept
from konsilium.vocabulary.parsing import Role

Assertion = Literal["present", "possible", "absent"]


class Mention(NamedTuple):
    start: int
    end: int
    concept: Concept
    code: str
    """The ICD-10 code written beside it, or else the concept's."""
    qualifiers: frozenset[str]
    """Written or implied: acute, chronic, exacerbation, type2, viral and so on."""
    assertion: Assertion = "present"
    role: Role = "main"
    approximate: bool = False
    """Found through a misspelt word or only part of a name."""
    rivals: tuple[str, ...] = ()
    """The keys of other concepts that the same abbreviation or code may stand for."""
    details: frozenset[str] = frozenset()
    """Terms written beside it that the concept does not account for, stage, side and the like apart."""


class Reading(NamedTuple):
    mentions: list[Mention]
    terms: list[str]
    """The wording of the diagnosis itself: no explanation, hedge, stage or side."""
    denied: bool
    """Whether that wording is denied, even if it names no known concept."""
