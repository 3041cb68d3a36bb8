"""The level of an interval."""

from statistics import NormalDist

from konsilium.errors import InputError
from konsilium.language import Phrase

_SERIES_FROM = 100
"""From here, series 26.7.5 of Abramowitz and Stegun is good to eight digits, and spares the import of scipy."""


def check_confidence(confidence: float) -> None:
    if not 0.95 <= confidence <= 0.99:
        raise InputError(
            Phrase(
                "The confidence level must be from 0.95 to 0.99 (GOST R 72313, 7.1.6), not {:g}.",
                "Доверительная вероятность должна быть от 0,95 до 0,99 (ГОСТ Р 72313, 7.1.6), а не {:g}.",
            ).format(confidence)
        )


def normal_quantile(confidence: float) -> float:
    """The z of a two-sided interval."""
    return NormalDist().inv_cdf((1 + confidence) / 2)


def few_units_inflation(units: int, confidence: float) -> float:
    """What a variance over resampled units is multiplied by, so that z acts as Student's t on units − 1."""
    return units / (units - 1) * (_student_quantile(units - 1, confidence) / normal_quantile(confidence)) ** 2


def _student_quantile(freedom: int, confidence: float) -> float:
    if freedom < _SERIES_FROM:
        from scipy.special import stdtrit

        return float(stdtrit(freedom, (1 + confidence) / 2))
    z = normal_quantile(confidence)
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return sum(term / float(freedom) ** power for power, term in enumerate(terms))
