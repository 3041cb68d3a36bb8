"""Tokens to meaningful units, each in its clause. Names and text go through the same parser."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from konsilium.vocabulary.lexicon import Lexicon, Word, letter
from konsilium.vocabulary.spelling import Speller

Role = Literal["main", "alternative", "explanation", "accompanying"]

_COUNTED = (frozenset(["type"]), frozenset(["degree"]))
_INITIAL = re.compile("(?![ivx])[a-z]", re.IGNORECASE)
_FINAL = frozenset(["degree", "exacerbation", "decompensation"])
_BREAKS = frozenset(["stop", "question", "comma", "open", "close", "with", "cause", "or", "without", "slash"])


@dataclass(slots=True, eq=False)
class Clause:
    sentence: int
    opener: str = "stop"
    """The cue that began it."""
    role: Role = "main"
    negated: bool = False
    """It follows «без» or «не»."""
    bracketed: bool = False
    cues: set[str] = field(default_factory=set)
    units: list["Unit"] = field(default_factory=list)


@dataclass(slots=True, eq=False)
class Unit:
    word: Word
    readings: Sequence[frozenset[str]]
    """The terms that it may stand for, likeliest first. A name takes a reading whole or not at all."""
    start: int
    end: int
    clause: Clause
    neutral: bool
    guessed: bool = False

    @property
    def is_label(self) -> bool:
        """A number or a letter: it means something only beside the word that it counts."""
        return len(self.word.stem) == 1 or self.word.stem[0].isdigit()


def parse(tokens: Sequence[str], lexicon: Lexicon, speller: Speller | None = None) -> list[Clause]:
    """With a speller, unknown words are guessed."""
    words = list(map(lexicon.words.__getitem__, tokens))
    clause = Clause(0)
    clauses = [clause]
    outer: list[Clause] = []
    after = 0
    while (at := after) < len(words):
        word, after = lexicon.phrase(tokens, words, at)
        single = after == at + 1
        if word.cue and single and _is_letter(tokens, at, clause):
            word = letter(word.stem)
        if cue := word.cue:
            if _joins_words(tokens, at):
                continue
            if cue == "close" and outer:
                clause = outer.pop()  # «аортальный (клапанный) стеноз» goes on after the brackets
            elif cue in _BREAKS:
                if cue == "open":
                    outer.append(clause)
                elif tokens[at].isspace():
                    outer.clear()
                clause = _next_clause(clause, cue, bool(outer))
                clauses.append(clause)
            elif cue != "skip":
                clause.cues.add(cue)
            continue
        dotted = after < len(words) and tokens[after] == "."
        parts: Sequence[Sequence[Word]] = ()
        if speller and single and not (word.clipped or lexicon.is_abbreviation(tokens[at])):
            if (dotted or not word.known) and (completions := speller.completions[tokens[at]]):
                parts = [[word, *completions]]
                if not dotted:
                    shortest = 4 if tokens[at].isupper() else 3  # three capitals are an abbreviation, not a clipping
                    parts = speller.corrections[tokens[at]] or (parts if len(tokens[at]) >= shortest else ())
            elif not word.known:
                parts, dotted = speller.corrections[tokens[at]], False
        for options in parts:
            _add_guess(clause, options, at, after, lexicon)
        if not parts:
            _add(clause, word, at, after, lexicon)
            if speller and word.clipped and len(tokens[at]) > 3 and not (unit := clause.units[-1]).neutral:
                unit.readings = [word.terms, *(other.terms for other in speller.completions[tokens[at]])]
        if dotted and (parts or word.clipped) and not _starts_sentence(tokens, after + 1, word):
            after += 1
    return clauses


def release(clauses: Sequence[Clause]) -> None:
    """Units and clauses refer to each other, and would otherwise wait for the garbage collector."""
    for clause in clauses:
        clause.units.clear()


def _is_letter(tokens: Sequence[str], at: int, clause: Clause) -> bool:
    """«Гепатит В» and «гепатит с», but not «гепатит в стадии ремиссии»."""
    token = tokens[at]
    following = tokens[at + 1] if at + 1 < len(tokens) else ""
    if len(token) > 1 or not token.isalpha() or token == "s":
        return False
    if following == "/" or following.startswith("образн") or (at and tokens[at - 1] == "/"):
        return True
    if token.lower() not in "авскоas" or not clause.units:
        return False
    if not following.isalpha():
        return token.isupper() or not following[:1].isdigit()
    return token.isupper() and (token in "AАS" or not following.isupper())


def _joins_words(tokens: Sequence[str], at: int) -> bool:
    """A mark inside a word: «м/п», "covid-19", "E. coli"."""
    before, following = tokens[at - 1] if at else " ", tokens[at + 1] if at + 1 < len(tokens) else " "
    if tokens[at] in "/\\":
        return len(before) == 1
    if tokens[at] == ".":
        return bool(_INITIAL.fullmatch(before)) and following.islower()
    return tokens[at] in "-–" and (before.isdigit() or (before.isalpha() and following.isdigit()))


def _starts_sentence(tokens: Sequence[str], at: int, before: Word) -> bool:
    """Whether a capital after a clipped word begins something new, as in «ожирение 2 ст. Гастрит»."""
    return at < len(tokens) and tokens[at][0].isupper() and not (before.clipped and before.terms.isdisjoint(_FINAL))


def _next_clause(previous: Clause, cue: str, bracketed: bool) -> Clause:
    if cue == "question":
        previous.cues.add("possible")
    ends = cue == "stop" or (cue == "question" and bool(previous.units))
    role: Role = "main"
    if cue in ("with", "cause", "without") and (previous.units or previous.opener != "stop"):
        role = "accompanying"
    elif bracketed:
        role = "explanation"
    elif cue in ("or", "slash"):
        role = "alternative" if previous.role == "main" and previous.units else previous.role
    negated = cue == "without" or (
        previous.negated and (cue in ("or", "slash") or (cue == "cause" and not previous.units))
    )
    return Clause(previous.sentence + (ends and not bracketed), cue, role, negated, bracketed)


def _add_guess(clause: Clause, options: Sequence[Word], start: int, end: int, lexicon: Lexicon) -> None:
    if readings := [option.terms for option in options if option.terms]:
        word = options[0] if options[0].terms else next(option for option in options if option.terms)
        clause.units.append(Unit(word, readings, start, end, clause, word.terms <= lexicon.neutral, guessed=True))


def _add(clause: Clause, word: Word, start: int, end: int, lexicon: Lexicon) -> None:
    terms = word.terms
    first = min(terms)
    if first[0].isdigit() or first[0] == "#":
        unit = Unit(word._replace(stem=first.lstrip("#")), (terms, terms | _COUNTED[0]), start, end, clause, True)
    else:
        unit = Unit(word, (terms,), start, end, clause, terms <= lexicon.neutral)
    if clause.units and (terms in _COUNTED or clause.units[-1].readings[0] in _COUNTED):
        last = clause.units[-1]
        label, counted = (unit, last) if unit.is_label else (last, unit)
        if label.is_label and label.readings[0] == label.word.terms and counted.readings[0] in _COUNTED:
            # «2 типа» is one unit, so that its number cannot be taken for a stage.
            joined = label.word.terms | counted.readings[0]
            last.word, last.readings, last.end = label.word, (joined, label.word.terms), end
            return
    clause.units.append(unit)
