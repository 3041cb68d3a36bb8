"""Faults that the user can mend."""

import difflib
import importlib.util
from collections.abc import Iterable

from konsilium.language import Phrase


class InputError(ValueError):
    """Bad input. The message names the file, the row and the remedy."""

    @property
    def message(self) -> str:
        """The message as it was given, so that a phrase can still be translated."""
        text: str = self.args[0]
        return text


def suggest(name: str, known: Iterable[str]) -> Phrase:
    """A sentence that offers the nearest known name, or else lists the known ones."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    if nearest := difflib.get_close_matches(name.casefold(), by_folded, n=1):
        return Phrase("Did you mean «{}»?", "Возможно, имелось в виду «{}»?").format(by_folded[nearest[0]])
    names = list(by_folded.values())
    listed = ", ".join(names[:20]) + (", …" if len(names) > 20 else "")
    return Phrase("Choose from: {}.", "Выберите из: {}.").format(listed)


def require_extra(extra: str, module: str) -> None:
    """Stop with the install command when an optional dependency is absent."""
    if importlib.util.find_spec(module) is None:
        raise InputError(
            Phrase(
                'This needs the `{0}` extra. In the Konsilium folder, run: pip install ".[{0}]"',
                'Нужно дополнение `{0}`. В папке Konsilium выполните: pip install ".[{0}]"',
            ).format(extra)
        )
