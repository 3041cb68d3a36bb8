"""What de-identification does to a text and to an id, whatever the format."""

import hmac
import re
import secrets
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.records.identifiers.fields import kind_in
from konsilium.records.identifiers.kinds import Identifier, Kind
from konsilium.records.identifiers.search import find_identifiers, mask_identifiers, merged
from konsilium.text.folding import fold_word

SHORTEST_KEY = 32
_WORD = re.compile(r"[^\W\d_]{3,}")
_ENDING = re.compile("(?:ий|ый|ой|ая|[аяйь])$")
_ENDINGS = ("", *"аяуюеиыйь", "ой", "ей", "ом", "ем", "ым", "им", "ий", "ый", "ая", "ую", "ого", "ому")


def new_key(path: str | Path) -> None:
    """Write a random key that only its owner can read. An existing file is never replaced."""
    try:
        Path(path).touch(mode=0o600, exist_ok=False)
    except FileExistsError:
        message = Phrase(
            "{}: already exists. A new key would change every pseudonym; leave out --new-key to use this one.",
            "{}: файл уже есть. Новый ключ изменил бы все псевдонимы; уберите --new-key, чтобы работать с прежним.",
        )
        raise InputError(message.format(path)) from None
    Path(path).write_text(secrets.token_hex(SHORTEST_KEY) + "\n", "ascii")


def read_key(path: str | Path) -> bytes:
    if not Path(path).is_file():
        message = Phrase(
            "{}: no such key. The first time, add --new-key; then keep the file safe and never send it with the data.",
            "{}: такого ключа нет. В первый раз добавьте --new-key; храните файл надёжно, отдельно от данных.",
        )
        raise InputError(message.format(path))
    key = Path(path).read_bytes().strip()
    if len(key) < SHORTEST_KEY:
        message = Phrase(
            "{}: a key of fewer than 32 characters could be guessed. Make one with --new-key.",
            "{}: ключ короче 32 знаков можно подобрать. Создайте ключ с помощью --new-key.",
        )
        raise InputError(message.format(path))
    return key


class Masker:
    def __init__(self, key: bytes) -> None:
        self._key = key
        self._name_forms: set[str] = set()
        self.counts: Counter[Kind] = Counter()

    def pseudonym(self, value: str) -> str:
        """The same for one id and one key, in every format and release."""
        return "x" + hmac.digest(self._key, " ".join(value.split()).encode(), "sha256").hex()[:23]

    def expect_names(self, names: Iterable[str]) -> None:
        """The names in a record's own fields. In its text they are then masked however they stand."""
        real = (name for name in names if kind_in(" ".join(name.split()), "name"))  # and not «нет» or «скрыто»
        words = {fold_word(word) for name in real for word in _WORD.findall(name)}
        self._name_forms = words | {_ENDING.sub("", word) + ending for word in words for ending in _ENDINGS}

    def find(self, text: str) -> list[Identifier]:
        found = find_identifiers(text)
        if self._name_forms:
            words = (word for word in _WORD.finditer(text) if word[0][0].isupper() or len(word[0]) > 5)
            own = [Identifier("name", *word.span()) for word in words if fold_word(word[0]) in self._name_forms]
            found = merged(found + [word for word in own if text[word.start - 1 : word.start] != "["])
        self.counts.update(identifier.kind for identifier in found)
        return found

    def mask(self, text: str) -> str:
        return mask_identifiers(text, self.find)
