"""Claims written as short statements: `0.5`, `model=0.5`, `sensitivity=0.85`, `model:sensitivity=0.85`."""

from collections.abc import Sequence

from konsilium.errors import InputError, suggest
from konsilium.language import Phrase
from konsilium.tables.header import fold_name

_ALIASES = {"se": "sensitivity", "чв": "sensitivity", "чувствительность": "sensitivity", "recall": "sensitivity"}
_ALIASES |= {"sp": "specificity", "сп": "specificity", "специфичность": "specificity"}
_ALIASES |= {"точность": "accuracy", "пцпр": "ppv", "пцор": "npv", "lr+": "lr_positive", "lr-": "lr_negative"}


def parse_number(text: str) -> float:
    """A number as people type it: 0.85, 0,85 or 85%."""
    spelled = text.strip().replace(",", ".").replace("−", "-")
    try:
        return float(spelled[:-1].strip() + "e-2" if spelled.endswith("%") else spelled)
    except ValueError:
        raise InputError(Phrase("«{}» is not a number.", "«{}» — не число.").format(text)) from None


def parse_limits(statements: Sequence[str], name: str, algorithms: Sequence[str]) -> dict[str, float]:
    """The limits that hold for one algorithm; its own take the place of those stated for all."""
    limits: dict[tuple[bool, str], float] = {}
    for statement in statements:
        subject, equals, value = statement.rpartition("=")
        if not equals:
            message = Phrase("«{}»: write it as sensitivity=0.85.", "«{}»: запишите в виде sensitivity=0.85.")
            raise InputError(message.format(statement))
        owner, _, metric = subject.rpartition(":")
        if not owner or _algorithm(owner, algorithms) == name:
            metric = metric.strip().lower()
            key = (bool(owner), _ALIASES.get(metric, metric))
            if key in limits:
                raise _twice(statement)
            limits[key] = parse_number(value)
    return {metric: limits[own, metric] for own, metric in sorted(limits, key=lambda key: key[0])}


def parse_thresholds(statements: Sequence[str], algorithms: Sequence[str]) -> dict[str, float]:
    """One threshold for all, one for each in order, or `name=value`."""
    bare = [parse_number(statement) for statement in statements if "=" not in statement]
    if len(bare) > 1 and not len(bare) == len(statements) == len(algorithms):
        message = Phrase(
            "{} thresholds for {} algorithms. Give one for all, one for each, or name them: --threshold NAME=0.5.",
            "Порогов {}, а алгоритмов {}. Укажите один для всех, по одному на каждый или так: --threshold ИМЯ=0.5.",
        )
        raise InputError(message.format(len(statements), len(algorithms)))
    named: dict[str, float] = {}
    for statement in (statement for statement in statements if "=" in statement):
        owner, _, value = statement.rpartition("=")
        if (name := _algorithm(owner, algorithms)) in named:
            raise _twice(statement)
        named[name] = parse_number(value)
    return dict(zip(algorithms, bare * len(algorithms), strict=False)) | named


def _algorithm(name: str, algorithms: Sequence[str]) -> str:
    for algorithm in sorted(algorithms, key=name.__ne__):
        if fold_name(algorithm) == fold_name(name):
            return algorithm
    raise InputError(Phrase("No algorithm «{}». {}", "Нет алгоритма «{}». {}").format(name, suggest(name, algorithms)))


def _twice(statement: str) -> InputError:
    return InputError(Phrase("«{}»: this is stated twice.", "«{}»: значение задано дважды.").format(statement))
