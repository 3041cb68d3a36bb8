"""The level of an interval."""

from statistics import NormalDist

from konsilium.errors import InputError
from konsilium.language import Phrase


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
    from scipy.special import stdtrit

    t = float(stdtrit(units - 1, (1 + confidence) / 2))
    return units / (units - 1) * (t / normal_quantile(confidence)) ** 2
