"""Text that is shown in Russian or English."""

import locale
import os
import string
from contextvars import ContextVar
from typing import Annotated, Any, Literal, Self

Language = Literal["ru", "en"]

chosen_language: ContextVar[Language | None] = ContextVar("chosen_language", default=None)


class Phrase(str):
    """An English string that also knows its Russian form."""

    ru: str

    def __new__(cls, en: str, ru: str) -> Self:
        phrase = super().__new__(cls, en)
        phrase.ru = ru
        return phrase

    def __getnewargs__(self) -> tuple[str, str]:  # type: ignore[override]
        return str(self), self.ru

    def format(self, *args: object, **values: object) -> "Phrase":
        """Fill both forms. The Russian one gets decimal commas and the Russian form of each nested phrase."""
        return Phrase(str(self).format(*args, **values), _RussianFormatter().format(self.ru, *args, **values))


class _RussianFormatter(string.Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, Phrase):
            return format(value.ru, format_spec)
        shown = format(value, format_spec)
        return shown.replace(",", "\u00a0").replace(".", ",") if isinstance(value, int | float) else shown


class _InBothLanguages:
    """Lets a description give a text as `{ en = "Age", ru = "Возраст" }`, and stores a phrase in that form."""

    def __get_pydantic_core_schema__(self, source: object, handler: Any) -> Any:
        from pydantic_core import core_schema

        def read(given: object, as_text: Any) -> object:
            if isinstance(given, dict) and given.keys() == {"en", "ru"}:
                return Phrase(as_text(given["en"]), as_text(given["ru"]))
            return given if isinstance(given, Phrase) else as_text(given)

        written = core_schema.plain_serializer_function_ser_schema(
            lambda text: {"en": str(text), "ru": text.ru} if isinstance(text, Phrase) else text
        )
        return core_schema.no_info_wrap_validator_function(read, handler(source), serialization=written)


Label = Annotated[str, _InBothLanguages()]


def translate(text: str, language: Language) -> str:
    """The text in the given language; a plain string, such as a user's own words, stays as it is."""
    return text.ru if language == "ru" and isinstance(text, Phrase) else str(text)


def join_phrases(separator: str, parts: list[str]) -> Phrase:
    return Phrase(separator.join(parts), translate(separator, "ru").join(translate(part, "ru") for part in parts))


def default_language() -> Language:
    """The one chosen for this run; or else Russian under a Russian locale, and English under any other."""
    if chosen := chosen_language.get():
        return chosen
    name = os.environ.get("LC_ALL") or os.environ.get("LC_MESSAGES") or os.environ.get("LANG") or locale.getlocale()[0]
    return "ru" if (name or "").lower().startswith("ru") else "en"
