"""An input's value in a doctor's words."""

from konsilium.algorithms.inputs import Value
from konsilium.language import Phrase

_NUMBER = Phrase("{:g}", "{:g}")
_YES, _NO = Phrase("yes", "да"), Phrase("no", "нет")
_CHOICES = {
    "female": Phrase("female", "женский"),
    "male": Phrase("male", "мужской"),
    "none": Phrase("none", "нет"),
    "first_degree": Phrase("first degree", "первая степень родства"),
    "second_degree": Phrase("second degree", "вторая степень родства"),
}


def shown_reading(value: Value | None) -> str:
    if isinstance(value, bool):
        return _YES if value else _NO
    if isinstance(value, str):
        return _CHOICES.get(value, value)
    return "" if value is None else _NUMBER.format(value)
