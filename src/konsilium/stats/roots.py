"""Bisection for score intervals; importing scipy.optimize would take longer than a whole evaluation."""

from collections.abc import Callable


def boundary(accepted: Callable[[float], bool], inside: float, outside: float) -> float:
    """Where `accepted` turns false on the way from `inside` to `outside`. Neither end is evaluated."""
    while abs(outside - inside) > 1e-13:
        middle = (inside + outside) / 2
        if accepted(middle):
            inside = middle
        else:
            outside = middle
    return inside
