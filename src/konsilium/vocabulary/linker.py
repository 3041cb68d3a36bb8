"""Finds the vocabulary's concepts in text. Extraction and matching share this one linker."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from konsilium.text.collector import collector_spared
from konsilium.vocabulary.compiling import Compiled, compile_vocabulary, content_hash
from konsilium.vocabulary.concepts import Vocabulary
from konsilium.vocabulary.lexicon import Lexicon
from konsilium.vocabulary.mentions import Mention, Reading
from konsilium.vocabulary.names import NameIndex
from konsilium.vocabulary.reading import Reader
from konsilium.vocabulary.scanning import Scanner

_REMEMBERED_LINES, _LONGEST_REMEMBERED = 10_000, 500


class Linker:
    def __init__(self, compiled: Compiled, version: str) -> None:
        self.version = version
        self.vocabulary = Vocabulary(compiled.concepts)
        self.lexicon = Lexicon(compiled.stock)
        self.index = NameIndex(compiled.names)
        self._read = Reader(self.vocabulary, self.lexicon, self.index).read
        self._recall = lru_cache(_REMEMBERED_LINES)(self._read)
        self.scanner = Scanner(self.vocabulary, self.lexicon, self.index)

    def read(self, text: str) -> list[Mention]:
        """The mentions of a diagnosis line, with character offsets."""
        return self.reading(text).mentions

    def reading(self, text: str) -> Reading:
        """A clinic writes the same lines again and again, so recent ones are remembered. Do not change the result."""
        return self._recall(text) if len(text) <= _LONGEST_REMEMBERED else self._read(text)

    def scan(self, tokens: Sequence[str]) -> list[Mention]:
        """The mentions in running text, with token offsets: whole, unambiguous names only, and no context."""
        return self.scanner.find("".join(map(self.scanner.symbol, tokens)))


def load_linker(files: Sequence[str | Path] = ()) -> Linker:
    """The linker of the bundled vocabulary and the user's files: TOML, or the Ministry of Health's ICD-10 export."""
    paths = tuple(map(Path, files))
    return _linker(paths, content_hash(paths))


@lru_cache(maxsize=4)
@collector_spared()
def _linker(paths: tuple[Path, ...], version: str) -> Linker:
    return Linker(compile_vocabulary(paths, version), version)
