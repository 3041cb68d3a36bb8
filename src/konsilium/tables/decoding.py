"""Bytes to text, in the encodings that Russian users' programs write."""

from pathlib import Path
from typing import TextIO

from charset_normalizer import from_bytes

from konsilium.errors import InputError
from konsilium.language import Phrase

# With no such list, short files of да and нет are taken for other alphabets.
ENCODINGS = ["utf_8", "utf_16", "cp1251"]
SAMPLE_BYTES = 2**18


def not_text(name: str) -> InputError:
    return InputError(
        Phrase(
            "{}: not text in UTF-8, UTF-16 or Windows-1251, or a mix of them. Save the file as UTF-8.",
            "{}: это не текст в UTF-8, UTF-16 или Windows-1251 либо их смесь. Сохраните файл в UTF-8.",
        ).format(name)
    )


def _encoding(data: bytes, name: str) -> str:
    matches = from_bytes(data, cp_isolation=ENCODINGS, threshold=10, preemptive_behaviour=False)
    if not matches:
        raise not_text(name)
    # The library's own ranking takes short UTF-8 texts for Windows-1251, in which nearly any bytes are valid.
    return min((match.encoding for match in matches), key=ENCODINGS.index).replace("utf_8", "utf_8_sig")


def decode(data: bytes, name: str = "input") -> str:
    return data.decode(_encoding(data, name))


def open_text(path: Path) -> TextIO:
    """Open a file of any size, with its line ends untouched."""
    with path.open("rb") as file:
        # Only bytes beyond ASCII tell the encodings apart. Whole lines keep a character in one piece.
        while (sample := file.read(SAMPLE_BYTES) + file.readline(64 * SAMPLE_BYTES)) and sample.isascii():
            pass
        if file.tell() % 2 and b"\0" in sample:
            sample += file.read(1)
    return path.open(encoding=_encoding(sample, path.name), newline="")
