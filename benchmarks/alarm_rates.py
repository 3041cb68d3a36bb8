"""How often monitoring's alarms are right, in simulated years. It takes about twenty minutes."""

import numpy as np

from konsilium.trials.monitoring.watching import monitor
from tests.trials.years import CLAIMS, COLUMNS, JULY, year

_STABLE_YEARS, _FALLING_YEARS = 1000, 200


def alarm_rates(calls: int, period: str, stable: int = _STABLE_YEARS, falling: int = _FALLING_YEARS) -> str:
    """In the stable years every watched value stands exactly at its limit, which is the hardest case."""
    at_limits = (year(10_000 + seed, calls, failures=0.05, refusals=0.1) for seed in range(stable))
    false = sum(bool(monitor(log, CLAIMS, columns=COLUMNS, period=period).alarms) for log in at_limits)
    days = []
    for seed in range(falling):
        result = monitor(year(20_000 + seed, calls, fall=0.15), CLAIMS, period=period)
        starts = (result.periods[each.period].start for each in result.alarms if each.subject == "sensitivity")
        since_fall = (start.timetuple().tm_yday - 1 - JULY for start in starts if start.year == 2025)
        days.append(min((day for day in since_fall if day >= 0), default=np.inf))
    caught = ", ".join(f"{np.mean(np.array(days) < limit):.0%}" for limit in (30, 90, 184))
    return (
        f"{calls // 12:,} calls a month, by {period}: false alarm in {false / stable:.1%} of {stable:,} years;"
        f" a 15-point fall caught in 1, 3, 6 months: {caught}"
    )


if __name__ == "__main__":
    for calls in (600, 1200, 3600):
        print(alarm_rates(calls, "month"), flush=True)
    for period in ("day", "week", "quarter"):
        print(alarm_rates(3600, period, stable=600), flush=True)
