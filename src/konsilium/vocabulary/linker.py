"""Finds the vocabulary's concepts in text. Extraction and matching share this one linker."""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from konsilium.text.memo import Memo
from konsilium.vocabulary.compiling import Compiled, compile_vocabulary, content_hash
from konsilium.vocabulary.concepts import Vocabulary
from konsilium.vocabulary.lexicon import Lexicon
from konsilium.vocabulary.mentions import Mention, Reading
from konsilium.vocabulary.names import NameIndex
from konsilium.vocabulary.parsing import parse
from konsilium.vocabulary.reading import Reader, qualifiers_of
from konsilium.vocabulary.search import search

# Each token is a word that some name is filed under (A), another word of names (w), a link word (-), or a break.
_RUN = re.compile(r"[Aw](?:[-Aw]{0,14}[Aw])?")


class Linker:
    def __init__(self, compiled: Compiled, version: str) -> None:
        self.version = version
        self.vocabulary = Vocabulary(compiled.concepts)
        self.lexicon = Lexicon(compiled.stock)
        self.index = NameIndex(compiled.names)
        self._reader = Reader(self.vocabulary, self.lexicon, self.index)
        self._kinds = Memo(self._kind)
        self._runs = Memo(self._link_run)

    def read(self, text: str) -> list[Mention]:
        """The mentions of a diagnosis line, with character offsets."""
        return self.reading(text).mentions

    def reading(self, text: str) -> Reading:
        return self._reader.read(text)

    def scan(self, tokens: Sequence[str]) -> list[Mention]:
        """The mentions in running text, with token offsets: whole, unambiguous names only, and no context."""
        kinds = "".join(map(self._kinds.__getitem__, tokens))
        mentions = []
        for run in _RUN.finditer(kinds):
            if "A" in run[0]:
                start, end = run.span()
                for found in self._runs[tuple(tokens[start:end])]:
                    mentions.append(Mention(start + found.start, start + found.end, *found[2:]))
        return mentions

    def _kind(self, token: str) -> str:
        word = self.lexicon.words[token]
        if word.cue:
            return "-" if len(token) > 1 or token.isalpha() and token.islower() else "w" if token.isalpha() else " "
        if not self.index.anchors.isdisjoint(word.terms) or self.lexicon.opens_phrase(word):
            return "A"
        return "w" if word.known else " "

    def _link_run(self, tokens: tuple[str, ...]) -> list[Mention]:
        units = [unit for clause in parse(tokens, self.lexicon) for unit in clause.units]
        mentions = []
        for match in search(units, self.index, self.lexicon, thorough=False):
            concept = self.vocabulary[match.name.key]
            qualifiers = qualifiers_of(concept, match.units)
            mentions.append(Mention(match.units[0].start, match.units[-1].end, concept, concept.code, qualifiers))
        return mentions


def load_linker(files: Sequence[str | Path] = ()) -> Linker:
    """The linker of the bundled vocabulary and the user's files: TOML, or the Ministry of Health's ICD-10 export."""
    paths = tuple(map(Path, files))
    return _linker(paths, content_hash(paths))


@lru_cache(maxsize=4)
def _linker(paths: tuple[Path, ...], version: str) -> Linker:
    return Linker(compile_vocabulary(paths, version), version)
