"""The one reader of the TOML files that users write: plans, protocols, data set descriptions, rules."""

import tomllib
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from konsilium.errors import InputError
from konsilium.language import Phrase, join_phrases

MAX_DESCRIPTION_BYTES = 10 * 2**20
_PROBLEMS = {
    "extra_forbidden": Phrase("unknown setting", "неизвестный параметр"),
    "missing": Phrase("must be given", "нужно указать"),
    "literal_error": Phrase("must be {}", "допустимо {}"),
    "greater_than": Phrase("must be above {}", "должно быть больше {}"),
    "greater_than_equal": Phrase("must be at least {}", "должно быть не меньше {}"),
    "less_than": Phrase("must be below {}", "должно быть меньше {}"),
    "less_than_equal": Phrase("must be at most {}", "должно быть не больше {}"),
    "string_type": Phrase("must be text in quotes", "нужен текст в кавычках"),
    **dict.fromkeys(("float_type", "float_parsing"), Phrase("must be a number", "нужно число")),
    **dict.fromkeys(("int_parsing", "int_from_float"), Phrase("must be a whole number", "нужно целое число")),
    **dict.fromkeys(("list_type", "tuple_type"), Phrase("must be a list in [ ]", "нужен список в [ ]")),
}


class Description(BaseModel):
    """A frozen model that refuses unknown keys, since a misspelt setting must not pass unnoticed."""

    model_config = ConfigDict(extra="forbid", frozen=True)


Model = TypeVar("Model", bound=BaseModel)


def read_description(path: str | Path, model: type[Model]) -> Model:
    path = Path(path)
    try:
        if path.stat().st_size > MAX_DESCRIPTION_BYTES:
            raise InputError(Phrase("{}: larger than 10 MB.", "{}: файл больше 10 МБ.").format(path))
        content = tomllib.loads(path.read_text("utf-8-sig"))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise InputError(
            Phrase("{}: a TOML file must be saved as UTF-8.", "{}: сохраните файл TOML в кодировке UTF-8.").format(path)
        ) from error
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(
            Phrase(
                "{}: not valid TOML: {}. Text takes quotes, and numbers a decimal point.",
                "{}: ошибка в TOML: {}. Текст пишется в кавычках, а числа — с точкой.",
            ).format(path, error)
        ) from error
    return validate_description(content, model, str(path))


def validate_description(content: object, model: type[Model], origin: str) -> Model:
    try:
        return model.model_validate(content)
    except ValidationError as error:
        faults = error.errors()
        # A list whose only item is wrong is also called too short.
        holders = {fault["loc"][:depth] for fault in faults for depth in range(len(fault["loc"]))}
        told = [_tell(fault) for fault in faults if not (fault["type"] == "too_short" and fault["loc"] in holders)]
        raise InputError(Phrase("{}: {}", "{}: {}").format(origin, join_phrases("; ", told))) from error


def _tell(fault: ErrorDetails) -> str:
    context = fault.get("ctx", {})
    problem = fault["msg"].removeprefix("Value error, ")
    if fault["type"] in _PROBLEMS:
        problem = _PROBLEMS[fault["type"]].format(*map(str, context.values()))  # TOML has no decimal comma
    elif fault["type"] == "value_error":
        problem = next((part for part in context["error"].args if isinstance(part, Phrase)), problem)
    place = ".".join(str(part + 1 if isinstance(part, int) else part) for part in fault["loc"])
    return join_phrases(": ", [place, problem] if place else [problem])
